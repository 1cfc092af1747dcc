//! Brings a journal of any earlier format up to date, in SQL that SQLite and PostgreSQL both take.

use ring::hmac;

use super::database::{Database, sql};
use super::error::{JournalError, Result};
use super::row::{FromCell, column};
use crate::model::random_token;

/// The step to each format from the one before. One that has been released is never edited.
const MIGRATIONS: [&str; 3] =
    [include_str!("1_writes.sql"), include_str!("2_movements.sql"), include_str!("3_approvals.sql")];
const FORMAT: u32 = MIGRATIONS.len() as u32;

/// Returns the key of the digests. Call it in a transaction, so that it takes every step or none.
pub fn migrate(database: &mut dyn Database) -> Result<hmac::Key> {
    database.run_script("CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)")?;
    if meta::<u32>(database, "format")?.is_none() {
        sql!(
            database,
            "INSERT INTO meta VALUES ('format', '0'), ('key', $1)",
            &(random_token() + &random_token())
        )?;
    }
    let found = format(database)?;
    for (format, script) in (1..).zip(MIGRATIONS).filter(|(format, _)| *format > found) {
        database.run_script(script)?;
        sql!(database, "UPDATE meta SET value = $1 WHERE name = 'format'", &u32::to_string(&format))?;
    }
    check_format(database)?;
    let key: String = meta(database, "key")?.ok_or(JournalError::Corrupt { expected: "its key" })?;
    Ok(hmac::Key::new(hmac::HMAC_SHA256, key.as_bytes()))
}

/// A newer version may upgrade the journal while this one runs, so every transaction looks.
pub fn check_format(database: &mut dyn Database) -> Result<()> {
    match format(database)? {
        FORMAT => Ok(()),
        found => Err(JournalError::NewerFormat { found, known: FORMAT }),
    }
}

fn format(database: &mut dyn Database) -> Result<u32> {
    meta(database, "format")?.ok_or(JournalError::Corrupt { expected: u32::NAME })
}

fn meta<T: FromCell>(database: &mut dyn Database, name: &str) -> Result<Option<T>> {
    Ok(column(sql!(database, "SELECT value FROM meta WHERE name = $1", name)?)?.pop())
}
