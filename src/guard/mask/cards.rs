//! Finds card numbers in text.

use std::ops::{Range, RangeInclusive};

use tillgate_core::text::is_invisible;

use super::expiry::{self, Sequel};
use super::fields::{Field, Tail, classify};
use super::links::Links;
use super::prose::{name_before, words_before};
use super::{Purpose, digits, formats};

/// The first four digits that each scheme issues, and the lengths that it uses.
const SCHEMES: [(RangeInclusive<u32>, &[usize]); 15] = [
    (2200..=2204, &[16, 19]),
    (2221..=2720, &[16]),
    (3000..=3059, &[14, 16, 19]),
    (3095..=3095, &[14, 16]),
    (3400..=3499, &[15]),
    (3528..=3589, &[16, 19]),
    (3600..=3699, &[14, 16, 19]),
    (3700..=3799, &[15]),
    (3800..=3999, &[14, 16, 19]),
    (4000..=4999, &[13, 16, 19]),
    (5000..=5899, &[16, 18, 19]),
    (6000..=6799, &[16, 17, 18, 19]),
    (8100..=8299, &[16]),
    (8600..=8600, &[16]),
    (9792..=9860, &[16]),
];
const LENGTHS: RangeInclusive<usize> = 12..=MAX_DIGITS;
const MAX_DIGITS: usize = 19;
/// From this length on, an account's number is often spaced, and some of its groups could pass for a card.
const CLABE_DIGITS: usize = 18;
/// Nearly every card has one of these.
const USUAL_LENGTHS: [usize; 2] = [15, 16];
/// Groups that aren't those on a card, and that people write all the same.
const OTHER_LAYOUTS: [&[u8]; 8] =
    [&[8, 8], &[6, 10], &[6, 13], &[4, 12], &[6, 6, 4], &[4, 4, 8], &[4, 8, 4], &[4, 3, 3, 3]];
/// A longer value has more in it than the one number that its field is named for.
const MAX_NUMBER_BYTES: usize = 48;

pub struct Card {
    pub span: Range<usize>,
    /// Every digit but the last four is `*`.
    pub masked: String,
    has_expiry: bool,
    /// A security code that follows it.
    pub code: Option<Range<usize>>,
}

/// The card numbers in the value of such a field.
pub fn find(text: &str, field: Field, links: &Links<'_>, purpose: Purpose) -> Vec<Card> {
    let is_negative = || text.strip_prefix('-').is_some_and(|rest| digits::run(rest) == rest);
    if text.len() < *LENGTHS.start() || is_negative() {
        return Vec::new();
    }
    let is_id = (field == Field::Quantity || (field == Field::Identifier && purpose == Purpose::Show))
        && !text.contains(|c: char| c.is_whitespace() || matches!(c, '=' | '"' | '<'));
    // No id goes on with an expiry date.
    if is_id && !text.contains(['/', '|']) {
        return Vec::new();
    }
    // Any byte beyond ASCII may be a part of another script's digit.
    if text.bytes().filter(|byte| byte.is_ascii_digit() || !byte.is_ascii()).count() < *LENGTHS.start() {
        return Vec::new();
    }
    let search = Search { text, field, links, purpose, is_id };
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(mut start) = digits::next(text, at) {
        at = start + digits::run(&text[start..]).len();
        // The digits of a `%20` are not the number's.
        if text[..start].ends_with('%') && text.as_bytes()[start..at].get(1).is_some_and(u8::is_ascii_digit) {
            start += 2;
        }
        if may_start_card(text.as_bytes(), start..at)
            && let Some(card) = search.card_at(start)
        {
            at = card.span.end;
            found.push(card);
        }
    }
    if field == Field::CardNumber && !found.iter().any(|card| card.has_expiry || card.code.is_some()) {
        return whole(text).map_or(found, |card| vec![card]);
    }
    found
}

/// Passes over most numbers at a glance.
fn may_start_card(text: &[u8], group: Range<usize>) -> bool {
    let follows_number = group.start >= 2 && text[group.start - 2].is_ascii_digit();
    let is_whole = group.end == text.len();
    match text[group] {
        [] | [b'0' | b'1' | b'7', ..] | [b'2', b'0', ..] => false,
        // In a row of numbers, only a card's own groups say where one starts.
        // Only an old Visa number is this short.
        ref digits @ [b'2' | b'3' | b'5'..=b'9', ..] if is_whole && matches!(digits.len(), 12 | 13) => false,
        ref digits if follows_number && digits[0].is_ascii() => matches!(digits.len(), 4 | 12..),
        _ => true,
    }
}

