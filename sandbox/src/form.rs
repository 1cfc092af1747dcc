//! Strict reading of a request's fields: each is taken once, and any that is left over is a fault.

use indexmap::IndexMap;
use serde_json::Value;
use tillgate_core::Decimal;

use crate::Request;

/// Each field's name, and the rest of a sentence about it, such as `is required`.
pub type Complaints = Vec<(String, String)>;

/// A request's fields by dotted name, such as `items.0.amount`.
#[derive(Default)]
pub struct Form {
    fields: IndexMap<String, Value>,
    complaints: Complaints,
}

impl Form {
    pub fn of_body(request: &Request) -> Self {
        let mut form = Self::default();
        let is_json = request.header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
        match request.json() {
            Value::Object(fields) if is_json => fields.into_iter().for_each(|(name, v)| form.add(name, v)),
            _ if request.body.is_empty() => {}
            _ => form.complain("body", "must be a JSON object, sent as application/json"),
        }
        form
    }

    pub fn of_query(request: &Request) -> Self {
        let fields = request.query_pairs().into_iter().map(|(name, text)| (name, text.into()));
        Self { fields: fields.collect(), ..Self::default() }
    }

    /// Null counts as absent.
    pub fn optional<T>(&mut self, name: &str, rule: impl FnOnce(&Value) -> Result<T, String>) -> Option<T> {
        let value = self.fields.shift_remove(name).filter(|value| !value.is_null())?;
        rule(&value).map_err(|complaint| self.complain(name, complaint)).ok()
    }

    /// A missing or bad field gives a placeholder, and makes [`Self::finish`] fail.
    pub fn required<T: Default>(&mut self, name: &str, rule: impl FnOnce(&Value) -> Result<T, String>) -> T {
        if self.fields.get(name).is_none_or(Value::is_null) {
            self.complain(name, "is required");
        }
        self.optional(name, rule).unwrap_or_default()
    }

    pub fn finish(self) -> Result<(), Complaints> {
        let unknown = self.fields.into_keys().map(|name| (name, "is not known".to_owned()));
        let complaints: Complaints = self.complaints.into_iter().chain(unknown).collect();
        if complaints.is_empty() { Ok(()) } else { Err(complaints) }
    }

    fn complain(&mut self, name: &str, complaint: impl Into<String>) {
        self.complaints.push((name.to_owned(), complaint.into()));
    }

    fn add(&mut self, name: String, value: Value) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                fields.into_iter().for_each(|(key, field)| self.add(format!("{name}.{key}"), field));
            }
            Value::Array(items) if !items.is_empty() => {
                items.into_iter().enumerate().for_each(|(at, item)| self.add(format!("{name}.{at}"), item));
            }
            leaf => drop(self.fields.insert(name, leaf)),
        }
    }
}

pub fn text(value: &Value) -> Result<String, String> {
    value.as_str().map(str::to_owned).ok_or_else(|| "must be a string".to_owned())
}

pub fn filled_text(value: &Value) -> Result<String, String> {
    text(value)
        .and_then(|text| if text.trim().is_empty() { Err("must not be blank".into()) } else { Ok(text) })
}

pub fn one_of(choices: &'static [&'static str]) -> impl Fn(&Value) -> Result<&'static str, String> {
    move |value| {
        let chosen = choices.iter().find(|choice| value == **choice);
        chosen.copied().ok_or_else(|| format!("must be one of {}", choices.join(", ")))
    }
}

/// A whole number from 1, which a query string gives as text.
pub fn counting_number(value: &Value) -> Result<usize, String> {
    let number = tillgate_core::text::plain(value).parse().ok().filter(|number| *number > 0);
    number.ok_or_else(|| "must be a whole number above zero".to_owned())
}

pub fn not_negative(value: &Value) -> Result<Decimal, String> {
    let number = Decimal::from_json(value).filter(|_| value.is_number()).ok_or("must be a number")?;
    if number.is_negative() { Err("must not be negative".into()) } else { Ok(number) }
}

pub fn positive(value: &Value) -> Result<Decimal, String> {
    let number = not_negative(value)?;
    if number == Decimal::default() { Err("must be above zero".into()) } else { Ok(number) }
}
