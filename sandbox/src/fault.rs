//! The ways in which a write can go wrong between a server and its platform.

use std::str::FromStr;

use serde_json::json;

use crate::Response;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The write lands, and the connection closes.
    DropReply,
    /// A 503, and the write doesn't land.
    ErrorBefore,
    /// The write lands, and the answer is a 500.
    ErrorAfter,
    /// A 429, and the write doesn't land.
    RateLimit,
    /// The write lands, and no answer comes.
    Hang,
}

impl Fault {
    pub const NAMED: [(&str, Self); 5] = [
        ("drop-reply", Self::DropReply),
        ("error-before", Self::ErrorBefore),
        ("error-after", Self::ErrorAfter),
        ("rate-limit", Self::RateLimit),
        ("hang", Self::Hang),
    ];

    /// What the caller gets. `commit` makes the write land.
    pub fn strike(self, commit: impl FnOnce() -> Response) -> Response {
        if matches!(self, Self::DropReply | Self::ErrorAfter | Self::Hang) {
            commit();
        }
        let error = |status, message| Response::json(status, &json!({"error": {"message": message}}));
        match self {
            Self::DropReply => Response::dropped(),
            Self::Hang => Response::withheld(),
            Self::ErrorBefore => error(503, "The service is unavailable."),
            Self::ErrorAfter => error(500, "An internal error occurred."),
            Self::RateLimit => error(429, "Too many requests.").with_header("retry-after", "1"),
        }
    }
}

impl FromStr for Fault {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMED.iter().find(|(name, _)| *name == text).map(|(_, fault)| *fault);
        found.ok_or_else(|| format!("the faults are {}", Self::NAMED.map(|(name, _)| name).join(", ")))
    }
}
