//! Many writes under one approval. Each row takes the same steps as a single call, and has its own entry.

mod plan;
mod send;

use std::collections::HashMap;
use std::sync::Arc;

use self::plan::{Planned, plan};
use super::check::check;
use super::decide::{BatchGrant, Grant, SLOWEST_POLL};
use super::prepare::identity_of;
use super::waiting::{Consent, Item, News, Payload, Petition, request_key};
use super::{Context, present};
use crate::guard::Ground;
use crate::model::{BatchId, Call, Digest, Flow, Halt, Outcome, PreparedWrite, State, StoredCall};
use crate::store::journal::{ApprovalRecord, Batch, Durability, JournalError, Stage, Tried};
use crate::upstream::Request;

pub const MAX_ROWS: usize = 1_000;

pub struct BatchCall {
    pub calls: Vec<Call>,
    pub is_confirmed: bool,
    pub repeat_of: Option<BatchId>,
    pub note: Option<String>,
}

pub struct Row {
    /// From 1.
    pub number: usize,
    pub call: Call,
    request: Request,
    key: Digest,
    /// For a row that is yet to be decided.
    pub planned: Option<Planned>,
    pub end: RowEnd,
}

pub enum RowEnd {
    NotTried,
    /// It is the same request as the row with this number.
    SameAs(usize),
    /// By an earlier call of this batch.
    Before(Tried),
    Now(Outcome),
}

/// Why the rows that are left were not tried.
pub enum Stop {
    PlatformFailing,
    Halted(Halt),
}

