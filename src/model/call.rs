//! What is asked of the pipeline.

use std::ops::Deref;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tillgate_core::catalog::{Effect, ErrorPlaces, Profile, Text};
use tillgate_core::text::plain;
use tillgate_core::{FieldPath, Step};

use super::{Flow, Halt, Input, Operation};

/// A tool's arguments, as a client gives them.
pub type Arguments = Map<String, Value>;

/// Who is calling. Approvals belong to one caller alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    /// Empty for the user who started the process.
    pub name: String,
    pub may_write: bool,
}

impl Caller {
    pub fn local() -> Self {
        Self { name: String::new(), may_write: true }
    }
}

/// What a [`Call`] is of. A call lends it and never gives it up, so no code can change how it is guarded.
#[derive(Clone, Debug)]
pub struct Target {
    pub operation: Operation,
    /// The operation's own, unless [`Call::declare_read`] has lowered it.
    pub effect: Effect,
}

/// Its `operation` and `effect` can be read as fields, and not set:
///
/// ```compile_fail,E0594
/// fn unguard(call: &mut tillgate::Call) {
///     call.effect = tillgate::Effect::Read;
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Call {
    target: Target,
    pub input: Input,
    pub controls: Controls,
    pub tenant: Option<String>,
    /// The code of the amount's currency, where only a platform's hook can tell it.
    pub currency: Option<String>,
    /// Sentences for the result's message.
    pub notes: Vec<String>,
    /// Where an error reply keeps its parts, in place of what the manifest says.
    pub error_places: Option<ErrorPlaces>,
    /// A typed tool's names for places in the input, so that an error speaks the caller's language.
    pub(crate) argument_names: Vec<(String, FieldPath)>,
    /// What passed the check undeclared, since the operation's schema is a guess.
    pub(crate) unknown_fields: Vec<UnknownField>,
    /// What a person is told that it does. A typed tool may know better than its operation.
    pub(crate) purpose: Text,
    /// Whether it came by a route that a client may allow for good.
    pub(crate) is_for_reads: bool,
}

#[derive(Clone, Debug)]
pub struct UnknownField {
    pub place: FieldPath,
    /// Whether it looks like money, which no cap can then count.
    pub is_amount: bool,
}

/// The arguments that are for the server, and not for the platform.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub confirm: bool,
    pub repeat_of: Option<String>,
    pub fields: Vec<FieldPath>,
    pub organization_id: Option<String>,
    /// Shown to a person as the agent's own words. It is no part of the write.
    pub agent_note: Option<String>,
}

/// A confirmed call of a write, as it waits for a person.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredCall {
    /// Its route, since a spec's next version may give it another id.
    pub operation: String,
    /// As text, which takes far less memory.
    input: String,
    repeat_of: Option<String>,
    fields: Vec<FieldPath>,
    organization_id: Option<String>,
    agent_note: Option<String>,
    tenant: Option<String>,
    currency: Option<String>,
    error_places: Option<ErrorPlaces>,
    purpose: Text,
}

impl StoredCall {
    pub fn of(call: &Call) -> Self {
        let Call { input, controls, tenant, currency, error_places, purpose, .. } = call.clone();
        let Controls { repeat_of, fields, organization_id, agent_note, .. } = controls;
        let input = input.to_string();
        Self {
            operation: call.operation.route(),
            input,
            repeat_of,
            fields,
            organization_id,
            agent_note,
            tenant,
            currency,
            error_places,
            purpose,
        }
    }

    pub fn input(&self) -> Input {
        serde_json::from_str(&self.input).unwrap_or_default()
    }

    pub fn into_call(self, operation: &Operation) -> Call {
        let input = self.input();
        let Self {
            repeat_of,
            fields,
            organization_id,
            agent_note,
            tenant,
            currency,
            error_places,
            purpose,
            ..
        } = self;
        let controls = Controls { confirm: true, repeat_of, fields, organization_id, agent_note };
        Call { tenant, currency, error_places, purpose, ..Call::new(operation, input, controls) }
    }
}

impl Call {
    pub fn new(operation: &Operation, input: impl Into<Input>, controls: Controls) -> Self {
        Self {
            target: Target { operation: operation.clone(), effect: operation.effect },
            tenant: controls.organization_id.clone(),
            currency: None,
            notes: Vec::new(),
            error_places: None,
            argument_names: Vec::new(),
            unknown_fields: Vec::new(),
            is_for_reads: false,
            purpose: operation.summary.clone(),
            input: input.into(),
            controls,
        }
    }

    /// Says that this call of a write only reads. The call is refused unless the manifest lists its
    /// operation under `effects.sometimes_read`.
    pub fn declare_read(&mut self) -> Flow<()> {
        if self.effect != Effect::Read && !self.operation.rules().sometimes_reads {
            return Err(Halt::refused(format!(
                "{} is a write, and the manifest doesn't list it under `effects.sometimes_read`.",
                self.operation.route()
            )));
        }
        self.target.effect = Effect::Read;
        Ok(())
    }

    /// The environment that the request names, in the platform's own word.
    pub(crate) fn environment(&self, profile: &Profile) -> Option<String> {
        profile.environment.request.iter().find_map(|place| place.get(&self.input)).map(plain)
    }

    /// `place` as the caller would write it.
    pub(crate) fn name_of(&self, place: &FieldPath) -> FieldPath {
        let renamed = self.argument_names.iter().find_map(|(name, own)| {
            let rest = place.steps().get(own.steps().len()..)?;
            let is_same = |(a, b): (&Step, &Step)| a == b || (a.takes(0) && b.takes(0));
            own.steps()
                .iter()
                .zip(place.steps())
                .all(is_same)
                .then(|| FieldPath::default().key(name).then(rest))
        });
        renamed.unwrap_or_else(|| place.clone())
    }
}

impl Deref for Call {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.target
    }
}
