//! Finds secrets in free text: a transcript, an error message, a note.
//!
//! The work is linear: a value is read to its end only if the search goes on from there.

use std::ops::Range;

use super::fields::{Field, Names, Tail};
use super::links::{Links, ends_link};
use super::{digits, formats};

/// How secret keys start on platforms that mark them.
const KEY_PREFIXES: [&str; 5] = ["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"];
const MIN_KEY_BYTES: usize = 16;
const MAX_NAME_BYTES: usize = 64;
/// How far from `value=` the ends of its tag are looked for.
const TAG_REACH: usize = 300;
const PASSWORDS: &str = "password passwd pwd passphrase";
/// After "password is" or "password:", these start a remark, and any other word may be the password.
const REMARKS: &str = "a an the too not no must should can cannot does is was has may required invalid incorrect \
    wrong missing empty blank expired weak mandatory needed this that please value field minimum at only now \
    being about already set changed updated reset correct valid none true false";

/// A PIN after one of these is no postal code.
const PIN_OWNERS: &str = "card atm my your his her their the new old security login account app wallet";
const MIN_PERSONAL_BYTES: usize = 6;
const MAX_PERSONAL_BYTES: usize = 40;

/// The values that follow a secret's name, and keys that show what they are.
pub fn find(text: &str, links: &Links<'_>, names: &Names) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let (mut at, mut previous) = (0, 0);
    while let Some(offset) = text.as_bytes()[at..].iter().position(is_word_byte) {
        let start = at + offset;
        let end = start + word_length(&text[start..]);
        let (word, rest) = (&text[start..end], &text[end..]);
        let secret = if is_key(word) {
            Some(start..end)
        } else if rest.is_empty() {
            None
        } else if word.starts_with("KEY-----") && text[..start].ends_with("PRIVATE ") {
            private_key(text, start)
        } else if rest.starts_with("://") {
            password_in_url(text, end + "://".len())
        } else if word.eq_ignore_ascii_case("bearer") || word == "Basic" {
            credentials_after(text, start..end)
        } else {
            // A name in a sentence may be two words: "security code".
            value_after(text, if offset == 1 { previous..end } else { start..end }, links, names)
        };
        at = secret.as_ref().map_or(end, |secret| secret.end);
        previous = start;
        found.extend(secret);
    }
    found
}

pub fn is_key(word: &str) -> bool {
    word.len() >= MIN_KEY_BYTES && KEY_PREFIXES.iter().any(|key| word.starts_with(key))
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'%')
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(is_word_byte).count()
}

fn is_gap(c: char) -> bool {
    matches!(c, ' ' | '\t' | '"' | '\'' | '\\' | ']' | ':' | '=' | '>' | '#')
}

