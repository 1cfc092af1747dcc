//! What the manifest says of one operation, with every pattern resolved.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{AmountPlace, EvidenceRule, MovementRule, Paging, TimeFilter};
use crate::text::plain;
use crate::{FieldPath, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Rules {
    #[serde(skip_serializing_if = "is_default")]
    pub guard: Guard,
    #[serde(skip_serializing_if = "is_default")]
    pub resource: Resource,
    #[serde(skip_serializing_if = "is_default")]
    pub key: Option<KeyRule>,
    #[serde(skip_serializing_if = "is_default")]
    pub amount: Option<AmountPlace>,
    /// A write has at least one. The first that fits its request holds, and the last fits any.
    #[serde(skip_serializing_if = "is_default")]
    pub movements: Vec<MovementRule>,
    /// Reads whose answers a person sees beside the request.
    #[serde(skip_serializing_if = "is_default")]
    pub context: Vec<ContextRead>,
    /// The id of the read that would tell whether the write happened.
    #[serde(skip_serializing_if = "is_default")]
    pub check: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub evidence: Option<EvidenceRule>,
    /// The first that matches a 2xx reply decides the outcome.
    #[serde(skip_serializing_if = "is_default")]
    pub verdicts: Vec<VerdictRule>,
    /// Without it, nothing is known of a read's reply.
    #[serde(skip_serializing_if = "is_default")]
    pub paging: Option<Paging>,
    #[serde(skip_serializing_if = "is_default")]
    pub times: Vec<TimeFilter>,
    /// Secrets in the reply that exist to be shown once.
    #[serde(skip_serializing_if = "is_default")]
    pub reveal: Vec<FieldPath>,
    #[serde(skip_serializing_if = "is_default")]
    pub errors: Option<ErrorPlaces>,
    /// Whether the operation acts within a tenant.
    #[serde(skip_serializing_if = "is_default")]
    pub tenant: bool,
    /// Whether hand-written code may declare a particular call of this write to be only a read.
    #[serde(skip_serializing_if = "is_default")]
    pub sometimes_reads: bool,
}

impl Rules {
    /// `None` for a read.
    pub fn movement(&self, input: &Value) -> Option<&MovementRule> {
        self.movements.iter().find(|rule| rule.request.iter().all(|condition| condition.holds(input)))
    }
}

/// How long a successful write answers for an identical one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Guard {
    #[default]
    None,
    /// Ten minutes.
    Brief,
    Day,
}

/// What a write changes, as a number of leading segments of its path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Resource {
    #[serde(skip_serializing_if = "is_default")]
    pub segments: usize,
    /// Whether it adds an item to the collection there, and so changes no earlier one.
    #[serde(skip_serializing_if = "is_default")]
    pub creates: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeyRule {
    /// A header, a query parameter or a body field.
    pub place: FieldPath,
    /// For how many seconds the platform honours a key. Without it, nothing is sent twice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub valid_for: Option<u64>,
    /// The longest key that the spec allows, where a UUID would not fit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub max_length: Option<usize>,
    /// The reply header that marks an answer as a replay of the first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replay_header: Option<String>,
}

/// A read made with some of another call's arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContextRead {
    pub operation: String,
    /// The first word of the places in its answer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// The part of the answer that its other places are in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub take: FieldPath,
    /// Each place in the read's input, and the place that fills it: in the call's, or in an earlier answer.
    pub with: Vec<(FieldPath, FieldPath)>,
    pub show: Vec<FieldPath>,
    /// The amount meant when the request gives none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amount: Option<FieldPath>,
    /// The part of that amount which is gone already.
    #[serde(default, skip_serializing_if = "is_default")]
    pub less: Option<FieldPath>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub currency: Option<FieldPath>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VerdictRule {
    #[serde(default, skip_serializing_if = "is_default")]
    pub request: Vec<Condition>,
    pub reply: Vec<Condition>,
    pub verdict: Verdict,
    /// Where the reply gives its reason.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reason: Option<FieldPath>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: Option<String>,
}

impl VerdictRule {
    /// Whether the rule is about a request with this input.
    pub fn is_for(&self, input: &Value) -> bool {
        self.request.iter().all(|condition| condition.holds(input))
    }
}

/// `unknown` is for a platform that says it doesn't know. Such a rule applies to error replies too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    Pending,
    Failed,
    Unknown,
}

/// Holds when the place has one of the values, compared as text; `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition(pub FieldPath, pub Vec<String>);

impl Condition {
    pub fn holds(&self, root: &Value) -> bool {
        let found = self.0.all(root).into_iter().filter(|value| !value.is_null());
        found.map(plain).any(|text| self.1.iter().any(|wanted| crate::glob_matches(wanted, &text)))
    }
}

/// Where an error reply keeps its parts, if not where payment APIs usually do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[serde(default)]
pub struct ErrorPlaces {
    pub message: Option<FieldPath>,
    pub code: Option<FieldPath>,
    pub field_errors: Option<FieldPath>,
    pub request_id: Option<FieldPath>,
    pub transaction_token: Option<FieldPath>,
}
