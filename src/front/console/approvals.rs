//! What is waiting, and a person's yes or no to it.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use askama::Template;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::Value;
use tillgate_core::Decimal;

use super::history::{self, Moment};
use super::reply::{Frame, Problem, Reply, page};
use super::site::{Asking, Visit};
use super::words::{self, Status};
use crate::guard::Approvers;
use crate::model::{ApprovalId, ApprovalRequest, ApprovedBy, Digest, Entry, Money, State, Vote};
use crate::pipeline::{cast, send_approved};
use crate::store::journal::{ApprovalRecord, JournalError, Ledger, OpenApproval, Stage, Voted};

/// How long a yes waits for its write, so that the page can say what happened.
const TIME_TO_SEND: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(100);
const MAX_REPLACEMENTS: usize = 20;
/// Of a batch's events, only so many of the newest are read.
const LAST_EVENTS: i64 = 20;

#[derive(Template)]
#[template(path = "waiting.html")]
struct WaitingPage {
    frame: Frame,
    waiting: Vec<OpenApproval>,
    under_way: Vec<OpenApproval>,
}

#[derive(Template)]
#[template(path = "approval.html")]
struct ApprovalPage<'a> {
    frame: Frame,
    record: &'a ApprovalRecord,
    request: &'a ApprovalRequest,
    form_token: &'a str,
    /// Where the form goes. Empty for this page's own link.
    action: String,
    /// Why the answer that was just given did not count.
    objection: Option<Objection>,
    /// Why this person can't say yes.
    bar: Option<Objection>,
    may_decline: bool,
    /// As it was posted, so that an answer that did not count need not be typed again.
    posted: Option<&'a Asking>,
    ayes: Vec<&'a str>,
    others: Vec<OpenApproval>,
    /// Once it no longer waits.
    ending: Option<Ending>,
    writes: Vec<Entry>,
    story: Vec<Moment>,
}

#[derive(Template)]
#[template(path = "story.html")]
struct StoryPage {
    frame: Frame,
    story: Vec<Moment>,
}

struct Ending {
    heading: &'static str,
    status: Status,
    text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Objection {
    NotAnApprover,
    OwnRequest,
    Twice,
    Paused,
    NoRows,
    TooLate,
}

/// A question as it stands, with what came of it.
struct Found {
    record: ApprovalRecord,
    others: Vec<OpenApproval>,
    writes: Vec<Entry>,
    /// Why nothing was sent after a yes.
    refusal: Option<String>,
}

impl Objection {
    fn sentence(&self) -> &'static str {
        match self {
            Self::NotAnApprover => {
                "Only a named approver can approve this. They sign in to the team's console, and this page can't stand in for them."
            }
            Self::OwnRequest => "You asked for this yourself, so someone else must approve it.",
            Self::Twice => "You have approved this already. It needs someone else's yes.",
            Self::Paused => "All writes are paused, so this can't be approved until they are resumed.",
            Self::NoRows => "No row is ticked. Tick those that should be sent, or decline the batch.",
            Self::TooLate => "Your answer did not count: this was no longer waiting.",
        }
    }

    fn status(self) -> StatusCode {
        match self {
            Self::NotAnApprover | Self::OwnRequest | Self::Twice => StatusCode::FORBIDDEN,
            Self::Paused | Self::NoRows => StatusCode::CONFLICT,
            Self::TooLate => StatusCode::OK,
        }
    }
}

impl ApprovalPage<'_> {
    fn is_batch(&self) -> bool {
        self.record.asked.batch.is_some()
    }

    fn may_approve(&self) -> bool {
        self.bar.is_none()
    }

    fn is_taken_out(&self, position: impl Borrow<usize>) -> bool {
        is_taken_out(self.record, *position.borrow())
    }

    fn has_rows_out(&self) -> bool {
        self.record.votes.iter().any(|vote| !vote.unticked.is_empty())
    }

    fn is_ticked(&self, position: impl Borrow<usize>) -> bool {
        let position = position.borrow().to_string();
        self.posted
            .is_none_or(|form| form.field("rows").is_empty() || form.all("row").any(|own| own == position))
    }

    fn comment(&self) -> &str {
        self.posted.map_or("", |form| form.field("comment"))
    }

    fn still_needed(&self) -> usize {
        (self.record.asked.needed as usize).saturating_sub(self.ayes.len()).max(1)
    }
}

