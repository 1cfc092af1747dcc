//! Takes the server's own arguments out of a tool's.

use serde_json::{Map, Value};
use tillgate_core::FieldPath;

use super::Server;
use crate::model::{Arguments, Controls, Flow, Halt, list};

const MAX_FIELDS: usize = 200;
const MAX_FIELD_BYTES: usize = 1_000;

impl Controls {
    /// Takes the controls out of a tool's arguments. Null counts as absent.
    pub fn take(server: &Server, arguments: &mut Arguments) -> Flow<Self> {
        let confirm = match take(arguments, "confirm") {
            None | Some(Value::Bool(false)) => false,
            Some(Value::Bool(true)) => true,
            Some(Value::String(text)) if text == "true" || text == "false" => text == "true",
            Some(_) => return Err(Halt::refused("`confirm` must be true or false.")),
        };
        let organization_id = match server.catalog.profile.tenant {
            Some(_) => take_text(arguments, "organization_id")?,
            None => None,
        };
        Ok(Self {
            confirm,
            repeat_of: take_text(arguments, "repeat_of")?,
            fields: take_fields(arguments)?,
            agent_note: take_text(arguments, "agent_note")?,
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
        Some(Value::String(text)) if text.len() > 2 * MAX_FIELDS * MAX_FIELD_BYTES => None,
        Some(Value::String(text)) => Some(serde_json::from_str(&text).unwrap_or_else(|_| list(&text))),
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
