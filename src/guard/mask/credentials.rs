//! The server's own credentials, in each form in which a platform may echo them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;

use crate::model::lock;
use crate::model::urls::percent_encoded;

/// Shorter text is in too many ordinary sentences.
const MIN_BYTES: usize = 4;
/// A shorter one counts only as a word of its own, as it would be found inside ids.
const MIN_INNER_BYTES: usize = 6;
/// Tokens are renewed for as long as the server runs; the old ones have expired.
const MAX_OBTAINED_FORMS: usize = 64;

pub struct Credentials {
    configured: Vec<SecretString>,
    obtained: Mutex<VecDeque<SecretString>>,
    /// Shorter text holds none of `obtained`, so threads that mask millions of values needn't take turns at its lock.
    shortest_obtained: AtomicUsize,
}

impl Credentials {
    pub fn new(configured: &[SecretString]) -> Self {
        let configured = configured.iter().flat_map(|secret| forms(secret.expose_secret())).collect();
        Self { configured, obtained: Mutex::default(), shortest_obtained: usize::MAX.into() }
    }

    pub fn add(&self, secret: &str) {
        let mut obtained = lock(&self.obtained);
        if !obtained.iter().any(|known| known.expose_secret() == secret) {
            for form in forms(secret) {
                self.shortest_obtained.fetch_min(form.expose_secret().len(), Ordering::SeqCst);
                obtained.push_front(form);
            }
            obtained.truncate(MAX_OBTAINED_FORMS);
        }
    }

    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        self.configured.iter().for_each(|secret| find_in(text, secret.expose_secret(), &mut found));
        if text.len() >= self.shortest_obtained.load(Ordering::SeqCst) {
            lock(&self.obtained).iter().for_each(|secret| find_in(text, secret.expose_secret(), &mut found));
        }
        found
    }
}

#[inline]
fn find_in(text: &str, secret: &str, found: &mut Vec<Range<usize>>) {
    if secret.len() <= text.len() && text.contains(secret) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        found.extend(text.match_indices(secret).map(|(at, _)| at..at + secret.len()).filter(|range| {
            secret.len() >= MIN_INNER_BYTES
                || !(text[..range.start].ends_with(is_word) || text[range.end..].starts_with(is_word))
        }));
    }
}

fn forms(secret: &str) -> impl Iterator<Item = SecretString> {
    let in_json = Value::from(secret).to_string();
    let in_json = &in_json[1..in_json.len() - 1];
    let in_html = secret.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let mut forms = vec![
        secret.to_owned(),
        secret.trim_end_matches('=').to_owned(),
        // It is sent with one prefix, whether or not it was configured with it.
        ["Bearer ", "Basic ", "Token "]
            .iter()
            .fold(secret, |rest, word| rest.trim_start_matches(word))
            .into(),
        percent_encoded(secret),
        url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
        in_json.to_owned(),
        in_json.replace('/', "\\/"),
        in_html.replace('"', "&quot;"),
        in_html,
    ];
    forms.extend((secret.len() >= MIN_INNER_BYTES).then(|| BASE64_STANDARD_NO_PAD.encode(secret)));
    forms.retain(|form| form.len().min(secret.len()) >= MIN_BYTES);
    forms.sort();
    forms.dedup();
    forms.into_iter().map(SecretString::from)
}
