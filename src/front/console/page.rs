//! The page on which a person approves a write or enters a code.
//!
//! Its link is a secret. Beyond that, the `Host` must be our own, which defeats DNS rebinding; an
//! answer must come from our own origin with the form's own token; and the page can't be framed,
//! runs no script and loads nothing.

use std::sync::Arc;
use std::time::Duration;

use askama::Template;
use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;

use super::Console;
use crate::model::{Answer, ApprovalId, ApprovalRequest, ApprovedBy, Digest, Vote, visible};
use crate::pipeline::{cast, send_approved};
use crate::store::PendingCode;
use crate::store::journal::{ApprovalRecord, Durability, Ledger, Stage};

pub const GONE: StatusCode = StatusCode::NOT_FOUND;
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

#[derive(Template)]
#[template(path = "question.html")]
struct QuestionPage<'a> {
    request: &'a ApprovalRequest,
    form_token: &'a str,
    wants_code: bool,
}

#[derive(Template)]
#[template(path = "notice.html")]
struct Notice {
    title: &'static str,
    text: &'static str,
}

/// `patience` is for a form to arrive.
pub fn routes(console: Arc<Console>, patience: Duration) -> Router {
    let show = async |State(console): State<Arc<Console>>, Path(token): Path<String>, headers: HeaderMap| {
        find(&console, &token, &headers).await.map_or_else(refusal, |pending| render(&pending))
    };
    let take = move |State(console): State<Arc<Console>>,
                     Path(token): Path<String>,
                     headers: HeaderMap,
                     form: Body| async move {
        let answered = tokio::time::timeout(patience, answer(&console, &token, &headers, form)).await;
        answered.unwrap_or(Err(StatusCode::REQUEST_TIMEOUT)).map_or_else(refusal, |pending| render(&pending))
    };
    Router::new().route(&format!("{PATH}{{token}}"), get(show).post(take)).with_state(console)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

enum Found {
    Code(PendingCode),
    Approval(Box<ApprovalRecord>, String),
}

async fn find(console: &Console, token: &str, headers: &HeaderMap) -> Result<Found, StatusCode> {
    let (server, account) = (&console.server, console.server.account());
    if !console.answers_to(header(headers, "host")) {
        return Err(StatusCode::FORBIDDEN);
    }
    let Some((id, secret)) = token.split_once('.') else {
        return server.store.codes.by_token(token).map(Found::Code).ok_or(GONE);
    };
    let (id, secret) = (ApprovalId(id.to_owned()), Digest::of(&[secret]));
    let looking = server.store.journal.transact(Durability::Written, move |ledger| {
        let record = ledger
            .approval(&account, &id)?
            .filter(|_| secret == Digest::of(&[&ledger.secret_for("page", &id.0)]));
        Ok(record
            .filter(Ledger::is_news)
            .map(|record| Found::Approval(Box::new(record), ledger.secret_for("form", &id.0))))
    });
    looking.await.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?.ok_or(GONE)
}

async fn answer(
    console: &Console,
    token: &str,
    headers: &HeaderMap,
    form: Body,
) -> Result<Found, StatusCode> {
    let (server, found) = (&console.server, find(console, token, headers).await?);
    let form = to_bytes(form, MAX_FORM_BYTES).await.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?;
    let field = |name| {
        url::form_urlencoded::parse(&form)
            .find(|(key, _)| key == name)
            .map(|(_, value)| value)
            .unwrap_or_default()
    };
    let is_own_site = header(headers, "origin").is_none_or(|origin| origin == console.origin())
        && header(headers, "sec-fetch-site").is_none_or(|site| site == "same-origin");
    let (Found::Code(PendingCode { form_token, .. }) | Found::Approval(_, form_token)) = &found;
    if !is_own_site || field("token") != *form_token {
        return Err(StatusCode::FORBIDDEN);
    }
    match (found, &*field("decision")) {
        (Found::Code(_), "decline") => {
            server.store.codes.answer(token, Answer::No).map(Found::Code).ok_or(GONE)
        }
        (Found::Code(_), _) => {
            server.store.codes.answer(token, Answer::code(&field("code"))).map(Found::Code).ok_or(GONE)
        }
        (Found::Approval(mut record, form_token), decision @ ("approve" | "decline")) => {
            let voted =
                cast(server, &record.id, Vote::new("", ApprovedBy::Page, decision == "approve")).await;
            (_, record.stage) = voted.map_err(|_| StatusCode::SERVICE_UNAVAILABLE)?.ok_or(GONE)?;
            if record.stage == Stage::Approved {
                send_approved(server, &record.id);
            }
            Ok(Found::Approval(record, form_token))
        }
        _ => Err(StatusCode::BAD_REQUEST),
    }
}

fn render(found: &Found) -> Response {
    let ask = |request, form_token, wants_code| {
        page(StatusCode::OK, &QuestionPage { request, form_token, wants_code })
    };
    let (title, text) = match found {
        Found::Code(pending @ PendingCode { answer: None, .. }) => {
            return ask(&pending.question.request, &pending.form_token, true);
        }
        Found::Approval(record, form_token) if record.stage == Stage::Waiting => {
            return ask(&record.asked.request, form_token, false);
        }
        Found::Code(PendingCode { answer: Some(Answer::Code(_)), .. }) => {
            ("Code received", "You can close this page, and tell the agent to go on.")
        }
        Found::Approval(record, _)
            if matches!(record.stage, Stage::Approved | Stage::Sending | Stage::Finished) =>
        {
            ("Approved", "You can close this page.")
        }
        _ => ("Declined", "Nothing will be sent. You can close this page."),
    };
    page(StatusCode::OK, &Notice { title, text })
}

pub fn refusal(status: StatusCode) -> Response {
    let (title, text) = match status {
        GONE => ("Nothing to answer", "This question has expired or has been answered."),
        _ => ("Refused", "This request did not come from the page itself."),
    };
    page(status, &Notice { title, text })
}

fn page(status: StatusCode, template: &impl Template) -> Response {
    (status, HEADERS, template.render().expect("no value in a page fails to print")).into_response()
}
