//! From what came back to an outcome, which a write's journal entry then keeps.

mod bound;
mod cut;
mod data;
mod errors;
mod node;
mod paging;

use serde_json::Value;
use tillgate_core::catalog::{Effect, ErrorPlaces, Verdict, VerdictRule};
use tillgate_core::{FieldPath, Step};

pub use bound::{MAX_RESULT_BYTES, bound};
pub use data::Shaper;

use self::data::{Data, parse_body};
use self::node::Node;
use super::gate::{self, Cleared};
use super::send::{Delivery, Reply};
use crate::{Call, Context, Flow, Outcome, OutcomeKind, Server, auth};

const REQUEST_ID_HEADERS: [&str; 9] = [
    "x-request-id",
    "request-id",
    "paypal-debug-id",
    "x-correlation-id",
    "xero-correlation-id",
    "x-amzn-requestid",
    "x-trace-id",
    "cko-request-id",
    "pspreference",
];
/// Enough to hold every small field of a reply, which is where its state is.
const SUMMARY_BYTES: usize = 32 << 10;
/// The parts of an error are extracted, so its body needs less room.
const MAX_ERROR_DATA_BYTES: usize = 8_000;
/// A proxy's error page says nothing after its start.
const MAX_ERROR_TEXT_BYTES: usize = 2_000;

pub async fn conclude(context: &Context, call: &Call, cleared: Cleared, delivery: Delivery) -> Flow<Outcome> {
    let server = &context.server;
    let rules = &server.catalog.details(call.operation).rules;
    let (shown, kept) = match delivery {
        Delivery::Answered(reply)
            if reply.is_success() && (reply.body.is_ok() || call.effect != Effect::Read) =>
        {
            let mut store = String::new();
            let root = parse_body(&reply, &mut store);
            let outcome = verdict(server, call, &reply, root.as_ref());
            let shaper = Shaper { server, call, fields: &call.controls.fields, revealed: &rules.reveal };
            let data = shaper.shape(context, root.as_ref()).await;
            let paging = Some(paging::headers(server, &reply))
                .filter(|found| !found.is_empty() && !data.is_page_unfinished);
            let shown = with_data(outcome.clone(), data).with("paging", paging);
            // The journal's copy has no secret in it, and serves whatever `fields` a retry asks for.
            let kept = match cleared.claim() {
                Some(_) if !shaper.fields.is_empty() || !shaper.revealed.is_empty() => Some(with_data(
                    outcome,
                    Shaper { fields: &[], revealed: &[], ..shaper }.shape(context, root.as_ref()).await,
                )),
                _ => None,
            };
            (Ok(shown), kept)
        }
        delivery => (unsuccessful(context, call, delivery), None),
    };
    gate::settle(context, call, cleared, shown, kept).await
}

fn with_data(mut outcome: Outcome, data: Data) -> Outcome {
    outcome.set("data", data.value);
    outcome.set("amounts", Some(data.amounts).filter(|amounts| !amounts.is_empty()));
    outcome.set("truncated", data.is_cut.then_some(true));
    outcome.set("next_fields", Some(data.next_fields).filter(|fields| !fields.is_empty()));
    data.notes.iter().for_each(|note| outcome.say(note));
    outcome
}

/// A recorded outcome, with only the `fields` that this call asks for.
pub async fn selected(context: &Context, call: &Call, mut outcome: Outcome) -> Outcome {
    let fields = &call.controls.fields;
    let Some(data) = outcome.fields.get("data").filter(|_| !fields.is_empty()).map(Value::to_string) else {
        return outcome;
    };
    outcome.fields.shift_remove("amounts");
    let shaper = Shaper { server: &context.server, call, fields, revealed: &[] };
    with_data(outcome, shaper.shape(context, Node::parse(&data).as_ref()).await)
}

/// What a 2xx means. By the manifest's rules, it can be a refusal.
fn verdict(server: &Server, call: &Call, reply: &Reply, root: Option<&Node<'_>>) -> Outcome {
    let is_pending = reply.status == 202;
    let mut outcome = Outcome::new(if is_pending { OutcomeKind::Pending } else { OutcomeKind::Ok })
        .with("status", reply.status);
    if call.effect != Effect::Read {
        outcome.set("location", location(server, reply));
    }
    if let Err(reason) = &reply.body {
        return outcome
            .saying(format!(
                "The platform accepted the write, but its reply could not be read: {reason}. Don't repeat it."
            ))
            .saying(check_advice(server, call));
    }
    let found = root.and_then(|root| matching_rule(server, call, root));
    if let Some((rule, root)) = found.zip(root) {
        let body =
            &Shaper { server, call, fields: &[], revealed: &[] }.shape_plainly(root, SUMMARY_BYTES).value;
        outcome.kind = match rule.verdict {
            Verdict::Ok => OutcomeKind::Ok,
            Verdict::Pending => OutcomeKind::Pending,
            Verdict::Failed => OutcomeKind::Failed,
            Verdict::Unknown => OutcomeKind::Unknown,
        };
        if rule.verdict == Verdict::Failed {
            outcome.say("The platform refused this, though its HTTP status is a success.");
            outcome.set("request_id", request_id(server, reply));
            let mut places = error_places(server, call).cloned().unwrap_or_default();
            places.message = rule.reason.clone().or(places.message);
            errors::extract_refusal(body, places, &mut outcome);
        } else {
            outcome
                .say(rule.reason.as_ref().and_then(|place| errors::text_at(place, body)).unwrap_or_default());
        }
    }
    match found.and_then(|rule| rule.note.as_ref()) {
        Some(note) => outcome.saying(note),
        None if is_pending && call.effect == Effect::Read => {
            outcome.saying("Not ready yet. Read it again shortly.")
        }
        None if outcome.kind == OutcomeKind::Pending => {
            outcome.saying("Accepted, and not final yet. Don't repeat it.").saying(check_advice(server, call))
        }
        None => outcome,
    }
}

