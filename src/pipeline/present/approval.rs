//! A write as a person is shown it, and what an agent is told of their answer.

use serde_json::Value;
use tillgate_core::catalog::{BodyFormat, Role};
use tillgate_core::text::{plain, shorten};

use super::wording;
use crate::guard::Ground;
use crate::model::{
    ApprovalId, ApprovalRequest, Call, Event, EventKind, History, Outcome, OutcomeKind, PreparedWrite,
    StoredQuestion, Unmeasured,
};
use crate::pipeline::Server;
use crate::pipeline::waiting::MAX_WAITING;
use crate::store::journal::{ApprovalRecord, OpenApproval, Stage};

pub const NO_ENVIRONMENT: &str = "not known: take it for live";
const MAX_NOTE_BYTES: usize = 1_000;
const MAX_RECORDED_REQUEST_BYTES: usize = 64 << 10;

pub fn request(call: &Call, write: &PreparedWrite, grounds: &[Ground], history: &History) -> ApprovalRequest {
    let summary = &write.summary;
    let particulars = [
        ("Operation", Some(format!("{} ({})", write.operation, call.operation.route()))),
        ("Host", Some(summary.host.clone())),
        ("Account", summary.account.clone()),
        ("Organization", summary.tenant.clone()),
        ("Asked by", Some(write.caller.clone()).filter(|name| !name.is_empty())),
    ];
    let is_told_better = |name: &str| summary.facts.keys().any(|fact| fact.eq_ignore_ascii_case(name));
    let particulars = particulars
        .into_iter()
        .filter(|(name, _)| !is_told_better(name))
        .filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let facts = summary.facts.iter().map(|(name, value)| (name.clone(), plain(value)));
    ApprovalRequest {
        title: summary.title.clone(),
        amount: summary.amount.clone(),
        environment: summary.environment.clone().or_else(|| Some(NO_ENVIRONMENT.to_owned())),
        warnings: warnings(write, grounds, history),
        note: summary.note.clone(),
        facts: facts.chain(summary.fields.iter().cloned()).chain(particulars).collect(),
        table: summary.table.clone(),
        exact: request_text(call, write),
    }
}

pub fn warnings(write: &PreparedWrite, grounds: &[Ground], history: &History) -> Vec<String> {
    let repeat = history
        .repeated
        .as_ref()
        .map(|named| format!("It is meant as a second write beside {}.", named.entry));
    let (movement, is_said) =
        (&write.movement, grounds.iter().any(|ground| matches!(ground, Ground::Unmeasured(_))));
    let doubt = movement.unmeasured.as_ref().filter(|_| !is_said).and_then(|why| match why {
        Unmeasured::NoAmount if !write.is_money() || matches!(movement.role, Role::Set | Role::Release) => {
            None
        }
        Unmeasured::NoAmount => Some("How much this moves is not known.".to_owned()),
        why => Some(format!("Check the amount in the request: {}.", wording::unmeasured(why))),
    });
    let recurs = (movement.recurs && !grounds.iter().any(|ground| matches!(ground, Ground::Recurs)))
        .then(|| "It recurs.".to_owned());
    grounds
        .iter()
        .map(|ground| wording::ground(ground, movement.role))
        .chain(write.summary.warnings.iter().cloned())
        .chain(repeat.or_else(|| wording::lookalike(history)))
        .chain(recurs)
        .chain(doubt)
        .collect()
}

/// Whole, however long. Each value is quoted, so that none can pass for a line of ours.
pub fn request_text(call: &Call, write: &PreparedWrite) -> String {
    let (shown, format) =
        (&write.summary.request, call.operation.details().body.as_ref().map(|body| body.format));
    let mut lines = vec![format!("{} {}", plain(&shown["method"]), plain(&shown["url"]))];
    let headers = shown["headers"].as_object().into_iter().flatten();
    lines.extend(headers.map(|(name, value)| format!("{name}: {}", plain(value))));
    match shown.get("body") {
        Some(Value::String(form)) if format == Some(BodyFormat::Form) => {
            let pairs = url::form_urlencoded::parse(form.as_bytes());
            lines.push(String::new());
            lines
                .extend(pairs.map(|(key, value)| format!("{} = {}", key.escape_debug(), Value::from(value))));
        }
        Some(body) => lines.push(format!("\n{body:#}")),
        None => {}
    }
    lines.join("\n")
}

pub fn agent_note(server: &Server, note: &str) -> String {
    shorten(&server.guards.masker.text_for_record(note), MAX_NOTE_BYTES)
}

/// The write, for the record.
pub fn requested(write: &PreparedWrite) -> Event {
    let summary = &write.summary;
    Event { about: summary.about.clone(), ..Event::new(EventKind::Requested) }
        .by(&write.caller)
        .with("title", &*summary.title)
        .with("amount", summary.amount.clone())
        .with("operation", &*write.operation)
        .with("environment", summary.environment.clone())
        .with("tenant", summary.tenant.clone())
        .with("repeat_of", write.repeat_of.map(|id| id.to_string()))
        .with("agent_note", summary.note.clone())
        .with("request", super::data::fitted(&summary.request, MAX_RECORDED_REQUEST_BYTES))
}

pub fn also_waiting(other: &OpenApproval) -> String {
    let amount = other.amount.as_ref().map(|amount| format!(" ({amount})")).unwrap_or_default();
    format!("Also waiting on the same subject: {}{amount}, as {}.", other.title, other.id.0)
}

/// `place` says where the person is to answer.
pub fn waiting(question: &StoredQuestion, place: &str) -> Outcome {
    let until = humantime::format_rfc3339_seconds(question.expires);
    Outcome::new(OutcomeKind::NeedsApproval)
        .with("approval_id", &*question.id.0)
        .with("batch_id", question.batch.as_ref().map(|id| &*id.0))
        .saying(format!("Nothing was sent. {place} It waits until {until}, and a yes sends it. Tell the user, and repeat this same call to learn the outcome."))
}

pub fn turned_down(record: &ApprovalRecord) -> Outcome {
    let no = record.votes.iter().rfind(|vote| !vote.is_yes);
    let who = no
        .map(|vote| &*vote.by)
        .filter(|name| !name.is_empty() && *name != record.caller)
        .unwrap_or("A person");
    let did = if record.stage == Stage::Declined { "declined" } else { "withdrew" };
    let comment = no.and_then(|vote| vote.comment.as_deref());
    Outcome::refused(format!("{who} {did} this. Don't try again unless they ask you to."))
        .saying(comment.map(|comment| format!("Their comment: {}", Value::from(comment))).unwrap_or_default())
        .with("approval_id", &*record.id.0)
        .with("reason", record.stage.name())
        .with("declined_by", no.map(|vote| &*vote.by).filter(|name| !name.is_empty()))
        .with("comment", comment)
}

pub fn timed_out(question: &StoredQuestion) -> Outcome {
    Outcome::refused("The approval timed out: nobody answered.")
        .with("approval_id", &*question.id.0)
        .with("reason", "lapsed")
}

pub fn unchecked(id: &ApprovalId) -> Outcome {
    let message = "It is approved and not sent yet, since what it acts on could not be read again. The server keeps trying for ten minutes. Repeat this same call to learn the outcome.";
    Outcome::new(OutcomeKind::Running).with("approval_id", &*id.0).saying(message)
}

pub fn too_many(server: &Server) -> Outcome {
    let tool = server.tool_name("withdraw_write");
    Outcome::refused(format!(
        "{MAX_WAITING} questions are waiting for a person already. {tool} takes one back."
    ))
}
