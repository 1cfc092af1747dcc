//! What the journal holds that bears on a new write.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Map, Value};
use tillgate_core::Decimal;
use tillgate_core::catalog::{Guard, Role};
use tillgate_core::text::plain;

use super::clock::{DAY, TOLERANCE, micros};
use super::database::sql;
use super::error::{JournalError, Result};
use super::ledger::{Ledger, UNSETTLED, WriteRow};
use super::movements::MAX_TWINS;
use super::row::{FromCell, column};
use crate::guard::counted;
use crate::model::{History, Match, PreparedWrite, State};

const BRIEF_GUARD: Duration = Duration::from_secs(600);
const DONE: &str = "state IN ('ok', 'pending')";
const CHANGES: &str = "FROM writes WHERE item <> '' AND state <> 'failed' AND collection = $1 AND seq > $2";

impl Ledger<'_> {
    /// `thresholds` are the amounts, by currency, up to which a subject's day is worth adding up.
    pub fn history(
        &mut self,
        write: &PreparedWrite,
        thresholds: Option<&BTreeMap<String, Decimal>>,
    ) -> Result<History> {
        // No query below would find such an entry, and its write would be sent again.
        let damaged = "SELECT seq FROM writes WHERE state NOT IN ('in_flight', 'unknown', 'ok', 'pending', 'failed') LIMIT 1";
        if !sql!(self.database, damaged)?.is_empty() {
            return Err(JournalError::Corrupt { expected: State::NAME });
        }
        let mut history = History {
            is_clock_behind: self.check_clock()?,
            is_paused: self.is_paused(),
            ..History::default()
        };
        self.find_same_request(write, &mut history)?;
        if write.is_money() {
            self.find_same_movement(write, &mut history)?;
            self.add_up(write, thresholds, &mut history)?;
        }
        history.twins.sort_by_key(|twin| std::cmp::Reverse((!twin.state.is_done(), twin.id)));
        history.twins.dedup_by_key(|twin| twin.id);
        history.twins.truncate(MAX_TWINS);
        for entry in history.entries_mut() {
            entry.is_anothers = entry.caller != write.caller;
        }
        Ok(history)
    }

    /// A key that was first sent at a time yet to come is of unknown age, now and from now on.
    fn check_clock(&mut self) -> Result<bool> {
        let (horizon, early) = (self.now + micros(TOLERANCE), format!("{UNSETTLED} AND key_since > $1"));
        if !sql!(self.database, &format!("SELECT seq FROM writes WHERE {early} LIMIT 1"), horizon)?.is_empty()
        {
            sql!(self.database, &format!("UPDATE writes SET key_since = 0 WHERE {early}"), horizon)?;
        }
        Ok(self.tallies.last.1 > horizon)
    }

    fn find_same_request(&mut self, write: &PreparedWrite, history: &mut History) -> Result<()> {
        let identity = &write.identity;
        let mut spellings = vec![&identity.request, &identity.format_1.request];
        spellings.dedup();
        let (mut matches, mut requests) = (Vec::new(), Vec::new());
        for spelling in spellings {
            let (digest, request) = (self.digest_of(spelling, write.repeat_of), self.keyed(spelling));
            for row in self.newest(UNSETTLED, "request", &request)? {
                match row.digest == digest {
                    true => matches.push(row),
                    false if self.still_stands(&row, write)? => history.twins.push(row.entry),
                    false => {}
                }
            }
            matches.extend(self.newest(DONE, "digest", &digest)?);
            // A retry may have dropped the `repeat_of` that its write was made with.
            if write.repeat_of.is_none() {
                matches.extend(self.newest(DONE, "request", &request)?);
            }
            requests.push(request);
        }
        for row in matches {
            let slot = if self.is_own(&row, write) { &mut history.same } else { &mut history.foreign };
            if slot.is_none() && self.still_stands(&row, write)? {
                *slot = Some(row.entry);
            }
        }
        if let Some(row) = write.repeat_of.map(|id| self.row(id)).transpose()?.flatten()
            && (requests.contains(&row.request) || self.is_twin(row.entry.id, write)?)
        {
            history.repeated = Some(Match { is_own: self.is_own(&row, write), entry: row.entry });
        }
        if let Some(key) = identity.caller_key.as_ref().map(|key| self.keyed(key)) {
            let digest = self.digest_of(&identity.request, write.repeat_of);
            let filter =
                "caller_key <> '' AND state <> 'failed' AND caller_key = $1 AND digest <> $2 LIMIT 1";
            history.key_holder = self.entries(filter, &[(&key).into(), (&digest).into()])?.pop();
        }
        Ok(())
    }

    fn find_same_movement(&mut self, write: &PreparedWrite, history: &mut History) -> Result<()> {
        if write.movement.role == Role::Poll {
            return Ok(());
        }
        // To set a state twice does no more than to set it once, unless money comes with it.
        let period = guard_period(write).filter(|_| !write.movement.sets_state || write.movement.is_stated);
        for id in self
            .twin_ids(write, period.map(|period| self.now - micros(period)))?
            .into_iter()
            .rev()
            .take(4 * MAX_TWINS)
        {
            let Some(row) = self.row(id)? else { continue };
            if (row.entry.state.is_done() && !write.movement.sets_state) || self.still_stands(&row, write)? {
                history.twins.push(row.entry);
            }
        }
        let (unsettled, done) = self.format_1_lookalikes(write)?;
        history.twins.extend(unsettled);
        history.lookalike = done;
        history.decline = self.first_decline(write)?;
        Ok(())
    }

    fn add_up(
        &mut self,
        write: &PreparedWrite,
        thresholds: Option<&BTreeMap<String, Decimal>>,
        history: &mut History,
    ) -> Result<()> {
        if matches!(write.movement.role, Role::Complete | Role::Release | Role::Set) {
            history.covered = self.covered(write)?;
        }
        let scopes = [&write.identity.scope, &write.identity.format_1.scope].map(|scope| self.keyed(scope));
        for money in write.movement.money() {
            history
                .spent
                .insert(money.currency.clone(), self.spent([&scopes[0], &scopes[1]], &money.currency)?);
        }
        if let Some(thresholds) = thresholds {
            history.on_subject = self.on_subject(write, &counted(write, history), thresholds)?;
        }
        Ok(())
    }

    fn is_own(&self, row: &WriteRow, write: &PreparedWrite) -> bool {
        row.credentials == self.keyed(&write.identity.credentials) && row.entry.caller == write.caller
    }

    /// There are several where callers or credentials differ.
    fn newest(&mut self, states: &str, column: &str, value: &str) -> Result<Vec<WriteRow>> {
        self.rows(&format!("{states} AND {column} = $1 ORDER BY seq DESC LIMIT 20"), &[value.into()])
    }

    /// Whether the entry answers for an identical write now.
    fn still_stands(&mut self, row: &WriteRow, write: &PreparedWrite) -> Result<bool> {
        let is_guarded = guard_period(write).is_some_and(|period| self.now - row.settled < micros(period));
        Ok(match row.entry.state {
            State::InFlight => true,
            State::Unknown if write.movement.role == Role::Poll => false,
            // To send it again under its key would only be told of the first time, and change nothing.
            State::Unknown => !(write.movement.sets_state && self.is_undone(row, write)?),
            _ if write.movement.sets_state => is_guarded && !self.is_undone(row, write)?,
            _ if !write.is_money() && write.guard == Guard::Brief && write.identity.item.is_none() => {
                is_guarded && !self.has_changed_since_made(row, write)?
            }
            _ => is_guarded,
        })
    }

    /// Whether another write has changed the same item since, for certain or perhaps.
    fn is_undone(&mut self, row: &WriteRow, write: &PreparedWrite) -> Result<bool> {
        let (collection, item) =
            (self.keyed(&write.identity.collection), write.identity.item.as_deref().unwrap_or_default());
        let statement = format!("SELECT seq {CHANGES} AND item = $3 AND request <> $4 LIMIT 1");
        Ok(!sql!(self.database, &statement, &collection, row.entry.id.0, item, &row.request)?.is_empty())
    }

    /// A customer who was added and then removed can be added again.
    fn has_changed_since_made(&mut self, row: &WriteRow, write: &PreparedWrite) -> Result<bool> {
        let (collection, statement) = (
            self.keyed(&write.identity.collection),
            format!("SELECT item {CHANGES} ORDER BY seq DESC LIMIT 500"),
        );
        let changed: Vec<String> = column(sql!(self.database, &statement, &collection, row.entry.id.0)?)?;
        let names = row.entry.result.as_ref().and_then(names_in);
        Ok(changed.iter().any(|item| names.as_ref().is_none_or(|names| names.contains(item))))
    }
}

fn guard_period(write: &PreparedWrite) -> Option<Duration> {
    match write.guard {
        Guard::None => None,
        Guard::Brief => Some(BRIEF_GUARD),
        Guard::Day => Some(DAY),
    }
}

/// What a path may call the resource that a write made: any value at the top of its reply, or inside one
/// wrapper. `None` if the reply has no id, since it may then be called anything.
fn names_in(result: &Map<String, Value>) -> Option<Vec<String>> {
    let top = result.get("data")?.as_object()?;
    let fields = top.iter().chain(top.values().filter_map(Value::as_object).flatten());
    let has_id = fields.clone().any(|(name, _)| matches!(name.as_str(), "id" | "token" | "uuid"));
    has_id.then(|| fields.map(|(_, value)| plain(value)).collect())
}
