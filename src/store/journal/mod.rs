//! The record of writes, made durably before each is sent and shared by every process of a user.

mod clock;
mod database;
mod error;
mod format_1;
mod history;
mod ledger;
mod migrations;
mod movements;
#[cfg(feature = "team")]
mod postgres;
mod row;
mod spending;
mod sqlite;
#[cfg(test)]
mod tests;
mod tickets;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use ring::hmac;
use secrecy::SecretString;
use tokio::sync::Mutex;

pub use database::Durability;
pub use error::JournalError;
pub use ledger::{Ending, Hold, Ledger};

use self::database::{Database, sql};
use self::error::Result;
use self::ledger::Active;
use self::sqlite::Sqlite;
use super::state_folder;
use crate::model::{ConfigError, Variables};

/// Each pruning may remove more entries than were added since the last, so the backlog shrinks.
const WRITES_PER_PRUNING: u64 = 16;
const PRUNED_AT_ONCE: i64 = 32;

/// Opened on first use, so that start-up and reads never pay for it.
#[derive(Clone)]
pub struct Journal(Arc<Shared>);

struct Shared {
    location: Location,
    /// A fair queue, so that those who wait for a write can't keep it from recording its end.
    open: Arc<Mutex<Option<Open>>>,
    active: Active,
    /// Tells the journal that was opened first from one that has taken its place.
    identity: OnceLock<hmac::Tag>,
}

enum Location {
    Memory,
    Folder(PathBuf),
    #[cfg(feature = "team")]
    Database(Arc<postgres::Replica>),
    /// With the variable that would name a folder.
    Nowhere(String),
}

struct Open {
    database: Box<dyn Database>,
    key: hmac::Key,
    synced: u64,
}

impl Journal {
    pub fn read(variables: &Variables) -> std::result::Result<Self, ConfigError> {
        let location = if variables.is_sandboxed() {
            Location::Memory
        } else if let Some(url) = variables.secret("DATABASE_URL")? {
            Location::database(&url).map_err(|problem| variables.error("DATABASE_URL", problem))?
        } else {
            state_folder(variables)?
                .map_or_else(|| Location::Nowhere(variables.name("STATE_DIR")), Location::Folder)
        };
        Ok(Self(Arc::new(Shared {
            location,
            open: Arc::default(),
            active: Active::default(),
            identity: OnceLock::new(),
        })))
    }

    /// Where it is kept, for a person.
    pub fn place(&self) -> String {
        match &self.0.location {
            Location::Memory => "memory, until the server stops".to_owned(),
            Location::Folder(folder) => folder.join(sqlite::FILE_NAME).display().to_string(),
            Location::Nowhere(_) => "no place".to_owned(),
            #[cfg(feature = "team")]
            Location::Database(_) => "PostgreSQL".to_owned(),
        }
    }

    /// What must never be shown.
    pub fn secrets(&self) -> Vec<SecretString> {
        #[cfg(feature = "team")]
        if let Location::Database(replica) = &self.0.location {
            return replica.address.secrets();
        }
        Vec::new()
    }

    /// Runs `work` alone among all processes, and commits unless it fails.
    pub async fn transact<T: Send + 'static>(
        &self,
        durability: Durability,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        #[cfg(feature = "team")]
        if let Location::Database(replica) = &self.0.location {
            replica.stay_alive(self);
        }
        let asked = std::time::Instant::now();
        let (shared, mut slot) = (self.0.clone(), self.0.open.clone().lock_owned().await);
        tokio::task::spawn_blocking(move || {
            sqlite::WAITING_SINCE.set(asked);
            shared.transact(&mut slot, durability, work)
        })
        .await?
    }
}

impl Location {
    #[cfg(feature = "team")]
    fn database(url: &SecretString) -> std::result::Result<Self, postgres::AddressError> {
        let address = postgres::Address::parse(secrecy::ExposeSecret::expose_secret(url))?;
        Ok(Self::Database(Arc::new(postgres::Replica::new(address))))
    }

    #[cfg(not(feature = "team"))]
    fn database(_: &SecretString) -> std::result::Result<Self, &'static str> {
        Err("needs a build with the `team` feature.")
    }
}

impl Shared {
    fn transact<T>(
        &self,
        slot: &mut Option<Open>,
        durability: Durability,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T>,
    ) -> Result<T> {
        // A connection that has gone bad is replaced, once.
        let usable = slot.take().and_then(|mut open| open.database.begin(durability).ok().map(|()| open));
        let open = slot.insert(usable.map_or_else(|| self.open(durability), Ok)?);
        let done = open.commit(&self.active, durability, work);
        if done.is_err() {
            let _ = sql!(open.database, "ROLLBACK");
        }
        done
    }

    /// Leaves a transaction begun.
    fn open(&self, durability: Durability) -> Result<Open> {
        let mut database: Box<dyn Database> = match &self.location {
            Location::Memory => Box::new(Sqlite::in_memory()?),
            Location::Folder(folder) => Box::new(Sqlite::open(folder)?),
            #[cfg(feature = "team")]
            Location::Database(replica) => Box::new(postgres::Postgres::open(replica)?),
            Location::Nowhere(variable) => {
                return Err(JournalError::NoFolder(variable.clone()));
            }
        };
        database.begin(Durability::Synced)?;
        let key = migrations::migrate(database.as_mut())?;
        sql!(database, "COMMIT")?;
        // To go on with an empty one would send again whatever an agent now retries.
        let identity = self.identity.get_or_init(|| hmac::sign(&key, b""));
        hmac::verify(&key, b"", identity.as_ref()).map_err(|_| JournalError::Replaced)?;
        database.begin(durability)?;
        Ok(Open { database, key, synced: 0 })
    }
}

impl Open {
    fn commit<T>(
        &mut self,
        active: &Active,
        durability: Durability,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T>,
    ) -> Result<T> {
        migrations::check_format(self.database.as_mut())?;
        let mut ledger = Ledger { database: self.database.as_mut(), key: &self.key, active };
        let value = work(&mut ledger)?;
        if durability == Durability::Synced {
            if self.synced.is_multiple_of(WRITES_PER_PRUNING) {
                ledger.prune(PRUNED_AT_ONCE)?;
            }
            self.synced += 1;
        }
        sql!(self.database, "COMMIT").map(|_| value)
    }
}