fn value_after(text: &str, name: Range<usize>, links: &Links<'_>, names: &Names) -> Option<Range<usize>> {
    let rest = text[name.end..].trim_start_matches(is_gap);
    let after_verb = rest.strip_prefix("is ").or_else(|| rest.strip_prefix("was "));
    let rest = after_verb.map_or(rest, |rest| rest.trim_start_matches(is_gap));
    let start = text.len() - rest.len();
    let gap = &text[name.end..start];
    let is_assigned = after_verb.is_some() || gap.contains([':', '=', '>']);
    if !is_assigned && !rest.starts_with(digits::is_digit) {
        return None;
    }
    let spelt = input_name(text, name.end, names).unwrap_or_else(|| innermost(&text[name.clone()]));
    match names.in_text(spelt) {
        Field::Code => {
            let code = digits::run(rest);
            let is_code = (3..=8).contains(&code.chars().count())
                && word_length(&rest[code.len()..]) == 0
                && !formats::in_iban(text, name.end - 1)
                && !is_postal_code(&text[..name.end], gap, code, &rest[code.len()..]);
            return is_code.then_some(start..start + code.len());
        }
        Field::Personal => {
            return Some(start..start + personal_length(rest))
                .filter(|span| span.len() >= MIN_PERSONAL_BYTES);
        }
        Field::Secret if is_assigned => {}
        _ => return None,
    }
    let tail = Tail::of(spelt);
    let is_closing_tag =
        gap.starts_with('>') && text[..name.end].bytes().rev().find(|byte| !is_word_byte(byte)) == Some(b'/');
    let is_absent = rest.starts_with(['{', '[']) || rest.starts_with("null");
    // A pay link needs its token, whatever that is called.
    let is_links_own = links.around(start).is_some_and(|link| link.starts_with(':'))
        && !tail.ends_in(PASSWORDS)
        && !tail.ends_in("secretkey");
    // "Day pass: 2 May" is not a setting.
    if is_closing_tag || is_absent || is_links_own || (gap.ends_with(' ') && tail.ends_in("pass")) {
        return None;
    }
    let length = match gap.chars().last() {
        _ if gap.replace('\\', "").ends_with("\"\"") => 0,
        Some(quote @ ('"' | '\'')) => quoted_length(rest, quote, gap[..gap.len() - 1].ends_with('\\')),
        Some('>') => rest.find('<').unwrap_or(rest.len()),
        _ => rest
            .find(|c: char| c.is_whitespace() || matches!(c, '&' | '"' | '\\' | '<'))
            .unwrap_or(rest.len()),
    };
    // "Invalid password: too short" is a sentence.
    let word = rest[..length].trim_end_matches(['.', ',']);
    let is_sentence = gap.ends_with(' ')
        && match tail.ends_in(PASSWORDS) {
            true => REMARKS.split_ascii_whitespace().any(|remark| word.eq_ignore_ascii_case(remark)),
            false => word.len() < MIN_KEY_BYTES && word.chars().all(char::is_alphabetic),
        };
    (length > 0 && !is_sentence).then_some(start..start + length)
}

/// The secret that `<input name="password" value="…">` names, if the word that ends at `end` is its `value`.
fn input_name<'t>(text: &'t str, end: usize, names: &Names) -> Option<&'t str> {
    if !text[end..].starts_with('=') || !name_before(&text[..end]).eq_ignore_ascii_case("value") {
        return None;
    }
    let is_bracket = |byte: u8| matches!(byte, b'<' | b'>');
    let start = end - text[..end].bytes().rev().take(TAG_REACH).position(is_bracket)?;
    let length = text[end..].bytes().take(TAG_REACH).position(is_bracket).unwrap_or(0);
    let tag = text[..start].ends_with('<').then(|| &text[start..end + length])?;
    let attributes = tag.split_ascii_whitespace().filter_map(|attribute| attribute.split_once('='));
    attributes
        .filter(|(attribute, _)| {
            ["name", "type", "id"].iter().any(|label| attribute.eq_ignore_ascii_case(label))
        })
        .map(|(_, label)| label.trim_matches(|c| is_gap(c) || c == '/'))
        .find(|label| names.in_text(label).is_hidden())
}

/// India's is called a PIN: six digits, at the end of an address or beside the name of a place.
fn is_postal_code(named: &str, gap: &str, code: &str, after: &str) -> bool {
    let word = name_before(named);
    if !word.eq_ignore_ascii_case("pin") || code.len() != 6 || !matches!(gap.trim(), "" | ":") {
        return false;
    }
    let Some(before) = named.strip_suffix(word) else { return false };
    let (previous, next) =
        (name_before(before.trim_end_matches([' ', ',', '\n'])), after.trim_start_matches([' ', ',']));
    let is_place = |words: &str| words.starts_with(char::is_uppercase);
    !Tail::of(previous).ends_in(PIN_OWNERS)
        && (is_place(next) || (!next.starts_with(char::is_alphabetic) && (gap == " " || is_place(previous))))
}