pub async fn list(visit: &Visit<'_>) -> Reply {
    let account = visit.server.account();
    let open = visit.site.journal(move |ledger| ledger.open_approvals(&account)).await?;
    let (waiting, under_way) = open.into_iter().partition(|open| open.stage == Stage::Waiting);
    Ok(page(&WaitingPage { frame: visit.frame("").await?, waiting, under_way }))
}

pub async fn show(visit: &Visit<'_>, id: &ApprovalId, objection: Option<Objection>) -> Reply {
    show_with(visit, id, objection, &visit.form_token).await
}

/// A question that was asked again is shown as it is asked now.
pub async fn show_with(
    visit: &Visit<'_>,
    id: &ApprovalId,
    objection: Option<Objection>,
    form_token: &str,
) -> Reply {
    let (account, wanted) = (visit.server.account(), id.clone());
    let looking = visit.site.journal(move |ledger| {
        let Some(record) = as_asked_now(ledger, &account, &wanted)? else { return Ok(None) };
        let others = if record.stage == Stage::Waiting {
            ledger.others_on_subject(&account, &record)?
        } else {
            Vec::new()
        };
        let (writes, refusal) = results(ledger, &record)?;
        Ok(Some(Found { record, others, writes, refusal }))
    });
    let Some(Found { record, mut others, writes, refusal }) = looking.await? else {
        // The record outlasts the question.
        let (frame, events) = (visit.frame("/history").await?, history::story(visit, &id.0).await?);
        return match history::moments(&frame, &events) {
            story if story.is_empty() => Err(history::not_recorded(visit)),
            story => Ok(page(&StoryPage { frame, story })),
        };
    };
    let is_waiting = record.stage == Stage::Waiting;
    let frame = visit.frame(if is_waiting { "" } else { "/history" }).await?;
    others.retain(|other| !visit.is_onlooker() || other.caller.is_empty());
    let ayes = record.votes.iter().filter(|vote| vote.is_yes && visit.server.guards.approvers.has(&vote.by));
    let story = match is_waiting || record.asked.batch.is_some() {
        true => Vec::new(),
        false => history::moments(&frame, &history::story(visit, &record.id.0).await?),
    };
    let is_replaced = record.id != *id;
    let shown = ApprovalPage {
        record: &record,
        request: &record.asked.request,
        form_token: if is_replaced { &visit.form_token } else { form_token },
        action: if is_replaced { format!("{}/approvals/{}", visit.root, record.id.0) } else { String::new() },
        bar: bar(visit, &record, frame.is_paused),
        may_decline: may_decline(visit, &record),
        posted: objection.map(|_| visit.asking),
        ayes: ayes.map(|vote| vote.by.as_str()).collect(),
        ending: ending(&record, &writes, refusal),
        objection,
        frame,
        others,
        writes,
        story,
    };
    Ok((objection.map_or(StatusCode::OK, Objection::status), page(&shown)).into_response())
}

/// The question, or the last of those that took its place.
pub fn as_asked_now(
    ledger: &mut Ledger<'_>,
    account: &Digest,
    id: &ApprovalId,
) -> Result<Option<ApprovalRecord>, JournalError> {
    let Some(mut record) = ledger.approval(account, id)? else { return Ok(None) };
    for _ in 0..MAX_REPLACEMENTS {
        let next = (record.stage == Stage::Replaced).then(|| ledger.successor(account, &record));
        let Some(next) = next.transpose()?.flatten() else { break };
        record = next;
    }
    Ok(Some(record))
}

