//! What is asked of the pipeline.

use serde_json::{Map, Value};
use tillgate_core::catalog::{Effect, ErrorPlaces, Profile};
use tillgate_core::text::plain;
use tillgate_core::{FieldPath, Step};

use crate::{Arguments, Context, Flow, Halt, Operation, Server};

const MAX_FIELDS: usize = 200;
const MAX_FIELD_BYTES: usize = 1_000;

#[derive(Clone, Debug)]
pub struct Call {
    pub operation: &'static Operation,
    /// The operation's own, unless a platform knows better for this input.
    pub effect: Effect,
    /// An object with `path`, `query`, `headers` and `body`.
    pub input: Value,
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
    /// What a person is told that it does. A typed tool may know better than its operation.
    pub(crate) purpose: &'static str,
    /// Whether it came by a route that a client may allow for good.
    pub(crate) is_for_reads: bool,
}

/// The arguments that are for the server, and not for the platform.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    pub confirm: bool,
    pub repeat_of: Option<String>,
    pub fields: Vec<FieldPath>,
    pub organization_id: Option<String>,
}

impl Call {
    pub fn new(operation: &'static Operation, input: Value, controls: Controls) -> Self {
        Self {
            effect: operation.effect,
            tenant: controls.organization_id.clone(),
            currency: None,
            notes: Vec::new(),
            error_places: None,
            argument_names: Vec::new(),
            is_for_reads: false,
            purpose: operation.summary,
            operation,
            input,
            controls,
        }
    }

    /// Makes another read in this call's tenant.
    pub async fn read_beside(&self, context: &Context, operation: &str, input: Value) -> Flow<Value> {
        let operation = context.server.catalog.resolve(&context.server, operation)?;
        let has_tenant = context.server.takes_tenant(operation);
        let controls =
            Controls { organization_id: self.tenant.clone().filter(|_| has_tenant), ..Controls::default() };
        // Boxed, because a read may need a read of its own.
        let read: std::pin::Pin<Box<dyn Future<Output = _> + Send>> =
            Box::pin(context.fetch(Self::new(operation, input, controls)));
        read.await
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

impl Controls {
    /// Takes the controls out of a tool's arguments. Null counts as absent.
    pub fn take(server: &Server, arguments: &mut Arguments) -> Flow<Self> {
        let confirm = match take(arguments, "confirm") {
            None | Some(Value::Bool(false)) => false,
            Some(Value::Bool(true)) => true,
            Some(Value::String(text)) if text == "true" || text == "false" => text == "true",
            Some(_) => return Err(Halt::refused("`confirm` must be true or false.")),
        };
        let organization_id = match server.profile.tenant {
            Some(_) => take_text(arguments, "organization_id")?,
            None => None,
        };
        Ok(Self {
            confirm,
            repeat_of: take_text(arguments, "repeat_of")?,
            fields: take_fields(arguments)?,
            organization_id,
        })
    }
}

fn take(arguments: &mut Map<String, Value>, name: &str) -> Option<Value> {
    arguments.shift_remove(name).filter(|value| !value.is_null() && value != "")
}

fn take_text(arguments: &mut Arguments, name: &str) -> Flow<Option<String>> {
    match take(arguments, name) {
        None => Ok(None),
        Some(Value::String(text)) => Ok(Some(text)),
        Some(Value::Number(number)) if number.as_u64().is_some_and(|id| id < 1 << 53) => {
            Ok(Some(number.to_string()))
        }
        Some(_) => Err(Halt::refused(format!("`{name}` must be a string."))),
    }
}

fn take_fields(arguments: &mut Arguments) -> Flow<Vec<FieldPath>> {
    let names: Option<Vec<String>> = match take(arguments, "fields") {
        None => Some(Vec::new()),
        Some(Value::String(text)) => {
            Some(serde_json::from_str(&text).unwrap_or_else(|_| crate::config::list(&text)))
        }
        Some(list) => serde_json::from_value(list).ok(),
    };
    let names = names
        .filter(|names| names.len() <= MAX_FIELDS && names.iter().all(|name| name.len() <= MAX_FIELD_BYTES))
        .ok_or_else(|| {
            Halt::refused(format!(
                r#"`fields` must be a list of at most {MAX_FIELDS} paths, as in ["id", "data[].amount"]."#
            ))
        })?;
    Ok(names.iter().map(|name| name.trim().trim_start_matches("$.").into()).collect())
}
