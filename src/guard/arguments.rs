//! Checks a call's input, and converts it to the forms that the spec asks for.

use serde_json::{Map, Value, json};
use tillgate_core::catalog::{Category, Details, Effect, Location, Profile, Unit, is_reserved_header};
use tillgate_core::schema::{Kind, Problem, View, conform, conform_to_guess};
use tillgate_core::text::{is_bidi_override, plain};
use tillgate_core::weight::{MAX_ARGUMENT_BYTES, PART_BYTES, Unquoter};
use tillgate_core::{FieldPath, Step};

use super::guesses::{MAX_UNKNOWN_FIELDS, holds_amount, may_be_left_out, meant_amount};
use super::mask::{self, Field};
use super::{Guards, blanks, times};
use crate::model::{Call, FoundAmount, Input, Operation, UnknownField, find_amounts, fixed_scale};

pub const MAX_INPUT_BYTES: usize = MAX_ARGUMENT_BYTES;
/// The names on the way to one value, together. Each amount and each problem has a copy of them.
pub const MAX_PLACE_BYTES: usize = 2_000;
/// The places of all values, together, for the same reason.
const MAX_ALL_PLACES_BYTES: usize = 48 << 20;
const STEP_BYTES: usize = 64;
pub const MAX_PROBLEMS: usize = 8;
const MAX_COUNTED_PROBLEMS: usize = 100;
const GROUPS: [&str; 3] = ["path", "query", "headers"];

pub enum BadInput {
    TooLarge,
    NameTooLong,
    /// Each place, with the rest of a sentence about it.
    Problems(Vec<(FieldPath, String)>),
}

