//! Makes a job's reads before the job, all in one round trip.
//!
//! Which reads those are is learnt by a rehearsal, in which each finds nothing: for a new write, that is
//! what most of them do find. Any other read is made when the job comes to it.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::database::{Database, Durability, Parameter, Statement, is_read};
use super::error::Result;
use super::row::Row;

pub type Answers = HashMap<Statement, Vec<Row>>;

/// Notes the reads, and changes nothing.
#[derive(Default)]
pub struct Rehearsal(pub IndexSet<Statement>);

/// Answers from what was read ahead, until the job changes something.
pub struct ReadAhead<'a> {
    pub database: &'a mut dyn Database,
    pub answers: Option<&'a Answers>,
}

impl Database for Rehearsal {
    fn begin(&mut self, _: Durability) -> Result<()> {
        Ok(())
    }

    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        self.0.extend(is_read(sql).then(|| Statement::new(sql, parameters)));
        Ok(Vec::new())
    }

    fn run_script(&mut self, _: &str) -> Result<()> {
        Ok(())
    }

    fn owner(&self) -> &str {
        ""
    }

    fn is_alive(&mut self, _: &str) -> Result<bool> {
        Ok(false)
    }
}

impl Database for ReadAhead<'_> {
    fn begin(&mut self, durability: Durability) -> Result<()> {
        self.database.begin(durability)
    }

    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        self.answers = self.answers.filter(|_| is_read(sql));
        match self.answers.and_then(|answers| answers.get(&Statement::new(sql, parameters))) {
            Some(rows) => Ok(rows.clone()),
            None => self.database.run(sql, parameters),
        }
    }

    fn run_script(&mut self, script: &str) -> Result<()> {
        self.database.run_script(script)
    }

    fn owner(&self) -> &str {
        self.database.owner()
    }

    fn is_alive(&mut self, owner: &str) -> Result<bool> {
        self.database.is_alive(owner)
    }
}