pub async fn run(context: &Context, batch: BatchCall) -> Flow<Outcome> {
    let (context, BatchCall { calls, is_confirmed, repeat_of, note }) = (&context.paced(), batch);
    let (server, journal) = (&context.server, &context.server.store.journal);
    let stored = calls.iter().map(StoredCall::of).collect();
    let payload =
        Arc::new(Payload::Batch { calls: stored, repeat_of: repeat_of.clone(), note: note.clone() });
    let mut rows = check_rows(context, calls, is_confirmed).await?;
    let mut keys: Vec<&str> = rows.iter().map(|row| row.key.as_str()).collect();
    keys.sort_unstable();
    keys.dedup();
    let calls = Digest::of(&[&[server.account().as_str(), &context.caller.name], &keys[..]].concat());
    let binding = Digest::of(&[calls.as_str(), repeat_of.as_ref().map_or("", |id| &id.0)]);
    let petition = context.petition(binding.clone(), payload);

    let record = match is_confirmed {
        true => match news(context, &petition).await? {
            Ok(record) => record,
            Err(outcome) => return Ok(outcome),
        },
        false => None,
    };
    let known = recall(context, &mut rows, &calls, &binding, repeat_of).await?;
    let planning =
        plan(context, &mut rows, record.as_ref().map(|record| &record.asked.caps), is_confirmed).await;
    if let Err(Halt::Outcome(_)) = &planning
        && !context.cancelled.is_cancelled()
    {
        let petition = petition.clone();
        let _ = journal
            .transact(Durability::Synced, move |ledger| {
                let record = ledger
                    .approval_for(&petition.binding)?
                    .filter(|record| record.stage.is_open() && is_confirmed);
                petition.drop_question(ledger, record.map(Box::new))
            })
            .await;
    }
    planning?;
    if !is_confirmed {
        return Ok(present::batch::preview(server, &rows, known.as_ref()));
    }

    let (request, order) = present::batch::approval_request(server, &rows, &context.caller.name, note);
    let asked: Vec<(Arc<PreparedWrite>, Vec<Ground>)> = order
        .into_iter()
        .filter_map(|at| rows[at].planned.as_ref())
        .map(|it| (it.write.clone(), it.grounds.clone()))
        .collect();
    let (own, seen) = (petition.clone(), record.map(|record| record.id));
    let consenting = journal.transact(Durability::Synced, move |ledger| {
        let id = ledger.open_batch(&calls, &binding)?;
        let record = match own.news(ledger)? {
            // Another call has sent some rows, or has unticked some, since these were planned.
            News::None(record)
                if record.as_ref().map(|record| &record.id) != seen.as_ref() && seen.is_some() =>
            {
                return Ok((id, None));
            }
            News::None(record) => record,
            News::Ended(outcome) => return Ok((id, Some(Consent::Refused(outcome)))),
            News::Underway => return Ok((id, None)),
        };
        let untried = asked.iter().map(|(write, grounds)| {
            Ok((Item { write, grounds }, ledger.tried(&id, &write.row_key)?.is_some()))
        });
        let (items, tried): (Vec<Item<'_>>, Vec<bool>) =
            untried.collect::<Result<Vec<_>, JournalError>>()?.into_iter().unzip();
        if tried.contains(&true) {
            return Ok((id, None));
        }
        Ok((id.clone(), Some(own.consent(ledger, record, &items, Some(&id), || request)?)))
    });
    let (id, consent) = consenting.await.map_err(present::no_journal)?;
    let approval = match consent {
        Some(Consent::Given(record)) => record,
        Some(Consent::Ask(question)) => return Err(Halt::Ask(question)),
        Some(Consent::Refused(outcome)) => return Ok(outcome),
        None => return Ok(present::batch::overtaken(&id)),
    };
    let grant = |record: Box<ApprovalRecord>| Grant {
        id: record.id,
        votes: record.votes,
        shown: record.asked.shown,
        caps: record.asked.caps,
    };
    let grant = Arc::new(BatchGrant { id, approval: approval.map(grant) });
    let stop = send::all(context, &mut rows, &grant).await;
    match (&stop, &grant.approval) {
        (Some(Stop::Halted(question @ Halt::Ask(_))), _) => return Err(question.clone()),
        // With rows left, the yes stands for a repeat.
        (None, Some(used)) if context.errand.is_none() => {
            let (account, id) = (server.account(), used.id.clone());
            let closing = journal.transact(Durability::Written, move |ledger| {
                match ledger.approval(&account, &id)? {
                    Some(mut record) if record.stage == Stage::Sending => {
                        ledger.close_approval(&mut record, Stage::Finished)
                    }
                    _ => Ok(()),
                }
            });
            let _ = closing.await;
        }
        _ => {}
    }
    Ok(present::batch::result(server, &rows, &grant.id, stop))
}

/// Nothing is sent unless every row is valid.
async fn check_rows(context: &Context, calls: Vec<Call>, is_confirmed: bool) -> Flow<Vec<Row>> {
    let (mut rows, mut problems, mut first_with) = (Vec::new(), Vec::new(), HashMap::new());
    for (number, mut call) in (1..).zip(calls) {
        call.controls.confirm = is_confirmed;
        match check(context, &mut call).await {
            Ok(_) if call.effect == tillgate_core::catalog::Effect::Read => {
                problems.push((number, "It is a read, and a batch takes only writes.".to_owned()))
            }
            Ok(request) => {
                let key = request_key(
                    &identity_of(context, &call, &request.path, false).request,
                    call.controls.repeat_of.as_deref(),
                );
                let first = *first_with.entry(key.clone()).or_insert(number);
                let end = if first == number { RowEnd::NotTried } else { RowEnd::SameAs(first) };
                rows.push(Row { number, call, request, key, planned: None, end });
            }
            Err(Halt::Outcome(refusal)) => problems.push((number, refusal.message().to_owned())),
            Err(question) => return Err(question),
        }
    }
    if problems.is_empty() { Ok(rows) } else { Err(present::batch::invalid(&context.server, problems)) }
}

/// The batch's open question, or else how the last one ended.
async fn news(context: &Context, petition: &Petition) -> Flow<Result<Option<Box<ApprovalRecord>>, Outcome>> {
    loop {
        let own = petition.clone();
        match context
            .server
            .store
            .journal
            .transact(Durability::Written, move |ledger| own.news(ledger))
            .await
            .map_err(present::no_journal)?
        {
            News::None(record) => return Ok(Ok(record)),
            News::Ended(outcome) => return Ok(Err(outcome)),
            News::Underway => context.unless_cancelled(tokio::time::sleep(SLOWEST_POLL)).await?,
        }
    }
}

/// Marks the rows that this batch has tried. Under `repeat_of`, each row repeats its write in that batch.
async fn recall(
    context: &Context,
    rows: &mut [Row],
    calls: &Digest,
    binding: &Digest,
    repeat_of: Option<BatchId>,
) -> Flow<Option<BatchId>> {
    let (keys, calls, binding): (Vec<Digest>, _, _) =
        (rows.iter().map(|row| row.key.clone()).collect(), calls.clone(), binding.clone());
    let recalling = context.server.store.journal.transact(Durability::Written, move |ledger| {
        let earlier = repeat_of.map(|id| ledger.earlier_batch(&id, &calls, &keys)).transpose()?;
        Ok((ledger.batch(&binding, &keys)?, earlier))
    });
    let (Batch { id, mut tried }, earlier) = recalling.await.map_err(present::no_journal)?;
    let not_a_repeat = || {
        Halt::refused(
            "`repeat_of` must be the batch_id of an earlier batch of these same calls, and it is not.",
        )
    };
    let earlier = earlier.map(|earlier| earlier.ok_or_else(not_a_repeat)).transpose()?.unwrap_or_default();
    for row in rows.iter_mut().filter(|row| matches!(row.end, RowEnd::NotTried)) {
        row.end = tried.remove(&row.key).map_or(RowEnd::NotTried, RowEnd::Before);
        if let Some(Tried::Write(first)) = earlier
            .get(&row.key)
            .filter(|it| matches!(it, Tried::Write(first) if first.state != State::Failed))
        {
            row.call.controls.repeat_of = Some(first.id.to_string());
        }
    }
    Ok(id)
}
