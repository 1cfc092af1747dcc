//! Reads a file into a type, checking it against the type's schema and reporting every mistake with its line.

use std::path::Path;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tillgate_core::schema::{View, conform};
use tillgate_core::{FieldPath, Step};

use crate::diagnostics::Report;
use crate::load::{Documents, at_line};
use crate::openapi::Importer;
use crate::yaml::{self, Lines};

const FORMAT: u32 = 1;

/// Reads YAML that a person wrote: a manifest, a wizard or front matter.
pub fn read_checked<T: DeserializeOwned + JsonSchema>(
    path: &Path,
    text: &str,
    report: &mut Report,
) -> Option<(T, Lines)> {
    let parsed = yaml::parse(path, text, report);
    let (mut value, lines) = report.keep(parsed)?;
    if let Some(format) = value["format"].as_u64().filter(|format| *format != u64::from(FORMAT)) {
        let message =
            format!("has format {format}, and this Tillgate reads format {FORMAT}. Upgrade Tillgate.");
        report.error(at_line(path, lines.of(&"format".into())), message);
        return None;
    }
    if value.is_null() {
        value = Value::Object(Default::default());
    }
    drop_empty_keys(&mut value);
    let checked = check(value, |place, message| report.error(at_line(path, lines.of(place)), message))?;
    Some((checked, lines))
}

/// Checks against the type's schema. Faulty entries are set aside, so that mistakes in the
/// others are found in the same run.
fn check<T: DeserializeOwned + JsonSchema>(
    mut value: Value,
    mut on_error: impl FnMut(&FieldPath, String),
) -> Option<T> {
    let documents = Documents::of(schemars::schema_for!(T).to_value());
    let mut importer = Importer::new(&documents);
    let schema = importer.import(&documents.root());
    let shared = importer.finish();
    let view = View::new(&schema, &shared.schemas);
    let mut is_first_pass = true;
    let conformed = loop {
        let problems = match conform(&value, &view) {
            Ok(conformed) => break conformed,
            Err(problems) => problems,
        };
        if std::mem::take(&mut is_first_pass) {
            problems.iter().for_each(|problem| on_error(&problem.place, problem.to_string()));
        }
        if !problems
            .iter()
            .fold(false, |any, problem| remove_faulty_key(&mut value, problem.place.steps()) | any)
        {
            return None;
        }
    };
    serde_json::from_value(conformed)
        .map_err(|error| on_error(&FieldPath::default(), format!("{error}.")))
        .ok()
}

/// Removes the innermost key on the way to `steps` that is there.
fn remove_faulty_key(value: &mut Value, steps: &[Step]) -> bool {
    match (steps.split_first(), value) {
        (Some((Step::Key(key), rest)), Value::Object(fields)) => {
            fields.get_mut(key).is_some_and(|inner| remove_faulty_key(inner, rest))
                || fields.shift_remove(key).is_some()
        }
        (Some((Step::Index(index), rest)), Value::Array(items)) => {
            items.get_mut(*index).is_some_and(|inner| remove_faulty_key(inner, rest))
        }
        _ => false,
    }
}

/// A key with only comments under it reads as null, and means "not given". A constant or an example may be null.
fn drop_empty_keys(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty_keys),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields
                .iter_mut()
                .filter(|(key, _)| !matches!(key.as_str(), "constants" | "example"))
                .for_each(|(_, value)| drop_empty_keys(value));
        }
        _ => {}
    }
}