/// Where a field's name says that it has a card number, a mistyped digit doesn't make it any less private.
fn whole(text: &str) -> Option<Card> {
    let mut number = Number::at(digits::gap(text).len());
    while number.read_group(text) {}
    let rest = &text[number.span.end..];
    (LENGTHS.contains(&number.length) && digits::gap(rest) == rest).then(|| Card {
        span: number.span.clone(),
        masked: number.masked(),
        has_expiry: false,
        code: None,
    })
}

/// Digits, read a group at a time.
#[derive(Default)]
struct Number {
    span: Range<usize>,
    digits: [u8; MAX_DIGITS],
    length: usize,
    group_lengths: [u8; MAX_DIGITS],
    groups: usize,
    has_comma: bool,
    has_point: bool,
}

impl Number {
    fn at(start: usize) -> Self {
        Self { span: start..start, ..Self::default() }
    }

    /// `false` if none follows, or if it would make the number too long.
    fn read_group(&mut self, text: &str) -> bool {
        let gap = if self.groups == 0 { "" } else { digits::gap(&text[self.span.end..]) };
        let (mut end, mut length) = (self.span.end + gap.len(), self.length);
        for (c, value) in text[end..].chars().map_while(|c| Some((c, digits::value_of(c)?))) {
            let Some(digit) = self.digits.get_mut(length) else { return false };
            (*digit, length, end) = (value, length + 1, end + c.len_utf8());
        }
        if length == self.length {
            return false;
        }
        self.groups += usize::from(self.groups == 0 || !gap.chars().all(is_invisible));
        self.group_lengths[self.groups - 1] += (length - self.length) as u8;
        self.has_comma |= gap.starts_with(',');
        self.has_point |= gap.starts_with('.');
        (self.span.end, self.length) = (end, length);
        true
    }

    /// The lengths that a card with these first four digits may have.
    fn issued_lengths(&self) -> &'static [usize] {
        let prefix = self.digits[..4].iter().fold(0, |prefix, digit| prefix * 10 + u32::from(*digit));
        SCHEMES.iter().find(|(prefixes, _)| prefixes.contains(&prefix)).map_or(&[], |(_, lengths)| lengths)
    }

    fn passes_luhn(&self) -> bool {
        let weighted =
            self.digits[..self.length].iter().rev().enumerate().map(|(at, digit)| digit << (at % 2));
        weighted.map(|product| product / 10 + product % 10).sum::<u8>() % 10 == 0
    }

    /// Unbroken, or in groups as on the card. A longer group is a fraction, or another number.
    fn is_as_printed(&self) -> bool {
        match &self.group_lengths[..self.groups] {
            [4, inner @ .., 1..=7] => !self.has_comma && inner.iter().all(|length| matches!(length, 4 | 6)),
            layout => layout.len() == 1,
        }
    }

    fn is_as_dictated(&self) -> bool {
        let layout = &self.group_lengths[..self.groups];
        let is_even = layout[0] <= 2 && layout[..self.groups - 1].iter().all(|length| *length == layout[0]);
        !self.has_comma
            && !self.has_point
            && (OTHER_LAYOUTS.contains(&layout) || (is_even && layout[self.groups - 1] <= layout[0]))
    }

    fn masked(&self) -> String {
        let shown =
            |(at, digit): (usize, &u8)| if at + 4 < self.length { '*' } else { char::from(b'0' + digit) };
        self.digits[..self.length].iter().enumerate().map(shown).collect()
    }
}

struct Search<'s> {
    text: &'s str,
    field: Field,
    links: &'s Links<'s>,
    purpose: Purpose,
    is_id: bool,
}

