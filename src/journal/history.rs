//! What the journal holds that bears on a new write.

use std::time::Duration;

use serde_json::Value;
use tillgate_core::Decimal;
use tillgate_core::catalog::Guard;
use tillgate_core::text::plain;

use super::database::{Result, sql};
use super::entry::{Entry, Intent, State, micros, now};
use super::ledger::{DAY, Ledger, UNSETTLED};

const BRIEF_GUARD: Duration = Duration::from_secs(600);
/// Enough to show a person that something is in doubt, and few enough for them to read.
const MAX_TWINS: usize = 5;
const DONE: &str = "state IN ('ok', 'pending')";
const CHANGES: &str = "FROM writes WHERE item <> '' AND state <> 'failed' AND collection = $1 AND seq > $2";

#[derive(Clone, Debug, Default)]
pub struct History {
    /// The same write, by the same caller with the same credentials, unsettled or still guarded.
    pub same: Option<Entry>,
    /// Such a write under other credentials, or by another caller.
    pub foreign: Option<Entry>,
    /// The write that `repeat_of` names, if it is one of this same request.
    pub repeated: Option<Entry>,
    /// Another write that used the caller's idempotency key, and didn't fail.
    pub key_holder: Option<Entry>,
    /// Unsettled writes that this may be another wording of: repeats of its request and, for money,
    /// writes with its operation, path and amount.
    pub doubtful_twins: Vec<Entry>,
    /// The last money write with its operation, path and amount that succeeded, within a day.
    pub recent_twin: Option<Entry>,
    /// In this currency, in the last 24 hours.
    pub spent: Decimal,
}

impl Ledger<'_> {
    pub fn history(&mut self, intent: &Intent) -> Result<History> {
        let (digest, request) = (self.digest_of(intent), self.seal(&intent.request));
        let credentials = self.seal(&intent.credentials);
        let (mut matches, repeats): (Vec<Entry>, _) = self
            .newest(UNSETTLED, "request", &request)?
            .into_iter()
            .partition(|entry| entry.digest == digest);
        matches.extend(self.newest(DONE, "digest", &digest)?);
        // A retry may have dropped the `repeat_of` that its write was made with.
        if intent.repeat_of.is_none() {
            matches.extend(self.newest(DONE, "request", &request)?);
        }
        let mut history = History { doubtful_twins: repeats, ..History::default() };
        for entry in matches {
            let is_own = entry.credentials == credentials && entry.caller == intent.caller;
            let slot = if is_own { &mut history.same } else { &mut history.foreign };
            if slot.is_none() && self.still_stands(&entry, intent)? {
                *slot = Some(entry);
            }
        }
        if let Some(id) = intent.repeat_of {
            history.repeated = self.entry(id)?.filter(|entry| entry.request == request);
        }
        if let Some(key) = intent.caller_key.as_ref().map(|key| self.seal(key)) {
            let filter =
                "caller_key <> '' AND state <> 'failed' AND caller_key = $1 AND digest <> $2 LIMIT 1";
            history.key_holder = self.entries(filter, &[(&key).into(), (&digest).into()])?.pop();
        }
        if intent.is_money {
            history.doubtful_twins.extend(self.doubtful_twins(intent)?);
            history.recent_twin = self.recent_twin(intent)?;
        }
        history.doubtful_twins.sort_by_key(|twin| -twin.id.0);
        history.doubtful_twins.dedup_by_key(|twin| twin.id);
        history.doubtful_twins.truncate(MAX_TWINS);
        if let Some((_, currency)) = &intent.spend {
            history.spent = self.spent(&self.seal(&intent.scope), currency)?;
        }
        Ok(history)
    }

    /// There are several where callers or credentials differ.
    fn newest(&mut self, states: &str, column: &str, value: &str) -> Result<Vec<Entry>> {
        self.entries(&format!("{states} AND {column} = $1 ORDER BY seq DESC LIMIT 20"), &[value.into()])
    }

    /// Whether the entry answers for an identical write now.
    fn still_stands(&mut self, entry: &Entry, intent: &Intent) -> Result<bool> {
        let is_within = |period| now() - entry.settled < micros(period);
        Ok(match intent.guard {
            _ if matches!(entry.state, State::InFlight | State::Unknown) => true,
            Guard::None => false,
            Guard::Day => is_within(DAY),
            Guard::Brief => is_within(BRIEF_GUARD) && !self.is_superseded(entry, intent)?,
        })
    }

    /// Whether a later write changed the same resource. One that adds to a collection changes none.
    fn is_superseded(&mut self, entry: &Entry, intent: &Intent) -> Result<bool> {
        let collection = self.seal(&intent.collection);
        if let Some(item) = &intent.item {
            let statement = format!("SELECT seq {CHANGES} AND item = $3 AND request <> $4 LIMIT 1");
            return Ok(
                !sql!(self.database, &statement, &collection, entry.id.0, item, &entry.request)?.is_empty()
            );
        }
        let statement = format!("SELECT item {CHANGES} ORDER BY seq DESC LIMIT 500");
        let changed = sql!(self.database, &statement, &collection, entry.id.0)?;
        let names = names_in(&entry.result);
        Ok(changed.iter().flatten().any(|item| names.as_ref().is_none_or(|names| names.contains(item))))
    }

    /// A full refund states no amount, and its twin may: so the amount counts as stated or as worked out.
    /// One that couldn't be told may be any.
    fn doubtful_twins(&mut self, intent: &Intent) -> Result<Vec<Entry>> {
        let (route, request) = (self.seal(&intent.route), self.seal(&intent.request));
        let conditions = match intent.amount.is_empty() {
            true => vec![("amount >= $3", "")],
            false => {
                vec![("stated = $3", &*intent.stated), ("amount = $3", &intent.amount), ("amount = $3", "")]
            }
        };
        let mut twins = Vec::new();
        for (condition, value) in conditions {
            let filter =
                format!("{UNSETTLED} AND route = $1 AND request <> $2 AND {condition} LIMIT {MAX_TWINS}");
            twins.extend(self.entries(&filter, &[(&route).into(), (&request).into(), value.into()])?);
        }
        Ok(twins)
    }

    fn recent_twin(&mut self, intent: &Intent) -> Result<Option<Entry>> {
        let (route, since) = (self.seal(&intent.route), now() - micros(DAY));
        let filter = "route = $1 AND state = $2 AND amount = $3 AND seq > $4 ORDER BY seq DESC LIMIT 1";
        let mut found = Vec::new();
        for state in [State::Ok, State::Pending] {
            let parameters = [(&route).into(), state.name().into(), (&intent.amount).into(), since.into()];
            found.extend(self.entries(filter, &parameters)?);
        }
        Ok(found.into_iter().max_by_key(|twin| twin.id.0))
    }
}

/// What a path may call the resource that a write made: any value at the top of its reply, or inside one
/// wrapper. `None` if the reply has no id, since it may then be called anything.
fn names_in(result: &str) -> Option<Vec<String>> {
    let result: Value = serde_json::from_str(result).ok()?;
    let top = result["data"].as_object()?;
    let fields = top.iter().chain(top.values().filter_map(Value::as_object).flatten());
    let has_id = fields.clone().any(|(name, _)| matches!(name.as_str(), "id" | "token" | "uuid"));
    has_id.then(|| fields.map(|(_, value)| plain(value)).collect())
}
