//! What one transaction can read and change.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ring::hmac;
use tillgate_core::Decimal;

use super::database::{Database, Parameter, Result, Row, sql};
use super::entry::{Entry, Intent, State, WriteId, micros, now};
use crate::lock;

pub(super) const DAY: Duration = Duration::from_secs(86_400);
/// For settled entries. An `unknown` one is kept until it is settled.
const RETENTION: Duration = Duration::from_secs(30 * 86_400);
const SPENDING_PERIOD: Duration = Duration::from_secs(300);
const COLUMNS: &str = "seq, state, settled, owner, scope, digest, request, credentials, server, caller, \
    operation, target, amount, spend, currency, idempotency_key, result";
pub(super) const UNSETTLED: &str = "state IN ('in_flight', 'unknown')";

pub struct Ledger<'a> {
    pub(super) database: &'a mut dyn Database,
    pub(super) key: &'a hmac::Key,
    pub(super) active: &'a Active,
}

/// The writes that this process is working on.
pub(super) type Active = Arc<Mutex<HashSet<WriteId>>>;

/// Holds a write as in flight. If it is dropped unsettled, the write reads as `unknown`.
pub struct Hold {
    pub id: WriteId,
    active: Active,
}

impl Drop for Hold {
    fn drop(&mut self) {
        lock(&self.active).remove(&self.id);
    }
}

