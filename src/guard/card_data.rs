//! Whether a request holds what must never be stored, even encrypted.

use serde_json::Value;
use tillgate_core::text::plain;

use super::Masker;
use super::mask::{Field, has_card};

/// A card's number, or its security code.
pub fn holds_card_data(input: &Value, masker: &Masker) -> bool {
    fn visit(value: &Value, name: &str, field: Field, masker: &Masker) -> bool {
        match value {
            Value::Null | Value::Bool(_) => false,
            Value::Array(items) => items.iter().any(|item| visit(item, name, field, masker)),
            Value::Object(fields) => {
                let judge = masker.names.judge(fields, name, field);
                fields.iter().any(|(key, inner)| {
                    has_card(key, Field::Text) || visit(inner, key, judge.field(key, inner), masker)
                })
            }
            // An id or a secret may be a card's number too.
            scalar => {
                matches!(field, Field::Code | Field::CardNumber)
                    || has_card(&plain(scalar), if field == Field::Quantity { field } else { Field::Text })
            }
        }
    }
    visit(input, "", Field::Text, masker)
}
