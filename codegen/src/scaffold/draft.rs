//! A first manifest, from what the spec shows. It lowers no write's class: guesses are comments.

use std::fmt::Write;

use indexmap::IndexMap;
use tillgate_core::catalog::{Effect, Method, Scheme};
use tillgate_core::text::words;

use super::amounts::{self, Detected};
use super::keys;
use crate::emit::visible_json as quoted;
use crate::load::Documents;
use crate::normalize::{Api, Operation};

const READ_WORDS: [&str; 11] = [
    "search",
    "list",
    "query",
    "lookup",
    "calculate",
    "preview",
    "estimate",
    "validate",
    "retrieve",
    "get",
    "find",
];
const MONEY_WORDS: [&str; 26] = [
    "pay",
    "payment",
    "charge",
    "refund",
    "payout",
    "transfer",
    "capture",
    "authorize",
    "authorization",
    "purchase",
    "reversal",
    "reverse",
    "void",
    "debit",
    "credit",
    "deposit",
    "withdrawal",
    "withdraw",
    "topup",
    "donation",
    "transaction",
    "invoice",
    "subscription",
    "order",
    "dispute",
    "checkout",
];
const STATE_FIELDS: [&str; 4] = ["status", "state", "resultcode", "result"];
const REFUSED_STATES: [&str; 7] = ["refused", "declined", "failed", "rejected", "denied", "error", "failure"];
const UNFINISHED_WORDS: [&str; 7] =
    ["pending", "processing", "requires", "required", "received", "shopper", "awaiting"];

pub fn manifest(name: &str, spec: &str, api: &Api, documents: &Documents) -> String {
    let money = amounts::detect(api, documents);
    let sections = [
        format!(
            "# Drafted by `tillgate new`. After editing, run `tillgate generate`.\nformat: 1\nname: {}\nspec: {}\n",
            quoted(&name),
            quoted(&spec)
        ),
        connection(name, api),
        keys::section(api, documents),
        amounts::section(&money, api),
        outcomes(api, &money),
        effects(api, &money),
        TOOLS.to_owned(),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

const TOOLS: &str = "\
# The catalog tools reach every operation. A typed tool makes a frequent one a single call:
# tools:
#   create_refund:
#     operation: POST /refunds
#     description: Refunds a payment, in full or in part.
#     arguments:
#       payment: body.payment_id
#       amount: body.amount
";

fn connection(name: &str, api: &Api) -> String {
    let prefix = name.replace('-', "_").to_uppercase();
    let mut text = match api.server.as_ref().filter(|url| url.starts_with("http") && !url.contains('{')) {
        Some(url) => format!("# Calls go to {}, unless {prefix}_API_URL is set.\n", quoted(url)),
        None => format!(
            "# The spec names no whole server URL. Set {prefix}_API_URL, or give a default here.\n# api_url: https://api.example.com\n"
        ),
    };
    let variables = |scheme: &Scheme| match scheme {
        Scheme::ApiKey { name, .. } => format!(
            "{prefix}_API_KEY for the first key and {prefix}_<SCHEME> for others, sent as {}",
            quoted(name)
        ),
        Scheme::Basic => format!("{prefix}_USERNAME and {prefix}_PASSWORD"),
        Scheme::Bearer | Scheme::OAuth2 { token_url: None } => format!("{prefix}_BEARER_TOKEN"),
        Scheme::OAuth2 { .. } => {
            format!("{prefix}_CLIENT_ID and {prefix}_CLIENT_SECRET, or {prefix}_BEARER_TOKEN")
        }
    };
    for (name, scheme) in &api.schemes {
        let _ =
            writeln!(text, "# Scheme {}: {}.", quoted(name), scheme.as_ref().map_or_else(quoted, variables));
    }
    if api.schemes.is_empty() {
        let _ = writeln!(
            text,
            "# The spec declares no auth. {prefix}_BEARER_TOKEN, or {prefix}_USERNAME and {prefix}_PASSWORD, are sent if set."
        );
        text.push_str("# auth:\n#   schemes:\n#     key: {type: api_key, header: X-Api-Key}\n");
    }
    text + "\nenvironment:\n  credentials: {\"*test_*\": test, \"*live_*\": live}\n  hosts: {\"*sandbox*\": test, \"*-test.*\": test}\n"
}

/// A payment that is refused inside a 2xx reply must not read as a success.
fn outcomes(api: &Api, money: &Detected) -> String {
    let mut rules: IndexMap<(&str, &str, Vec<&String>), Vec<String>> = IndexMap::new();
    // On an existing thing, `failed` may be its old state rather than this call's answer.
    let starts_something = |op: &&Operation| {
        op.method == Method::Post && !op.path.ends_with('}') && money.routes.contains(&op.route())
    };
    for operation in api.operations.iter().filter(starts_something) {
        for (field, values) in operation
            .reply_states
            .iter()
            .filter(|(field, _)| STATE_FIELDS.contains(&words(field).concat().as_str()))
        {
            let refused =
                values.iter().filter(|value| REFUSED_STATES.contains(&value.to_lowercase().as_str()));
            let unfinished = values
                .iter()
                .filter(|value| words(value).iter().any(|word| UNFINISHED_WORDS.contains(&word.as_str())));
            for (outcome, values) in
                [("failed", refused.collect::<Vec<_>>()), ("pending", unfinished.collect())]
            {
                if !values.is_empty() {
                    rules.entry((outcome, field, values)).or_default().push(operation.route());
                }
            }
        }
    }
    let rules = rules.iter().map(|((outcome, field, values), routes)| {
        format!(
            "  - operations: {}\n    reply: {{{}: {}}}\n    outcome: {outcome}\n",
            quoted(routes),
            quoted(field),
            quoted(values)
        )
    });
    let rules: String = rules.collect();
    if rules.is_empty() {
        rules
    } else {
        format!("# Replies that say \"no\" or \"not yet\" with a 2xx status.\noutcomes:\n{rules}")
    }
}

fn effects(api: &Api, money: &Detected) -> String {
    let mut text = "\
# A write that is not listed here is treated as moving money, and needs a person's approval.
# These are guesses from the names. Uncomment a line once you have checked it.
effects:
"
    .to_owned();
    let writes: Vec<&Operation> =
        api.operations.iter().filter(|operation| !operation.method.is_safe()).collect();
    for effect in [Effect::Read, Effect::Write, Effect::Money] {
        let _ = writeln!(text, "  {}:", effect.name());
        for operation in writes.iter().filter(|operation| guess(operation, money) == effect) {
            let _ = writeln!(text, "    # - {}", quoted(&operation.route()));
        }
    }
    text
}

fn guess(operation: &Operation, money: &Detected) -> Effect {
    let in_path = words(&tillgate_core::catalog::fill_template(&operation.path, |_| String::new()));
    let is_among = |list: &[&str], word: &String| {
        list.contains(&word.as_str()) || list.contains(&word.trim_end_matches('s'))
    };
    if operation.method == Method::Post
        && in_path.last().is_some_and(|word| READ_WORDS.contains(&word.as_str()))
    {
        Effect::Read
    } else if money.routes.contains(&operation.route())
        || in_path.iter().any(|word| is_among(&MONEY_WORDS, word))
    {
        Effect::Money
    } else {
        Effect::Write
    }
}
