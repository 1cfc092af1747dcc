//! One shape for every platform's errors.

use serde_json::{Map, Value, json};
use tillgate_core::FieldPath;
use tillgate_core::catalog::ErrorPlaces;
use tillgate_core::text::{plain, shorten};

use crate::Outcome;

const MAX_TEXT_BYTES: usize = 600;
const MAX_FIELD_ERRORS: usize = 20;

/// Where payment APIs and RFC 9457 keep each part, the most telling first.
const MESSAGES: [&str; 14] = [
    "error.message",
    "error_description",
    "detail",
    "message",
    "errorMessage",
    "error_message",
    "Message",
    "description",
    "transaction.message",
    "error.description",
    "error",
    "Detail",
    "title",
    "Title",
];
const CODES: [&str; 12] = [
    "error.decline_code",
    "error.code",
    "errorCode",
    "error_code",
    "api_error_code",
    "code",
    "errors[].code",
    "errors[].key",
    "details[].issue",
    "transaction.message_key",
    "name",
    "error.type",
];
const REQUEST_IDS: [&str; 7] =
    ["request_id", "requestId", "debug_id", "log_id", "error.request_id", "trace_id", "traceId"];
const TRANSACTION_TOKENS: [&str; 5] =
    ["transaction.token", "error.charge", "error.payment_intent.id", "transaction_id", "pspReference"];
const LISTS: [&str; 10] = [
    "errors",
    "details",
    "invalidFields",
    "invalid-params",
    "invalid_params",
    "field_errors",
    "error.errors",
    "error.details",
    "Elements[].ValidationErrors",
    "detail",
];
const FIELD_NAMES: [&str; 9] =
    ["field", "attribute", "param", "source.pointer", "source.parameter", "pointer", "name", "path", "loc"];
const ITEM_MESSAGES: [&str; 8] =
    ["message", "detail", "description", "reason", "Message", "msg", "title", "issue"];

/// Adds what `body`, which is masked already, says of its error.
pub fn extract(body: &Value, places: Option<&ErrorPlaces>, outcome: &mut Outcome) {
    let own = |pick: fn(&ErrorPlaces) -> &Option<FieldPath>| places.and_then(|places| pick(places).as_ref());
    let part = |pick, usual: &[&str]| {
        own(pick).and_then(|place| text_at(place, body)).or_else(|| first_text(usual, body))
    };
    let lists: Vec<FieldPath> =
        own(|places| &places.field_errors).cloned().into_iter().chain(LISTS.map(FieldPath::from)).collect();
    let mut listed =
        lists.iter().map(|place| place.all(body).into_iter().flat_map(items).collect::<Vec<_>>());
    let mut listed = listed.find(|items| !items.is_empty()).unwrap_or_default();
    let message = part(|places| &places.message, &MESSAGES);
    if listed.is_empty() {
        let field = first_text(&["error.param", "param", "field"], body);
        listed.extend(field.zip(message.clone()).map(|(field, message)| (Some(field), message)));
    }
    listed.truncate(MAX_FIELD_ERRORS);

    let is_page = body.as_str().is_some_and(|text| text.trim_start().starts_with('<'));
    let as_text = body.as_str().filter(|_| !is_page).map(|text| shorten(text.trim(), MAX_TEXT_BYTES));
    let unattached =
        listed.iter().filter(|(field, _)| field.is_none() || message.is_none()).map(|(_, text)| text.clone());
    for sentence in message
        .clone()
        .or(as_text)
        .into_iter()
        .chain(unattached.filter(|text| Some(text) != message.as_ref()).take(3))
    {
        outcome.say(sentence);
    }
    let by_field = listed
        .iter()
        .filter_map(|(field, text)| Some(json!({"field": field.as_ref()?, "message": shorten(text, 160)})));
    outcome.set("code", part(|places| &places.code, &CODES));
    outcome.set("field_errors", Some(by_field.collect::<Vec<_>>()).filter(|errors| !errors.is_empty()));
    outcome.set("transaction_token", part(|places| &places.transaction_token, &TRANSACTION_TOKENS));
    let from_header = outcome.get("request_id").as_str().map(str::to_owned);
    let own_id = own(|places| &places.request_id).and_then(|place| text_at(place, body));
    outcome.set("request_id", own_id.or(from_header).or_else(|| first_text(&REQUEST_IDS, body)));
}

