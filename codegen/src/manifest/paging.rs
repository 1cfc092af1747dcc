//! How reads give out lists.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tillgate_core::catalog::{Bound, Onward, TimeFormat};
use tillgate_core::is_default;

use super::Patterns;

/// What a rule leaves out is as the spec suggests, and an empty place takes a suggestion back. A place in
/// the request that only some of the operations have holds for those.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PagingRule {
    pub operations: Patterns,
    /// The list in the reply, as in `data`.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Option<String>,
    /// The place in an item that no two share.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub by: Option<PagingStyle>,
    /// Where the request asks for a page, as in `query.cursor`. The rule passes over reads that lack it.
    #[serde(skip_serializing_if = "is_default")]
    pub send: Option<String>,
    /// The cursor or the link: a place in the reply, or `header:Name`. For `last_item`, the item's field.
    #[serde(skip_serializing_if = "is_default")]
    pub next: Option<String>,
    /// The first page's number, or the first item's offset.
    #[serde(skip_serializing_if = "is_default")]
    pub first: Option<u64>,
    /// Where the request takes a page's size.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_size: Option<u64>,
    /// The flag that is true while pages follow.
    #[serde(skip_serializing_if = "is_default")]
    pub more: Option<String>,
    /// The number of items in the whole list.
    #[serde(skip_serializing_if = "is_default")]
    pub total: Option<String>,
    /// The number of pages.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<PagingWindow>,
    /// The places in the request that take a time.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub times: IndexMap<String, Time>,
}

/// How the next page is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PagingStyle {
    Cursor,
    LastItem,
    Link,
    Offset,
    Page,
    /// One reply has everything.
    Whole,
    /// There may be more, and no way to it is known.
    Unknown,
}

/// Two filters by which a list can be fetched in slices, side by side.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PagingWindow {
    pub from: String,
    pub to: String,
    /// The time in an item that they filter on. Every item must have it, and it must never change.
    pub field: String,
    /// Whether the platform lists only a recent period when `from` is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub recent_by_default: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Time {
    pub format: TimeFormat,
    pub bound: Bound,
}

impl PagingStyle {
    pub fn of(onward: &Onward) -> Self {
        match onward {
            Onward::Cursor { .. } => Self::Cursor,
            Onward::LastItem { .. } => Self::LastItem,
            Onward::Link { .. } => Self::Link,
            Onward::Offset { .. } => Self::Offset,
            Onward::Page { .. } => Self::Page,
            Onward::Whole => Self::Whole,
            Onward::Unknown => Self::Unknown,
        }
    }
}
