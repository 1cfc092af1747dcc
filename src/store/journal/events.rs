//! The record: what happened, in order, each event with a hash that covers all before it.

use std::fmt;
use std::str::FromStr;

use serde_json::json;

use super::clock::{self, micros};
use super::database::{Parameter, sql};
use super::error::Result;
use super::ledger::Ledger;
use super::row::Row;
use crate::model::{Digest, Event, EventKind};

const MAX_TERMS: usize = 12;
const MAX_TERM_BYTES: usize = 200;

/// An event's number and hash. Kept elsewhere, it vouches for the record up to there.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub seq: i64,
    pub hash: String,
}

pub struct StoredEvent {
    pub seq: i64,
    /// An [`Event`] as JSON, after its `seq`, `time`, `server` and `keep_until`.
    pub line: String,
    pub hash: String,
}

impl Head {
    /// The head after one more event.
    pub fn then(&self, line: &str) -> Self {
        Self { seq: self.seq + 1, hash: Digest::of(&[&self.hash, line]).as_str().to_owned() }
    }
}

impl fmt::Display for Head {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seq, self.hash)
    }
}

impl FromStr for Head {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let head = text
            .trim()
            .split_once(':')
            .and_then(|(seq, hash)| Some(Self { seq: seq.parse().ok()?, hash: hash.to_owned() }));
        head.ok_or("a head is a number, a colon and a hash, as in an audit line")
    }
}

impl StoredEvent {
    fn read(mut row: Row) -> Result<Self> {
        Ok(Self { seq: row.take()?, line: row.take()?, hash: row.take()? })
    }

    /// Null if it has been damaged.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.line).unwrap_or_default()
    }
}

impl Ledger<'_> {
    /// It needs no read, so it adds no round trip, and no wait beyond its transaction's own.
    pub fn log(&mut self, event: Event) -> Result<()> {
        let (seq, shown) = (self.tallies.head.seq + 1, |time| {
            humantime::format_rfc3339_millis(clock::time(time)).to_string()
        });
        let mut line = json!({"seq": seq, "time": shown(self.now), "server": self.shared.server});
        line["keep_until"] = shown(self.now + micros(self.shared.retention)).into();
        let mut terms: Vec<String> = event.terms().take(MAX_TERMS).map(|term| self.term(&term)).collect();
        if let (Some(line), serde_json::Value::Object(fields)) =
            (line.as_object_mut(), serde_json::to_value(event)?)
        {
            line.extend(fields);
        }
        let line = line.to_string();
        self.tallies.head = self.tallies.head.then(&line);
        sql!(self.database, "INSERT INTO events VALUES ($1, $2, $3)", seq, &line, &self.tallies.head.hash)?;
        terms.push(self.term(""));
        terms.sort();
        terms.dedup();
        let values: Vec<String> = (0..terms.len()).map(|at| format!("(${}, $1)", at + 2)).collect();
        let parameters: Vec<Parameter<'_>> =
            [seq.into()].into_iter().chain(terms.iter().map(Parameter::from)).collect();
        self.database
            .run(&format!("INSERT INTO mentions VALUES {}", values.join(", ")), &parameters)
            .map(drop)
    }

    fn term(&self, text: &str) -> String {
        format!(
            "{} {}",
            self.shared.server,
            tillgate_core::text::prefix(&text.trim().to_lowercase(), MAX_TERM_BYTES)
        )
    }

    /// This server's events that mention `term`, newest first. Every event mentions the empty one.
    pub fn events_about(&mut self, term: &str, before: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        let statement = "SELECT e.seq, e.line, e.hash FROM mentions m JOIN events e ON e.seq = m.seq \
                         WHERE m.term = $1 AND m.seq < $2 ORDER BY m.seq DESC LIMIT $3";
        sql!(self.database, statement, &self.term(term), before, limit)?
            .into_iter()
            .map(StoredEvent::read)
            .collect()
    }

    /// The events of every server that shares the journal, oldest first.
    pub fn events_after(&mut self, seq: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        let statement = "SELECT seq, line, hash FROM events WHERE seq > $1 ORDER BY seq LIMIT $2";
        sql!(self.database, statement, seq, limit)?.into_iter().map(StoredEvent::read).collect()
    }

    /// Removes the oldest, if their time is up, and says in a new event where the chain now starts.
    pub fn prune_events(&mut self, at_most: i64) -> Result<()> {
        let now = humantime::format_rfc3339_millis(clock::time(self.now)).to_string();
        let is_over =
            |event: &StoredEvent| event.json()["keep_until"].as_str().is_some_and(|until| *until < *now);
        if !self.events_after(0, 1)?.iter().any(is_over) {
            return Ok(());
        }
        let Some(last) = self.events_after(0, at_most)?.into_iter().take_while(is_over).last() else {
            return Ok(());
        };
        sql!(self.database, "DELETE FROM events WHERE seq <= $1", last.seq)?;
        sql!(self.database, "DELETE FROM mentions WHERE seq <= $1", last.seq)?;
        self.log(
            Event::new(EventKind::Pruned)
                .with("through", Head { seq: last.seq, hash: last.hash }.to_string()),
        )
    }

    /// Whether a person has stopped all of this server's writes.
    pub fn is_paused(&self) -> bool {
        self.tallies.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool, by: &str) -> Result<()> {
        if std::mem::replace(&mut self.tallies.is_paused, is_paused) == is_paused {
            return Ok(());
        }
        let statement =
            if is_paused { "INSERT INTO meta VALUES ($1, '')" } else { "DELETE FROM meta WHERE name = $1" };
        sql!(self.database, statement, &format!("paused {}", self.shared.server))?;
        self.log(Event::new(if is_paused { EventKind::Paused } else { EventKind::Resumed }).by(by))
    }
}
