//! States, people and times, in the words of someone who keeps the books.

use std::time::SystemTime;

use jiff::Timestamp;

use crate::guard::TOKEN_HOLDER;
use crate::model::{Entry, Evidence, Finding, State};

/// A state in a word or two, and the class that colours it.
#[derive(Clone, Copy)]
pub struct Status {
    pub words: &'static str,
    pub tone: &'static str,
}

impl Status {
    pub const WAITING: Self = Self { words: "Waiting", tone: "busy" };
    pub const APPROVED: Self = Self { words: "Not sent yet", tone: "busy" };
    pub const SENT: Self = Self { words: "Sent", tone: "good" };
    pub const MIXED: Self = Self { words: "Needs a look", tone: "warn" };
    pub const DECLINED: Self = Self { words: "Declined", tone: "bad" };
    pub const REFUSED: Self = Self { words: "Not sent", tone: "bad" };
    pub const LAPSED: Self = Self { words: "Lapsed", tone: "" };
    pub const WITHDRAWN: Self = Self { words: "Withdrawn", tone: "" };
    pub const REPLACED: Self = Self { words: "Asked again", tone: "" };

    pub fn of(state: State) -> Self {
        let (words, tone) = match state {
            State::Ok => ("Done", "good"),
            State::Pending => ("Pending", "busy"),
            State::InFlight => ("Being sent", "busy"),
            State::Failed => ("Failed", "bad"),
            State::Unknown => ("Unknown", "warn"),
        };
        Self { words, tone }
    }
}

pub fn status(state: &State) -> Status {
    Status::of(*state)
}

pub fn meaning(state: &State) -> &'static str {
    match state {
        State::Ok => "It was sent, and it went through.",
        State::Pending => "It was sent and accepted. The platform had yet to complete it.",
        State::InFlight => "It is being sent.",
        State::Failed => "It did not go through.",
        State::Unknown => "It was sent, and no clear answer came back. It may or may not have happened.",
    }
}

/// Whether real money may move, as far as the word for an environment tells.
pub fn is_live(environment: &str) -> bool {
    environment.ends_with("live")
}

pub fn title(entry: &Entry) -> &str {
    if entry.title.is_empty() { &entry.target } else { &entry.title }
}

/// What the last look found, while it still matters.
pub fn open_evidence(entry: &Entry) -> Option<&Evidence> {
    entry.evidence.as_deref().filter(|_| entry.state == State::Unknown)
}

pub fn finding(evidence: &Evidence) -> String {
    match &evidence.finding {
        Finding::Nothing => {
            "Nothing like it was found. That is no proof: it may yet arrive, or not be listed yet.".to_owned()
        }
        Finding::Lookalikes => {
            "Something like it was found. It may be this write, or another of the same kind.".to_owned()
        }
        Finding::Unclear => {
            "Its reference was found, but more than once, with another amount, or in an unclear state."
                .to_owned()
        }
        unreadable => unreadable.sentence(),
    }
}

pub fn person(name: &str) -> &str {
    match name {
        "" => "the local user",
        TOKEN_HOLDER => "someone with the shared token",
        name => name,
    }
}

/// The server can't know the reader's zone, so it names its own.
pub fn time(time: &SystemTime) -> String {
    Timestamp::try_from(*time).map(shown).unwrap_or_default()
}

/// The same, for RFC 3339.
pub fn written_time(text: &str) -> String {
    text.parse().map(shown).unwrap_or_default()
}

fn shown(time: Timestamp) -> String {
    time.strftime("%-d %b %Y, %H:%M UTC").to_string()
}

/// `5 minutes ago`, or `in 3 hours`.
pub fn from_now(time: &SystemTime) -> String {
    let elapsed = time.elapsed();
    let minutes = (elapsed.as_ref().map_or_else(|ahead| ahead.duration(), |past| *past).as_secs() + 30) / 60;
    let span = match minutes {
        0 => return if elapsed.is_ok() { "just now" } else { "in under a minute" }.to_owned(),
        1..90 => count(minutes, "minute"),
        90..2_880 => count((minutes + 30) / 60, "hour"),
        _ => count((minutes + 720) / 1_440, "day"),
    };
    if elapsed.is_ok() { format!("{span} ago") } else { format!("in {span}") }
}

fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

pub fn size(bytes: &u64) -> String {
    match *bytes {
        bytes @ ..1_000_000 => format!("{} KB", bytes.div_ceil(1_000)),
        bytes => format!("{} MB", bytes.div_ceil(1_000_000)),
    }
}
