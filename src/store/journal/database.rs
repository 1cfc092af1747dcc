//! The little that the journal needs of a database, so that its SQL and its logic are written once.

use super::error::Result;
use super::row::{Cell, Row};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Durability {
    /// Safe from the death of the process. A power cut may undo it.
    Written,
    /// On disk when the commit returns.
    Synced,
}

/// A database that is far away may hold back `begin` and any change, to send them with the next read or the commit.
pub trait Database: Send {
    /// Starts a transaction that excludes every other, in any process.
    fn begin(&mut self, durability: Durability) -> Result<()>;

    /// One statement, with `$1`, `$2` for its parameters. Only a `SELECT` gives rows.
    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>>;

    /// Several reads, in one round trip.
    fn read_all(&mut self, reads: &[Statement]) -> Result<Vec<Vec<Row>>> {
        reads
            .iter()
            .map(|read| self.run(&read.sql, &Vec::from_iter(read.parameters.iter().map(Parameter::from))))
            .collect()
    }

    /// Several statements, without parameters, at once.
    fn run_script(&mut self, script: &str) -> Result<()>;

    /// What this process signs its in-flight writes with.
    fn owner(&self) -> &str;

    /// Whether the process that signs so is still running.
    fn is_alive(&mut self, owner: &str) -> Result<bool>;
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Statement {
    pub sql: String,
    pub parameters: Vec<Cell>,
}

#[derive(Clone, Copy)]
pub enum Parameter<'a> {
    Integer(i64),
    Text(&'a str),
}

pub fn is_read(sql: &str) -> bool {
    sql.starts_with("SELECT")
}

impl Statement {
    pub fn new(sql: &str, parameters: &[Parameter<'_>]) -> Self {
        let owned = parameters.iter().map(|parameter| match *parameter {
            Parameter::Integer(number) => Cell::Integer(number),
            Parameter::Text(text) => Cell::Text(text.to_owned()),
        });
        Self { sql: sql.to_owned(), parameters: owned.collect() }
    }
}

impl From<i64> for Parameter<'_> {
    fn from(number: i64) -> Self {
        Self::Integer(number)
    }
}

impl<'a> From<&'a Cell> for Parameter<'a> {
    fn from(cell: &'a Cell) -> Self {
        match cell {
            Cell::Integer(number) => Self::Integer(*number),
            Cell::Text(text) => Self::Text(text),
        }
    }
}

impl<'a> From<&'a str> for Parameter<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Parameter<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

/// Runs a statement with parameters of either type.
macro_rules! sql {
    ($database:expr, $statement:expr $(, $parameter:expr)* $(,)?) => {
        $database.run($statement, &[$($parameter.into()),*])
    };
}
pub(super) use sql;
