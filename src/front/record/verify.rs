//! Whether the record is as it was written.

use std::fmt;

use super::EVENTS_AT_ONCE;
use crate::pipeline::Server;
use crate::store::journal::{Head, JournalError, StoredEvent};

pub enum Verified {
    /// Every event after `start`, up to `head`.
    Intact { start: Head, head: Head },
    /// What is left is intact, and the given head says nothing of it.
    HeadPruned { start: Head, head: Head },
    /// At the first bad place.
    Altered { seq: i64, fault: Fault },
}

#[derive(Clone, Copy)]
pub enum Fault {
    Edited,
    Missing,
    Misplaced,
    StartCut,
    TailCut,
    NotTheHead,
    /// It would be left out of a story or a search, or turn up in another's.
    Misfiled,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Edited => "does not match its hash: it was edited, or the event before it was replaced",
            Self::Missing => "is missing",
            Self::Misplaced => "is out of place: events were reordered, inserted or renumbered",
            Self::StartCut => "is missing, and no pruning removed it",
            Self::TailCut => "is missing: the end of the record was cut off",
            Self::NotTheHead => {
                "does not have the given head's hash: the record was rewritten at or before it"
            }
            Self::Misfiled => "is intact, but the index by which it is found was changed",
        })
    }
}

/// Checks the events of every server that shares the journal. `kept` is a head from a copy kept elsewhere.
pub async fn verify(server: &Server, kept: Option<&Head>) -> Result<Verified, JournalError> {
    loop {
        if let Some(verified) = walk(server, kept).await? {
            return Ok(verified);
        }
    }
}

/// `None` if pruning overtook it.
async fn walk(server: &Server, kept: Option<&Head>) -> Result<Option<Verified>, JournalError> {
    let journal = &server.store.journal;
    let bounds = journal.read_ahead(|ledger| {
        Ok((
            ledger.start()?,
            ledger.head(),
            ledger.events_after(i64::MIN, 1)?.pop(),
            ledger.last_mentioned()?,
        ))
    });
    let (start, end, first, last_mentioned) = bounds.await?;
    let altered = |seq, fault| Ok(Some(Verified::Altered { seq, fault }));
    let is_denied = |head: &Head| kept.is_some_and(|kept| kept.seq == head.seq && kept != head);
    match first {
        Some(first) if first.seq <= start.seq => return altered(first.seq, Fault::Misplaced),
        Some(first) if first.seq - 1 > start.seq => return altered(start.seq + 1, Fault::StartCut),
        _ if is_denied(&start) => return altered(start.seq, Fault::NotTheHead),
        _ => {}
    }
    let (mut head, mut misfiled) = (start.clone(), None);
    while head.seq < end.seq {
        let (after, count) = (head.seq, EVENTS_AT_ONCE.min(end.seq - head.seq));
        let reading = journal.read_ahead(move |ledger| {
            Ok((ledger.start()?, ledger.events_after(after, count)?, ledger.mentions_after(after, count)?))
        });
        let (start_now, events, mut mentions) = reading.await?;
        if start_now.seq > after {
            return Ok(None);
        }
        if events.is_empty() {
            return altered(after + 1, Fault::TailCut);
        }
        for event in events {
            head = head.then(&event.line);
            if let Some(fault) = fault_in(&event, &head).or(is_denied(&head).then_some(Fault::NotTheHead)) {
                return altered(head.seq, fault);
            }
            if misfiled.is_none() && mentions.remove(&event.seq).unwrap_or_default() != event.terms() {
                misfiled = Some(event.seq);
            }
        }
    }
    if kept.map_or(0, |kept| kept.seq).max(last_mentioned) > head.seq {
        return altered(head.seq + 1, Fault::TailCut);
    }
    Ok(Some(match (misfiled, kept) {
        (Some(seq), _) => Verified::Altered { seq, fault: Fault::Misfiled },
        (None, Some(kept)) if kept.seq < start.seq => Verified::HeadPruned { start, head },
        (None, _) => Verified::Intact { start, head },
    }))
}

fn fault_in(event: &StoredEvent, expected: &Head) -> Option<Fault> {
    match event.line.starts_with(&format!("{{\"seq\":{},", expected.seq)) {
        _ if event.seq != expected.seq => Some(Fault::Missing),
        false if event.json()["seq"].is_number() => Some(Fault::Misplaced),
        is_in_place => (!is_in_place || event.hash != expected.hash).then_some(Fault::Edited),
    }
}
