//! The page on which a person approves a write or enters a code.
//!
//! Its link is a secret. Beyond that, the `Host` must be our own, which defeats DNS rebinding; an
//! answer must come from our own origin with the form's own token; and the page can't be framed,
//! runs no script and loads nothing.

use std::convert::Infallible;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::{Method, Request, Response, StatusCode};

use super::desk::{Desk, Slip};
use super::{Answer, Sheet, Want, visible};

pub const PATH: &str = "/answer/";
const MAX_FORM_BYTES: usize = 4_096;
const HEADERS: [(&str, &str); 6] = [
    ("content-type", "text/html; charset=utf-8"),
    (
        "content-security-policy",
        "default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    // With `no-referrer`, a browser would hide the origin of our own form too.
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn respond(desk: Desk, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, content) = match handle(&desk, request).await {
        Ok(slip) => (StatusCode::OK, render(&slip)),
        Err(StatusCode::NOT_FOUND) => (
            StatusCode::NOT_FOUND,
            notice("Nothing to answer", "This question has expired or has been answered."),
        ),
        Err(status) => (status, notice("Refused", "This request did not come from the page itself.")),
    };
    let head = "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\
        <link rel=\"icon\" href=\"data:,\"><title>Tillgate</title>";
    let mut response = Response::new(
        format!("{head}<style>{}</style><main>{content}</main></html>", include_str!("page.css")).into(),
    );
    *response.status_mut() = status;
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, hyper::header::HeaderValue::from_static(value));
    }
    Ok(response)
}

async fn handle(desk: &Desk, request: Request<Incoming>) -> Result<Slip, StatusCode> {
    let (head, body) = request.into_parts();
    let header = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or_default());
    if !desk.answers_to(header("host")) {
        return Err(StatusCode::FORBIDDEN);
    }
    let token = head.uri.path().strip_prefix(PATH).unwrap_or_default();
    let slip = desk.slip(token).ok_or(StatusCode::NOT_FOUND)?;
    if head.method != Method::POST {
        return Ok(slip);
    }
    let form = Limited::new(body, MAX_FORM_BYTES)
        .collect()
        .await
        .map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?
        .to_bytes();
    let field = |name| {
        url::form_urlencoded::parse(&form)
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
            .unwrap_or_default()
    };
    let is_own_site = header("origin").is_none_or(|origin| origin == desk.origin())
        && header("sec-fetch-site").is_none_or(|site| site == "same-origin");
    if !is_own_site || field("token") != slip.form_token {
        return Err(StatusCode::FORBIDDEN);
    }
    let answer = match (slip.question.want, &*field("decision")) {
        (_, "decline") => Answer::No,
        (Want::Code(_), _) => Answer::code(&field("code")),
        (Want::Approval, "approve") => Answer::Yes { via: "page" },
        (Want::Approval, _) => return Err(StatusCode::BAD_REQUEST),
    };
    desk.answer(token, answer).ok_or(StatusCode::NOT_FOUND)
}

fn render(slip: &Slip) -> String {
    const GO_ON: &str = "You can close this page, and tell the agent to go on.";
    let controls = match (&slip.answer, slip.question.want) {
        (Some(Answer::Yes { .. }), _) => return notice("Approved", GO_ON),
        (Some(Answer::Code(_)), _) => return notice("Code received", GO_ON),
        (Some(_), _) => return notice("Declined", "Nothing will be sent. You can close this page."),
        (None, Want::Approval) => r#"<button class="go" name="decision" value="approve">Approve</button>"#,
        (None, Want::Code(_)) => {
            r#"<input name="code" aria-label="One-time code" inputmode="numeric" autocomplete="one-time-code" required autofocus>
            <button class="go" name="decision" value="approve">Continue</button>"#
        }
    };
    format!(
        r#"<p class="lead">An agent is waiting for you. Nothing has been sent.</p>
        {}<form method="post"><input type="hidden" name="token" value="{}">{controls}
        <button name="decision" value="decline" formnovalidate>Decline</button></form>"#,
        sheet(&slip.question.sheet),
        slip.form_token
    )
}

fn sheet(sheet: &Sheet) -> String {
    let amount =
        sheet.amount.iter().map(|amount| format!(r#"<span class="amount">{}</span>"#, escape(amount)));
    let environment = sheet.environment.iter().map(|word| {
        let class = if word == "live" { "environment live" } else { "environment" };
        format!(r#"<span class="{class}">{}</span>"#, escape(word))
    });
    let stakes: String = amount.chain(environment).collect();
    let mut html = format!(r#"<h1>{}</h1><p class="stakes">{stakes}</p>"#, escape(&sheet.title));
    html.extend(
        sheet.warnings.iter().map(|warning| format!(r#"<p class="warning">{}</p>"#, escape(warning))),
    );
    if !sheet.request.is_empty() {
        let facts: String = sheet
            .facts
            .iter()
            .map(|(name, value)| format!("<dt>{}</dt><dd>{}</dd>", escape(name), escape(value)))
            .collect();
        html.push_str(&format!(
            "<dl>{facts}</dl><h2>The exact request</h2><pre>{}</pre>",
            escape(&sheet.request)
        ));
    }
    html
}

fn notice(title: &str, text: &str) -> String {
    format!("<h1>{title}</h1><p>{text}</p>")
}

/// For text between tags. No caller's text goes in an attribute.
fn escape(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
