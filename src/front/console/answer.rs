//! The page of one question, whose link a client or the browser is given. It needs no cookie.

use askama::Template;
use axum::http::StatusCode;

use super::reply::{Problem, Reply, page};
use super::site::{Asking, Site, is_same_secret};
use super::{approvals, sign_in};
use crate::model::{Answer, ApprovalId, ApprovalRequest, ApprovedBy};
use crate::store::journal::Ledger;

#[derive(Template)]
#[template(path = "code.html")]
struct CodePage<'a> {
    request: &'a ApprovalRequest,
    form_token: &'a str,
}

/// The secret part of an approval's link, which any process with the journal can check.
pub fn token_for(ledger: &Ledger<'_>, id: &ApprovalId) -> String {
    format!("{}.{}", id.0, ledger.secret_for("page", &id.0))
}

pub async fn serve(site: &Site, asking: &Asking, token: &str) -> Reply {
    match token.split_once('.') {
        Some((id, _)) => approval(site, asking, ApprovalId(id.to_owned()), token.to_owned()).await,
        None => code(site, asking, token).await,
    }
}

/// Only on loopback, and only until the agent has learnt how the question ended.
async fn approval(site: &Site, asking: &Asking, id: ApprovalId, token: String) -> Reply {
    let (visit, account, own) =
        (site.local_visit(asking).ok_or_else(gone)?, site.server.account(), id.clone());
    let looking = site.journal(move |ledger| {
        let is_good = is_same_secret(&token, &token_for(ledger, &own))
            && approvals::as_asked_now(ledger, &account, &own)?
                .is_some_and(|record| Ledger::is_news(&record));
        Ok(is_good.then(|| ledger.secret_for("form", &own.0)))
    });
    // Unlike the console's own, this token outlasts the process.
    let form_token = looking.await?.ok_or_else(gone)?;
    asking.check_form(&form_token)?;
    let objection = if asking.is_post { approvals::vote(&visit, &id, ApprovedBy::Page).await? } else { None };
    approvals::show_with(&visit, &id, objection, &form_token).await
}

async fn code(site: &Site, asking: &Asking, token: &str) -> Reply {
    let codes = &site.server.store.codes;
    let mut pending = codes.by_token(token).ok_or_else(gone)?;
    sign_in::require_caller(site, asking, &pending.caller).await?;
    asking.check_form(&pending.form_token)?;
    if asking.is_post {
        let is_no = asking.field("decision") == "decline";
        pending = codes
            .answer(token, if is_no { Answer::No } else { Answer::code(asking.field("code")) })
            .ok_or_else(gone)?;
    }
    let (title, text) = match pending.answer {
        None => {
            return Ok(page(&CodePage {
                request: &pending.question.request,
                form_token: &pending.form_token,
            }));
        }
        Some(Answer::Code(_)) => ("Code received", "You can close this page, and tell the agent to go on."),
        Some(_) => ("Declined", "Nothing will be sent. You can close this page."),
    };
    Err(Problem::new(StatusCode::OK, title, text))
}

fn gone() -> Problem {
    Problem::new(
        StatusCode::NOT_FOUND,
        "Nothing to answer",
        "This question has expired or has been answered.",
    )
}
