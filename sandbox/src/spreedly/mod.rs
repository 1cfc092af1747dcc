//! A stand-in for Spreedly: one environment, with a vault, gateways and their transactions.
//!
//! It is stricter than the service. A field or parameter that it doesn't know is an error, so that a
//! misplaced argument shows.

mod charges;
mod fields;
mod follow_ups;
mod gateways;
mod listing;
mod resources;
mod seed;
mod services;
mod store;
#[cfg(test)]
mod tests;
mod vault;

use serde_json::json;

use self::charges::Charge;
use self::fields::{Answer, Fields, refusal};
use self::store::{Kind, Store};
use crate::{Request, Response, StandIn};

const ENVIRONMENT_KEY: &str = "env_sandbox";
const ACCESS_SECRET: &str = "sandbox-access-secret";

/// Starts with one or more of everything, so that any operation can be tried at once.
pub struct Spreedly {
    store: Store,
}

impl Default for Spreedly {
    fn default() -> Self {
        Self { store: seed::store() }
    }
}

impl StandIn for Spreedly {
    fn handle(&mut self, request: &Request) -> Response {
        let answer = if request.basic() == Some(format!("{ENVIRONMENT_KEY}:{ACCESS_SECRET}")) {
            route(&mut self.store, request)
        } else {
            Err(refusal(401, "access_denied", "The environment key or the access secret is wrong."))
        };
        let response = answer.unwrap_or_else(|refused| refused);
        response.with_header("x-request-id", &uuid::Uuid::new_v4().to_string())
    }

    fn base_path(&self) -> &'static str {
        "/v1"
    }

    fn credentials(&self) -> Vec<(&'static str, String)> {
        vec![("USERNAME", ENVIRONMENT_KEY.to_owned()), ("PASSWORD", ACCESS_SECRET.to_owned())]
    }
}

fn route(store: &mut Store, request: &Request) -> Answer {
    let segments = request.segments();
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    if let ("GET", ["v1", "transactions", token, "transcript"]) = (request.method.as_str(), &segments[..]) {
        return store.transcript(token);
    }
    let ["v1", parents @ .., last] = &segments[..] else { return Err(no_route()) };
    let path = [parents, &[last.strip_suffix(".json").ok_or_else(no_route)?]].concat();
    if request.method == "GET" {
        return read(store, &path, request);
    }
    listing::check_query(request, "")?;
    write(store, &request.method, &path, &Fields::of(request)?)
}

fn read(store: &Store, path: &[&str], request: &Request) -> Answer {
    match path {
        ["gateways_options"] => Ok(Response::json(200, &json!({"gateways": gateways::supported()}))),
        ["gateways", token, "transactions"] => store.list_gateway_transactions(token, request),
        ["payment_methods", token, "transactions"] => store.list_payment_method_transactions(token, request),
        ["payment_methods", token, "events"] => store.list_payment_method_events(Some(token), request),
        ["payment_methods", "events"] => store.list_payment_method_events(None, request),
        ["payment_methods"] => store.list_payment_methods(request),
        ["network_tokenization", aspect] => store.network_token(aspect, request),
        _ => store.list_or_show(path, request),
    }
}

fn write(store: &mut Store, method: &str, path: &[&str], body: &Fields) -> Answer {
    match (method, path) {
        ("POST", ["gateways"]) => store.add_gateway(body),
        ("PUT", ["gateways", token]) => store.change_gateway(token, body),
        ("PUT", ["gateways", token, "retain"]) => store.retain_gateway(token, body),
        ("POST", ["gateways", token, action]) => {
            store.charge(token, Charge::named(action).ok_or_else(no_route)?, body)
        }
        ("PATCH", ["transactions", token]) => store.sync(token, body),
        ("POST", ["transactions", token, "complete"]) => store.complete(token, body),
        ("POST", ["transactions", token, "confirm"]) => store.confirm(token, body),
        ("POST", ["transactions", token, action]) => store.follow_up(token, action, body),
        ("POST", ["payment_methods"]) => store.add_payment_method(body),
        ("PUT", ["payment_methods", token]) => store.change_payment_method(token, body),
        ("PUT", ["payment_methods", token, "update_gratis"]) => store.change_vault_settings(token, body),
        ("PUT", ["payment_methods", token, "retain"]) => store.retain_payment_method(token, body),
        ("POST", ["payment_methods", token, "recache"]) => store.recache(token, body),
        ("DELETE", ["payment_methods", token, "metadata"]) => store.delete_metadata(token, body),
        ("POST", ["sca", "providers", token, "authenticate"]) => store.authenticate(token, body),
        ("POST", ["protection", token, "claims"]) => store.forward_claim(token, body),
        ("POST", ["card_refresher", "inquiry"]) => store.inquire(body),
        ("POST", _) => store.create(&path.join("/"), body),
        ("PUT", [collection, token]) => store.change(collection, token, body),
        _ => Err(no_route()),
    }
}

fn no_route() -> Response {
    refusal(404, "not_found", "No operation has this method and path.")
}

/// A record under its name, which is how Spreedly answers.
fn wrapped(status: u16, kind: Kind, record: &serde_json::Value) -> Response {
    Response::json(status, &json!({kind.names().one: record}))
}