impl Ledger<'_> {
    /// Records a new write as in flight, and reserves its amount.
    pub fn begin(&mut self, intent: &Intent, idempotency_key: &str) -> Result<Hold> {
        let last = sql!(self.database, "SELECT seq FROM writes ORDER BY seq DESC LIMIT 1")?;
        let id = WriteId(last.first().map_or(0, |row| integer(&row[0]) + 1).max(now()));
        let [scope, request, route, collection, credentials] =
            [&intent.scope, &intent.request, &intent.route, &intent.collection, &intent.credentials]
                .map(|text| self.seal(text));
        let (digest, owner) = (self.digest_of(intent), self.database.owner().to_owned());
        let caller_key = intent.caller_key.as_ref().map(|key| self.seal(key)).unwrap_or_default();
        let (spend, currency) = intent
            .spend
            .as_ref()
            .map(|(amount, currency)| (amount.to_string(), currency.as_str()))
            .unwrap_or_default();
        let Intent { server, caller, operation, target, item, stated, amount, .. } = intent;
        sql!(
            self.database,
            "INSERT INTO writes VALUES \
            ($1, 'in_flight', $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, '')",
            id.0,
            &owner,
            &scope,
            &digest,
            &request,
            &route,
            &collection,
            &caller_key,
            &credentials,
            server,
            caller,
            operation,
            target,
            item.as_deref().unwrap_or_default(),
            stated,
            amount,
            &spend,
            currency,
            idempotency_key,
        )?;
        if let Some((amount, currency)) = &intent.spend {
            self.add_spending(&scope, currency, id, amount)?;
        }
        Ok(self.hold(id))
    }

    /// Takes over an `unknown` write, to send it again. Its amount stays reserved.
    pub fn resume(&mut self, entry: &Entry) -> Result<Hold> {
        let owner = self.database.owner().to_owned();
        sql!(
            self.database,
            "UPDATE writes SET state = 'in_flight', owner = $1 WHERE seq = $2",
            &owner,
            entry.id.0
        )?;
        Ok(self.hold(entry.id))
    }

    fn hold(&self, id: WriteId) -> Hold {
        lock(self.active).insert(id);
        Hold { id, active: self.active.clone() }
    }

    /// Records how a write ended. One that failed gives its amount back.
    pub fn settle(&mut self, entry: &Entry, state: State, result: &str) -> Result<()> {
        let statement = "UPDATE writes SET state = $1, settled = $2, result = $3 WHERE seq = $4";
        sql!(self.database, statement, state.name(), now(), result, entry.id.0)?;
        let (was_spent, is_spent) = (entry.state != State::Failed, state != State::Failed);
        if let Some((amount, currency)) = entry.spend.as_ref().filter(|_| was_spent != is_spent) {
            self.add_spending(
                &entry.scope,
                currency,
                entry.id,
                &if is_spent { amount.clone() } else { -amount },
            )?;
        }
        Ok(())
    }

    /// Whether the write is still this process's to settle. It isn't if another took this one for dead.
    pub fn owns(&mut self, id: WriteId) -> Result<bool> {
        let owner = self.database.owner().to_owned();
        let statement = "SELECT seq FROM writes WHERE seq = $1 AND owner = $2 AND state = 'in_flight'";
        Ok(!sql!(self.database, statement, id.0, &owner)?.is_empty())
    }

    pub fn entry(&mut self, id: WriteId) -> Result<Option<Entry>> {
        Ok(self.entries("seq = $1", &[id.0.into()])?.pop())
    }

    /// A server's writes, newest first.
    pub fn list(&mut self, server: &str, only_unsettled: bool, limit: u32) -> Result<Vec<Entry>> {
        let unsettled = if only_unsettled { format!("AND {UNSETTLED}") } else { String::new() };
        self.entries(
            &format!("server = $1 {unsettled} ORDER BY seq DESC LIMIT $2"),
            &[server.into(), i64::from(limit).into()],
        )
    }

    pub(super) fn entries(&mut self, filter: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Entry>> {
        let rows = self.database.run(&format!("SELECT {COLUMNS} FROM writes WHERE {filter}"), parameters)?;
        rows.into_iter().map(|row| self.read(row)).collect()
    }

    fn read(&mut self, row: Row) -> Result<Entry> {
        let mut cells = row.into_iter();
        let mut next = || cells.next().unwrap_or_default();
        let (id, state, settled, owner) =
            (WriteId(integer(&next())), State::named(&next()), integer(&next()), next());
        let is_abandoned = state == State::InFlight
            && !if owner == self.database.owner() {
                lock(self.active).contains(&id)
            } else {
                self.database.is_alive(&owner)?
            };
        Ok(Entry {
            id,
            state: if is_abandoned { State::Unknown } else { state },
            settled,
            scope: next(),
            digest: next(),
            request: next(),
            credentials: next(),
            server: next(),
            caller: next(),
            operation: next(),
            target: next(),
            amount: next(),
            spend: next().parse().ok().zip(Some(next())),
            idempotency_key: next(),
            result: next(),
        })
    }

    pub(super) fn spent(&mut self, scope: &str, currency: &str) -> Result<Decimal> {
        let since = (now() - micros(DAY)) / micros(SPENDING_PERIOD);
        let rows = sql!(
            self.database,
            "SELECT total FROM spending WHERE scope = $1 AND currency = $2 AND period >= $3",
            scope,
            currency,
            since
        )?;
        Ok(rows.iter().map(|row| row[0].parse::<Decimal>()).sum::<std::result::Result<_, _>>()?)
    }

    fn add_spending(&mut self, scope: &str, currency: &str, id: WriteId, amount: &Decimal) -> Result<()> {
        let period = id.0 / micros(SPENDING_PERIOD);
        let rows = sql!(
            self.database,
            "SELECT total FROM spending WHERE scope = $1 AND currency = $2 AND period = $3",
            scope,
            currency,
            period
        )?;
        let total = &rows.first().map_or(Ok(Decimal::default()), |row| row[0].parse())? + amount;
        let statement = "INSERT INTO spending VALUES ($1, $2, $3, $4) ON CONFLICT (scope, currency, period) DO UPDATE SET total = $4";
        sql!(self.database, statement, scope, currency, period, &total.to_string()).map(drop)
    }

    /// A ticket that [`Self::redeem`] takes once, for the question with this binding.
    pub fn issue_ticket(&mut self, binding: &str, lifetime: Duration) -> Result<String> {
        let (ticket, binding) = (crate::random_token(), self.seal(binding));
        sql!(self.database, "DELETE FROM tickets WHERE expires < $1", now())?;
        sql!(
            self.database,
            "INSERT INTO tickets VALUES ($1, $2, $3)",
            &ticket,
            &binding,
            now() + micros(lifetime)
        )?;
        Ok(ticket)
    }

    /// Showing a ticket with another question uses it up too.
    pub fn redeem(&mut self, ticket: &str, binding: &str) -> Result<bool> {
        let rows =
            sql!(self.database, "DELETE FROM tickets WHERE id = $1 RETURNING binding, expires", ticket)?;
        Ok(rows.first().is_some_and(|row| row[0] == self.seal(binding) && integer(&row[1]) >= now()))
    }

    /// Removes a few old entries, so that no write ever waits for many.
    pub fn prune(&mut self, at_most: i64) -> Result<()> {
        let cutoff = now() - micros(RETENTION);
        let statement = "DELETE FROM writes WHERE seq IN (SELECT seq FROM writes \
            WHERE state IN ('ok', 'pending', 'failed') AND settled < $1 ORDER BY settled LIMIT $2)";
        sql!(self.database, statement, cutoff, at_most)?;
        sql!(
            self.database,
            "DELETE FROM spending WHERE period < $1",
            (now() - 2 * micros(DAY)) / micros(SPENDING_PERIOD)
        )
        .map(drop)
    }

    /// A write's identity. `repeat_of` is part of it, so that a retry of a repeat is caught too.
    pub(super) fn digest_of(&self, intent: &Intent) -> String {
        self.seal(&format!(
            "{} {}",
            intent.request,
            intent.repeat_of.map(|id| id.to_string()).unwrap_or_default()
        ))
    }

    pub(super) fn seal(&self, text: &str) -> String {
        crate::hex(&hmac::sign(self.key, text.as_bytes()).as_ref()[..16])
    }
}

fn integer(digits: &str) -> i64 {
    digits.parse().unwrap_or_default()
}
