//! A write as it is shown before it is made: to the agent as a preview, and to a person as a sheet.

use serde_json::Value;
use tillgate_core::catalog::BodyFormat;
use tillgate_core::text::plain;

use super::review::Review;
use super::ruling::Ruling;
use crate::journal::History;
use crate::person::Sheet;
use crate::pipeline::reply::Shaper;
use crate::pipeline::{Request, request};
use crate::{Call, Context, Outcome, OutcomeKind, money};

/// Leaves room for the context, the amounts and the message within a result's limit.
const MAX_REQUEST_BYTES: usize = 11_000;
const MAX_AMOUNTS: usize = 30;

pub struct Presenter<'a> {
    pub context: &'a Context,
    pub call: &'a Call,
    pub request: &'a Request,
    pub review: &'a Review,
}

impl Presenter<'_> {
    /// `foreseen` is what the journal says would happen, or why it can't say.
    pub async fn preview(&self, foreseen: Result<(Ruling, History), String>) -> Outcome {
        let Self { context, call, review, .. } = self;
        let server = &context.server;
        let shown = request::shown(server, call, self.request);
        let shown = Shaper { server, call, fields: &[], revealed: &[] }.fit(shown, MAX_REQUEST_BYTES);
        let mut amounts = money::in_major_units(context, call, &call.input).await;
        let place = server
            .catalog
            .details(call.operation)
            .rules
            .amount
            .as_ref()
            .map(|place| place.amount.to_string());
        if let Some((shown, amount)) =
            place.and_then(|place| amounts.get_mut(&place)).zip(review.amount.as_ref())
            // The review's amount is a size, and has lost the sign.
            && !plain(shown).starts_with('-')
        {
            *shown = amount.to_string().into();
        }
        let amounts = amounts
            .into_iter()
            .take(MAX_AMOUNTS)
            .map(|(place, shown)| (server.masker.text(&place).into_owned(), shown));
        let mut outcome = Outcome::new(OutcomeKind::Preview)
            .with("request", shown.value)
            .with("effect", call.effect.name())
            .with("amount", review.amount.as_ref().map(ToString::to_string))
            .with(
                "amounts",
                Some(amounts.collect::<serde_json::Map<_, _>>()).filter(|amounts| !amounts.is_empty()),
            )
            .with("environment", review.environment.clone())
            .with("organization_id", call.tenant.as_deref().map(|tenant| server.masker.identifier(tenant)))
            .with("context", Some(review.facts.clone()).filter(|facts| !facts.is_empty()))
            .with("truncated", shown.is_cut.then_some(true))
            .saying("Nothing was sent.");
        review.warnings.iter().for_each(|warning| outcome.say(warning));
        let (ruling, history) = match foreseen {
            Ok(foreseen) => foreseen,
            Err(obstacle) => {
                return outcome.saying("With confirm: true, it would be refused.").saying(obstacle);
            }
        };
        match ruling {
            Ruling::Send { grounds, .. } => {
                outcome.say(recent_twin(&history).unwrap_or_default());
                outcome.say("To send it, repeat this call with confirm: true.");
                outcome.saying(grounds.first().map(|_| format!("A person will then be asked to approve. {}", grounds.join(" "))).unwrap_or_default())
            }
            Ruling::AlreadyDone(entry) => outcome.saying(format!("This same write was made already: {entry}. Only if a second one is intended, confirm with repeat_of: \"{}\".", entry.id)),
            Ruling::Resend(entry) => outcome.saying(format!("This same write may have happened: {entry}. Confirming sends it again with the same key, which is safe.")),
            Ruling::Wait(entry) | Ruling::StillUnknown(entry) => outcome.saying(format!("An earlier write like this one is not settled: {entry}.")),
            Ruling::Refuse(reason) => outcome.saying("With confirm: true, it would be refused.").saying(reason),
        }
    }

    pub fn sheet(&self, grounds: &[String], history: &History) -> Sheet {
        let Self { context, call, review, .. } = self;
        let server = &context.server;
        let facts = [
            ("Operation", Some(format!("{} ({})", call.operation.id, call.operation.route()))),
            ("Host", Some(self.request.url.authority().to_owned())),
            ("Account", server.auth.account.clone()),
            (
                "Organization",
                call.tenant.as_deref().map(|tenant| server.masker.identifier(tenant).into_owned()),
            ),
            ("Asked by", Some(context.caller.name.clone()).filter(|name| !name.is_empty())),
        ];
        let is_told_better = |name: &str| review.facts.keys().any(|fact| fact.eq_ignore_ascii_case(name));
        let facts = facts
            .into_iter()
            .filter(|(name, _)| !is_told_better(name))
            .filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let repeat =
            history.repeated.as_ref().map(|entry| format!("It is meant as a second write beside {entry}."));
        let doubt = review.untold.as_ref().filter(|reason| {
            review.amount.is_some() && !grounds.iter().any(|ground| ground.contains(*reason))
        });
        let warnings = [
            repeat.or_else(|| recent_twin(history)),
            doubt.map(|reason| format!("Check the amount in the request: {reason}.")),
        ];
        Sheet {
            title: format!("{}: {}", server.definition.title, call.purpose.trim_end_matches('.')),
            amount: review.amount.as_ref().map(ToString::to_string),
            environment: review.environment.clone(),
            warnings: grounds
                .iter()
                .chain(&review.warnings)
                .cloned()
                .chain(warnings.into_iter().flatten())
                .collect(),
            facts: facts
                .chain(review.facts.iter().map(|(name, value)| (name.clone(), plain(value))))
                .collect(),
            request: self.request_text(),
        }
    }

    /// Whole, however long. Each value is quoted, so that none can pass for a line of ours.
    fn request_text(&self) -> String {
        let shown = request::shown(&self.context.server, self.call, self.request);
        let mut lines = vec![format!("{} {}", plain(&shown["method"]), plain(&shown["url"]))];
        lines.extend(
            shown["headers"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| format!("{name}: {}", plain(value))),
        );
        let format =
            self.context.server.catalog.details(self.call.operation).body.as_ref().map(|body| body.format);
        match shown.get("body") {
            Some(Value::String(form)) if format == Some(BodyFormat::Form) => {
                let pairs = url::form_urlencoded::parse(form.as_bytes());
                lines.push(String::new());
                lines.extend(
                    pairs.map(|(key, value)| format!("{} = {}", key.escape_debug(), Value::from(value))),
                );
            }
            Some(body) => lines.push(format!("\n{body:#}")),
            None => {}
        }
        lines.join("\n")
    }
}

fn recent_twin(history: &History) -> Option<String> {
    history.recent_twin.as_ref().map(|twin| format!("A write like this one was made recently: {twin}."))
}