pub fn check(call: &mut Call, profile: &Profile, guards: &Guards) -> Result<(), BadInput> {
    let operation = call.operation.clone();
    let schema = operation.input_schema();
    fill_in(&mut call.input, &schema, &operation);
    times::convert(call);

    let mut problems = inspect(call, &call.input, profile, guards)?;
    let conformed = if operation.details().is_guess {
        admit_unknown(call, profile)
    } else {
        conform(&call.input, &schema)
    };
    match conformed {
        Ok(input) if problems.is_empty() && (input != *call.input || !call.unknown_fields.is_empty()) => {
            // Text that held JSON has become fields, which may be anything.
            problems = inspect(call, &input, profile, guards)?;
            call.input = input.into();
        }
        Ok(input) => call.input = input.into(),
        Err(found) => {
            let is_new = |place: &FieldPath| !problems.iter().any(|(known, _)| known == place);
            let found: Vec<_> = found.into_iter().filter(|problem| is_new(&problem.place)).collect();
            problems.extend(found.into_iter().map(|problem| (problem.place, problem.complaint)));
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(BadInput::Problems(problems)) }
}

/// Conforms the input to a schema that is a guess, and lists in `call` the fields that pass undeclared.
fn admit_unknown(call: &mut Call, profile: &Profile) -> Result<Value, Vec<Problem>> {
    let (input, found) = conform_to_guess(&call.input, &call.operation.input_schema());
    let (mut problems, mut unknown) = (Vec::new(), Vec::new());
    for mut problem in found.into_iter().take(MAX_COUNTED_PROBLEMS) {
        let place = &problem.place;
        if !problem.is_undeclared() || unknown.len() == MAX_UNKNOWN_FIELDS {
            problems.push(problem);
        } else if may_be_left_out(call, &input, place) {
            let field = place.last_key().zip(place.get(&input));
            let is_amount = field.is_some_and(|(name, value)| holds_amount(profile, name, value));
            unknown.push(UnknownField { place: problem.place, is_amount });
        } else {
            if let Some(amount) = meant_amount(call, &input, place) {
                problem.complaint = format!("is not a known field. Did you mean `{}`?", call.name_of(amount));
            }
            problems.push(problem);
        }
    }
    call.unknown_fields = unknown;
    if problems.is_empty() { Ok(input) } else { Err(problems) }
}

/// What is wrong with `input` whatever the schema says.
fn inspect(
    call: &Call,
    input: &Value,
    profile: &Profile,
    guards: &Guards,
) -> Result<Vec<(FieldPath, String)>, BadInput> {
    let takes_cards =
        |name| profile.categories.iter().any(|category| category.name == name && category.card_data);
    let takes_cards = call.operation.category.as_deref().is_some_and(takes_cards);
    let mut inspector = Inspector {
        profile,
        guards,
        takes_cards,
        unknown_fields: &call.unknown_fields,
        place: FieldPath::default(),
        bytes: 0,
        all_places_bytes: 0,
        problems: Vec::new(),
    };
    inspector.visit(input, "", Field::Text, 0)?;
    let mut problems = inspector.problems;
    problems.extend(reserved_headers(input));
    if call.effect != Effect::Read {
        problems.extend(fractions(profile, input));
    }
    problems.truncate(MAX_COUNTED_PROBLEMS);
    Ok(problems)
}

/// Parses a group that came as JSON text, so that a platform's hook sees fields whichever way they were sent.
pub fn parse_groups(call: &mut Call) {
    let operation = call.operation.clone();
    let takes_text = || {
        let body = operation.input_schema().property("body");
        body.is_some_and(|body| body.alternatives().iter().any(|form| form.is(Kind::String)))
    };
    let mut unquoter = Unquoter::default();
    for (name, value) in call.input.as_object_mut().into_iter().flatten() {
        let text = value.as_str().filter(|_| name != "body" || !takes_text());
        if let Some(parsed @ (Value::Object(_) | Value::Array(_))) =
            text.and_then(|text| unquoter.parse(text))
        {
            *value = parsed;
        }
    }
}

/// Leaves out what stands for nothing, and adds the empty groups, so that a missing field is reported by its own name.
fn fill_in(input: &mut Input, schema: &View<'_>, operation: &Operation) {
    let Some(groups) = input.as_object_mut() else { return };
    let body = schema.property("body");
    groups.retain(|name, value| !blanks::is_absent(name, value, schema, operation.method));
    for name in GROUPS {
        groups.entry(name).or_insert_with(|| json!({}));
    }
    if schema.required().contains("body") && body.is_some_and(|body| body.is(Kind::Object)) {
        groups.entry("body").or_insert_with(|| json!({}));
    }
    if let Some(headers) = groups["headers"].as_object_mut() {
        spell_as_declared(headers, operation.details());
    }
    blanks::leave_out_parameters(input, schema, operation);
}

fn spell_as_declared(headers: &mut Map<String, Value>, details: &Details) {
    for declared in details.parameters.iter().filter(|parameter| parameter.location == Location::Header) {
        let written = headers.keys().find(|name| name.eq_ignore_ascii_case(&declared.name)).cloned();
        if let Some(value) = written
            .filter(|_| !headers.contains_key(&declared.name))
            .and_then(|name| headers.shift_remove(&name))
        {
            headers.insert(declared.name.clone(), value);
        }
    }
}

fn reserved_headers(input: &Value) -> impl Iterator<Item = (FieldPath, String)> {
    let names =
        input["headers"].as_object().into_iter().flat_map(Map::keys).filter(|name| is_reserved_header(name));
    names.map(|name| {
        (FieldPath::from("headers").key(name), "is set by the server, and never by a call.".to_owned())
    })
}

/// `10.00` for minor units means ten of the major ones, and would move a hundredth of that.
fn fractions(profile: &Profile, input: &Value) -> Vec<(FieldPath, String)> {
    let amounts = find_amounts(profile, input).into_iter().filter(|found| found.amount.unit == Unit::Minor);
    let fractional = amounts.filter_map(|FoundAmount { place, amount, .. }| {
        let written = place.get(input)?;
        let text = plain(written);
        // Some clients write every whole number as `1050.0`.
        if amount.value.is_integer() && (!text.contains('.') || (written.is_number() && text.ends_with(".0")))
        {
            return None;
        }
        let scale = amount.scale.or_else(|| fixed_scale(&profile.amounts, amount.currency.as_ref()?));
        let form = match (scale.map(|scale| amount.value.shift_up(scale)), amount.currency) {
            (Some(minor), Some(currency)) if minor.is_integer() => {
                format!("for {text} {currency}, send {minor}")
            }
            (Some(_), Some(currency)) => format!("{currency} can't be divided as finely as {text}"),
            _ => match amount.value.shift_up(2) {
                minor if minor.is_integer() => {
                    format!("for {text} of a currency with 2 decimal places, send {minor}")
                }
                _ => "multiply by 10 for each decimal place that the currency has".to_owned(),
            },
        };
        Some((place, format!("is in minor units, so it takes a whole number: {form}.")))
    });
    fractional.collect()
}

/// Looks at all text, which is refused rather than altered.
struct Inspector<'a> {
    profile: &'a Profile,
    guards: &'a Guards,
    takes_cards: bool,
    unknown_fields: &'a [UnknownField],
    place: FieldPath,
    bytes: usize,
    all_places_bytes: usize,
    problems: Vec<(FieldPath, String)>,
}

