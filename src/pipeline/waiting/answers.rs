//! A person's answer, and an agent's change of mind.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tillgate_core::text::shorten;

use crate::model::{Answer, ApprovalId, Question, StoredQuestion, Vote};
use crate::pipeline::{Notice, Server};
use crate::store::journal::{Durability, JournalError, Stage, Voted};

const POLL: Duration = Duration::from_millis(250);
const MAX_COMMENT_BYTES: usize = 1_000;

/// Records the vote, and says what stage the question is then at. `None` if this account has no such question.
pub async fn cast(
    server: &Arc<Server>,
    id: &ApprovalId,
    mut vote: Vote,
) -> Result<Option<(Voted, Stage)>, JournalError> {
    let masked =
        |comment: String| shorten(server.guards.masker.text_for_record(&comment).trim(), MAX_COMMENT_BYTES);
    vote.comment = vote.comment.map(masked).filter(|comment| !comment.is_empty());
    let (own, id, account) = (server.clone(), id.clone(), server.account());
    let voting = server.store.journal.transact(Durability::Synced, move |ledger| {
        let Some(mut record) = ledger.approval(&account, &id)? else { return Ok(None) };
        Ok(Some((ledger.vote(&account, &mut record, vote, &own.guards.approvers)?, record.stage)))
    });
    let voted = voting.await;
    server.lifecycle.upkeep.notify_one();
    voted
}

/// Takes back a caller's own question, if nothing of it has been sent. Gives its stage before and after.
pub async fn withdraw(
    server: &Server,
    id: &ApprovalId,
    caller: &str,
) -> Result<Option<(Stage, Stage)>, JournalError> {
    let (id, account, caller) = (id.clone(), server.account(), caller.to_owned());
    let withdrawing = server.store.journal.transact(Durability::Synced, move |ledger| {
        let Some(mut record) = ledger.approval(&account, &id)?.filter(|record| record.caller == caller)
        else {
            return Ok(None);
        };
        let stage = record.stage;
        // A batch that has begun stops before its next row.
        if matches!(stage, Stage::Waiting | Stage::Approved)
            || (stage == Stage::Sending && record.asked.batch.is_some())
        {
            ledger.end_approval(&mut record, Stage::Withdrawn, &caller)?;
        }
        Ok(Some((stage, record.stage)))
    });
    withdrawing.await
}

/// Until the question is answered on a page or in the console, in whichever process, or has lapsed.
pub async fn answered(server: &Server, question: &StoredQuestion) -> Answer {
    loop {
        tokio::time::sleep(POLL.min(question.expires.duration_since(SystemTime::now()).unwrap_or(POLL)))
            .await;
        let (account, id) = (server.account(), question.id.clone());
        let looking =
            server.store.journal.transact(Durability::Written, move |ledger| ledger.approval(&account, &id));
        match looking.await.map(|record| record.map(|record| record.stage)) {
            Ok(None | Some(Stage::Lapsed)) => return Answer::Silence,
            Ok(Some(Stage::Waiting)) | Err(_) => {}
            Ok(Some(_)) => return Answer::Recorded,
        }
    }
}

/// For a question that outlasts its call. The first time, whoever listens for notices is told.
pub async fn leave_waiting(server: &Server, question: &Question) {
    let Some(StoredQuestion { id, is_new: true, .. }) = question.stored.clone() else { return };
    let marked = id.clone();
    if server
        .store
        .journal
        .transact(Durability::Written, move |ledger| ledger.mark_told(&marked))
        .await
        .unwrap_or(true)
    {
        server.announce(Notice::Waiting {
            id,
            title: question.request.title.clone(),
            amount: question.request.amount.clone(),
        });
    }
}
