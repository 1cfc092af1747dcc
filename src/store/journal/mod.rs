//! The record of writes, made durably before each is sent and shared by every process of a user.

mod approvals;
mod batches;
mod clock;
mod database;
mod error;
mod events;
mod format_1;
mod history;
mod ledger;
mod lists;
mod migrations;
mod movements;
#[cfg(feature = "team")]
mod postgres;
mod queue;
mod read_ahead;
mod row;
mod sessions;
mod spending;
mod sqlite;
#[cfg(test)]
mod tests;
mod transaction;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use ring::hmac;
use secrecy::SecretString;

pub use approvals::{ApprovalRecord, Asked, AskedRow, NewApproval, OpenApproval, Stage, Voted, YES_LIFETIME};
pub use batches::{Batch, Tried};
pub use database::Durability;
pub use error::JournalError;
pub use events::{Head, StoredEvent};
pub use ledger::{Begin, Ending, Hold, Ledger, Owed};
pub use lists::WriteFilter;
pub use queue::Sharing;
pub use sessions::Pass;

use self::error::Result;
use self::ledger::Active;
use self::queue::Queue;
use self::transaction::Open;
use super::state_folder;
use crate::model::{ConfigError, Variables, lock};

const DEFAULT_RECORD_DAYS: u64 = 400;

/// Opened on first use, so that start-up and reads never pay for it.
#[derive(Clone)]
pub struct Journal(Arc<Shared>);

struct Shared {
    location: Location,
    /// The prefix of the server whose process this is.
    server: String,
    /// How long its events are kept.
    retention: Duration,
    queue: Mutex<Queue>,
    open: Mutex<Option<Open>>,
    active: Active,
    /// Endings that could not be recorded when they were known.
    owed: Mutex<Vec<Owed>>,
    /// The newest event, as of this process's last transaction.
    head: Mutex<Option<Head>>,
    trouble: Mutex<Option<String>>,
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

impl Journal {
    pub fn read(variables: &Variables, server: &str) -> std::result::Result<Self, ConfigError> {
        let location = if variables.is_sandboxed() {
            Location::Memory
        } else if let Some(url) = variables.secret("DATABASE_URL")? {
            Location::database(&url).map_err(|problem| variables.error("DATABASE_URL", problem))?
        } else {
            state_folder(variables)?
                .map_or_else(|| Location::Nowhere(variables.name("STATE_DIR")), Location::Folder)
        };
        let days = variables.number("RECORD_DAYS", 1..=36_500)?.unwrap_or(DEFAULT_RECORD_DAYS);
        Ok(Self(Arc::new(Shared::new(location, server, clock::DAY * days as u32))))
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

    /// Whether there may be anything in it. To use it would make it.
    pub fn exists(&self) -> bool {
        let has_file =
            matches!(&self.0.location, Location::Folder(folder) if folder.join(sqlite::FILE_NAME).exists());
        has_file || self.0.location.is_remote() || self.0.identity.get().is_some()
    }

    pub fn is_remote(&self) -> bool {
        self.0.location.is_remote()
    }

    /// What must never be shown.
    pub fn secrets(&self) -> Vec<SecretString> {
        #[cfg(feature = "team")]
        if let Location::Database(replica) = &self.0.location {
            return replica.address.secrets();
        }
        Vec::new()
    }

    pub fn head(&self) -> Option<Head> {
        lock(&self.0.head).clone().filter(|head| head.seq > 0)
    }

    /// Has an ending recorded by the first transaction that succeeds.
    pub fn owe(&self, owed: Owed) {
        lock(&self.0.owed).push(owed);
    }

    pub fn is_owing(&self) -> bool {
        !lock(&self.0.owed).is_empty()
    }

    /// Runs `work` alone among all processes, and commits unless it fails.
    pub async fn transact<T: Send + 'static>(
        &self,
        durability: Durability,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit(durability, None, work).await
    }

    /// As [`Self::transact`], in few round trips, and in one commit with other jobs that it doesn't bear on.
    pub async fn transact_sharing<T: Send + 'static>(
        &self,
        durability: Durability,
        sharing: Sharing,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.submit(durability, Some(sharing), work).await
    }

    /// For work that changes nothing. It is run twice, so that its reads take one round trip.
    pub async fn read_ahead<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Ledger<'_>) -> Result<T> + Clone + Send + 'static,
    ) -> Result<T> {
        let again = work.clone();
        let sharing = Sharing { keys: None, rehearse: Box::new(move |ledger| again(ledger).map(drop)) };
        self.submit(Durability::Written, Some(sharing), work).await
    }

    async fn submit<T: Send + 'static>(
        &self,
        durability: Durability,
        sharing: Option<Sharing>,
        work: impl FnOnce(&mut Ledger<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        #[cfg(feature = "team")]
        if let Location::Database(replica) = &self.0.location {
            replica.stay_alive(self);
        }
        let (result, is_served) = {
            let mut queue = lock(&self.0.queue);
            (queue.push(durability, sharing, work), std::mem::replace(&mut queue.is_served, true))
        };
        if !is_served {
            let shared = self.0.clone();
            tokio::task::spawn_blocking(move || shared.serve());
        }
        result.await.unwrap_or_else(|_| Err(JournalError::Storage("its work was cut short".to_owned())))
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

    fn is_remote(&self) -> bool {
        !matches!(self, Self::Memory | Self::Folder(_) | Self::Nowhere(_))
    }
}

impl Shared {
    fn new(location: Location, server: &str, retention: Duration) -> Self {
        Self {
            server: server.to_owned(),
            queue: Mutex::default(),
            open: Mutex::default(),
            active: Active::default(),
            owed: Mutex::default(),
            head: Mutex::default(),
            trouble: Mutex::default(),
            identity: OnceLock::new(),
            location,
            retention,
        }
    }

    fn serve(&self) {
        loop {
            let mut queue = lock(&self.queue);
            let group = queue.take_group();
            queue.is_served = !group.is_empty();
            drop(queue);
            if group.is_empty() {
                return;
            }
            // A job that panics must not leave the queue unserved. Its connection goes, and with it its changes.
            let mut open = lock(&self.open);
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.transact(&mut open, group)))
                .is_err()
            {
                *open = None;
            }
        }
    }
}
