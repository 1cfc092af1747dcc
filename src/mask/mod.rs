//! Keeps card numbers and secrets out of everything that the server says or stores.

mod cards;
mod fields;
mod prose;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use tillgate_core::catalog::Profile;
use tillgate_core::text::is_invisible;
use tillgate_core::{Decimal, FieldPath, Step, glob_matches};

pub use fields::Field;

use crate::lock;

pub const REMOVED: &str = "[removed]";
/// Shorter text would be found inside ordinary words and numbers.
const MIN_SECRET_BYTES: usize = 6;
/// Tokens are renewed for as long as the server runs; the old ones have expired.
const MAX_OBTAINED: usize = 16;
/// No number with fewer digits is a card's, or beyond 2^53.
const MIN_LONG_DIGITS: usize = 12;

pub struct Masker {
    configured: Vec<SecretString>,
    obtained: Mutex<VecDeque<SecretString>>,
    secret_fields: Vec<String>,
    amount_fields: Vec<String>,
}

impl Masker {
    pub fn new(profile: &Profile, mut configured: Vec<SecretString>) -> Self {
        configured.retain(|secret| secret.expose_secret().len() >= MIN_SECRET_BYTES);
        Self {
            configured,
            obtained: Mutex::default(),
            secret_fields: profile.secret_fields.clone(),
            amount_fields: profile.amounts.fields.iter().map(|field| field.amount.clone()).collect(),
        }
    }

    pub fn conceal(&self, secret: &str) {
        let mut obtained = lock(&self.obtained);
        if secret.len() >= MIN_SECRET_BYTES && !obtained.iter().any(|known| known.expose_secret() == secret) {
            obtained.push_front(secret.into());
            obtained.truncate(MAX_OBTAINED);
        }
    }

