//! A write that is about to be made, and one that has been.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tillgate_core::Decimal;
use tillgate_core::catalog::Guard;

/// Microseconds since 1970, made unique.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct WriteId(pub(super) i64);

impl WriteId {
    pub fn time(self) -> SystemTime {
        from_micros(self.0)
    }
}

impl fmt::Display for WriteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "w_{:x}", self.0)
    }
}

impl FromStr for WriteId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.strip_prefix("w_").and_then(|digits| i64::from_str_radix(digits, 16).ok());
        number.map(Self).ok_or_else(|| "is not a write_id".to_owned())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    InFlight,
    Ok,
    Pending,
    Failed,
    #[default]
    Unknown,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::InFlight => "in_flight",
            Self::Ok => "ok",
            Self::Pending => "pending",
            Self::Failed => "failed",
            Self::Unknown => "unknown",
        }
    }

    pub(super) fn named(name: &str) -> Self {
        let known = [Self::InFlight, Self::Ok, Self::Pending, Self::Failed];
        known.into_iter().find(|state| state.name() == name).unwrap_or_default()
    }
}

/// All that the journal must know to recognize a write again. What identifies it is stored only as
/// keyed digests.
#[derive(Clone, Debug, Default)]
pub struct Intent {
    /// The server and its base URL, within which caps count.
    pub scope: String,
    /// The scope, tenant, operation and canonical arguments.
    pub request: String,
    pub repeat_of: Option<WriteId>,
    /// The scope, tenant, operation and path.
    pub route: String,
    /// With `item`, the resource that the write changes.
    pub collection: String,
    /// `None` for a write that adds to the collection. It is stored as it is, and so is masked.
    pub item: Option<String>,
    /// The idempotency key that the caller chose, with the scope, tenant and operation.
    pub caller_key: Option<String>,
    pub credentials: String,
    pub guard: Guard,
    pub is_money: bool,

    // These are stored as they are, and so are masked.
    pub server: String,
    pub caller: String,
    pub operation: String,
    pub target: String,
    /// The amount as the request itself gives it, if it does.
    pub stated: String,
    /// The amount as a person is shown it.
    pub amount: String,
    /// What it counts towards a cap: major units, and their currency.
    pub spend: Option<(Decimal, String)>,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub id: WriteId,
    /// `Unknown` if it was in flight when its process died.
    pub state: State,
    pub server: String,
    pub caller: String,
    pub operation: String,
    pub target: String,
    pub amount: String,
    pub idempotency_key: String,
    /// The fields of its outcome, as JSON.
    pub result: String,
    pub(super) settled: i64,
    pub(super) scope: String,
    pub(super) digest: String,
    pub(super) request: String,
    pub(super) credentials: String,
    pub(super) spend: Option<(Decimal, String)>,
}

impl Entry {
    pub fn time(&self) -> String {
        humantime::format_rfc3339_seconds(self.id.time()).to_string()
    }

    pub fn to_json(&self) -> Value {
        let present = |text: &String| Some(text.clone()).filter(|text| !text.is_empty());
        json!({
            "write_id": self.id.to_string(),
            "time": self.time(),
            "state": self.state.name(),
            "server": self.server,
            "caller": present(&self.caller),
            "operation": self.operation,
            "request": self.target,
            "amount": present(&self.amount),
            "idempotency_key": present(&self.idempotency_key),
        })
    }
}

/// One line, for a person or an agent.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.amount.is_empty() { "" } else { ", " };
        write!(
            f,
            "{} ({}{comma}{}, at {}: {})",
            self.id,
            self.target,
            self.amount,
            self.time(),
            self.state.name()
        )
    }
}

pub(super) fn now() -> i64 {
    micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub(super) fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

fn from_micros(micros: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_micros(micros.unsigned_abs())
}
