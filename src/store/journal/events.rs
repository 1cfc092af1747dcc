//! The record: what happened, in order, each event with a hash that covers all before it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::str::FromStr;

use serde_json::{Value, json};

use super::clock::{self, micros};
use super::database::{Parameter, sql};
use super::error::Result;
use super::ledger::Ledger;
use super::row::{Row, column};
use crate::model::{Digest, Event, EventKind};

/// Every pruning is found by this, whichever server did it. Any other term has a space.
const PRUNINGS: &str = "pruned";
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
        let is_hash = |hash: &str| hash.len() == 64 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        let parts = text.trim().split_once(':').filter(|(_, hash)| is_hash(hash));
        let head =
            parts.and_then(|(seq, hash)| Some(Self { seq: seq.parse().ok()?, hash: hash.to_lowercase() }));
        head.filter(|head| (1..i64::MAX).contains(&head.seq))
            .ok_or("a head is a number, a colon and a hash of 64 digits, as in an audit line")
    }
}

impl StoredEvent {
    fn read(mut row: Row) -> Result<Self> {
        Ok(Self { seq: row.take()?, line: row.take()?, hash: row.take()? })
    }

    /// Null if it has been damaged.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.line).unwrap_or_default()
    }

    /// What it should be found by.
    pub fn terms(&self) -> BTreeSet<String> {
        terms(&self.json())
    }
}

/// They follow from the event alone, so that the index can be checked against the chain.
fn terms(event: &Value) -> BTreeSet<String> {
    let named = ["write_id", "approval_id", "batch_id", "replaced_by", "platform_id", "by"]
        .map(|name| event[name].as_str());
    let figure = event["amount"].as_str().and_then(|amount| amount.split(' ').next());
    let about = event["about"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let words = named.into_iter().flatten().chain(figure).chain(about).filter(|word| !word.is_empty());
    let server = event["server"].as_str().unwrap_or_default();
    let terms = words.take(MAX_TERMS).chain([""]).map(|word| term(server, word));
    terms.chain((event["event"] == "pruned").then(|| PRUNINGS.to_owned())).collect()
}

fn term(server: &str, text: &str) -> String {
    // PostgreSQL's text can't hold a zero byte.
    let text = text.trim().to_lowercase().replace('\0', "");
    format!("{server} {}", tillgate_core::text::prefix(&text, MAX_TERM_BYTES))
}

fn shown(time: i64) -> String {
    humantime::format_rfc3339_millis(clock::time(time)).to_string()
}

impl Ledger<'_> {
    /// It needs no read, so it adds no round trip, and no wait beyond its transaction's own.
    pub fn log(&mut self, event: Event) -> Result<()> {
        let seq = self.tallies.head.seq + 1;
        let mut line = json!({"seq": seq, "time": shown(self.now), "server": self.shared.server});
        line["keep_until"] = shown(self.now + micros(self.shared.retention)).into();
        if let (Some(line), Value::Object(fields)) = (line.as_object_mut(), serde_json::to_value(event)?) {
            line.extend(fields);
        }
        let (terms, line) = (terms(&line), line.to_string());
        self.tallies.head = self.tallies.head.then(&line);
        sql!(self.database, "INSERT INTO events VALUES ($1, $2, $3)", seq, &line, &self.tallies.head.hash)?;
        let values: Vec<String> = (0..terms.len()).map(|at| format!("(${}, $1)", at + 2)).collect();
        let parameters: Vec<Parameter<'_>> =
            [seq.into()].into_iter().chain(terms.iter().map(Parameter::from)).collect();
        // The mentions of an event that someone has cut off must not stop all writes.
        let statement = format!("INSERT INTO mentions VALUES {} ON CONFLICT DO NOTHING", values.join(", "));
        self.database.run(&statement, &parameters).map(drop)
    }

    pub fn head(&self) -> Head {
        self.tallies.head.clone()
    }

    /// What the oldest event follows, as the last pruning tells it.
    pub fn start(&mut self) -> Result<Head> {
        let pruning = self.events_with(PRUNINGS, i64::MAX, 1)?.pop();
        Ok(pruning.and_then(|event| event.json()["through"].as_str()?.parse().ok()).unwrap_or_default())
    }

    /// This server's events that mention `text`, newest first. Every event mentions the empty one.
    pub fn events_about(&mut self, text: &str, before: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        self.events_with(&term(&self.shared.server, text), before, limit)
    }

    fn events_with(&mut self, term: &str, before: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        let statement = "SELECT e.seq, e.line, e.hash FROM mentions m JOIN events e ON e.seq = m.seq \
                         WHERE m.term = $1 AND m.seq < $2 ORDER BY m.seq DESC LIMIT $3";
        sql!(self.database, statement, term, before, limit)?.into_iter().map(StoredEvent::read).collect()
    }

    /// The events of every server that shares the journal, oldest first.
    pub fn events_after(&mut self, seq: i64, limit: i64) -> Result<Vec<StoredEvent>> {
        let statement = "SELECT seq, line, hash FROM events WHERE seq > $1 ORDER BY seq LIMIT $2";
        sql!(self.database, statement, seq, limit)?.into_iter().map(StoredEvent::read).collect()
    }

    /// What the next `count` events are found by.
    pub fn mentions_after(&mut self, seq: i64, count: i64) -> Result<HashMap<i64, BTreeSet<String>>> {
        let mut found = HashMap::<i64, BTreeSet<String>>::new();
        for mut row in sql!(
            self.database,
            "SELECT seq, term FROM mentions WHERE seq > $1 AND seq <= $2",
            seq,
            seq + count
        )? {
            found.entry(row.take()?).or_default().insert(row.take()?);
        }
        Ok(found)
    }

    pub fn last_mentioned(&mut self) -> Result<i64> {
        Ok(column(sql!(self.database, "SELECT seq FROM mentions ORDER BY seq DESC LIMIT 1")?)?
            .pop()
            .unwrap_or(0))
    }

    /// Removes the oldest, if their time is up, and says in a new event where the chain now starts.
    /// It stops at one that has been altered, and so never covers that up. Gives whether more may be due.
    pub fn prune_events(&mut self, at_most: i64) -> Result<bool> {
        let (shared, now) = (self.shared, shown(self.now));
        let kept_since = shown((self.now - micros(shared.retention)).max(0));
        // The longer period holds: the one that it was recorded under, or its server's of today.
        let is_over = |event: &StoredEvent| {
            let event = event.json();
            let is_before = |field: &str, limit: &str| event[field].as_str().is_some_and(|time| time < limit);
            is_before("keep_until", &now)
                && (event["server"] != shared.server || is_before("time", &kept_since))
        };
        if !self.events_after(0, 1)?.iter().any(is_over) {
            return Ok(false);
        }
        let start = self.start()?;
        let mut through = start.clone();
        for event in self.events_after(0, at_most)?.into_iter().take_while(is_over) {
            let next = through.then(&event.line);
            if next != (Head { seq: event.seq, hash: event.hash }) {
                break;
            }
            through = next;
        }
        if through != start {
            sql!(self.database, "DELETE FROM events WHERE seq <= $1", through.seq)?;
            sql!(self.database, "DELETE FROM mentions WHERE seq <= $1", through.seq)?;
            self.log(Event::new(EventKind::Pruned).with("through", through.to_string()))?;
        }
        Ok(through.seq - start.seq == at_most)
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
