//! How to find out whether a write whose reply was lost has landed.

use serde::{Deserialize, Serialize};

use crate::{FieldPath, is_default};

/// A stamp is this long, unless its field takes less.
pub const STAMP_LENGTH: usize = 24;
/// A shorter one could be another write's by chance.
pub const MIN_STAMP_LENGTH: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceRule {
    /// Where the request takes a reference. Without one, what is found is only shown to a person.
    #[serde(skip_serializing_if = "is_default")]
    pub reference: Option<FieldPath>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_length: Option<usize>,
    /// The reads that would show the write. The first whose arguments are all there is made.
    pub reads: Vec<EvidenceRead>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EvidenceRead {
    /// Its paging says where its items are, and its window how to leave out the old ones.
    pub operation: String,
    /// Each place in the read's input, and what fills it: a place in the write's input, or in a named
    /// context read, or `reference`.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Vec<(FieldPath, FieldPath)>,
    /// Where an item has the reference.
    #[serde(skip_serializing_if = "is_default")]
    pub found_at: Option<FieldPath>,
    /// Where the write's own reply would have had the item, as in `refund`.
    #[serde(skip_serializing_if = "is_default")]
    pub reply_as: FieldPath,
}
