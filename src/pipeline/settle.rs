//! A person says what became of an unknown write.

use std::sync::Arc;

use super::{Context, Server, Trace};
use crate::model::{ApprovedBy, Caller, Entry, Event, EventKind, Outcome, OutcomeKind, State, WriteId};
use crate::store::journal::{Durability, Ending, JournalError};

#[derive(Debug, thiserror::Error)]
pub enum SettleError {
    #[error("The journal has no write {0}.")]
    NoSuchWrite(WriteId),
    #[error("Only an unknown write can be settled, and this is {0}.")]
    NotUnknown(Box<Entry>),
    #[error(transparent)]
    Journal(#[from] JournalError),
}

/// Records it, with a line in the audit log. `by` is empty for the user who started the process.
pub async fn settle(
    server: &Arc<Server>,
    id: WriteId,
    has_happened: bool,
    by: &str,
    via: ApprovedBy,
) -> Result<Entry, SettleError> {
    let (state, kind) =
        if has_happened { (State::Ok, OutcomeKind::Ok) } else { (State::Failed, OutcomeKind::Failed) };
    let context = Context::new(server.clone(), Caller { name: by.to_owned(), may_write: false });
    let ending = Ending::new(state, Event::new(EventKind::Settled).by(by).with("via", via.name()));
    let name = server.definition.prefix.clone();
    let settling = server.store.journal.transact(Durability::Synced, move |ledger| {
        Ok(match ledger.entry(id)?.filter(|entry| entry.server == name) {
            Some(entry) if entry.state == State::Unknown => {
                ledger.settle(id, &ending)?;
                Ok(Entry { state, ..entry })
            }
            Some(entry) => Err(SettleError::NotUnknown(Box::new(entry))),
            None => Err(SettleError::NoSuchWrite(id)),
        })
    });
    let entry = settling.await??;
    server.loads.outdate();
    let outcome = Outcome::new(kind).with("write_id", id.to_string());
    let mut trace = Trace::settled(server, &entry).ended(&outcome);
    trace.approval = Some(via);
    context.leave(trace);
    context.finish("journal settle", outcome.into());
    Ok(entry)
}
