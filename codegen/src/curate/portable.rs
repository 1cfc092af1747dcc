//! Tool schemas in the subset of JSON Schema that every model API accepts.
//!
//! One schema that an API dislikes makes it reject the whole tool list. So these have no
//! references, combinators, formats or null types, and a type on every property. They only guide
//! the model: arguments are checked against the operation's full schema.

use serde_json::{Map, Value, json};
use tillgate_core::schema::{Kind, View};
use tillgate_core::text::shorten;

use super::Argument;

/// Leaves room, within the 5,000 bytes that some APIs allow, for the runtime's own arguments.
const MAX_BYTES: usize = 4_400;
const MAX_KEY_BYTES: usize = 64;
/// An array of itself would never end.
const MAX_ARRAY_DEPTH: usize = 3;

pub struct Field<'a> {
    pub argument: &'a Argument,
    pub view: View<'a>,
    pub note: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct Detail {
    /// How many levels of nested objects show their fields.
    depth: usize,
    description_bytes: usize,
    choices: usize,
}

/// Tried in order until the schema fits.
const LEVELS: [Detail; 5] = [
    Detail { depth: 2, description_bytes: 160, choices: 40 },
    Detail { depth: 1, description_bytes: 120, choices: 30 },
    Detail { depth: 0, description_bytes: 120, choices: 20 },
    Detail { depth: 0, description_bytes: 60, choices: 10 },
    Detail { depth: 0, description_bytes: 0, choices: 0 },
];

pub fn input_schema(fields: &[Field<'_>]) -> Result<Value, String> {
    let mut attempts = LEVELS.into_iter().map(|detail| {
        let properties = fields.iter().map(|field| (field.argument.name.clone(), argument(field, detail)));
        let required = fields
            .iter()
            .filter(|field| field.argument.is_required)
            .map(|field| field.argument.name.as_str());
        object(properties.collect(), required.collect())
    });
    attempts.find(|schema| schema.to_string().len() <= MAX_BYTES).ok_or_else(|| {
        format!("its schema is over {MAX_BYTES} bytes. List fewer `arguments`, and accept the rest through `unlisted`.")
    })
}

fn argument(field: &Field<'_>, detail: Detail) -> Value {
    let depth = if field.argument.is_folded { 0 } else { detail.depth };
    let mut schema = portable(&field.view, Detail { depth, ..detail }, 0);
    if field.argument.is_text {
        schema["type"] = Kind::String.name().into();
    }
    let description = match (&field.argument.description, field.note) {
        (Some(own), _) => own.trim().to_owned(),
        (None, Some(note)) => {
            format!("{note} {}", schema["description"].as_str().unwrap_or_default()).trim().to_owned()
        }
        (None, None) => return schema,
    };
    match (schema.as_object_mut(), description.is_empty()) {
        (Some(keywords), true) => drop(keywords.shift_remove("description")),
        _ => schema["description"] = description.into(),
    }
    schema
}

/// `arrays` counts those directly around `view`.
fn portable(view: &View<'_>, detail: Detail, arrays: usize) -> Value {
    let all = view.alternatives();
    let kind_of = |form: &View<'_>| form.kinds().into_iter().find(|kind| *kind != Kind::Null);
    let kind = all.iter().find_map(kind_of).unwrap_or(Kind::String);
    let forms: Vec<&View<'_>> = all.iter().filter(|form| kind_of(form) == Some(kind)).collect();
    let nested = Detail {
        depth: detail.depth.saturating_sub(1),
        description_bytes: detail.description_bytes / 2,
        ..detail
    };
    let mut schema = match kind {
        Kind::Object if detail.depth > 0 => fields_of(&forms, nested),
        Kind::Array if arrays == MAX_ARRAY_DEPTH => json!({"type": "array", "items": {"type": "string"}}),
        Kind::Array => {
            let items = portable(&forms[0].items(), Detail { description_bytes: 0, ..detail }, arrays + 1);
            json!({"type": "array", "items": items})
        }
        _ => json!({"type": kind.name()}),
    };
    // Some APIs take `enum` on strings only, and none that is empty.
    let choices = forms
        .iter()
        .flat_map(|form| form.choices())
        .filter(|choice| choice.as_str().is_some_and(|text| !text.is_empty()));
    let choices: indexmap::IndexSet<&str> = choices.filter_map(Value::as_str).collect();
    if (1..=detail.choices).contains(&choices.len()) && forms.iter().all(|form| !form.choices().is_empty()) {
        schema["enum"] = choices.into_iter().collect();
    }
    if detail.description_bytes > 0 && !view.description().is_empty() {
        schema["description"] = shorten(view.description(), detail.description_bytes).into();
    }
    schema
}

/// The fields of all the alternatives; one is required if each of them requires it.
fn fields_of(forms: &[&View<'_>], detail: Detail) -> Value {
    let mut properties = Map::new();
    for form in forms {
        for name in form.property_names().into_iter().filter(|name| is_portable_key(name)) {
            let Some(view) = form.property(name).filter(|view| !view.is_read_only()) else { continue };
            let schema = portable(&view, detail, 0);
            match properties.get_mut(name).and_then(Value::as_object_mut) {
                // Each alternative's tag has values of its own.
                Some(earlier) if earlier.get("enum") != schema.get("enum") => {
                    drop(earlier.shift_remove("enum"))
                }
                Some(_) => {}
                None => drop(properties.insert(name.to_owned(), schema)),
            }
        }
    }
    let required: Vec<String> = properties
        .keys()
        .filter(|name| forms.iter().all(|form| form.required().contains(name.as_str())))
        .cloned()
        .collect();
    if properties.is_empty() {
        json!({"type": "object"})
    } else {
        object(properties, required.iter().map(String::as_str).collect())
    }
}

fn object(properties: Map<String, Value>, required: Vec<&str>) -> Value {
    let mut schema = json!({"type": "object", "properties": properties});
    if !required.is_empty() {
        schema["required"] = required.into();
    }
    schema
}

fn is_key_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}

pub fn is_portable_key(key: &str) -> bool {
    (1..=MAX_KEY_BYTES).contains(&key.len()) && key.chars().all(is_key_character)
}

/// The nearest portable key: `created[gte]` becomes `created_gte`.
pub fn key_for(name: &str) -> String {
    let parts: Vec<&str> = name.split(|c| !is_key_character(c)).filter(|part| !part.is_empty()).collect();
    let key = if parts.is_empty() { "value".to_owned() } else { parts.join("_") };
    key[..key.len().min(MAX_KEY_BYTES)].to_owned()
}
