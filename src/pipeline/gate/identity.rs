//! What makes two writes the same one.

use serde_json::Value;
use tillgate_core::Decimal;
use tillgate_core::catalog::Effect;
use tillgate_core::text::{plain, prefix};

use super::review::Review;
use crate::journal::Intent;
use crate::pipeline::{Request, request};
use crate::{Call, Context, Flow, Halt, digest};

const MAX_STORED_BYTES: usize = 300;

pub fn intent(context: &Context, call: &Call, request: &Request, review: &Review) -> Flow<Intent> {
    let server = &context.server;
    let details = server.catalog.details(call.operation);
    let (rules, route) = (&details.rules, call.operation.route());
    let base = server.base_url(details.server.as_deref()).unwrap_or_default();
    let tenant = call.tenant.as_deref().unwrap_or_default();
    // By its route, since a spec's next version may give an operation another id.
    let within = |what: &str| digest(&[server.definition.prefix, base, tenant, &route, what]);

    let segments: Vec<&str> =
        request.path.split('/').filter(|segment| !segment.is_empty()).take(rules.resource.segments).collect();
    let (item, collection) =
        segments.split_last().filter(|_| !rules.resource.creates).unwrap_or((&"/", &segments));
    let item = percent_encoding::percent_decode_str(item.trim_end_matches(".json")).decode_utf8_lossy();
    let repeat_of = call.controls.repeat_of.as_ref().map(|id| id.parse()).transpose();
    // An id that could be a card number is sent as it is, and is not kept.
    let stored = |text: &str| {
        let segments: Vec<_> = text.split('/').map(|segment| server.masker.text(segment)).collect();
        prefix(&segments.join("/"), MAX_STORED_BYTES).to_owned()
    };
    Ok(Intent {
        scope: digest(&[server.definition.prefix, server.base_url(None).unwrap_or(base)]),
        request: within(&canonical_input(&call.input)),
        repeat_of: repeat_of.map_err(|problem| {
            Halt::refused(format!("`repeat_of` {problem}. Take it from an earlier result."))
        })?,
        route: within(&request.path),
        collection: digest(&[
            server.definition.prefix,
            base,
            tenant,
            collection.join("/").trim_end_matches(".json"),
        ]),
        item: (!rules.resource.creates).then(|| stored(&item)),
        caller_key: rules
            .key
            .as_ref()
            .and_then(|key| key.place.get(&call.input))
            // A blank is no key, and sending it twice would be two writes.
            .filter(|key| !key.is_null() && !plain(key).trim().is_empty())
            .map(|key| within(&plain(key))),
        credentials: server.auth.fingerprint.clone(),
        guard: rules.guard,
        is_money: call.effect == Effect::Money,
        server: server.definition.prefix.to_owned(),
        caller: context.caller.name.clone(),
        operation: call.operation.id.to_owned(),
        target: stored(&format!("{} {}", request.method, request::shown_path(server, call))),
        stated: review.stated.clone(),
        amount: review.amount.as_ref().map(ToString::to_string).unwrap_or_default(),
        spend: review.spend().filter(|_| call.effect == Effect::Money),
    })
}

/// An empty body is the same as none.
fn canonical_input(input: &Value) -> String {
    let mut text = String::new();
    for group in ["path", "query", "headers", "body"] {
        if let Some(value) =
            input.get(group).filter(|value| value.as_object().is_none_or(|fields| !fields.is_empty()))
        {
            text.push_str(group);
            canonical(value, &mut text);
        }
    }
    text
}

/// Key order, trailing zeros and whether a scalar is quoted make no other write: a retry may differ in each.
fn canonical(value: &Value, text: &mut String) {
    match value {
        Value::Object(fields) => {
            let mut sorted: Vec<_> = fields.iter().collect();
            sorted.sort_by_key(|(key, _)| *key);
            text.push('{');
            for (key, field) in sorted {
                text.push_str(&format!("{}:{key}", key.len()));
                canonical(field, text);
            }
            text.push('}');
        }
        Value::Array(items) => {
            text.push('[');
            items.iter().for_each(|item| canonical(item, text));
            text.push(']');
        }
        Value::Null => text.push('~'),
        scalar => {
            let number = Decimal::from_json(scalar).filter(|_| scalar.is_number());
            let written = number.map_or_else(|| plain(scalar), |number| number.trimmed().to_string());
            text.push_str(&format!("={}:{written}", written.len()));
        }
    }
}
