//! Invitations to the console and its sessions, which every replica honours. No secret is stored.

use std::time::Duration;

use super::clock::micros;
use super::database::sql;
use super::error::Result;
use super::ledger::Ledger;
use super::row::column;
use crate::model::{Digest, random_token};

#[derive(Clone, Copy, Debug)]
pub enum Pass {
    Invitation,
    Session,
}

impl Ledger<'_> {
    /// Gives its secret.
    pub fn issue_pass(&mut self, kind: Pass, name: &str, lifetime: Duration) -> Result<String> {
        let secret = random_token();
        let (stored, expires) = (self.pass_digest(kind, &secret), self.now + micros(lifetime));
        sql!(self.database, "DELETE FROM passes WHERE expires <= $1", self.now)?;
        sql!(self.database, "INSERT INTO passes VALUES ($1, $2, $3)", &stored, name, expires)?;
        Ok(secret)
    }

    pub fn pass_holder(&mut self, kind: Pass, secret: &str) -> Result<Option<String>> {
        let statement = "SELECT name FROM passes WHERE secret = $1 AND expires > $2";
        Ok(column(sql!(self.database, statement, &self.pass_digest(kind, secret), self.now)?)?.pop())
    }

    pub fn revoke_pass(&mut self, kind: Pass, secret: &str) -> Result<()> {
        sql!(self.database, "DELETE FROM passes WHERE secret = $1", &self.pass_digest(kind, secret)).map(drop)
    }

    /// So that an invitation made from a shell can name the server.
    pub fn note_console_url(&mut self, url: &str) -> Result<()> {
        let statement = "INSERT INTO meta VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2";
        sql!(self.database, statement, &format!("console {}", self.shared.server), url).map(drop)
    }

    /// That of the replica which started last.
    pub fn console_url(&mut self) -> Result<Option<String>> {
        let name = format!("console {}", self.shared.server);
        Ok(column(sql!(self.database, "SELECT value FROM meta WHERE name = $1", &name)?)?.pop())
    }

    fn pass_digest(&self, kind: Pass, secret: &str) -> String {
        self.keyed(&Digest::of(&[&format!("{kind:?}"), &self.shared.server, secret]))
    }
}