/// Takes the form's answer. If that completes the approval, the write is sent.
pub async fn vote(visit: &Visit<'_>, id: &ApprovalId, via: ApprovedBy) -> Result<Option<Objection>, Problem> {
    let (server, form) = (visit.server, visit.asking);
    let is_yes = match form.field("decision") {
        "approve" => true,
        "decline" => false,
        _ => return Err(Problem::unreadable(StatusCode::BAD_REQUEST)),
    };
    let (account, wanted) = (server.account(), id.clone());
    let looking = visit.site.journal(move |ledger| {
        Ok((ledger.approval(&account, &wanted)?, ledger.open_approvals(&account)?, ledger.is_paused()))
    });
    let (record, open, is_paused) = looking.await?;
    let record = record.ok_or_else(Problem::not_found)?;
    // A form that has no list of rows at all means every one.
    let has_rows = is_yes && record.asked.batch.is_some() && !form.field("rows").is_empty();
    let ticked: HashSet<usize> = form.all("row").filter_map(|position| position.parse().ok()).collect();
    let left: Vec<usize> =
        (0..record.asked.rows.len()).filter(|at| has_rows && !is_taken_out(&record, *at)).collect();
    let unticked: Vec<usize> = left.iter().copied().filter(|at| !ticked.contains(at)).collect();
    let objection = match is_yes {
        _ if record.stage != Stage::Waiting => Some(Objection::TooLate),
        true if has_rows && unticked.len() == left.len() => Some(Objection::NoRows),
        true => bar(visit, &record, is_paused),
        false => (!may_decline(visit, &record)).then_some(Objection::NotAnApprover),
    };
    if objection.is_some() {
        return Ok(objection);
    }
    let withdraws = open.into_iter().filter(|other| {
        form.all("withdraw").any(|id| id == other.id.0) && (!visit.is_onlooker() || other.caller.is_empty())
    });
    let vote = Vote {
        comment: Some(form.field("comment").replace("\r\n", "\n")),
        withdraws: withdraws.map(|other| other.id).collect(),
        unticked,
        ..Vote::new(&visit.name, via, is_yes)
    };
    let (voted, stage) = cast(server, id, vote).await?.ok_or_else(Problem::not_found)?;
    if stage == Stage::Approved {
        let _ = tokio::time::timeout(TIME_TO_SEND, send(visit, id)).await;
    }
    Ok(match voted {
        Voted::Counted => None,
        Voted::TooLate => Some(Objection::TooLate),
        Voted::NotAnApprover => Some(Objection::NotAnApprover),
        Voted::OwnRequest => Some(Objection::OwnRequest),
        Voted::Twice => Some(Objection::Twice),
    })
}

/// The agent's own call, if it is still waiting, may be the one that sends it.
async fn send(visit: &Visit<'_>, id: &ApprovalId) {
    if let Some(sending) = send_approved(visit.server, id) {
        let _ = sending.await;
    }
    loop {
        let (account, id) = (visit.server.account(), id.clone());
        match visit.site.journal(move |ledger| ledger.approval(&account, &id)).await {
            Ok(Some(record)) if record.stage == Stage::Sending => tokio::time::sleep(POLL).await,
            _ => return,
        }
    }
}

fn is_taken_out(record: &ApprovalRecord, position: usize) -> bool {
    record.votes.iter().any(|vote| vote.unticked.contains(&position))
}

/// The journal has the last word on a vote. This says beforehand what that would be.
fn bar(visit: &Visit<'_>, record: &ApprovalRecord, is_paused: bool) -> Option<Objection> {
    let needs_others = record.asked.needed > 0;
    let is_own = |name: &str| needs_others && Approvers::is_same(name, &visit.name);
    match () {
        () if !may_decline(visit, record) || (needs_others && visit.name.is_empty()) => {
            Some(Objection::NotAnApprover)
        }
        () if is_own(&record.caller) => Some(Objection::OwnRequest),
        () if record.votes.iter().any(|vote| is_own(&vote.by)) => Some(Objection::Twice),
        () => is_paused.then_some(Objection::Paused),
    }
}

/// Where there are approvers, the user of the machine answers only for what they asked for themselves.
fn may_decline(visit: &Visit<'_>, record: &ApprovalRecord) -> bool {
    !visit.name.is_empty() || record.caller.is_empty() || !(visit.is_onlooker() || record.asked.needed > 0)
}

