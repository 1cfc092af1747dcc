//! What one transaction can read and change.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use ring::hmac;
use serde_json::{Map, Value};
use tillgate_core::catalog::Role;

use super::clock::{self, micros};
use super::database::{Database, Parameter, sql};
use super::error::Result;
use super::events::Head;
use super::row::Row;
use super::spending::Total;
use super::{Shared, migrations};
use crate::model::{
    Amount, Digest, Entry, Event, EventKind, Evidence, Money, PreparedWrite, State, WriteId, hex, lock,
};

/// For settled entries. An `unknown` one is kept until it is settled.
const RETENTION: Duration = Duration::from_secs(30 * 86_400);
pub(super) const UNSETTLED: &str = "state IN ('in_flight', 'unknown')";

pub struct Ledger<'a> {
    pub(super) database: &'a mut dyn Database,
    pub(super) key: &'a hmac::Key,
    pub(super) shared: &'a Shared,
    pub(super) tallies: &'a mut Tallies,
    /// One time for the whole transaction, so that a read is the same statement as it was in rehearsal.
    pub(super) now: i64,
}

/// What every write bears on. It is read once for a transaction and kept up in memory, so that its jobs needn't take turns.
#[derive(Default)]
pub struct Tallies {
    /// The newest entry's id, and when it was made.
    pub(super) last: (WriteId, i64),
    pub(super) head: Head,
    pub(super) is_paused: bool,
    /// By scope and currency, and then by period.
    pub(super) spending: HashMap<(String, String), BTreeMap<i64, Total>>,
    alive: HashMap<String, bool>,
    /// The entries that this transaction has made.
    pub(super) begun: Vec<WriteId>,
}

impl Tallies {
    pub(super) fn read(database: &mut dyn Database, server: &str) -> Result<Self> {
        let format = migrations::check_format(database);
        let last = sql!(database, "SELECT seq, made FROM writes ORDER BY seq DESC LIMIT 1");
        let head = sql!(database, "SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1");
        let paused = sql!(database, "SELECT value FROM meta WHERE name = $1", &format!("paused {server}"));
        // Only now, so that a rehearsal sees every read.
        format?;
        let mut tallies = Self { is_paused: !paused?.is_empty(), ..Self::default() };
        if let Some(mut row) = last?.pop() {
            tallies.last = (row.take()?, row.take()?);
        }
        if let Some(mut row) = head?.pop() {
            tallies.head = Head { seq: row.take()?, hash: row.take()? };
        }
        Ok(tallies)
    }
}

/// How a new write is to be sent.
pub struct Begin<'a> {
    /// What it adds to the day.
    pub counted: &'a [Money],
    pub key: Option<&'a str>,
    /// When its key is first sent, if that is known.
    pub key_since: Option<SystemTime>,
    pub stamp: Option<&'a str>,
}

/// The ending of a write of this process's, for when the journal can take it.
pub struct Owed {
    pub id: WriteId,
    pub ending: Ending,
    /// Keeps the write in flight until then.
    pub hold: Option<Hold>,
}

impl Owed {
    pub(super) fn unsent(id: WriteId) -> Self {
        let event = Event::new(EventKind::Result)
            .with("message", "It was never sent, since the journal failed as it was recorded.");
        Self { id, ending: Ending::new(State::Failed, event), hold: None }
    }
}

/// An entry, with what only the journal needs of it.
pub(super) struct WriteRow {
    pub entry: Entry,
    pub settled: i64,
    owner: String,
    pub scope: String,
    pub digest: String,
    pub request: String,
    pub credentials: String,
    role: String,
}

impl WriteRow {
    const COLUMNS: &str = "seq, made, key_since, state, server, caller, operation, target, amount, idempotency_key, result, \
        title, about, stamp, clue, evidence, \
        settled, owner, scope, digest, request, credentials, role";

    fn read(mut row: Row) -> Result<Self> {
        Ok(Self {
            entry: Entry {
                id: row.take()?,
                made: row.take()?,
                key_since: Some(row.take()?).filter(|since| *since != SystemTime::UNIX_EPOCH),
                state: row.take()?,
                server: row.take()?,
                caller: row.take()?,
                operation: row.take()?,
                target: row.take()?,
                amount: row.take()?,
                idempotency_key: row.take()?,
                result: row.take_json()?,
                title: row.take()?,
                about: row.take_json::<Option<_>>()?.unwrap_or_default(),
                stamp: row.take()?,
                clue: row.take_json()?,
                evidence: row.take_json()?,
                is_anothers: false,
            },
            settled: row.take()?,
            owner: row.take()?,
            scope: row.take()?,
            digest: row.take()?,
            request: row.take()?,
            credentials: row.take()?,
            role: row.take()?,
        })
    }
}

