//! Writes, as people and agents ask after them.

use std::time::SystemTime;

use super::clock;
use super::database::sql;
use super::error::Result;
use super::ledger::{Ledger, UNSETTLED};
use super::row::column;
use crate::model::{Digest, Entry, Event, EventKind, State, WriteId};

/// Of the events that mention something, and of a caller's writes, so many of the newest are looked through.
const MAX_LOOKED_AT: i64 = 5_000;

#[derive(Default)]
pub struct WriteFilter {
    pub caller: Option<String>,
    /// A write's, a batch's or an approval's id, or one of the platform's. All must be mentioned.
    pub terms: Vec<String>,
    pub since: Option<SystemTime>,
    pub before: Option<WriteId>,
    pub state: Option<State>,
}

impl Ledger<'_> {
    /// This server's writes, newest first.
    pub fn list(&mut self, server: &str, only_unsettled: bool, limit: u32) -> Result<Vec<Entry>> {
        let unsettled = if only_unsettled { format!("AND {UNSETTLED}") } else { String::new() };
        self.entries(
            &format!("server = $1 {unsettled} ORDER BY seq DESC LIMIT $2"),
            &[server.into(), i64::from(limit).into()],
        )
    }

    /// This server's writes that fit, newest first.
    pub fn find_writes(&mut self, filter: &WriteFilter, limit: usize) -> Result<Vec<Entry>> {
        let mut ids = None::<Vec<WriteId>>;
        for term in &filter.terms {
            let mentioned = self.writes_about(term)?;
            ids = Some(ids.map_or(mentioned.clone(), |ids| {
                ids.into_iter().filter(|id| mentioned.contains(id)).collect()
            }));
        }
        let ids = match ids {
            Some(ids) => ids,
            None => self.writes_in_state(filter)?,
        };
        let mut found = Vec::new();
        for id in ids.into_iter().filter(|id| filter.before.is_none_or(|before| *id < before)) {
            let fits = |entry: &Entry| {
                entry.server == self.shared.server
                    && filter.caller.as_ref().is_none_or(|caller| entry.caller == *caller)
                    && filter.since.is_none_or(|since| entry.made >= since)
                    && filter.state.is_none_or(|state| entry.state == state)
            };
            found.extend(self.entry(id)?.filter(fits));
            if found.len() >= limit {
                break;
            }
        }
        Ok(found)
    }

    /// Those of its rows that were sent, oldest first.
    pub fn writes_of_batch(&mut self, batch: &crate::model::BatchId) -> Result<Vec<Entry>> {
        self.entries(
            "seq IN (SELECT seq FROM batch_rows WHERE batch = $1) ORDER BY seq",
            &[(&batch.0).into()],
        )
    }

    fn writes_about(&mut self, term: &str) -> Result<Vec<WriteId>> {
        let events = self.events_about(term, i64::MAX, MAX_LOOKED_AT)?;
        let mentioned = events.iter().filter_map(|event| event.json()["write_id"].as_str()?.parse().ok());
        let rows =
            column::<WriteId>(sql!(self.database, "SELECT seq FROM batch_rows WHERE batch = $1", term)?)?;
        let mut ids: Vec<WriteId> = mentioned.chain(rows).chain(term.parse()).collect();
        ids.sort_by(|a, b| b.cmp(a));
        ids.dedup();
        Ok(ids)
    }

    fn writes_in_state(&mut self, filter: &WriteFilter) -> Result<Vec<WriteId>> {
        let state = match filter.state {
            None => String::new(),
            Some(State::InFlight | State::Unknown) => format!("AND {UNSETTLED}"),
            Some(state) => format!("AND state = '{}'", state.name()),
        };
        let caller = if filter.caller.is_some() { "caller = $2" } else { "$2 = ''" };
        let statement = format!(
            "SELECT seq FROM writes WHERE server = $1 AND {caller} {state} AND seq >= $3 AND seq < $5 ORDER BY seq DESC LIMIT $4"
        );
        let (caller, since) =
            (filter.caller.as_deref().unwrap_or_default(), filter.since.map_or(0, clock::of));
        column(sql!(
            self.database,
            &statement,
            &self.shared.server,
            caller,
            since,
            MAX_LOOKED_AT,
            filter.before.map_or(i64::MAX, |id| id.0)
        )?)
    }

    /// The writes whose process has ended before their answer came. Each is given once, and gets its event.
    /// Its state stays as it is stored, since a replica that was only cut off may yet record the answer.
    pub fn newly_abandoned(&mut self) -> Result<Vec<Entry>> {
        let (filter, shared) = (format!("server = $1 AND {UNSETTLED} AND state = 'in_flight'"), self.shared);
        let mut abandoned = Vec::new();
        for entry in self
            .entries(&filter, &[(&shared.server).into()])?
            .into_iter()
            .filter(|entry| entry.state == State::Unknown)
        {
            if self
                .events_about(&entry.id.to_string(), i64::MAX, 1)?
                .iter()
                .any(|last| last.json()["event"] == "sent")
            {
                let event = Event {
                    write_id: Some(entry.id),
                    about: entry.about.clone(),
                    ..Event::new(EventKind::Result)
                };
                let event = event
                    .with("outcome", entry.state.name())
                    .with("title", &*entry.title)
                    .with("amount", entry.amount.clone());
                self.log(
                    event.with("message", "The server stopped before the platform's answer was recorded."),
                )?;
                abandoned.push(entry);
            }
        }
        Ok(abandoned)
    }

    /// The unknown writes that these credentials made, and that can be looked for.
    pub fn traceable(&mut self, credentials: &Digest) -> Result<Vec<Entry>> {
        let filter = format!(
            "server = $1 AND {UNSETTLED} AND credentials = $2 AND clue <> '' ORDER BY seq DESC LIMIT $3"
        );
        let (shared, credentials) = (self.shared, self.keyed(credentials));
        let unsettled =
            self.entries(&filter, &[(&shared.server).into(), (&credentials).into(), MAX_LOOKED_AT.into()])?;
        Ok(unsettled.into_iter().filter(|entry| entry.state == State::Unknown).collect())
    }
}
