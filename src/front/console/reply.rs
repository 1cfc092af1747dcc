//! What the console answers with. A page can't be framed, runs no script and loads nothing.

use askama::Template;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, LOCATION};
use axum::response::{IntoResponse, Response};

use super::site::Visit;
use super::writes::unknown_writes;
use crate::model::urls::percent_encoded;
use crate::model::visible;
use crate::store::journal::{JournalError, Stage};

const HEADERS: [(&str, &str); 5] = [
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

pub type Reply = Result<Response, Problem>;

/// A page that only says something, and tells nothing of the console.
#[derive(Template)]
#[template(path = "notice.html")]
pub struct Problem {
    status: StatusCode,
    title: &'static str,
    text: String,
    /// A link's words and its target.
    way_on: Option<(&'static str, String)>,
}

/// What is around every page of the console.
pub struct Frame {
    pub platform: String,
    pub root: String,
    pub name: String,
    pub form_token: String,
    pub tab: &'static str,
    pub waiting: usize,
    pub unknown: usize,
    pub is_paused: bool,
    pub is_sandbox: bool,
    pub is_onlooker: bool,
}

impl Problem {
    pub fn new(status: StatusCode, title: &'static str, text: impl Into<String>) -> Self {
        Self { status, title, text: text.into(), way_on: None }
    }

    pub fn leading_to(self, words: &'static str, target: String) -> Self {
        Self { way_on: Some((words, target)), ..self }
    }

    pub fn not_found() -> Self {
        Self::new(StatusCode::NOT_FOUND, "There is no such page", "Check the link that brought you here.")
    }

    pub fn forged() -> Self {
        let text = "This request did not come from the page itself, or that page is out of date. Nothing was changed.";
        Self::new(StatusCode::FORBIDDEN, "Refused", text)
    }

    pub fn unreadable(status: StatusCode) -> Self {
        Self::new(status, "The form could not be read", "Nothing was changed. Go back, and try again.")
    }
}

impl From<JournalError> for Problem {
    fn from(error: JournalError) -> Self {
        tracing::warn!("the console can't use the journal: {error}");
        let text = "Try again in a moment. If it lasts, the server's log says why.";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "The record can't be reached", text)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, page(&self)).into_response()
    }
}

impl Visit<'_> {
    pub async fn frame(&self, tab: &'static str) -> Result<Frame, Problem> {
        let (account, prefix) = (self.server.account(), self.server.definition.prefix.to_string());
        let counting = self.server.store.journal.read_ahead(move |ledger| {
            let waiting =
                ledger.open_approvals(&account)?.iter().filter(|open| open.stage == Stage::Waiting).count();
            Ok((waiting, unknown_writes(ledger, &prefix)?.len(), ledger.is_paused()))
        });
        let (waiting, unknown, is_paused) = counting.await?;
        Ok(Frame {
            platform: self.server.definition.title.to_string(),
            root: self.root.clone(),
            name: self.name.clone(),
            form_token: self.form_token.clone(),
            is_sandbox: self.server.variables.is_sandboxed(),
            is_onlooker: self.is_onlooker(),
            tab,
            waiting,
            unknown,
            is_paused,
        })
    }

    pub fn go_to(&self, page: &str) -> Reply {
        Ok(redirect(&format!("{}{page}", self.root)))
    }

    /// A problem, with a way back into the console.
    pub fn problem(&self, status: StatusCode, title: &'static str, text: impl Into<String>) -> Problem {
        Problem::new(status, title, text).leading_to("Back to the console", self.root.clone())
    }
}

impl Frame {
    /// A write's title, without the platform's name, which is at the top of the page.
    pub fn short<'a>(&self, title: &'a str) -> &'a str {
        title.strip_prefix(&self.platform).and_then(|rest| rest.strip_prefix(": ")).unwrap_or(title)
    }

    pub fn is_at(&self, path: impl AsRef<str>) -> bool {
        self.tab == path.as_ref()
    }

    /// Each with its path, its words and how much in it needs a person.
    pub fn tabs(&self) -> [(&'static str, &'static str, usize); 5] {
        [
            ("", "Waiting", self.waiting),
            ("/unknown", "Unknown", self.unknown),
            ("/history", "History", 0),
            ("/limits", "Limits", 0),
            ("/exports", "Exports", 0),
        ]
    }
}

/// No text, from wherever in it, can turn the rest round: a payer chooses their own name.
pub fn page(template: &impl Template) -> Response {
    let html = template.render().expect("no value in a page fails to print").replace("\r\n", "\n");
    (HEADERS, [(CONTENT_TYPE, "text/html; charset=utf-8")], visible(&html)).into_response()
}

pub fn redirect(target: &str) -> Response {
    (StatusCode::SEE_OTHER, HEADERS, [(LOCATION, target)]).into_response()
}

pub fn download(name: &str, media_type: &'static str, body: Body) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", percent_encoded(name));
    (HEADERS, [(CONTENT_TYPE, media_type)], [(CONTENT_DISPOSITION, disposition)], body).into_response()
}
