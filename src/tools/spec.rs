//! A tool as it is listed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tillgate_core::catalog::{Binding, Effect, OWN_ARGUMENTS, ToolEntry};
use tillgate_core::schema::{Extras, Schema, View, conform};

use crate::guard::is_blank;
use crate::model::{Arguments, Flow, Halt, Operation, TypedTool, generated};
use crate::pipeline::Server;

#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub name: Cow<'static, str>,
    pub description: Cow<'static, str>,
    /// A JSON Schema in the portable subset: `type`, `properties`, `required`, `items` and `enum`.
    pub schema: Cow<'static, str>,
    /// Without one, it is always listed.
    pub toolset: Option<Cow<'static, str>>,
    /// The most that it can do.
    pub effect: Effect,
    /// Whether it only adds something, and changes nothing that was there.
    pub is_additive: bool,
    pub(super) reach: Reach,
}

#[derive(Clone, Debug)]
pub(super) enum Reach {
    /// It answers from the server itself.
    Local,
    /// It calls whichever operation it is asked to.
    Any,
    /// As `Any`, for several at once, and so without `fields`.
    Several,
    /// It is off whenever this operation is.
    Operation(Operation),
    /// As `Operation`, with a typed tool's arguments, which the operation's own schema checks.
    Typed(Operation),
}

impl ToolSpec {
    /// A tool that changes nothing, and doesn't call the platform.
    pub fn new(
        name: impl Into<Cow<'static, str>>,
        description: impl Into<Cow<'static, str>>,
        schema: impl Into<Cow<'static, str>>,
    ) -> Self {
        let (name, description, schema) = (name.into(), description.into(), schema.into());
        Self {
            name,
            description,
            schema,
            toolset: None,
            effect: Effect::Read,
            is_additive: false,
            reach: Reach::Local,
        }
    }

    /// A tool with a typed tool's name and arguments. An extension that lists one replaces the generated tool.
    pub fn typed(server: &Server, tool: &TypedTool) -> Self {
        Self::for_entry(server, server.tool_entry(tool))
    }

    pub(super) fn for_entry(server: &Server, tool: &ToolEntry) -> Self {
        let operation =
            server.operation(&tool.operation).expect("a typed tool's operation is in its catalog");
        Self {
            toolset: Some(tool.toolset.clone()),
            effect: operation.effect,
            is_additive: tool.is_additive,
            reach: Reach::Typed(operation.clone()),
            ..Self::new(tool.name.clone(), tool.description.clone(), tool.input_schema.clone())
        }
    }

    /// Says which operation the tool is for. It then takes the `Controls`, and follows that operation's policy.
    pub fn calling(self, operation: &Operation) -> Self {
        Self { effect: operation.effect, reach: Reach::Operation(operation.clone()), ..self }
    }

    pub(super) fn operation(&self) -> Option<&Operation> {
        match &self.reach {
            Reach::Operation(operation) | Reach::Typed(operation) => Some(operation),
            Reach::Local | Reach::Any | Reach::Several => None,
        }
    }

    /// Whether the tool has an argument of this name, listed or not.
    pub(super) fn takes(&self, server: &Server, name: &str) -> bool {
        let is_bound = |tool: &ToolEntry| generated::<Binding>(&tool.binding).arguments.contains_key(name);
        self.input_schema(server)["properties"].get(name).is_some()
            || server.catalog.typed_tool(&self.name).is_some_and(is_bound)
    }

    pub(crate) fn is_local(&self) -> bool {
        matches!(self.reach, Reach::Local)
    }

    /// Its schema, with the controls that apply to it.
    pub fn input_schema(&self, server: &Server) -> Map<String, Value> {
        let mut schema: Map<String, Value> = serde_json::from_str(&self.schema).unwrap_or_default();
        schema.insert("type".to_owned(), "object".into());
        let properties = schema.entry("properties").or_insert_with(|| json!({}));
        if self.is_local() {
            return schema;
        }
        // The instructions explain these once, where a description would be paid for on every tool.
        if self.effect != Effect::Read {
            properties["confirm"] = json!({"type": "boolean", "description": "Omit to preview."});
            properties["repeat_of"] = json!({"type": "string"});
            properties["agent_note"] = json!({"type": "string"});
        } else if properties.get("fields").is_none() && !matches!(self.reach, Reach::Several) {
            properties["fields"] = json!({"type": "array", "items": {"type": "string"}});
        }
        if server.catalog.profile.tenant.is_some() {
            properties["organization_id"] = json!({"type": "string"});
        }
        schema
    }

    /// The arguments in the forms that the schema asks for. Null counts as absent, and for a read so does any optional blank.
    pub(super) fn check(&self, server: &Server, mut arguments: Arguments) -> Flow<Arguments> {
        if matches!(self.reach, Reach::Typed(_) | Reach::Any) {
            return Ok(arguments);
        }
        let mut schema = Schema {
            extras: Extras::Refused,
            ..from_portable(&serde_json::from_str(&self.schema).unwrap_or_default())
        };
        let controls = OWN_ARGUMENTS
            .into_iter()
            .chain(server.catalog.profile.tenant.as_ref().map(|_| "organization_id"));
        schema
            .properties
            .extend(controls.filter(|_| !self.is_local()).map(|name| (name.to_owned(), Schema::default())));
        arguments.retain(|name, value| {
            let is_optional = schema.properties.contains_key(name) && !schema.required.contains(name);
            !(value.is_null() || (self.effect == Effect::Read && is_optional && is_blank(value)))
        });
        match conform(&Value::Object(arguments), &View::new(&schema, &BTreeMap::new())) {
            Ok(Value::Object(arguments)) => Ok(arguments),
            Ok(_) => Ok(Arguments::new()),
            Err(problems) => Err(Halt::refused(
                problems.iter().take(8).map(ToString::to_string).collect::<Vec<_>>().join(" "),
            )),
        }
    }
}

fn from_portable(schema: &Value) -> Schema {
    let properties = schema["properties"].as_object().into_iter().flatten();
    Schema {
        kinds: serde_json::from_value(schema["type"].clone()).into_iter().collect(),
        choices: schema["enum"].as_array().cloned().unwrap_or_default(),
        required: serde_json::from_value(schema["required"].clone()).unwrap_or_default(),
        properties: properties.map(|(name, property)| (name.clone(), from_portable(property))).collect(),
        items: schema.get("items").map(|items| Box::new(from_portable(items))),
        ..Schema::default()
    }
}