/// Whether the manifest's rules make a 2xx a refusal.
pub fn is_refusal(server: &Server, call: &Call, reply: &Reply) -> bool {
    verdict(server, call, reply, parse_body(reply, &mut String::new()).as_ref()).kind == OutcomeKind::Failed
}

/// The first of the manifest's rules that fits. Only what a rule names is parsed, and that is never cut.
fn matching_rule<'s>(server: &'s Server, call: &Call, root: &Node<'_>) -> Option<&'s VerdictRule> {
    let in_reply = |place: &FieldPath| {
        let steps = place.steps().iter().map(|step| step.as_key().map_or(Step::Each, |_| step.clone()));
        cut::take(root, &[steps.collect::<Vec<_>>()[..].into()], &[], usize::MAX / 2).value
    };
    server.catalog.details(call.operation).rules.verdicts.iter().find(|rule| {
        rule.is_for(&call.input)
            && rule.reply.iter().all(|condition| condition.holds(&in_reply(&condition.0)))
    })
}

fn error_places<'a>(server: &'a Server, call: &'a Call) -> Option<&'a ErrorPlaces> {
    call.error_places.as_ref().or(server.catalog.details(call.operation).rules.errors.as_ref())
}

/// The outcome of anything but a readable 2xx.
pub fn unsuccessful(context: &Context, call: &Call, delivery: Delivery) -> Flow<Outcome> {
    let server = &context.server;
    Ok(match delivery {
        Delivery::Halted(halt) => return Err(halt),
        Delivery::Answered(reply) => {
            match Node::parse(&reply.text()).and_then(|root| matching_rule(server, call, &root)) {
                Some(VerdictRule { verdict: Verdict::Unknown, note, .. }) => {
                    Outcome { kind: OutcomeKind::Unknown, ..error(server, call, &reply) }
                        .saying(note.as_deref().unwrap_or_default())
                }
                _ => error(server, call, &reply),
            }
        }
        Delivery::Unanswered(reason) if call.effect == Effect::Read => Outcome::failed(reason),
        Delivery::Unanswered(reason) => {
            Outcome::failed(reason).saying("Nothing was sent, so it is safe to try again.")
        }
        Delivery::Doubtful(heard) => {
            let last = heard.map_or_else(Outcome::failed, |reply| error(server, call, &reply));
            Outcome { kind: OutcomeKind::Unknown, ..last }.saying("The write may or may not have happened.")
        }
    })
}

fn error(server: &Server, call: &Call, reply: &Reply) -> Outcome {
    let details = server.catalog.details(call.operation);
    let mut outcome = Outcome::new(OutcomeKind::Failed)
        .with("status", reply.status)
        .with("request_id", request_id(server, reply));
    let data = parse_body(reply, &mut String::new()).map_or_else(Data::default, |root| {
        let limit = if root.text.starts_with('"') { MAX_ERROR_TEXT_BYTES } else { MAX_ERROR_DATA_BYTES };
        Shaper { server, call, fields: &[], revealed: &[] }.shape_plainly(&root, limit)
    });
    errors::extract(&data.value, error_places(server, call), &mut outcome);
    if let Err(reason) = &reply.body {
        outcome.say(format!("The platform's reply could not be read: {reason}."));
    } else if outcome.message().is_empty() {
        let phrase =
            reqwest::StatusCode::from_u16(reply.status).ok().and_then(|status| status.canonical_reason());
        outcome.say(format!("The platform answered {} {}", reply.status, phrase.unwrap_or_default()));
    }
    if (300..400).contains(&reply.status) {
        outcome.set("location", location(server, reply));
        outcome.say("The redirect was not followed: only a read is sent on, within its origin, and where no read is switched off.");
    }
    if reply.status == 401 {
        let attachments = auth::attachments(server, details).unwrap_or_default();
        let names: Vec<String> =
            attachments.iter().map(|attachment| server.variables.name(attachment.key)).collect();
        outcome.say(match names.is_empty() {
            true => format!("No credentials were sent.{}", auth::what_to_set(server, details)),
            false => format!("Check the credentials: {}.", names.join(", ")),
        });
    }
    outcome.set("retry_after", reply.retry_after().map(|wait| wait.as_millis().div_ceil(1_000) as u64));
    outcome.with("data", data.value).with("truncated", data.is_cut.then_some(true))
}

fn location(server: &Server, reply: &Reply) -> Option<Value> {
    Some(tillgate_core::text::prefix(&server.masker.text(reply.header("location")?), 1_000).into())
}

pub fn request_id(server: &Server, reply: &Reply) -> Option<String> {
    let mut names = server.profile.request_id_header.as_deref().into_iter().chain(REQUEST_ID_HEADERS);
    let id = server.masker.identifier(names.find_map(|name| reply.header(name))?);
    Some(tillgate_core::text::prefix(&id, 200).to_owned())
}

/// Names the read that would tell what became of a write.
pub fn check_advice(server: &Server, call: &Call) -> String {
    let check =
        server.catalog.details(call.operation).rules.check.as_ref().and_then(|id| server.operation(id));
    match check {
        Some(read) => format!("To see where it stands, read `{}` ({}).", read.id, read.route()),
        None => format!(
            "To see where it stands, find a read in the domain `{}` with {}.",
            call.operation.domain,
            server.tool_name("search_operations")
        ),
    }
}
