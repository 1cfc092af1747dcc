//! The arguments that take a time.

use tillgate_core::FieldPath;
use tillgate_core::catalog::{Bound, TimeFilter, TimeFormat};
use tillgate_core::schema::{Kind, View};
use tillgate_core::text::words;

use super::slot::{Slot, example, prose, says, slots};
use super::window::creation_time;
use crate::names::{has_any, is_listed_in, normalized};

pub const TIME_WORDS: &str = "at on time date datetime timestamp";
const EVENT_WORDS: &str = "created updated modified";
const BOUNDS: [(&str, Bound); 7] = [
    ("gte ge", Bound::Gte),
    ("gt", Bound::Gt),
    ("lte le", Bound::Lte),
    ("lt", Bound::Lt),
    ("eq is", Bound::Equal),
    ("from since start starting begin after min earliest oldest", Bound::Start),
    ("to until till end ending before max latest", Bound::End),
];

pub fn guess(arguments: &[Slot<'_>], item: Option<&View<'_>>) -> Vec<TimeFilter> {
    let filter = |slot: &Slot<'_>| {
        let format = stated_format(slot).or_else(|| implied_format(slot, arguments, item))?;
        Some(TimeFilter { place: slot.place.clone(), format, bound: bound(slot) })
    };
    arguments.iter().filter(|slot| slot.is_scalar()).filter_map(filter).collect()
}

pub fn bound_named(word: &str) -> Option<Bound> {
    BOUNDS.iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|(_, bound)| *bound)
}

/// The words of its name, after those of its object if it is only a `gte` or a `start_at`.
pub fn name_words(place: &FieldPath) -> Vec<String> {
    let mut keys = place.steps().iter().skip(1).rev().filter_map(|step| step.as_key()).map(words);
    let own = keys.next().unwrap_or_else(|| words(place.last_key().unwrap_or_default()));
    let is_bare = own.iter().all(|word| bound_named(word).is_some() || is_listed_in(TIME_WORDS, word));
    [keys.next().filter(|_| is_bare).unwrap_or_default(), own].concat()
}

fn is_named_as_time(words: &[String]) -> bool {
    (has_any(TIME_WORDS, words) || has_any(EVENT_WORDS, words))
        && !has_any("by id zone type format field unit day hour minute limit", words)
}

/// What the value's own schema says.
pub fn stated_format(slot: &Slot<'_>) -> Option<TimeFormat> {
    let (name, prose, example) = (name_words(&slot.place), prose(&slot.view), example(&slot.view));
    let forms = slot.view.alternatives();
    let format =
        normalized(forms.iter().map(View::format).find(|format| !format.is_empty()).unwrap_or_default());
    let may_be_time = slot.view.choices().is_empty()
        && !says(&prose, "duration")
        && (is_named_as_time(&name) || name.last().is_some_and(|last| bound_named(last).is_some()));
    let is_epoch = format.starts_with("unix")
        || may_be_time
            && (says(&prose, "unix|epoch|since 1970") || slot.is_number() && says(&prose, "timestamp"));
    let digits = example.parse::<u64>().ok().filter(|_| is_named_as_time(&name)).map(|_| example.len());
    if is_epoch || matches!(digits, Some(10 | 13)) {
        let is_fine = digits == Some(13) || says(&prose, "millis|ms ") || has_any("ms milli", &name);
        let format = if is_fine { TimeFormat::Milliseconds } else { TimeFormat::Seconds };
        return (!says(&prose, "microsec|nanosec")).then_some(format);
    }
    let is_dated = example.get(..10).is_some_and(|day| day.split('-').map(str::len).eq([4, 2, 2]));
    match () {
        () if slot.is_number() => None,
        () if format.contains("datetime") => Some(TimeFormat::DateTime),
        () if format == "date" => Some(TimeFormat::Date),
        () if !may_be_time => None,
        () if is_dated && example.len() == 10 => Some(TimeFormat::Date),
        () if is_dated && example[10..].starts_with('T') => Some(TimeFormat::DateTime),
        () if says(&prose, "yyyy mm dd hh") => None,
        () if says(&prose, "yyyy mm dd ") && !says(&prose, "yyyy mm dd t |yyyy mm dd thh") => {
            Some(TimeFormat::Date)
        }
        () if !says(&prose, "rfc 3339|rfc3339|iso 8601|iso8601|internet date|yyyy mm d") => None,
        () if says(&prose, "time|rfc|yyyy mm dd t") || !has_any("date", &name) => Some(TimeFormat::DateTime),
        () => Some(TimeFormat::Date),
    }
}

/// A number of no stated unit is written as its object says, or as the items write their times.
fn implied_format(slot: &Slot<'_>, arguments: &[Slot<'_>], item: Option<&View<'_>>) -> Option<TimeFormat> {
    let mut name = name_words(&slot.place);
    name.pop_if(|last| bound_named(last).is_some_and(|bound| !matches!(bound, Bound::Start | Bound::End)));
    if !slot.may_be(Kind::Integer) || name.is_empty() {
        return None;
    }
    let is_range = |outer: &&Slot<'_>| outer.key == slot.parent() && words(outer.key) == name;
    let of_range = arguments.iter().find(is_range).and_then(stated_format);
    let of_item = || {
        let fields = slots(item?, &FieldPath::default(), |_| false);
        let namesake = fields.iter().find(|field| words(field.key) == name);
        stated_format(namesake.or(creation_time(&fields).filter(|_| is_named_as_time(&name)))?)
    };
    of_range
        .or_else(of_item)
        .filter(|format| matches!(format, TimeFormat::Seconds | TimeFormat::Milliseconds))
}

fn bound(slot: &Slot<'_>) -> Bound {
    // A value that may as well be a range is the time itself, as in `period_end`.
    let named = words(slot.key).iter().rev().find_map(|word| bound_named(word));
    let named = named.filter(|_| !slot.may_be(Kind::Object)).unwrap_or(Bound::Equal);
    let prose = prose(&slot.view);
    let inclusive = "inclusive|on or after|at or after|at after|or later|on or before|at or before|at before|or earlier|or equal";
    let is_excluded = says(&prose, "exclusive|not inclusive|non inclusive");
    match (named, says(&prose, inclusive), is_excluded) {
        (Bound::Start, true, false) => Bound::Gte,
        (Bound::Start, false, true) => Bound::Gt,
        (Bound::End, true, false) => Bound::Lte,
        (Bound::End, false, true) => Bound::Lt,
        _ => named,
    }
}
