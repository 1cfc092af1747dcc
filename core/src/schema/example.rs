//! The smallest value that fits a schema.

use serde_json::{Map, Value};

use super::{Kind, View, conform};
use crate::Decimal;

/// Where a schema requires itself, the example has to end somewhere.
const MAX_DEPTH: usize = 8;

/// A value with the required fields only, from the spec's own examples where they fit.
pub fn example(view: &View<'_>) -> Value {
    build(view, "", 0)
}

fn build(view: &View<'_>, name: &str, depth: usize) -> Value {
    let forms = view.alternatives();
    let view = forms.iter().find(|form| form.kinds() != [Kind::Null]).unwrap_or(view);
    let given = [view.example(), view.default()].into_iter().flatten();
    let mut fitting = given.chain(view.choices()).filter(|value| !value.is_null());
    if let Some(value) = fitting.find_map(|value| conform(value, view).ok()) {
        return value;
    }
    match view.kinds().first() {
        Some(Kind::Object) if depth < MAX_DEPTH => {
            let field = |name: &str| Some((name.to_owned(), build(&view.property(name)?, name, depth + 1)));
            Value::Object(view.required().into_iter().filter_map(field).collect())
        }
        Some(Kind::Object) => Value::Object(Map::new()),
        Some(Kind::Array) if depth < MAX_DEPTH => Value::Array(vec![build(&view.items(), name, depth + 1)]),
        Some(Kind::Array) => Value::Array(Vec::new()),
        Some(Kind::Integer | Kind::Number) => Value::Number(smallest_positive(view).to_number()),
        Some(Kind::Boolean) => Value::Bool(true),
        Some(Kind::Null) => Value::Null,
        Some(Kind::String) | None => Value::String(placeholder(view.format(), name)),
    }
}

fn smallest_positive(view: &View<'_>) -> Decimal {
    let one = Decimal::from(1);
    let floors = view.bounds().flat_map(|b| [b.minimum.clone(), b.above.as_ref().map(|above| above + &one)]);
    floors.flatten().fold(one.clone(), Decimal::max)
}

fn placeholder(format: &str, name: &str) -> String {
    match format {
        "date" => "2030-01-31".to_owned(),
        "date-time" => "2030-01-31T12:00:00Z".to_owned(),
        "email" => "name@example.com".to_owned(),
        "uri" | "url" => "https://example.com".to_owned(),
        _ if name.is_empty() => "<text>".to_owned(),
        _ => format!("<{name}>"),
    }
}
