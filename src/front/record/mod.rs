//! The record, as people read it: one write's story, all of it as a file, and whether it has been altered.

mod export;
mod sentence;
mod story;
mod verify;

use serde_json::Value;

pub use export::{Format, export};
pub use story::story;
pub use verify::{Verified, verify};

use crate::store::journal::StoredEvent;

/// Read in one transaction, which writes wait for.
const EVENTS_AT_ONCE: i64 = 500;

pub struct ToldEvent {
    /// As it is recorded, with its `hash`.
    pub fields: Value,
    /// For a finance lead. It is not markup, and may quote a payer or an agent.
    pub sentence: String,
}

impl ToldEvent {
    /// Empty if it has no such field.
    pub fn text(&self, name: &str) -> &str {
        self.fields[name].as_str().unwrap_or_default()
    }
}

impl From<StoredEvent> for ToldEvent {
    fn from(event: StoredEvent) -> Self {
        let mut fields = Some(event.json()).filter(Value::is_object).unwrap_or_default();
        (fields["seq"], fields["hash"]) = (event.seq.into(), event.hash.into());
        Self { sentence: sentence::of(&fields), fields }
    }
}
