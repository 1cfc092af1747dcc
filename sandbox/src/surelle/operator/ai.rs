//! The platform's registry of AI tools. Each is a request to one of its other routes.

use std::collections::HashMap;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use tillgate_core::text::plain;

use crate::surelle::fields::Kind::{self, Env, Integer, Object, Text};
use crate::surelle::fields::{self, Field, check, optional, required};
use crate::surelle::wire::{
    Answer, created, error, invalid, list, no_route, not_found, ok, token, unix_seconds,
};
use crate::{Request, Response};

pub enum Step {
    Answer(Response),
    /// The request that the tool stands for. Its reply goes to [`report`].
    Run(Request),
}

/// One-time tokens for the tools of tier 3.
pub struct Confirmations {
    /// In seconds.
    pub lifetime: u64,
    /// What each token is for, and when it ends.
    issued: HashMap<String, (Value, u64)>,
}

struct Tool {
    name: &'static str,
    description: &'static str,
    /// 1 reads, 2 advises, 3 acts.
    tier: u8,
    page_domain: &'static str,
    arguments: &'static [Field],
    /// A schema to publish in place of the plain one.
    schema: Option<fn() -> Value>,
    request: fn(&Value) -> Request,
}

pub fn route(
    confirmations: &mut Confirmations,
    scope: &str,
    request: &Request,
    path: &[&str],
) -> Answer<Step> {
    let (name, action) = match (request.method.as_str(), path) {
        ("GET", []) => return catalog(request).map(Step::Answer),
        ("POST", [name, action @ ("invoke" | "confirmations")]) => (*name, *action),
        _ => return Err(no_route()),
    };
    let tool = TOOLS.iter().find(|tool| tool.name == name).ok_or_else(not_found)?;
    let body = fields::body(request, &[required("arguments", Object), optional("confirmation_token", Text)])?;
    let arguments = &body["arguments"];
    check(arguments, "/arguments", tool.arguments)?;
    if tool.schema.is_some() && arguments.as_object().map(Map::len) != Some(1) {
        return Err(invalid("/arguments", "must have exactly one field"));
    }
    let purpose = json!([scope, name, arguments]);
    match (action, tool.tier) {
        ("confirmations", 3) => confirmations.issue(purpose).map(Step::Answer),
        ("confirmations", _) => {
            Err(error(422, "confirmation_not_needed", "This tool needs no confirmation."))
        }
        (_, 3) => match confirmations.spend(&body["confirmation_token"], &purpose) {
            Ok(()) => Ok(Step::Run((tool.request)(arguments))),
            // A 200, which a careless caller takes for success.
            Err(reason) => {
                ok(&json!({"status": "confirmation_required", "reason": reason})).map(Step::Answer)
            }
        },
        _ => Ok(Step::Run((tool.request)(arguments))),
    }
}

pub fn report(mut reply: Response) -> Answer {
    if reply.status < 300 {
        return ok(&json!({"status": "ok", "result": reply.value()}));
    }
    reply.headers.retain(|(name, _)| name != "x-request-id");
    Err(reply)
}

fn catalog(request: &Request) -> Answer {
    let query = fields::query(request, &[optional("page_domain", Text)])?;
    let shown =
        TOOLS.iter().filter(|tool| query.get("page_domain").is_none_or(|wanted| wanted == tool.page_domain));
    list(shown.map(|tool| {
        json!({
            "name": tool.name, "description": tool.description, "tier": tool.tier,
            "confirmation_required": tool.tier == 3, "page_domain": tool.page_domain,
            "input_schema": tool.schema.map_or_else(|| plain_schema(tool.arguments), |schema| schema()),
        })
    }))
}

fn plain_schema(arguments: &[Field]) -> Value {
    let schema_of = |kind| match kind {
        Kind::Integer => json!({"type": "integer"}),
        Kind::Env => json!({"type": "string", "enum": ["test", "prod"]}),
        _ => json!({"type": "string"}),
    };
    let properties: Map<_, _> =
        arguments.iter().map(|field| (field.name.into(), schema_of(field.kind))).collect();
    let needed: Vec<_> = arguments.iter().filter(|field| field.is_required).map(|field| field.name).collect();
    json!({"type": "object", "properties": properties, "required": needed})
}

impl Default for Confirmations {
    fn default() -> Self {
        Self { lifetime: 120, issued: HashMap::new() }
    }
}

