//! All that happened to one write, batch or approval.

use std::collections::{BTreeMap, HashSet};

use super::ToldEvent;
use crate::model::WriteId;
use crate::pipeline::Server;
use crate::store::journal::JournalError;

const IDS_AT_ONCE: usize = 100;
/// The ids by which one event leads to others. A batch's is none: a row's story leaves out the other rows.
const LINKS: [&str; 3] = ["write_id", "approval_id", "replaced_by"];

/// Oldest first, and empty if this server's record has no such id. A write's story has its approval's
/// events, and those of any question that was replaced on the way.
pub async fn story(server: &Server, id: &str) -> Result<Vec<ToldEvent>, JournalError> {
    let id = id.trim().to_lowercase();
    let is_of_a_write = id.parse::<WriteId>().is_ok();
    let (mut known, mut unread) =
        (HashSet::from([id.clone()]), Vec::from_iter((!id.is_empty()).then(|| id.clone())));
    let mut story = BTreeMap::new();
    while !unread.is_empty() {
        let ids = unread.split_off(unread.len().saturating_sub(IDS_AT_ONCE));
        let reading = server.store.journal.read_ahead(move |ledger| {
            ids.iter().map(|id| ledger.events_about(id, i64::MAX, i64::MAX)).collect::<Result<Vec<_>, _>>()
        });
        for stored in reading.await?.into_iter().flatten() {
            if story.contains_key(&stored.seq) {
                continue;
            }
            let (seq, event) = (stored.seq, ToldEvent::from(stored));
            // An event is also found by names and by the platform's ids, which may look like ours.
            let is_named = LINKS.iter().chain(&["batch_id"]).any(|name| known.contains(event.text(name)));
            if is_named && !(is_of_a_write && !["", &id].contains(&event.text("write_id"))) {
                let links = LINKS.iter().map(|name| event.text(name).to_owned());
                unread.extend(links.filter(|link| !link.is_empty() && known.insert(link.clone())));
                story.insert(seq, event);
            }
        }
    }
    Ok(story.into_values().collect())
}
