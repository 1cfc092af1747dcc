//! Whether a place in a request can take a stamp: random lower-case letters that the caller didn't send.

use serde_json::Value;
use tillgate_core::FieldPath;
use tillgate_core::catalog::{MIN_STAMP_LENGTH, STAMP_LENGTH};
use tillgate_core::schema::{Kind, View, conform};

use crate::places::locate;

/// The longest stamp that fits, or why none does. `is_key` says that the server fills the place already.
pub fn stamp_length(input: &View<'_>, place: &FieldPath, is_key: bool) -> Result<usize, String> {
    if place.first_key() == Some("path") {
        return Err("it is a part of the path".to_owned());
    }
    if place.steps().iter().any(|step| step.as_key().is_none()) {
        return Err("it is in a list".to_owned());
    }
    check_parents(input, place)?;
    let field = locate(input, place)?;
    if field.is_read_only() && !is_key {
        return Err("it is read-only".to_owned());
    }
    let is_text = |form: &View<'_>| {
        may_be(form, Kind::String) && form.choices().is_empty() && matches!(form.format(), "" | "string")
    };
    let forms: Vec<View<'_>> = field.alternatives().into_iter().filter(is_text).collect();
    if forms.is_empty() || place.steps().len() < 2 {
        return Err("it is not free text".to_owned());
    }
    let fits = |length: &usize| {
        let samples = || ('a'..='z').map(|letter| Value::from(letter.to_string().repeat(*length)));
        forms.iter().any(|form| samples().all(|sample| conform(&sample, form).is_ok()))
    };
    (MIN_STAMP_LENGTH..=STAMP_LENGTH)
        .rev()
        .find(fits)
        .ok_or_else(|| format!("it doesn't take {MIN_STAMP_LENGTH} to {STAMP_LENGTH} lower-case letters"))
}

/// The stamp may be all that an optional object has, and the request must still be valid.
fn check_parents(input: &View<'_>, place: &FieldPath) -> Result<(), String> {
    let steps = place.steps();
    for depth in 2..steps.len() {
        let parent = FieldPath::from(&steps[..depth]);
        let mut forms = locate(input, &parent)?.alternatives();
        forms.retain(|form| may_be(form, Kind::Object));
        if forms.is_empty() {
            return Err(format!("`{parent}` is not an object"));
        }
        let holders = locate(input, &FieldPath::from(&steps[..depth - 1]))?.alternatives();
        let is_required =
            holders.iter().all(|holder| holder.required().contains(parent.last_key().unwrap_or_default()));
        let needs_more =
            |form: &View<'_>| form.required().iter().any(|name| Some(*name) != steps[depth].as_key());
        if !is_required && forms.iter().all(needs_more) {
            return Err(format!("`{parent}` is optional, and needs other fields once it is sent"));
        }
    }
    Ok(())
}

fn may_be(form: &View<'_>, kind: Kind) -> bool {
    form.is(kind) || form.kinds().is_empty() && (kind == Kind::Object || form.property_names().is_empty())
}
