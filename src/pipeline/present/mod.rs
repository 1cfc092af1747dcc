//! Turns states into what an agent or a person reads.

pub mod approval;
pub mod batch;
mod bound;
mod data;
mod errors;
mod paging;
mod preview;
pub mod query;
mod result;
mod summary;
pub mod wording;
mod write;

use tillgate_core::text::shorten;

pub use bound::{MAX_RESULT_BYTES, shrunk};
pub(super) use preview::preview;
pub(super) use result::{Presented, not_json, request_id, result, unsuccessful};
pub(super) use summary::summary;
pub use write::no_journal;
pub(super) use write::{recorded, withheld};

use crate::guard::Masker;
use crate::model::ToolResult;

/// Leaves room for the data within a result's limit.
const MAX_MESSAGE_BYTES: usize = 3_000;

/// A message may quote anything, and any part may be too long.
pub(super) fn finish(result: &mut ToolResult, masker: &Masker) {
    if let ToolResult::Outcome(outcome) = result {
        if !outcome.message().is_empty() {
            outcome.set("message", shorten(&masker.text(outcome.message()), MAX_MESSAGE_BYTES));
        }
        if outcome.take_unsent() {
            outcome.say("Nothing was sent.");
        }
    }
    bound::bound(result);
}
