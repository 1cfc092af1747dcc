//! The two filters on an item's time of creation, by which a list can be fetched in slices.

use tillgate_core::FieldPath;
use tillgate_core::catalog::{Bound, TimeFilter, TimeFormat, Window};
use tillgate_core::schema::View;
use tillgate_core::text::words;

use super::slot::{Slot, prose, says, slots};
use super::times::{TIME_WORDS, bound_named, name_words, stated_format};
use crate::names::is_listed_in;

const CREATION_WORDS: &str = "created creation create";

pub fn guess(input: &View<'_>, times: &[TimeFilter], item: &View<'_>) -> Option<Window> {
    let prose_at = |place: &FieldPath| input.at(place.steps()).map(|view| prose(&view)).unwrap_or_default();
    let is_on_creation = |time: &&TimeFilter| match &subject(name_words(&time.place))[..] {
        [] => {
            let prose = prose_at(&time.place);
            says(&prose, "creat") && !says(&prose, "updat|modif")
        }
        [only] => is_listed_in(CREATION_WORDS, only),
        _ => false,
    };
    let filters = || times.iter().filter(|time| time.format != TimeFormat::Date).filter(is_on_creation);
    let first_of =
        |bounds: [Bound; 3]| bounds.into_iter().find_map(|bound| filters().find(|time| time.bound == bound));
    let from = first_of([Bound::Gte, Bound::Gt, Bound::Start])?;
    let to = first_of([Bound::Lt, Bound::Lte, Bound::End])?;

    let fields = slots(item, &FieldPath::default(), |_| false);
    let field = creation_time(&fields).filter(|field| stated_format(field) != Some(TimeFormat::Date))?;
    // Many specs require nothing of a reply, not even its id.
    let is_optional =
        |form: &View<'_>| form.required().contains("id") && !form.required().contains(field.key);
    if field.view.is_nullable() || item.alternatives().iter().any(is_optional) {
        return None;
    }
    let has_default = input.at(from.place.steps()).is_some_and(|view| view.default().is_some());
    Some(Window {
        from: from.place.clone(),
        to: to.place.clone(),
        field: field.place.clone(),
        is_recent_by_default: has_default
            || says(
                &prose_at(&from.place),
                "default|if not|omitted|is not set|not provided|not specified|the last|the past",
            ),
    })
}

pub fn creation_time<'s, 'a>(fields: &'s [Slot<'a>]) -> Option<&'s Slot<'a>> {
    let is_creation = |field: &&Slot<'_>| matches!(&subject(words(field.key))[..], [only] if is_listed_in(CREATION_WORDS, only));
    fields.iter().filter(is_creation).find(|field| field.is_scalar())
}

/// What a time is the time of.
fn subject(mut name: Vec<String>) -> Vec<String> {
    name.retain(|word| bound_named(word).is_none() && !is_listed_in(TIME_WORDS, word) && word != "filter");
    name
}