impl Confirmations {
    pub fn expire(&mut self) {
        self.issued.values_mut().for_each(|(_, expire_at)| *expire_at = 0);
    }

    fn issue(&mut self, purpose: Value) -> Answer {
        let (token, expire_at) = (token(), unix_seconds() + self.lifetime);
        self.issued.insert(token.clone(), (purpose, expire_at));
        created(&json!({"confirmation_token": token, "expire_at": expire_at}))
    }

    fn spend(&mut self, token: &Value, purpose: &Value) -> Result<(), &'static str> {
        match token.as_str().and_then(|token| self.issued.remove(token)) {
            None => Err("the token is missing, unknown or used"),
            Some((_, expire_at)) if expire_at <= unix_seconds() => Err("the token has expired"),
            Some((issued_for, _)) if issued_for != *purpose => Err("the token was issued for another call"),
            Some(_) => Ok(()),
        }
    }
}

/// The first seven share their names with tools that the server has itself.
const TOOLS: &[Tool] =
    &[
        tool("get_transaction", "Get a transaction.", "transactions", &[required("id", Text)], |given| {
            get(format!("transactions/{}", utf8_percent_encode(&plain(&given["id"]), NON_ALPHANUMERIC)))
        }),
        tool("get_wallet_balance", "Get a wallet's balance.", "wallets", ID, |given| {
            get(format!("wallets/{}/balance", given["id"]))
        }),
        tool(
            "get_ledger_entries",
            "List a wallet's entries.",
            "wallets",
            &[required("wallet_id", Integer)],
            |given| get(format!("ledger/entries?wallet_id={}", given["wallet_id"])),
        ),
        tool("get_partner", "Get a partner.", "partners", ID, |given| {
            get(format!("partners/{}", given["id"]))
        }),
        tool("get_terminal", "Get a terminal.", "terminals", ID, |given| {
            get(format!("terminal/{}", given["id"]))
        }),
        tool("get_af_aggregates", "Count declines by payer.", "antifraud", &[], |_| {
            get("antifraud/aggregates".into())
        }),
        tool("get_routing_health", "Get each terminal's state.", "routing", &[], |_| {
            get("routing/health".into())
        }),
        Tool {
            schema: Some(either_id),
            ..tool("find_record", "Get a partner or a terminal, by its id.", "partners", EITHER_ID, |given| {
                match given.get("partner_id") {
                    Some(id) => get(format!("partners/{id}")),
                    None => get(format!("terminal/{}", given["terminal_id"])),
                }
            })
        },
        Tool {
            tier: 2,
            ..tool(
                "review_declines",
                "Gather recent declines for review.",
                "transactions",
                &[required("env", Env)],
                |given| get(format!("transactions?status=rejected&env={}", plain(&given["env"]))),
            )
        },
        Tool {
            tier: 3,
            ..tool("disable_terminal", "Switch a terminal off.", "terminals", ID, |given| {
                Request::new(&format!("PUT /api/v1/terminal/{}", given["id"]))
                    .with_json(&json!({"is_active": false}))
            })
        },
        Tool {
            tier: 3,
            ..tool(
                "block_payer",
                "Blacklist a payer's email.",
                "antifraud",
                &[required("email", Text)],
                |given| {
                    Request::new("POST /api/v1/blacklist")
                        .with_json(&json!({"kind": "email", "value": given["email"]}))
                },
            )
        },
    ];
const ID: &[Field] = &[required("id", Integer)];
const EITHER_ID: &[Field] = &[optional("partner_id", Integer), optional("terminal_id", Integer)];

/// A tool of tier 1, with a plain schema.
const fn tool(
    name: &'static str,
    description: &'static str,
    page_domain: &'static str,
    arguments: &'static [Field],
    request: fn(&Value) -> Request,
) -> Tool {
    Tool { name, description, tier: 1, page_domain, arguments, schema: None, request }
}

fn get(target: String) -> Request {
    Request::new(&format!("GET /api/v1/{target}"))
}

/// Valid JSON Schema, with a root that several model APIs refuse.
fn either_id() -> Value {
    let only = |name| plain_schema(&[required(name, Integer)]);
    json!({
        "oneOf": [{"$ref": "#/$defs/Partner"}, {"$ref": "#/$defs/Terminal"}],
        "$defs": {"Partner": only("partner_id"), "Terminal": only("terminal_id")},
    })
}
