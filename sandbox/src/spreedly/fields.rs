//! The objects in a request's body, and the errors that they earn.

use serde_json::{Map, Value, json};

use crate::{Request, Response};

/// The error is the refusal to send.
pub type Answer<T = Response> = Result<T, Response>;

pub fn refusal(status: u16, key: &str, message: &str) -> Response {
    Response::json(status, &json!({"errors": [{"key": format!("errors.{key}"), "message": message}]}))
}

pub fn invalid(attribute: &str, complaint: &str) -> Response {
    Response::json(422, &json!({"errors": [field_error(attribute, "invalid", complaint)]}))
}

fn field_error(attribute: &str, key: &str, complaint: &str) -> Value {
    json!({"attribute": attribute, "key": format!("errors.{key}"), "message": format!("{attribute} {complaint}")})
}

/// Whether `name` is in a list of names, which is written with spaces between them.
pub fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|other| other == name)
}

#[derive(Clone, Default)]
pub struct Fields(pub Map<String, Value>);

impl Fields {
    /// No body is an empty one.
    pub fn of(request: &Request) -> Answer<Self> {
        let is_json = request.header("content-type").is_some_and(|kind| kind.starts_with("application/json"));
        match request.json() {
            _ if request.body.is_empty() => Ok(Self::default()),
            _ if !is_json => {
                Err(refusal(415, "unsupported_media_type", "The body must be application/json."))
            }
            Value::Object(fields) => Ok(Self(fields)),
            _ => Err(refusal(400, "malformed_body", "The body must be a JSON object.")),
        }
    }

    /// The object under `name`, which must be the only field.
    pub fn unwrapped(&self, name: &str) -> Answer<Self> {
        self.check(name, &[])?.object(name)
    }

    /// Empty if it is absent.
    pub fn object(&self, name: &str) -> Answer<Self> {
        match self.get(name) {
            Value::Object(fields) => Ok(Self(fields.clone())),
            Value::Null => Ok(Self::default()),
            _ => Err(invalid(name, "must be an object")),
        }
    }

    /// Reports every field that is missing or unknown.
    pub fn check(&self, required: &str, optional: &[&str]) -> Answer<&Self> {
        let blank = required.split_whitespace().filter(|name| !self.has(name));
        let is_known = |name: &str| optional.iter().chain([&required]).any(|names| is_among(name, names));
        let unknown = self.0.keys().filter(|name| !is_known(name));
        let errors: Vec<Value> = (blank.map(|name| field_error(name, "blank", "can't be blank")))
            .chain(unknown.map(|name| field_error(name, "unknown", "is not a field here")))
            .collect();
        if errors.is_empty() { Ok(self) } else { Err(Response::json(422, &json!({"errors": errors}))) }
    }

    pub fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.get(name).is_null() && self.get(name) != ""
    }

    /// Empty unless it is a string.
    pub fn text(&self, name: &str) -> &str {
        self.get(name).as_str().unwrap_or_default()
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.get(name) == true
    }

    /// Checks `amount` and `currency_code`, and returns the amount if there is one.
    pub fn amount(&self) -> Answer<Option<u64>> {
        let code = self.text("currency_code");
        let is_code = code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_uppercase());
        match self.get("amount").as_u64().filter(|amount| *amount > 0) {
            None if self.has("amount") => Err(invalid("amount", "must be a whole number above zero")),
            amount if !is_code && (amount.is_some() || self.has("currency_code")) => {
                Err(invalid("currency_code", "must be an ISO 4217 code, such as USD"))
            }
            amount => Ok(amount),
        }
    }

    pub fn without(&self, names: &str) -> Value {
        let kept = self.0.iter().filter(|(name, _)| !is_among(name, names));
        Value::Object(kept.map(|(name, value)| (name.clone(), value.clone())).collect())
    }
}
