//! What the journal holds that bears on a new write.

use std::time::Duration;

use tillgate_core::Decimal;
use tillgate_core::catalog::Guard;

use super::database::{Result, sql};
use super::entry::{Entry, Intent, State, micros, now};
use super::ledger::{DAY, Ledger};

const BRIEF_GUARD: Duration = Duration::from_secs(600);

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
    /// Unsettled money writes with this operation, path and amount.
    pub doubtful_twins: Vec<Entry>,
    /// The last such write that succeeded, within a day.
    pub recent_twin: Option<Entry>,
    /// In this currency, in the last 24 hours.
    pub spent: Decimal,
}

impl Ledger<'_> {
    pub fn history(&mut self, intent: &Intent) -> Result<History> {
        let (digest, credentials) = (self.digest_of(intent), self.seal(&intent.credentials));
        let mut history = History::default();
        for entry in
            self.entries("digest = $1 AND state <> 'failed' ORDER BY seq DESC LIMIT 20", &[(&digest).into()])?
        {
            let is_own = entry.credentials == credentials && entry.caller == intent.caller;
            let slot = if is_own { &mut history.same } else { &mut history.foreign };
            if slot.is_none() && self.still_stands(&entry, intent)? {
                *slot = Some(entry);
            }
        }
        if let Some(id) = intent.repeat_of {
            history.repeated = self.entry(id)?.filter(|entry| entry.request == self.seal(&intent.request));
        }
        if let Some(key) = intent.caller_key.as_ref().map(|key| self.seal(key)) {
            let filter =
                "caller_key <> '' AND caller_key = $1 AND digest <> $2 AND state <> 'failed' LIMIT 1";
            history.key_holder = self.entries(filter, &[(&key).into(), (&digest).into()])?.pop();
        }
        if intent.is_money {
            self.find_twins(intent, &digest, &mut history)?;
        }
        if let Some((_, currency)) = &intent.spend {
            history.spent = self.spent(&self.seal(&intent.scope), currency)?;
        }
        Ok(history)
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

    /// Whether a later write touched the same resource. A write that made a resource knows it by its reply.
    fn is_superseded(&mut self, entry: &Entry, intent: &Intent) -> Result<bool> {
        let (collection, statement) = (
            self.seal(&intent.collection),
            "SELECT DISTINCT item FROM writes WHERE collection = $1 AND seq > $2 AND state <> 'failed'",
        );
        let later = sql!(self.database, statement, &collection, entry.id.0)?;
        let is_in_reply =
            |item: &str| intent.creates && !item.is_empty() && entry.result.contains(&format!("\"{item}\""));
        Ok(later
            .iter()
            .flatten()
            .any(|item| *item == entry.item || entry.item.is_empty() || is_in_reply(item)))
    }

    /// A full refund states no amount, and its twin may: so the amount counts as stated or as worked out.
    fn find_twins(&mut self, intent: &Intent, digest: &str, history: &mut History) -> Result<()> {
        let route = self.seal(&intent.route);
        let unsettled = "route = $1 AND state IN ('in_flight', 'unknown') AND digest <> $2 \
            AND (stated = $3 OR (amount <> '' AND amount = $4)) LIMIT 5";
        history.doubtful_twins = self.entries(
            unsettled,
            &[(&route).into(), digest.into(), (&intent.stated).into(), (&intent.amount).into()],
        )?;
        for state in [State::Pending, State::Ok] {
            let recent = "route = $1 AND state = $2 AND stated = $3 AND seq > $4 ORDER BY seq DESC LIMIT 1";
            let since = now() - micros(DAY);
            let found = self
                .entries(
                    recent,
                    &[(&route).into(), state.name().into(), (&intent.stated).into(), since.into()],
                )?
                .pop();
            history.recent_twin = found
                .filter(|twin| twin.amount == intent.amount || !intent.stated.is_empty())
                .or(history.recent_twin.take());
        }
        Ok(())
    }
}
