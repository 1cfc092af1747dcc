//! The journal in SQLite, shared by the processes of one user.

use std::cell;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::types::ValueRef;
use rusqlite::{CachedStatement, Connection};

use super::database::{Database, Durability, Parameter};
use super::error::{JournalError, Result};
use super::row::{Cell, Row};
use crate::model::random_token;
use crate::store::{private_file, private_folder};

pub const FILE_NAME: &str = "journal.sqlite3";
/// Says that the folder has had a journal.
const MARKER_NAME: &str = "journal.created";
const BUSY_TIMEOUT: Duration = Duration::from_secs(15);
const CACHED_STATEMENTS: usize = 128;

thread_local! {
    /// When this thread's transaction was asked for. Its time in the queue and all its tries share one wait.
    pub(super) static WAITING_SINCE: cell::Cell<Instant> = cell::Cell::new(Instant::now());
}

/// Whether to try for a lock again, after a pause.
fn keep_waiting(tries: i32) -> bool {
    let may_wait = WAITING_SINCE.get().elapsed() < BUSY_TIMEOUT;
    if may_wait {
        std::thread::sleep(Duration::from_millis(tries.clamp(1, 20) as u64));
    }
    may_wait
}

pub struct Sqlite {
    connection: Connection,
    /// `None` in memory.
    home: Option<Home>,
    owner: String,
}

/// Each process holds a lock on a file in `owners/`, which the system releases however it dies.
struct Home {
    file: PathBuf,
    file_id: u64,
    owners: PathBuf,
    own_lock: (File, PathBuf),
}

impl Sqlite {
    pub fn in_memory() -> Result<Self> {
        Ok(Self { connection: Connection::open_in_memory()?, home: None, owner: random_token() })
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let (file, owners, owner) = (folder.join(FILE_NAME), folder.join("owners"), random_token());
        let in_folder = |error: io::Error| JournalError::Storage(format!("{}: {error}", folder.display()));
        private_folder(&owners).map_err(in_folder)?;

        // One process at a time: SQLite doesn't wait for a busy file while it changes to a write-ahead log.
        let _opening = locked(&folder.join("opening.lock")).map_err(in_folder)?;
        for stale in std::fs::read_dir(&owners)?.flatten().map(|entry| entry.path()) {
            if !is_locked(&stale)? {
                let _ = std::fs::remove_file(stale);
            }
        }
        let own_lock = (locked(&owners.join(&owner)).map_err(in_folder)?, owners.join(&owner));
        // SQLite would take either for a new journal, and every retry would then be sent.
        let marker = folder.join(MARKER_NAME);
        if file.metadata().map_or(marker.exists(), |metadata| metadata.len() == 0) {
            return Err(JournalError::Emptied(folder.to_owned()));
        }
        if !file.exists() {
            // Under another name at first, so that a kill can't leave an empty one.
            let unborn = file.with_extension("new");
            make_private(&unborn).map_err(in_folder)?;
            Connection::open(&unborn)?.execute_batch("PRAGMA journal_mode = WAL")?;
            std::fs::rename(unborn, &file).map_err(in_folder)?;
        }
        make_private(&file).map_err(in_folder)?;
        let file_id = file_id(&file).map_err(in_folder)?;
        let mut connection = Connection::open(&file)?;
        connection.busy_handler(Some(keep_waiting))?;
        connection.set_prepared_statement_cache_capacity(CACHED_STATEMENTS);
        let set_up = connection
            .execute_batch("PRAGMA journal_mode = WAL; PRAGMA fullfsync = ON; PRAGMA secure_delete = FAST; PRAGMA cache_size = -1000");
        set_up.map_err(|error| JournalError::Storage(format!("{}: {error}", file.display())))?;
        private_file().write(true).open(marker).map_err(in_folder)?;
        Ok(Self { connection, home: Some(Home { file, file_id, owners, own_lock }), owner })
    }

    pub(super) fn prepare(&self, sql: &str) -> rusqlite::Result<CachedStatement<'_>> {
        self.connection.prepare_cached(&sql.replace('$', "?"))
    }
}

impl Database for Sqlite {
    fn begin(&mut self, durability: Durability) -> Result<()> {
        if self.home.as_ref().is_some_and(|home| !home.is_in_place()) {
            return Err(JournalError::Removed);
        }
        Ok(self.connection.execute_batch(match durability {
            Durability::Synced => "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
            Durability::Written => "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
        })?)
    }

    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        let mut statement = self.prepare(sql)?;
        let columns = statement.column_count();
        let parameters = parameters.iter().map(|parameter| match parameter {
            Parameter::Integer(number) => ValueRef::Integer(*number),
            Parameter::Text(text) => ValueRef::Text(text.as_bytes()),
        });
        let rows = statement.query_map(rusqlite::params_from_iter(parameters), |row| {
            let cell = |column| match row.get_ref(column)? {
                ValueRef::Integer(number) => Ok(Cell::Integer(number)),
                _ => row.get(column).map(Cell::Text),
            };
            (0..columns).map(cell).collect()
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }

    fn run_script(&mut self, script: &str) -> Result<()> {
        Ok(self.connection.execute_batch(script)?)
    }

    fn owner(&self) -> &str {
        &self.owner
    }

    fn is_alive(&mut self, owner: &str) -> Result<bool> {
        self.home.as_ref().map_or(Ok(false), |home| Ok(is_locked(&home.owners.join(owner))?))
    }
}

impl Home {
    /// A write to a file that has been removed, or replaced, would be recorded for nobody.
    fn is_in_place(&self) -> bool {
        file_id(&self.file).is_ok_and(|id| id == self.file_id)
            && self.own_lock.1.exists()
            && self.file.metadata().is_ok_and(|file| file.len() > 0)
    }
}

impl Drop for Home {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.own_lock.1);
    }
}

/// Makes the file if it is missing, and keeps other users out. SQLite gives its log the same mode.
fn make_private(file: &Path) -> io::Result<()> {
    if !file.exists() {
        // A process that has the removed file open still uses these.
        for log in ["sqlite3-wal", "sqlite3-shm"] {
            let _ = std::fs::remove_file(file.with_extension(log));
        }
        private_file().write(true).open(file)?;
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = file.metadata()?.permissions().mode();
        std::fs::set_permissions(file, std::fs::Permissions::from_mode(mode & 0o700))?;
    }
    Ok(())
}

#[cfg(unix)]
fn file_id(file: &Path) -> io::Result<u64> {
    file.metadata().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata))
}

/// Elsewhere, a file that is open can't be replaced.
#[cfg(not(unix))]
fn file_id(file: &Path) -> io::Result<u64> {
    file.metadata().map(|_| 0)
}

fn locked(path: &Path) -> io::Result<File> {
    let file = private_file().write(true).open(path)?;
    let mut tries = 0;
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if keep_waiting(tries) => tries += 1,
            tried => return tried.map(|()| file).map_err(io::Error::from),
        }
    }
}

fn is_locked(path: &Path) -> io::Result<bool> {
    match File::open(path).map(|file| file.try_lock_shared()) {
        Ok(Ok(())) => Ok(false),
        Ok(Err(TryLockError::WouldBlock)) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Ok(Err(TryLockError::Error(error))) | Err(error) => Err(error),
    }
}