/// Groups that each have a digit, as in `078 05 1120` or `X1234567-A`.
fn personal_length(text: &str) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-./ ".contains(byte);
    let written = &text[..text.bytes().take(MAX_PERSONAL_BYTES).take_while(is_part).count()];
    let groups = written.split_inclusive(' ').take_while(|group| group.contains(digits::is_digit));
    written[..groups.map(str::len).sum()].trim_end_matches([' ', '.']).len()
}

/// Up to the closing quote, which is escaped if the opening one was.
fn quoted_length(text: &str, quote: char, is_escaped: bool) -> usize {
    let mut quotes = text.match_indices(quote).map(|(at, _)| at);
    let end = quotes.find(|at| is_escaped || !text[..*at].ends_with('\\')).unwrap_or(text.len());
    text[..end].trim_end_matches('\\').len()
}

/// "Basic plan" and "bearer bonds" are not credentials.
fn credentials_after(text: &str, scheme: Range<usize>) -> Option<Range<usize>> {
    let rest = text[scheme.end..].strip_prefix(' ')?;
    let is_token_byte = |byte: &u8| is_word_byte(byte) || b"+/=.~".contains(byte);
    let token = rest[..rest.bytes().take_while(is_token_byte).count()].trim_end_matches('.');
    let is_announced = Tail::of(name_before(&text[..scheme.start])).ends_in("authorization");
    let is_key = token.len() >= MIN_KEY_BYTES && token.bytes().skip(1).any(|byte| byte.is_ascii_uppercase())
        || token.len() >= 2 * MIN_KEY_BYTES;
    (!token.is_empty() && (is_announced || is_key)).then_some(scheme.end + 1..scheme.end + 1 + token.len())
}

fn password_in_url(text: &str, start: usize) -> Option<Range<usize>> {
    let length = text[start..].bytes().take_while(|byte| !ends_link(*byte) && !b"/?#".contains(byte)).count();
    let (user, password) = text[start..start + length].rsplit_once('@')?.0.split_once(':')?;
    Some(start + user.len() + 1..start + user.len() + 1 + password.len()).filter(|range| !range.is_empty())
}

/// `key` is where `KEY-----` stands.
fn private_key(text: &str, key: usize) -> Option<Range<usize>> {
    let label = text[..key].trim_end_matches(|c: char| c.is_ascii_uppercase() || c == ' ').len();
    let start = key + "KEY-----".len();
    let end = || text[start..].find("-----END").map_or(text.len(), |end| start + end);
    text[label..].starts_with("BEGIN").then(|| start..end())
}

/// The word that stands before a value, as `pan` does in `pan=`.
pub fn name_before(before: &str) -> &str {
    let before = before.trim_end_matches(|c| is_gap(c) || c == '-');
    innermost(
        &before[before.len() - before.bytes().rev().take(MAX_NAME_BYTES).take_while(is_word_byte).count()..],
    )
}

/// As [`name_before`], with the word before it where that says more: "tracking number is".
pub fn words_before(before: &str) -> &str {
    let before = before.trim_end_matches(|c| is_gap(c) || matches!(c, '-' | '.'));
    let before = before.strip_suffix(" is").unwrap_or(before);
    let name = name_before(before);
    let is_vague = ["number", "no", "nr", "code", "id"].iter().any(|word| name.eq_ignore_ascii_case(word));
    match before.strip_suffix(name).and_then(|rest| rest.strip_suffix(' ')).filter(|_| is_vague) {
        Some(rest) => {
            &before[rest.len() - rest.bytes().rev().take(MAX_NAME_BYTES).take_while(is_word_byte).count()..]
        }
        None => name,
    }
}

/// `cvc` of `card%5Bcvc%5D`, which is how a form writes `card[cvc]`.
fn innermost(name: &str) -> &str {
    match name.strip_suffix("%5D") {
        Some(open) => open.rsplit_once("%5B").map_or(open, |(_, inner)| inner),
        None => name,
    }
}