    /// Free text, made safe to show.
    pub fn text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.string(text, Field::Text)
    }

    /// An id, which is shown whole unless it is a credential.
    pub fn identifier<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.string(text, Field::Identifier)
    }

    /// Makes JSON safe to show, and safe for a client that reads numbers as doubles.
    pub fn json(&self, value: &mut Value) {
        self.walk(value, "", "");
    }

    /// As [`Self::json`], except that the secrets at these places are shown.
    pub fn json_revealing(&self, value: &mut Value, revealed: &[FieldPath]) {
        let original = (!revealed.is_empty()).then(|| value.clone());
        self.json(value);
        for (place, original) in revealed.iter().flat_map(|place| Some(place).zip(original.as_ref())) {
            self.restore(value, original, place.steps());
        }
    }

    fn restore(&self, shown: &mut Value, original: &Value, steps: &[Step]) {
        match (steps.split_first(), shown, original) {
            (None, shown, Value::String(text)) => {
                *shown = self.replace(text, self.credentials_in(text)).into()
            }
            (None, shown, _) => *shown = original.clone(),
            (Some((Step::Key(key), rest)), shown, _) => {
                if let Some((shown, original)) = shown.get_mut(key).zip(original.get(key)) {
                    self.restore(shown, original, rest);
                }
            }
            (Some((step, rest)), Value::Array(items), Value::Array(originals)) => {
                let taken = items.iter_mut().zip(originals).enumerate().filter(|(at, _)| step.takes(*at));
                taken.for_each(|(_, (shown, original))| self.restore(shown, original, rest));
            }
            _ => {}
        }
    }

    /// Whether `text`, as the value of this field, is or holds a raw card number.
    pub fn has_card(&self, text: &str, name: &str, parent: &str) -> bool {
        text.len() >= MIN_LONG_DIGITS && !card_ranges(text, self.classify(name, parent)).is_empty()
    }

    /// Whether `text`, as the value of this field, is a card's security code.
    pub fn is_security_code(&self, text: &str, name: &str, parent: &str) -> bool {
        let is_shaped = (3..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
        is_shaped && self.classify(name, parent) == Field::Code
    }

    fn classify(&self, name: &str, parent: &str) -> Field {
        let is_among = |patterns: &[String]| patterns.iter().any(|pattern| glob_matches(pattern, name));
        match fields::classify(name, parent) {
            _ if is_among(&self.secret_fields) => Field::Secret,
            // What goes in a path names a thing, as an id does.
            Field::Text if parent == "path" && !name.to_lowercase().ends_with("card") => Field::Identifier,
            Field::Text if is_among(&self.amount_fields) => Field::Identifier,
            field => field,
        }
    }

    fn walk(&self, value: &mut Value, name: &str, parent: &str) {
        let is_blank = matches!(value, Value::Null | Value::Bool(_)) || value.as_str() == Some("");
        if is_blank {
            return;
        }
        let field = self.classify(name, parent);
        match value {
            _ if matches!(field, Field::Secret | Field::Code) => *value = REMOVED.into(),
            Value::String(text) => {
                if let Cow::Owned(safe) = self.string(text, field) {
                    *text = safe;
                }
            }
            Value::Number(number) if number.as_str().len() >= MIN_LONG_DIGITS => {
                let digits = number.to_string();
                let safe = self.string(&digits, field);
                if safe != digits || Decimal::from_json(value).is_some_and(|number| number.exceeds_double()) {
                    *value = safe.into();
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, name, parent)),
            Value::Object(fields) => {
                fields.iter_mut().for_each(|(key, field)| self.walk(field, key, name));
                let is_ordinary =
                    |key: &String| key.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
                if fields.keys().any(|key| !is_ordinary(key) && self.text(key) != *key) {
                    let entries = std::mem::take(fields).into_iter();
                    *fields = entries.map(|(key, field)| (self.text(&key).into_owned(), field)).collect();
                }
            }
            _ => {}
        }
    }

    fn string<'t>(&self, text: &'t str, field: Field) -> Cow<'t, str> {
        let mut hidden = self.credentials_in(text);
        if text.len() >= MIN_SECRET_BYTES {
            hidden.extend(prose::find(text).into_iter().map(|range| (range, None)));
        }
        if text.len() >= MIN_LONG_DIGITS {
            let cards = card_ranges(text, field).into_iter();
            hidden.extend(cards.map(|range| (range.clone(), Some(cards::masked(&text[range])))));
        }
        self.replace(text, hidden)
    }

    fn credentials_in(&self, text: &str) -> Vec<(Range<usize>, Option<String>)> {
        let obtained = lock(&self.obtained);
        let secrets = self.configured.iter().chain(obtained.iter()).map(ExposeSecret::expose_secret);
        let present = secrets.filter(|secret| text.contains(secret));
        present
            .flat_map(|secret| text.match_indices(secret))
            .map(|(at, secret)| (at..at + secret.len(), None))
            .collect()
    }

    /// Each range gives way to its text, or to [`REMOVED`].
    fn replace<'t>(&self, text: &'t str, mut hidden: Vec<(Range<usize>, Option<String>)>) -> Cow<'t, str> {
        if hidden.is_empty() {
            return visible(text);
        }
        hidden.sort_by_key(|(range, _)| range.start);
        let (mut safe, mut done) = (String::new(), 0);
        for (range, replacement) in hidden {
            if range.start >= done {
                safe.extend([&text[done..range.start], replacement.as_deref().unwrap_or(REMOVED)]);
            }
            done = done.max(range.end);
        }
        visible(&(safe + &text[done..])).into_owned().into()
    }
}

fn card_ranges(text: &str, field: Field) -> Vec<Range<usize>> {
    match field {
        Field::CardNumber if cards::is_card_shaped(text) => std::iter::once(0..text.len()).collect(),
        Field::Identifier if !text.contains(char::is_whitespace) => Vec::new(),
        _ => cards::find(text),
    }
}

/// Writes invisible characters as `<U+200B>`, except a joiner or selector that shapes an emoji or a script.
fn visible(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) || !text.contains(is_invisible) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    let (mut chars, mut last) = (text.chars().peekable(), ' ');
    while let Some(c) = chars.next() {
        let can_be_shaped = !last.is_ascii() && !is_invisible(last);
        let shapes = match c {
            '\u{FE0E}' | '\u{FE0F}' => can_be_shaped || chars.peek() == Some(&'\u{20E3}'),
            '\u{200C}' | '\u{200D}' => can_be_shaped || last == '\u{FE0F}',
            _ => false,
        };
        match is_invisible(c) && !shapes {
            true => shown.push_str(&format!("<U+{:04X}>", u32::from(c))),
            false => shown.push(c),
        }
        last = c;
    }
    shown.into()
}
