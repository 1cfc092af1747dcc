//! How the platform frames its paths, replies, errors and times.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use uuid::Uuid;

use crate::{Request, Response};

/// Either way a response, so that a refusal can leave through `?`.
pub type Answer<T = Response> = Result<T, Response>;

/// Hands `route` the path's segments after `/api/v1`, and gives its answer a request id.
pub fn serve(request: &Request, route: impl FnOnce(&[&str]) -> Answer) -> Response {
    let segments = request.segments();
    let answer = match segments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["api", "v1", path @ ..] => route(path),
        _ => Err(no_route()),
    };
    answer.unwrap_or_else(|refusal| refusal).with_header("x-request-id", &token())
}

pub fn ok(body: &Value) -> Answer {
    Ok(Response::json(200, body))
}

pub fn created(body: &Value) -> Answer {
    Ok(Response::json(201, body))
}

pub fn list(rows: impl IntoIterator<Item = Value>) -> Answer {
    ok(&json!({"data": Value::from_iter(rows)}))
}

pub fn error(status: u16, code: &str, detail: &str) -> Response {
    Response::json(status, &json!({"errors": [{"code": code, "detail": detail}]}))
}

/// A 422 for one field.
pub fn invalid(pointer: &str, detail: &str) -> Response {
    Response::json(422, &json!({"errors": [field_error(pointer, detail)]}))
}

pub fn field_error(pointer: &str, detail: &str) -> Value {
    json!({"title": "Invalid value", "detail": detail, "source": {"pointer": pointer}})
}

/// In the shape of the platform's older endpoints.
pub fn not_found() -> Response {
    Response::json(404, &json!({"error": "not_found", "message": "There is no such record."}))
}

pub fn no_route() -> Response {
    Response::json(404, &json!({"errors": ["No such route"]}))
}

/// The organization that the header names. Without one the platform's 400 explains nothing.
pub fn organization_header(request: &Request) -> Answer<&str> {
    let bare = || Response::json(400, &json!({"errors": [{"detail": "Bad Request"}]}));
    request.header("x-organization-id").ok_or_else(bare)
}

pub fn token() -> String {
    Uuid::new_v4().simple().to_string()
}

pub fn unix_seconds() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// As in `2026-09-03 11:18:30.101839 Etc/UTC`.
pub fn timestamp() -> String {
    let time = humantime::format_rfc3339_micros(SystemTime::now()).to_string();
    time.replace('T', " ").replace('Z', " Etc/UTC")
}
