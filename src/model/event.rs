//! One thing that happened, for the record.

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::{ApprovalId, BatchId, WriteId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// An agent confirmed a write.
    Requested,
    Asked,
    Approved,
    Declined,
    Lapsed,
    Withdrawn,
    Replaced,
    /// A cap or the like stopped it.
    Refused,
    Sent,
    Result,
    /// What became of an unknown write was found out.
    Settled,
    Paused,
    Resumed,
    Pruned,
}

/// All of it is masked.
#[derive(Clone, Debug, Serialize)]
pub struct Event {
    #[serde(rename = "event")]
    pub kind: EventKind,
    /// Empty for the user who started the process, and for the server itself.
    pub by: String,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_text")]
    pub write_id: Option<WriteId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval_id: Option<ApprovalId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_id: Option<BatchId>,
    /// The platform's ids of what it is about.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub about: Vec<String>,
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

impl Event {
    pub fn new(kind: EventKind) -> Self {
        Self {
            kind,
            by: String::new(),
            write_id: None,
            approval_id: None,
            batch_id: None,
            about: Vec::new(),
            details: Map::new(),
        }
    }

    pub fn by(self, name: &str) -> Self {
        Self { by: name.to_owned(), ..self }
    }

    /// Adds a detail, unless it is null.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.details.extend(Some((name.to_owned(), value.into())).filter(|(_, value)| !value.is_null()));
        self
    }
}

fn as_text<S: Serializer>(id: &Option<WriteId>, serializer: S) -> Result<S::Ok, S::Error> {
    id.map(|id| id.to_string()).serialize(serializer)
}