impl Search<'_> {
    /// Three digits after sixteen may be a code or the number's end. They are the end only if a date follows them.
    fn card_at(&self, start: usize) -> Option<Card> {
        let (mut number, mut found) = (Number::at(start), None::<Card>);
        while number.read_group(self.text) {
            if number.length < 4 {
                continue;
            }
            let lengths = number.issued_lengths();
            // Commas between decimals are columns of amounts.
            if lengths.is_empty() || (number.has_comma && number.has_point) {
                break;
            }
            if lengths.contains(&number.length) && number.passes_luhn() {
                let Sequel { has_expiry, code } =
                    expiry::after(self.text, number.span.end, number.length == 15);
                if (found.is_none() || has_expiry) && self.is_card(&number, has_expiry, code.is_some()) {
                    found =
                        Some(Card { span: number.span.clone(), masked: number.masked(), has_expiry, code });
                }
            }
        }
        found
    }

    /// For a number that has a scheme's prefix and length, and passes the Luhn check.
    fn is_card(&self, number: &Number, has_expiry: bool, has_code: bool) -> bool {
        let (before, after) = (&self.text[..number.span.start], &self.text[number.span.end..]);
        let label = label(before);
        if (self.field == Field::CardNumber && !before.ends_with('_'))
            || (label == Field::CardNumber && !self.is_id)
        {
            return true;
        }
        let is_last = || has_expiry || !after[digits::gap(after).len()..].starts_with(digits::is_digit);
        if !(number.is_as_printed() || (number.is_as_dictated() && is_last())) {
            return false;
        }
        // `\n` in a transcript, `%3D` in a form, and `%B` on a magnetic stripe.
        let follows_escape =
            before.chars().rev().take(3).enumerate().any(|(back, c)| c == '%' || (c, back) == ('\\', 1));
        let is_in_link = self.purpose == Purpose::Show && self.links.around(number.span.start).is_some();
        if is_in_link || (!follows_escape && is_joined(before.chars().rev())) {
            return !self.is_id && name_before(before).eq_ignore_ascii_case("number");
        }
        let is_named_otherwise = || {
            self.fills_other_field(number, has_code) || rules_out(label, number) || continues_serial(before)
        };
        !formats::explains(self.text, &number.span)
            && (has_expiry || !(self.is_id || is_joined(after.chars()) || is_named_otherwise()))
    }

    /// Whether the value is one number, of the kind that its field is named for.
    fn fills_other_field(&self, number: &Number, has_code: bool) -> bool {
        let is_in_number =
            |c: char| c.is_ascii_digit() || c.is_ascii_uppercase() || " -+()./\u{A0}".contains(c);
        let is_longer = || self.text.bytes().filter(u8::is_ascii_digit).count() >= CLABE_DIGITS && !has_code;
        matches!(self.field, Field::Serial | Field::Payee | Field::Personal)
            && self.text.len() <= MAX_NUMBER_BYTES
            && self.text.chars().all(is_in_number)
            && (rules_out(self.field, number) || is_longer())
    }
}

/// Whether a name of this kind outweighs the Luhn check.
fn rules_out(name: Field, number: &Number) -> bool {
    match name {
        Field::Serial => true,
        Field::Payee | Field::Personal => !USUAL_LENGTHS.contains(&number.length),
        _ => false,
    }
}

/// Whether the groups before a number are the start of a parcel's, as in "tracking 0034 0434 ".
fn continues_serial(before: &str) -> bool {
    std::iter::successors(without_group(before), |rest| without_group(rest))
        .take(2)
        .any(|rest| label(rest) == Field::Serial)
}

fn without_group(text: &str) -> Option<&str> {
    let (rest, group) = text.strip_suffix(' ')?.split_at_checked(text.len().checked_sub("0000 ".len())?)?;
    (digits::run(group) == group).then_some(rest)
}

/// What the words before a number call it.
fn label(before: &str) -> Field {
    let name = name_before(before);
    // `card_…` is how ids are written.
    if name.ends_with('_') {
        return Field::Text;
    }
    let words = words_before(before);
    if Tail::of(words).ends_in("card creditcard mastercard cc visa amex") {
        return Field::CardNumber;
    }
    classify(words, "")
}

fn is_joined(mut neighbours: impl Iterator<Item = char>) -> bool {
    match (neighbours.next(), neighbours.next()) {
        (Some(next), _) if next.is_ascii_alphabetic() || next == '_' => true,
        (Some('-'), Some(beyond)) => beyond.is_ascii_alphanumeric(),
        (Some('.'), Some(beyond)) => beyond.is_ascii_digit(),
        _ => false,
    }
}
