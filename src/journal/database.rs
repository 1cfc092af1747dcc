//! The little that the journal needs of a database, so that its SQL and its logic are written once.

use std::fmt;

/// The rest of a sentence that begins "The journal can't be used:".
#[derive(Debug)]
pub struct JournalError(pub String);

pub type Result<T> = std::result::Result<T, JournalError>;

impl<E: std::error::Error> From<E> for JournalError {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for JournalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "The journal can't be used: {}.", self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Durability {
    /// On disk when the commit returns.
    Synced,
    /// Safe from the death of the process. A power cut may undo it.
    Written,
}

pub trait Database: Send {
    /// Starts a transaction that excludes every other, in any process.
    fn begin(&mut self, durability: Durability) -> Result<()>;

    /// One statement, with `$1`, `$2` for its parameters.
    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>>;

    /// What this process signs its in-flight writes with.
    fn owner(&self) -> &str;

    /// Whether the process that signs so is still running.
    fn is_alive(&mut self, owner: &str) -> Result<bool>;
}

#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    Integer(i64),
    Text(&'a str),
}

impl From<i64> for Parameter<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Parameter<'a> {
    fn from(text: &'a T) -> Self {
        Self::Text(text.as_ref())
    }
}

/// No column is ever null, and an integer comes as its digits.
pub type Row = Vec<String>;

/// Runs a statement with parameters of either type.
macro_rules! sql {
    ($database:expr, $statement:expr $(, $parameter:expr)* $(,)?) => {
        $database.run($statement, &[$($parameter.into()),*])
    };
}
pub(super) use sql;
