//! Sends what a person has approved while no agent is calling, and keeps the outcome for when one does.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Payload;
use crate::model::{ApprovalId, Caller, Flow, Halt, Outcome, OutcomeKind, lock};
use crate::pipeline::batch::BatchCall;
use crate::pipeline::{Context, Server};
use crate::store::journal::{ApprovalRecord, Durability, OpenApproval, Stage};

/// An audit line's `tool`, for a write that no call sent.
const TOOL: &str = "approval";
const BETWEEN_TRIES: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Errands {
    /// Requests that are never stored.
    held: Mutex<HashMap<ApprovalId, Arc<Payload>>>,
    /// True while it runs.
    taken: Mutex<HashMap<ApprovalId, bool>>,
    attended: Mutex<Vec<ApprovalId>>,
}

/// While this lasts, a call is checking a batch that it will then send, and no errand need do the same beside it.
pub struct Attendance<'a>(&'a Errands, ApprovalId);

impl<'a> Attendance<'a> {
    pub fn of(server: &'a Server, id: &ApprovalId) -> Self {
        lock(&server.errands.attended).push(id.clone());
        Self(&server.errands, id.clone())
    }
}

impl Drop for Attendance<'_> {
    fn drop(&mut self) {
        let mut attended = lock(&self.0.attended);
        attended.iter().position(|id| *id == self.1).map(|at| attended.remove(at));
    }
}

impl Errands {
    pub(super) fn hold(&self, id: &ApprovalId, payload: Arc<Payload>) {
        lock(&self.held).insert(id.clone(), payload);
    }

    pub(super) fn is_running(&self, id: &ApprovalId) -> bool {
        lock(&self.taken).get(id) == Some(&true)
    }

    pub(super) fn outcome(&self, server: &Server, record: &ApprovalRecord) -> Option<Outcome> {
        server.store.vault.open(&outcome_label(&record.id), &record.sealed)
    }

    pub fn held(&self) -> Vec<ApprovalId> {
        lock(&self.held).keys().chain(lock(&self.taken).keys()).cloned().collect()
    }

    /// Erases what this process has for those of `known` that are no longer open.
    pub fn forget_ended(&self, known: &[ApprovalId], open: &[OpenApproval]) {
        for id in known.iter().filter(|id| open.iter().all(|open| open.id != **id) && !self.is_running(id)) {
            lock(&self.held).remove(id);
            lock(&self.taken).remove(id);
        }
    }
}

#[derive(PartialEq)]
enum Ended {
    ForGood,
    /// The platform could not be read.
    ForNow,
}

fn outcome_label(id: &ApprovalId) -> String {
    format!("outcome of {}", id.0)
}

/// It runs to its end whatever becomes of whoever waits for it. A process that can't read the request leaves it to one that can.
pub fn send_approved(server: &Arc<Server>, id: &ApprovalId) -> Option<tokio::task::JoinHandle<()>> {
    let mut taken = lock(&server.errands.taken);
    if taken.contains_key(id) || lock(&server.errands.attended).contains(id) {
        return None;
    }
    taken.insert(id.clone(), true);
    let (server, id) = (server.clone(), id.clone());
    Some(server.clone().lifecycle.calls.spawn(async move {
        let must_retry = Box::pin(run(&server, &id)).await == Some(Ended::ForNow);
        lock(&server.errands.taken).insert(id.clone(), false);
        if must_retry {
            tokio::spawn(async move {
                tokio::time::sleep(BETWEEN_TRIES).await;
                lock(&server.errands.taken).remove(&id);
            });
        }
    }))
}

async fn run(server: &Arc<Server>, id: &ApprovalId) -> Option<Ended> {
    let (journal, account, wanted) = (&server.store.journal, server.account(), id.clone());
    let record = journal
        .transact(Durability::Written, move |ledger| ledger.approval(&account, &wanted))
        .await
        .ok()??;
    let held = lock(&server.errands.held).get(id).map(|payload| Payload::clone(payload));
    let payload = held
        .or_else(|| server.store.vault.open(&id.0, &record.sealed))
        .filter(|_| record.stage == Stage::Approved)?;
    let mut context = Context::new(server.clone(), Caller { name: record.caller, may_write: true });
    context.errand = Some(id.clone());
    let outcome = match perform(&context, payload).await {
        Ok(outcome) => outcome,
        Err(Halt::Outcome(outcome)) => *outcome,
        // It is asked anew, or needs a code, which only the agent's repeat can get.
        Err(Halt::Ask(question)) => {
            super::leave_waiting(server, &question).await;
            return None;
        }
    };
    let crate::model::ToolResult::Outcome(outcome) = context.finish(TOOL, outcome.into()) else {
        return None;
    };
    if outcome.kind == OutcomeKind::Running {
        return Some(Ended::ForNow);
    }
    let sealed = server
        .store
        .vault
        .seal(&outcome_label(id), serde_json::to_string(&outcome).ok()?)
        .unwrap_or_default();
    let (account, id, is_stopping) = (server.account(), id.clone(), server.lifecycle.closing.is_cancelled());
    let has_rows_left = outcome.get("counts").get("not_tried").is_some();
    let finishing =
        journal.transact(Durability::Written, move |ledger| match ledger.approval(&account, &id)? {
            // What was cut short is for the next process, or for the agent's repeat.
            Some(record)
                if (record.stage == Stage::Approved && is_stopping)
                    || (record.stage == Stage::Sending && has_rows_left) =>
            {
                Ok(())
            }
            Some(mut record)
                if record.stage == Stage::Approved || (record.stage == Stage::Sending && record.is_own) =>
            {
                ledger.finish_approval(&mut record, sealed)
            }
            _ => Ok(()),
        });
    finishing.await.ok().map(|()| Ended::ForGood)
}

async fn perform(context: &Context, payload: Payload) -> Flow<Outcome> {
    let restore = |stored: crate::model::StoredCall| {
        context.server.resolve(&stored.operation).map(|operation| stored.into_call(operation))
    };
    match payload {
        Payload::Write(stored) => context.call(restore(*stored)?).await,
        Payload::Batch { calls, repeat_of, note } => {
            let calls = calls.into_iter().map(restore).collect::<Flow<_>>()?;
            context.call_batch(BatchCall { calls, is_confirmed: true, repeat_of, note }).await
        }
    }
}