impl Inspector<'_> {
    /// `value` belongs to a field with this name and kind.
    fn visit(&mut self, value: &Value, name: &str, field: Field, place_bytes: usize) -> Result<(), BadInput> {
        if place_bytes > MAX_PLACE_BYTES {
            return Err(BadInput::NameTooLong);
        }
        if value.is_string() || value.is_number() {
            self.all_places_bytes += place_bytes + self.place.steps().len() * STEP_BYTES;
        } else {
            self.bytes += PART_BYTES;
        }
        if self.bytes > MAX_INPUT_BYTES || self.all_places_bytes > MAX_ALL_PLACES_BYTES {
            return Err(BadInput::TooLarge);
        }
        if let Some(category) = self.card_category().filter(|category| !self.guards.policy.is_on(category)) {
            if self.problems.len() < MAX_COUNTED_PROBLEMS {
                self.problems.push((self.place.clone(), needs_flag(category)));
            }
            return Ok(());
        }
        match value {
            Value::String(text) => self.text(text, field)?,
            Value::Number(number) => self.text(number.as_str(), field)?,
            Value::Array(items) => {
                for (at, item) in items.iter().enumerate() {
                    self.place.push(Step::Index(at));
                    self.visit(item, name, field, place_bytes)?;
                    self.place.pop();
                }
            }
            Value::Object(fields) => {
                let judge = self.guards.masker.names.judge(fields, name, field);
                for (key, inner) in fields {
                    self.place.push(Step::Key(key.clone()));
                    self.text(key, Field::Text)?;
                    self.visit(inner, key, judge.field(key, inner), place_bytes + key.len())?;
                    self.place.pop();
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
        Ok(())
    }

    /// The category whose flag decides whether card data may stand here.
    fn card_category(&self) -> Option<&Category> {
        let is_around = |field: &FieldPath| {
            let (own, here) = (field.steps(), self.place.steps());
            let is_same = |(a, b): (&Step, &Step)| a == b || matches!(b, Step::Index(at) if a.takes(*at));
            own.len() <= here.len() && own.iter().zip(here).all(is_same)
        };
        self.profile.categories.iter().find(|category| category.card_fields.iter().any(is_around))
    }

    fn text(&mut self, text: &str, field: Field) -> Result<(), BadInput> {
        self.bytes += text.len() + PART_BYTES;
        if self.bytes > MAX_INPUT_BYTES {
            return Err(BadInput::TooLarge);
        }
        if self.problems.len() > MAX_PROBLEMS {
            return Ok(());
        }
        // Only a field that we know can vouch that digits like a card's are an id.
        let is_unknown =
            self.unknown_fields.iter().any(|it| self.place.steps().starts_with(it.place.steps()));
        let field = if is_unknown && field == Field::Identifier { Field::Text } else { field };
        let is_forbidden =
            |c: &char| (c.is_control() && !matches!(c, '\n' | '\r' | '\t')) || is_bidi_override(*c);
        let complaint = if let Some(c) = text.chars().find(is_forbidden) {
            let kind = if is_bidi_override(c) { "bidi override" } else { "control" };
            format!("has the {kind} character U+{:04X}. Remove it.", u32::from(c))
        } else if !self.takes_cards && self.card_category().is_none() && mask::has_card(text, field) {
            "holds a raw card number, which this operation may not be given. Use a token for the card."
                .to_owned()
        } else if let Some(category) = self.guards.policy.barring_cards(self.profile)
            && mask::is_security_code(text, field)
        {
            needs_flag(category)
        } else {
            return Ok(());
        };
        self.problems.push((self.place.clone(), complaint));
        Ok(())
    }
}

fn needs_flag(category: &Category) -> String {
    format!("is card data, which needs {}=true. Use a token for the card.", category.flag)
}