/// Each error in a list of them, or in a map from fields to messages: its field, and its text.
fn items(list: &Value) -> Vec<(Option<String>, String)> {
    let item = |item: &Value| match item {
        Value::String(text) => Some((None, shorten(text, MAX_TEXT_BYTES))),
        _ => Some((field_name(item), first_text(&ITEM_MESSAGES, item)?)),
    };
    let by_field = |fields: &Map<String, Value>| {
        let texts = |value: &Value| value.as_array().map_or_else(|| vec![value.clone()], Vec::clone);
        let each =
            fields.iter().flat_map(|(name, value)| texts(value).into_iter().map(move |text| (name, text)));
        each.filter_map(|(name, text)| {
            Some((Some(shorten(name, 80)).filter(|name| name != "detail"), item(&text)?.1))
        })
        .collect()
    };
    match list {
        Value::Array(items) => items.iter().filter_map(item).collect(),
        Value::Object(fields) => by_field(fields),
        _ => Vec::new(),
    }
}

fn field_name(item: &Value) -> Option<String> {
    let name = FIELD_NAMES.iter().find_map(|place| FieldPath::from(*place).get(item))?;
    let text = name
        .as_array()
        .map_or_else(|| plain(name), |steps| steps.iter().map(plain).collect::<Vec<_>>().join("."));
    Some(shorten(&text, 80))
}

fn first_text(places: &[&str], body: &Value) -> Option<String> {
    places.iter().find_map(|place| text_at(&FieldPath::from(*place), body))
}

pub fn text_at(place: &FieldPath, body: &Value) -> Option<String> {
    let text = place.get(body).filter(|value| value.is_string() || value.is_number()).map(plain)?;
    Some(shorten(text.trim(), MAX_TEXT_BYTES)).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::OutcomeKind;

    #[track_caller]
    fn check(body: Value, expected: Value) {
        let mut outcome = Outcome::new(OutcomeKind::Failed);
        extract(&body, None, &mut outcome);
        assert_eq!(Value::Object(outcome.fields), expected);
    }

    fn field(name: &str, message: &str) -> Value {
        json!([{"field": name, "message": message}])
    }

    #[test]
    fn the_common_bodies_need_no_configuration() {
        check(
            json!({"error": {"message": "Declined", "code": "card_declined", "param": "cvc", "charge": "ch_1"}}),
            json!({"message": "Declined", "code": "card_declined", "field_errors": field("cvc", "Declined"), "transaction_token": "ch_1"}),
        );
        check(
            json!({"errors": [{"attribute": "month", "key": "errors.blank", "message": "Blank"}]}),
            json!({"message": "Blank", "code": "errors.blank", "field_errors": field("month", "Blank")}),
        );
        check(
            json!({"name": "INVALID", "message": "Bad", "debug_id": "d1", "details": [{"field": "/a", "description": "No"}]}),
            json!({"message": "Bad", "code": "INVALID", "field_errors": field("/a", "No"), "request_id": "d1"}),
        );
        check(
            json!({"title": "Invalid", "detail": "Too low", "errors": [{"pointer": "#/age", "detail": "Negative"}]}),
            json!({"message": "Too low", "field_errors": field("#/age", "Negative")}),
        );
        check(
            json!({"message": "Invalid data", "errors": {"name": ["Required"]}}),
            json!({"message": "Invalid data", "field_errors": field("name", "Required")}),
        );
        check(json!({"errors": ["First", "Second"]}), json!({"message": "First. Second"}));
        check(json!("Bad gateway"), json!({"message": "Bad gateway"}));
    }

    #[test]
    fn the_manifest_can_say_where_the_parts_are() {
        let places = ErrorPlaces { message: Some("fault.why".into()), ..ErrorPlaces::default() };
        let mut outcome = Outcome::new(OutcomeKind::Failed);
        extract(&json!({"message": "Error", "fault": {"why": "No funds"}}), Some(&places), &mut outcome);
        assert_eq!(outcome.message(), "No funds");
    }
}