/// What became of a write.
#[derive(Clone)]
pub struct Ending {
    pub state: State,
    /// What a repeat is answered with.
    pub result: Option<Map<String, Value>>,
    /// The object that it made.
    pub made: Option<Digest>,
    /// What the reply says that it moved, where the request didn't say.
    pub amount: Option<Amount>,
    /// It gains the write's id, title, amount and state.
    pub event: Event,
}

impl Ending {
    pub fn new(state: State, event: Event) -> Self {
        Self { state, result: None, made: None, amount: None, event }
    }
}

pub(super) fn role_name(role: Role) -> &'static str {
    match role {
        Role::Complete => "complete",
        Role::Release => "release",
        Role::Set => "set",
        Role::Start | Role::Update | Role::Create | Role::Poll => "start",
    }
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
    /// Records a new write as in flight.
    pub fn begin(
        &mut self,
        write: &PreparedWrite,
        Begin { counted, key, key_since, stamp }: Begin<'_>,
    ) -> Result<Hold> {
        let (made, identity) = (self.now, &write.identity);
        let id = WriteId((self.tallies.last.0.0 + 1).max(made));
        self.tallies.last = (id, made);
        self.tallies.begun.push(id);
        let [scope, request, collection, credentials] =
            [&identity.scope, &identity.request, &identity.collection, &identity.credentials]
                .map(|digest| self.keyed(digest));
        let (digest, owner) =
            (self.digest_of(&identity.request, write.repeat_of), self.database.owner().to_owned());
        let caller_key = identity.caller_key.as_ref().map(|key| self.keyed(key)).unwrap_or_default();
        sql!(
            self.database,
            "INSERT INTO writes (seq, made, settled, key_since, state, owner, scope, digest, request, collection, \
            caller_key, credentials, server, caller, operation, target, item, amount, idempotency_key, role, \
             title, about, stamp, clue, route, stated, result) \
            VALUES ($1, $2, $2, $3, 'in_flight', $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, '', '', '')",
            id.0,
            made,
            key_since.map_or(0, clock::of),
            &owner,
            &scope,
            &digest,
            &request,
            &collection,
            &caller_key,
            &credentials,
            &write.server,
            &write.caller,
            &write.operation,
            &write.summary.target,
            identity.item.as_deref().unwrap_or_default(),
            &write.movement.shown_amount().unwrap_or_default(),
            key.unwrap_or_default(),
            role_name(write.movement.role),
            &write.summary.title,
            &serde_json::to_string(&write.summary.about)?,
            stamp.unwrap_or_default(),
            &write.clue.as_ref().map(serde_json::to_string).transpose()?.unwrap_or_default(),
        )?;
        if write.is_money() {
            self.reserve(id, write, counted, &scope, made)?;
            self.add_movement(id, made, write, counted)?;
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
        lock(&self.shared.active).insert(id);
        Hold { id, active: self.shared.active.clone() }
    }

    /// Records how a write ended. One that failed gives its amount back, and a release that of its hold.
    pub fn settle(&mut self, id: WriteId, ending: &Ending) -> Result<()> {
        let (Some(row), state) = (self.row(id)?, ending.state) else { return Ok(()) };
        let result = ending.result.as_ref().map(serde_json::to_string).transpose()?.unwrap_or_default();
        let statement = "UPDATE writes SET state = $1, settled = $2, result = $3, \
                         clue = CASE WHEN $1 = 'unknown' THEN clue ELSE '' END WHERE seq = $4";
        sql!(self.database, statement, state.name(), self.now, &result, id.0)?;
        if (row.entry.state == State::Failed) != (state == State::Failed) {
            self.set_reserved(&row, state != State::Failed)?;
        }
        if let Some(amount) = &ending.amount {
            sql!(self.database, "UPDATE writes SET amount = $1 WHERE seq = $2", &amount.to_string(), id.0)?;
            self.recount(&row, amount)?;
        }
        self.settle_movement(id, ending)?;
        let Entry { title, amount, about, .. } = row.entry.clone();
        let event = Event { write_id: Some(id), about, ..ending.event.clone() }
            .with("outcome", state.name())
            .with("title", title);
        self.log(event.with("amount", ending.amount.as_ref().map(Amount::to_string).or(amount)))?;
        match row.role == role_name(Role::Release) && state == State::Ok && row.entry.state != State::Ok {
            true => self.free_holds(id),
            false => Ok(()),
        }
    }

    /// Records the end of a write that this process sent. A success is true whoever holds the entry now.
    /// Any other news may be overtaken by their re-send.
    pub fn settle_own(&mut self, id: WriteId, ending: &Ending) -> Result<()> {
        if ending.state.is_done() || self.owns(id)? { self.settle(id, ending) } else { Ok(()) }
    }

    pub(super) fn pay(&mut self, owed: &Owed) -> Result<()> {
        // With no hold, its entry may never have been made, and another write may have its id by now.
        let is_another = owed.hold.is_none() && lock(&self.shared.active).contains(&owed.id);
        let is_recorded = self.entry(owed.id)?.is_none_or(|entry| entry.state == owed.ending.state);
        if is_another || is_recorded { Ok(()) } else { self.settle_own(owed.id, &owed.ending) }
    }

    pub fn note_evidence(&mut self, id: WriteId, evidence: &Evidence) -> Result<()> {
        sql!(
            self.database,
            "UPDATE writes SET evidence = $2 WHERE seq = $1",
            id.0,
            &serde_json::to_string(evidence)?
        )
        .map(drop)
    }

    /// Whether the write is still this process's to settle. It isn't if another took this one for dead.
    pub fn owns(&mut self, id: WriteId) -> Result<bool> {
        let owner = self.database.owner().to_owned();
        let statement = "SELECT seq FROM writes WHERE seq = $1 AND owner = $2 AND state = 'in_flight'";
        Ok(!sql!(self.database, statement, id.0, &owner)?.is_empty())
    }

    pub fn entry(&mut self, id: WriteId) -> Result<Option<Entry>> {
        Ok(self.row(id)?.map(|row| row.entry))
    }

    pub(super) fn entries(&mut self, filter: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Entry>> {
        Ok(self.rows(filter, parameters)?.into_iter().map(|row| row.entry).collect())
    }

    pub(super) fn row(&mut self, id: WriteId) -> Result<Option<WriteRow>> {
        Ok(self.rows("seq = $1", &[id.0.into()])?.pop())
    }

    pub(super) fn rows(&mut self, filter: &str, parameters: &[Parameter<'_>]) -> Result<Vec<WriteRow>> {
        let rows = self
            .database
            .run(&format!("SELECT {} FROM writes WHERE {filter}", WriteRow::COLUMNS), parameters)?;
        let mut rows = rows.into_iter().map(WriteRow::read).collect::<Result<Vec<_>>>()?;
        for row in rows.iter_mut().filter(|row| row.entry.state == State::InFlight) {
            let is_alive = match row.owner == self.database.owner() {
                true => lock(&self.shared.active).contains(&row.entry.id),
                false => self.is_alive(&row.owner)?,
            };
            if !is_alive {
                row.entry.state = State::Unknown;
            }
        }
        Ok(rows)
    }

    /// Asked once for a transaction, since it may be a round trip.
    pub(super) fn is_alive(&mut self, owner: &str) -> Result<bool> {
        if !self.tallies.alive.contains_key(owner) {
            self.tallies.alive.insert(owner.to_owned(), self.database.is_alive(owner)?);
        }
        Ok(self.tallies.alive[owner])
    }

    /// Removes a few old entries, so that no write ever waits for many.
    pub fn prune(&mut self, at_most: i64) -> Result<()> {
        let cutoff = self.now - micros(RETENTION);
        let oldest = "SELECT seq FROM writes WHERE state IN ('ok', 'pending', 'failed') AND settled < $1 ORDER BY settled, seq LIMIT $2";
        for table in ["amounts", "movements", "objects", "writes"] {
            sql!(self.database, &format!("DELETE FROM {table} WHERE seq IN ({oldest})"), cutoff, at_most)?;
        }
        self.prune_batches(cutoff)?;
        self.prune_approvals(cutoff)?;
        sql!(self.database, "DELETE FROM declines WHERE made < $1", cutoff)?;
        self.prune_spending(cutoff)
    }

    /// A write's identity. `repeat_of` is part of it, so that a retry of a repeat is caught too.
    pub(super) fn digest_of(&self, request: &Digest, repeat_of: Option<WriteId>) -> String {
        self.sign(&format!("{} {}", request.as_str(), repeat_of.map(|id| id.to_string()).unwrap_or_default()))
    }

    /// As it is stored: a plain digest of short arguments could be guessed.
    pub fn keyed(&self, digest: &Digest) -> String {
        self.sign(digest.as_str())
    }

    fn sign(&self, text: &str) -> String {
        hex(&hmac::sign(self.key, text.as_bytes()).as_ref()[..16])
    }
}
