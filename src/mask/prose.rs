//! Finds secrets in free text: a transcript, an error message, a note.

use std::ops::Range;

use super::fields::{Field, secret_kind};

/// How secret keys start on platforms that mark them.
const KEY_PREFIXES: [&str; 5] = ["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"];
const MIN_KEY_BYTES: usize = 16;
/// How far back a link's start or a name is looked for, which keeps the work linear.
const MAX_LINK_BYTES: usize = 4_096;
const MAX_NAME_BYTES: usize = 64;

/// The values that follow a secret's name, and keys that show what they are.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = private_keys(text).collect();
    let (mut at, mut previous) = (0, 0);
    while let Some(offset) = text.as_bytes()[at..].iter().position(is_word_byte) {
        let start = at + offset;
        let end = start + word_length(&text[start..]);
        let word = &text[start..end];
        let secret =
            if word.len() >= MIN_KEY_BYTES && KEY_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) {
                Some(start..end)
            } else if end == text.len() {
                None
            } else if word.eq_ignore_ascii_case("authorization") {
                credentials_after(text, end)
            } else {
                // A name in a sentence may be two words: "security code".
                let name = if offset == 1 { &text[previous..end] } else { word };
                secret_kind(innermost(name)).and_then(|kind| value_after(text, end, kind))
            };
        at = secret.as_ref().map_or(end, |secret| secret.end);
        previous = start;
        found.extend(secret);
    }
    found
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-%".contains(byte)
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(is_word_byte).count()
}

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '"' | '\'' | '\\' | ']' | ':' | '=' | '>' | '#')
}

fn value_after(text: &str, name_end: usize, kind: Field) -> Option<Range<usize>> {
    let rest = text[name_end..].trim_start_matches(is_gap);
    let (rest, has_verb) = rest.strip_prefix("is ").map_or((rest, false), |rest| (rest, true));
    let start = text.len() - rest.len();
    let gap = &text[name_end..start];
    if kind == Field::Code {
        let length = word_length(rest);
        let is_code = (3..=8).contains(&length) && rest[..length].bytes().all(|byte| byte.is_ascii_digit());
        return is_code.then_some(start..start + length);
    }
    let is_quoted = gap.ends_with(['"', '\'']);
    let ends_value = |c: char| match gap.chars().last() {
        Some(quote @ ('"' | '\'')) => c == quote || c == '\\',
        Some('>') => c == '<',
        _ => c.is_whitespace() || matches!(c, '&' | '"' | '\\' | '<'),
    };
    let value = &rest[..rest.find(ends_value).unwrap_or(rest.len())];
    // "Invalid password: too short" is a sentence, and `</password>` ends a value.
    let is_sentence = gap.ends_with(' ')
        && !is_quoted
        && value.trim_end_matches(['.', ',']).chars().all(char::is_alphabetic);
    let is_closing_tag =
        gap.starts_with('>') && text[..name_end].trim_end_matches(|c| c != '<' && c != '/').ends_with('/');
    let is_assigned = has_verb || gap.contains([':', '=', '>']);
    let is_absent = value.is_empty() || value.starts_with(['{', '[']) || value.starts_with("null");
    // A pay link is useless without its token, whatever the token is called.
    let is_secret =
        is_assigned && !is_sentence && !is_closing_tag && !is_absent && !is_in_link(&text[..start]);
    is_secret.then_some(start..start + value.len())
}

fn credentials_after(text: &str, name_end: usize) -> Option<Range<usize>> {
    let rest = text[name_end..].trim_start_matches(is_gap);
    let rest = rest.strip_prefix("Bearer ").or_else(|| rest.strip_prefix("Basic "))?;
    let length =
        rest.find(|c: char| c.is_whitespace() || matches!(c, '"' | '\\' | '<')).unwrap_or(rest.len());
    let start = text.len() - rest.len();
    (length > 0).then_some(start..start + length)
}

fn private_keys(text: &str) -> impl Iterator<Item = Range<usize>> {
    const MARK: &str = "PRIVATE KEY-----";
    let openings = text.match_indices(MARK).filter(|(at, _)| {
        text[..*at].rsplit_once("-----").is_some_and(|(_, label)| label.starts_with("BEGIN"))
    });
    openings
        .map(|(at, _)| at + MARK.len())
        .map(|start| start..text[start..].find("-----END").map_or(text.len(), |end| start + end))
}

/// Whether the text that follows `before` continues a URL.
pub fn is_in_link(before: &str) -> bool {
    let bytes = before.as_bytes();
    let token = bytes
        .iter()
        .rev()
        .take(MAX_LINK_BYTES)
        .take_while(|byte| byte.is_ascii_graphic() && !b"\"<>".contains(byte));
    bytes[bytes.len() - token.count()..].windows(3).any(|window| window == b"://")
}

/// The word that stands before a value, as `pan` does in `pan=`.
pub fn name_before(before: &str) -> &str {
    let before = before.trim_end_matches(|c| is_gap(c) || matches!(c, '-' | '_'));
    innermost(
        &before[before.len() - before.bytes().rev().take(MAX_NAME_BYTES).take_while(is_word_byte).count()..],
    )
}

/// `cvc` of `card%5Bcvc%5D`, which is how a form writes `card[cvc]`.
fn innermost(name: &str) -> &str {
    name.rsplit_once("%5B").map_or(name, |(_, inner)| inner).trim_end_matches("%5D")
}
