//! How a call ended, in the form that an agent reads.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Question;

pub type Flow<T> = Result<T, Halt>;

/// Why a call goes no further for now.
#[derive(Clone, Debug)]
pub enum Halt {
    Outcome(Box<Outcome>),
    /// The call runs again from the top once a person has answered.
    Ask(Box<Question>),
}

impl Halt {
    /// See [`Outcome::refused`].
    pub fn refused(reason: impl AsRef<str>) -> Self {
        Outcome::refused(reason).into()
    }

    /// What stopped it, to quote in the message of another call.
    pub fn reason(&self) -> String {
        match self {
            Self::Outcome(outcome) => outcome.message().to_owned(),
            Self::Ask(_) => "It needs a person's answer first.".to_owned(),
        }
    }
}

impl From<Outcome> for Halt {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(Box::new(outcome))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutcomeKind {
    /// The platform did it.
    Ok,
    /// The platform accepted it, and it isn't final.
    Pending,
    Preview,
    AlreadyDone,
    NeedsApproval,
    /// The work goes on, and repeating the call picks it up.
    Running,
    /// Nothing was sent.
    Refused,
    /// The platform said no, or the request never left.
    Failed,
    /// The write may or may not have happened.
    Unknown,
}

impl OutcomeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Pending => "pending",
            Self::Preview => "preview",
            Self::AlreadyDone => "already_done",
            Self::NeedsApproval => "needs_approval",
            Self::Running => "running",
            Self::Refused => "refused",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }

    pub fn is_error(self) -> bool {
        !matches!(self, Self::Ok | Self::Pending | Self::Preview | Self::AlreadyDone | Self::Running)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub kind: OutcomeKind,
    /// `status`, `data`, `write_id`, `request`, `message` and the rest, where they apply.
    pub fields: Map<String, Value>,
    /// Kept out of the message until the end, since another call may quote that.
    is_unsent: bool,
    /// A write's amount, for totals and the audit line.
    pub(crate) moved: Option<String>,
}

impl Outcome {
    pub fn new(kind: OutcomeKind) -> Self {
        Self { kind, fields: Map::new(), is_unsent: false, moved: None }
    }

    /// `reason` says what is wrong and what to do. The agent is also told that nothing was sent.
    pub fn refused(reason: impl AsRef<str>) -> Self {
        Self::new(OutcomeKind::Refused).saying(reason).unsent()
    }

    pub fn failed(reason: impl AsRef<str>) -> Self {
        Self::new(OutcomeKind::Failed).saying(reason)
    }

    /// Has the agent told that nothing was sent.
    pub fn unsent(self) -> Self {
        Self { is_unsent: true, ..self }
    }

    /// The same, as another kind.
    pub(crate) fn into_kind(self, kind: OutcomeKind) -> Self {
        Self { kind, ..self }
    }

    /// Whether the message has yet to say that nothing was sent. It is true once.
    pub(crate) fn take_unsent(&mut self) -> bool {
        std::mem::take(&mut self.is_unsent)
    }

    /// Sets a field, unless the value is null.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.fields.insert(name.to_owned(), value);
        }
    }

    pub fn saying(mut self, sentence: impl AsRef<str>) -> Self {
        self.say(sentence);
        self
    }

    /// Adds a sentence to the message.
    pub fn say(&mut self, sentence: impl AsRef<str>) {
        let (earlier, sentence) = (self.message(), sentence.as_ref().trim());
        let gap = match earlier.chars().last() {
            _ if sentence.is_empty() => return,
            None => "",
            Some('.' | '?' | '!') => " ",
            Some(_) => ". ",
        };
        self.set("message", format!("{earlier}{gap}{sentence}"));
    }

    pub fn message(&self) -> &str {
        self.get("message").as_str().unwrap_or_default()
    }

    /// A field, or null.
    pub fn get(&self, name: &str) -> &Value {
        self.fields.get(name).unwrap_or(&Value::Null)
    }

    /// The HTTP status, if the platform answered.
    pub fn status(&self) -> Option<u64> {
        self.get("status").as_u64()
    }
}

/// How far a long call has come.
#[derive(Clone)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}

/// What a tool answers: an [`Outcome`] if it called the platform, or else any JSON object.
#[derive(Clone, Debug)]
pub enum ToolResult {
    Outcome(Outcome),
    Plain(Value),
}

impl ToolResult {
    pub fn kind(&self) -> OutcomeKind {
        match self {
            Self::Outcome(outcome) => outcome.kind,
            Self::Plain(_) => OutcomeKind::Ok,
        }
    }

    pub fn into_json(self) -> Value {
        match self {
            Self::Plain(value) => value,
            Self::Outcome(Outcome { kind, mut fields, .. }) => {
                fields.shift_insert(0, "outcome".to_owned(), kind.name().into());
                Value::Object(fields)
            }
        }
    }
}

impl From<Outcome> for ToolResult {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

impl From<Value> for ToolResult {
    fn from(value: Value) -> Self {
        Self::Plain(value)
    }
}
