//! `--http`, and with the `team` feature, OAuth and replicas.

mod access;
mod calls;
mod code;
mod doctor;
#[cfg(feature = "team")]
pub mod issuer;
mod limits;
mod notify;
#[cfg(feature = "team")]
mod oauth;
#[cfg(all(feature = "team", unix))]
mod replicas;

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response, Sandbox, StandIn};
use tillgate_testbed::{Client, HttpReply, HttpWire, Launch, Served};

const TEAM_TOKEN: &str = "the-whole-team-token";
const AUTHORIZED: (&str, &str) = ("authorization", "Bearer the-whole-team-token");
const INITIALIZE: &str = r#"{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params":
    {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}}"#;
const PING: &str = r#"{"jsonrpc": "2.0", "id": 2, "method": "ping"}"#;

fn with_token(platform: impl StandIn) -> (Launch, Sandbox) {
    let (launch, sandbox) = crate::acme(platform);
    (launch.env("ACME_HTTP_TOKEN", TEAM_TOKEN), sandbox)
}

fn charges(request: &Request) -> Response {
    let amount = if request.method == "POST" { request.json()["amount"].as_u64() } else { None };
    Response::json(200, &json!({"id": "ch_1", "amount": amount.unwrap_or(1050), "currency": "eur"}))
}

/// A platform that tells of each write's arrival, and answers it when it is told to.
fn held_charges() -> (impl StandIn, Receiver<()>, Sender<()>) {
    let ((arrive, arrived), (release, released)) = (channel(), channel());
    let platform = move |request: &Request| {
        if request.method == "POST" {
            let _ = (arrive.send(()), released.recv());
        }
        charges(request)
    };
    (platform, arrived, release)
}

fn charge(amount: u64) -> Value {
    json!({"amount": amount, "currency": "eur", "confirm": true})
}

/// The parameters of `tools/call` for that charge.
fn charge_call(amount: u64) -> Value {
    json!({"name": "create_charge", "arguments": charge(amount)})
}

fn a_charge_id() -> Value {
    json!({"id": "ch_1"})
}

/// The call again, with a yes to the question that it was answered with.
fn approving(mut call: Value, question: &Value) -> Value {
    call["inputResponses"] = json!({"approval": {"action": "accept", "content": {"approve": true}}});
    call["requestState"] = question["requestState"].clone();
    call
}

fn initialize(server: &Served, headers: &[(&str, &str)]) -> HttpReply {
    server.fetch("POST /mcp", headers, INITIALIZE)
}

/// One request of the 2026-07-28 era.
fn stateless(server: &Served, method: &str, mut params: Value) -> HttpReply {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
    server.fetch(
        "POST /mcp",
        &[AUTHORIZED, ("mcp-protocol-version", "2026-07-28"), ("mcp-method", method)],
        &body,
    )
}

#[track_caller]
fn eventually(mut holds: impl FnMut() -> bool) {
    let after_a_pause = |_| {
        std::thread::sleep(Duration::from_millis(50));
        holds()
    };
    assert!((0..1_200).any(after_a_pause), "it never came to hold");
}

/// A call's first answer, which may be a question.
fn one_round(client: &mut Client<HttpWire>, call: Value) -> Value {
    let id = client.send("tools/call", call);
    client.reply(id).unwrap()
}
