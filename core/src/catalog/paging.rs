//! How a read gives out a list, and where it takes times.

use serde::{Deserialize, Serialize};

use crate::{FieldPath, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Paging {
    /// The list in the reply, as in `data`. It is empty if the reply is the list, or is one record.
    #[serde(skip_serializing_if = "is_default")]
    pub items: FieldPath,
    /// The fields that the spec gives an item.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: Vec<String>,
    /// The place in an item that no two share.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<FieldPath>,
    #[serde(skip_serializing_if = "is_default")]
    pub onward: Onward,
    /// Where the request takes a page's size.
    #[serde(skip_serializing_if = "is_default")]
    pub size: Option<FieldPath>,
    #[serde(skip_serializing_if = "is_default")]
    pub max_size: Option<u64>,
    /// True while pages follow.
    #[serde(skip_serializing_if = "is_default")]
    pub more: Option<ReplyPlace>,
    /// How many items the whole list has.
    #[serde(skip_serializing_if = "is_default")]
    pub total: Option<ReplyPlace>,
    /// How many pages it has.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<ReplyPlace>,
    #[serde(skip_serializing_if = "is_default")]
    pub window: Option<Window>,
}

/// How to ask for the next page. Each `send` is a place in the request.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Onward {
    /// There may be more, and no way to it is known.
    #[default]
    Unknown,
    /// One reply has everything.
    Whole,
    Cursor {
        send: FieldPath,
        next: ReplyPlace,
    },
    /// `field` is a place in the page's last item.
    LastItem {
        send: FieldPath,
        field: FieldPath,
    },
    /// A URL. The `Link` header gives the one that has `rel="next"`.
    Link {
        next: ReplyPlace,
    },
    Offset {
        send: FieldPath,
        first: u64,
    },
    /// Without `first`, the platform is asked whether it counts from 0 or from 1.
    Page {
        send: FieldPath,
        first: Option<u64>,
    },
}

/// A place in a reply's body, or one of its headers, written as `header:X-Next`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum ReplyPlace {
    Body(FieldPath),
    Header(String),
}

/// Two of a read's [`TimeFilter`]s, by which its list can be fetched in slices, side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub from: FieldPath,
    pub to: FieldPath,
    /// The time in an item that they filter on. Every item has it, and it never changes.
    pub field: FieldPath,
    /// Whether the platform lists only a recent period when `from` is left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_recent_by_default: bool,
}

/// A place where a read takes a time, and so may be given an ISO date.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeFilter {
    pub place: FieldPath,
    pub format: TimeFormat,
    pub bound: Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum TimeFormat {
    /// Since 1970.
    Seconds,
    Milliseconds,
    /// RFC 3339.
    DateTime,
    Date,
}

/// `start` and `end` are for a platform that doesn't say whether the time itself is included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Gt,
    Gte,
    Start,
    Lt,
    Lte,
    End,
    Equal,
}

impl Onward {
    pub fn send(&self) -> Option<&FieldPath> {
        match self {
            Self::Cursor { send, .. }
            | Self::LastItem { send, .. }
            | Self::Offset { send, .. }
            | Self::Page { send, .. } => Some(send),
            Self::Unknown | Self::Whole | Self::Link { .. } => None,
        }
    }

    pub fn next(&self) -> Option<&ReplyPlace> {
        match self {
            Self::Cursor { next, .. } | Self::Link { next } => Some(next),
            _ => None,
        }
    }
}

impl Bound {
    pub fn is_lower(self) -> bool {
        matches!(self, Self::Gt | Self::Gte | Self::Start)
    }

    pub fn is_upper(self) -> bool {
        matches!(self, Self::Lt | Self::Lte | Self::End)
    }
}

impl From<String> for ReplyPlace {
    fn from(text: String) -> Self {
        match text.strip_prefix("header:") {
            Some(name) => Self::Header(name.trim().to_owned()),
            None => Self::Body(text.into()),
        }
    }
}

impl From<ReplyPlace> for String {
    fn from(place: ReplyPlace) -> Self {
        match place {
            ReplyPlace::Body(place) => place.to_string(),
            ReplyPlace::Header(name) => format!("header:{name}"),
        }
    }
}
