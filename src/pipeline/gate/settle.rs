//! Records how a write ended, and tells of one that was recorded earlier.

use serde_json::Value;

use super::{Claim, Cleared};
use crate::journal::{Durability, Entry, State};
use crate::pipeline::reply::check_advice;
use crate::{Call, Context, Flow, Halt, Outcome, OutcomeKind};

/// `kept` is what the journal holds in place of `shown`, where that has a secret or only some fields.
pub async fn settle(
    context: &Context,
    call: &Call,
    cleared: Cleared,
    shown: Flow<Outcome>,
    kept: Option<Outcome>,
) -> Flow<Outcome> {
    let Some(claim) = cleared.claim else { return shown };
    let (id, can_resend) = (claim.hold.id, claim.is_key_honoured_in(Default::default()));
    let kept = kept.as_ref().or(shown.as_ref().ok());
    let state = match kept.map(|outcome| outcome.kind) {
        Some(OutcomeKind::Ok) => State::Ok,
        Some(OutcomeKind::Pending) => State::Pending,
        Some(OutcomeKind::Unknown) => State::Unknown,
        None if claim.is_resend => State::Unknown,
        _ => State::Failed,
    };
    let is_done = matches!(state, State::Ok | State::Pending);
    let result = kept
        .filter(|_| is_done)
        .map(|outcome| Value::Object(outcome.fields.clone()).to_string())
        .unwrap_or_default();
    let recorded = record(context, claim, state, result).await;

    let mut outcome = match shown {
        Ok(outcome) => outcome,
        Err(Halt::Outcome(outcome)) => *outcome,
        Err(question) => return Err(question),
    };
    outcome.set("write_id", id.to_string());
    if state == State::Unknown {
        advise_on_unknown(context, call, &mut outcome, can_resend);
    }
    if let Err(error) = recorded {
        outcome.say(format!(
            "This result is true, but was not recorded, so the journal has the write as unknown. {error}"
        ));
    }
    Ok(outcome)
}

async fn record(
    context: &Context,
    claim: Claim,
    state: State,
    result: String,
) -> Result<(), crate::journal::JournalError> {
    let id = claim.hold.id;
    let work = context.server.journal.transact(Durability::Written, move |ledger| {
        // A success is true whoever holds the entry now. Any other news may be overtaken by their re-send.
        let is_ours = matches!(state, State::Ok | State::Pending) || ledger.owns(id)?;
        match ledger.entry(id)? {
            Some(entry) if is_ours => ledger.settle(&entry, state, &result),
            _ => Ok(()),
        }
    });
    let recorded = work.await;
    drop(claim);
    recorded
}

pub fn already_done(entry: &Entry) -> Outcome {
    let mut outcome = Outcome::new(OutcomeKind::AlreadyDone)
        .with("write_id", entry.id.to_string())
        .with("time", entry.time());
    outcome.set("first_outcome", entry.state.name());
    outcome.fields.extend(serde_json::from_str::<serde_json::Map<_, _>>(&entry.result).unwrap_or_default());
    let told = if entry.result.is_empty() { "a person has settled it as done" } else { "this is its result" };
    outcome.saying(format!(
        "Nothing was sent: this same write was made before, and {told}. Only if a second one is intended, repeat the call with repeat_of: \"{}\".",
        entry.id
    ))
}

pub fn still_unknown(context: &Context, call: &Call, entry: &Entry) -> Outcome {
    let mut outcome =
        Outcome::new(OutcomeKind::Unknown).with("write_id", entry.id.to_string()).with("time", entry.time());
    outcome.say("Nothing was sent now: this same write was sent before, and may or may not have happened.");
    advise_on_unknown(context, call, &mut outcome, false);
    outcome
}

fn advise_on_unknown(context: &Context, call: &Call, outcome: &mut Outcome, can_resend: bool) {
    let server = &context.server;
    outcome.set("check_with", server.catalog.details(call.operation).rules.check.clone());
    outcome.say(check_advice(server, call));
    outcome.say(match can_resend {
        true => "Repeating this exact call is safe: it goes with the same idempotency key. Don't change any argument.".to_owned(),
        false => format!(
            "Don't send it again in other words. A person settles it with `{} journal settle {} done` (or `not-done`).",
            server.definition.binary,
            outcome.get("write_id").as_str().unwrap_or_default()
        ),
    });
}
