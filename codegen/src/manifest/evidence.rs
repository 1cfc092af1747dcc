//! Where a write whose reply was lost can be looked for.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Patterns;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Evidence {
    /// The writes that the rule is for.
    pub operations: Patterns,
    /// Where the server puts a stamp of its own: free text, or a key of a map, as in `body.metadata.tillgate_ref`.
    /// Without it, nothing is stamped, and what is found is only shown to a person.
    pub reference: Option<String>,
    /// The reads that would show the write. The first whose arguments are all there is made.
    pub look: Vec<Look>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub read: String,
    /// The read's arguments, each from a place in the write's request or in a named `context` read, or from `reference`.
    #[serde(default)]
    pub with: IndexMap<String, String>,
    /// Where an item of the read has the reference.
    pub found_at: Option<String>,
    /// Where the write's own reply would have had the item, as in `refund`. By default it is the whole reply.
    pub reply_as: Option<String>,
}