/// The writes that were made under it, and what refused it.
fn results(
    ledger: &mut Ledger<'_>,
    record: &ApprovalRecord,
) -> Result<(Vec<Entry>, Option<String>), JournalError> {
    if !matches!(record.stage, Stage::Sending | Stage::Finished | Stage::Withdrawn) {
        return Ok((Vec::new(), None));
    }
    let events: Vec<Value> =
        ledger.events_about(&record.id.0, i64::MAX, LAST_EVENTS)?.iter().map(|it| it.json()).collect();
    let writes =
        match (&record.asked.batch, events.iter().find_map(|event| event["write_id"].as_str()?.parse().ok()))
        {
            (Some(batch), _) => ledger.writes_of_batch(batch)?,
            (None, Some(id)) => Vec::from_iter(ledger.entry(id)?),
            (None, None) => Vec::new(),
        };
    let refusal = events.iter().find(|event| event["event"] == "refused");
    Ok((writes, refusal.and_then(|event| event["message"].as_str()).map(str::to_owned)))
}

fn ending(record: &ApprovalRecord, writes: &[Entry], refusal: Option<String>) -> Option<Ending> {
    let (heading, status, text) = match (record.stage, writes) {
        (Stage::Waiting, _) => return None,
        (Stage::Declined, _) => (
            "Declined",
            Status::DECLINED,
            "Nothing will be sent. The agent is told so, with any comment.".to_owned(),
        ),
        (Stage::Lapsed, _) => (
            "Lapsed",
            Status::LAPSED,
            "Its time ran out, and nothing was sent. The agent can ask again.".to_owned(),
        ),
        (Stage::Replaced, _) => (
            "Asked again",
            Status::REPLACED,
            "Something changed, so another question took its place.".to_owned(),
        ),
        (Stage::Withdrawn, []) => (
            "Withdrawn",
            Status::WITHDRAWN,
            refusal.unwrap_or("It was taken back, and nothing was sent.".to_owned()),
        ),
        (Stage::Withdrawn, _) => {
            ("Withdrawn", Status::WITHDRAWN, format!("It was stopped partway. {}", tally(writes)))
        }
        (Stage::Approved, _) => (
            "Approved",
            Status::APPROVED,
            "It has not been sent yet. If it can't be sent within ten minutes, the approval lapses."
                .to_owned(),
        ),
        (Stage::Sending, []) => ("Approved", Status::of(State::InFlight), "It is being sent.".to_owned()),
        (Stage::Finished, []) => {
            let why = refusal.unwrap_or("The agent is told why.".to_owned());
            (
                "Approved",
                Status::REFUSED,
                format!("It was checked again before sending, and nothing was sent. {why}"),
            )
        }
        (_, [write]) if record.asked.batch.is_none() => {
            ("Approved", Status::of(write.state), words::meaning(&write.state).to_owned())
        }
        (Stage::Sending, _) => {
            ("Approved", Status::of(State::InFlight), format!("It is being sent. {}", tally(writes)))
        }
        (Stage::Finished, _) => {
            let unticked = (0..record.asked.rows.len()).filter(|at| is_taken_out(record, *at)).count();
            let unsent = record.asked.rows.len().saturating_sub(unticked + writes.len());
            let rest =
                [("Taken out", unticked), ("Not sent", unsent)].into_iter().filter(|(_, count)| *count > 0);
            let rest: String = rest.map(|(words, count)| format!(" {words}: {count}.")).collect();
            let is_whole = unsent == 0 && writes.iter().all(|write| write.state.is_done());
            (
                "Approved",
                if is_whole { Status::SENT } else { Status::MIXED },
                tally(writes) + &rest + &moved(writes).unwrap_or_default(),
            )
        }
    };
    Some(Ending { heading, status, text })
}

/// `None` unless every amount is known exactly.
fn moved(writes: &[Entry]) -> Option<String> {
    let mut totals = BTreeMap::<String, Decimal>::new();
    for write in writes.iter().filter(|write| write.state.is_done()) {
        let text = write.amount.as_deref()?;
        let Money { value, currency } =
            Money::parse_list(text).pop().filter(|money| money.to_string() == text)?;
        let total = totals.entry(currency).or_default();
        *total = &*total + &value;
    }
    let totals: Vec<String> =
        totals.into_iter().map(|(currency, value)| Money { value, currency }.to_string()).collect();
    (!totals.is_empty()).then(|| format!(" What went through comes to {}.", totals.join(" and ")))
}

fn tally(writes: &[Entry]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    writes.iter().for_each(|write| *counts.entry(Status::of(write.state).words).or_default() += 1);
    counts.iter().map(|(words, count)| format!("{words}: {count}.")).collect::<Vec<_>>().join(" ")
}
