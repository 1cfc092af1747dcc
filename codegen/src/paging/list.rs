//! Whether a reply is a list or one record, where its items are, and what tells them apart.

use tillgate_core::schema::{Kind, View};
use tillgate_core::text::words;
use tillgate_core::{FieldPath, PagingWord};

use super::Read;
use super::slot::{Slot, form, prose, says, slots};
use crate::names::{READS, field_names, has_any, is_listed_in, is_named_after, normalized};
use crate::openapi::Operation;

const LIST_NAMES: &str =
    "data items results list records entries content elements edges nodes value rows objects resources hits";
/// Lists beside the one that was asked for.
const ASIDE_WORDS: &str = "error warning link included related facet";
/// What else an envelope has.
const ENVELOPE_NAMES: &str =
    "object url status success ok code message requestid type kind livemode timestamp";
const NOT_NOUNS: &str = "pagination all";
const MAX_DEPTH: usize = 3;

pub struct List<'a> {
    pub place: FieldPath,
    pub item: Option<View<'a>>,
}

impl<'a> List<'a> {
    pub fn at(reply: &View<'a>, place: FieldPath) -> Self {
        let list = reply.at(place.steps()).and_then(|list| form(&list, Kind::Array));
        Self { item: list.map(|list| list.items()), place }
    }

    /// Some platforms answer `/invoices/{id}` in the envelope of `/invoices`.
    pub fn is_one_record(&self, operation: &Operation) -> bool {
        let mut segments = operation.path.rsplit('/');
        let (last, before) = (segments.next().unwrap_or_default(), segments.next().unwrap_or_default());
        last.starts_with('{') && self.place.last_key().is_some_and(|key| is_named_after(key, before))
    }

    /// `id`, or one that is named after the list. Any other id is that of something which items may share.
    pub fn id(&self, operation: &Operation) -> Option<FieldPath> {
        let own = self.place.last_key().filter(|key| !is_listed_in(LIST_NAMES, &normalized(key)));
        let noun = singular(&own.map_or_else(|| noun(operation), normalized));
        let is_wrapper =
            |slot: &Slot<'_>| slot.place.steps().len() == 1 && [&*noun, "node"].contains(&&*slot.name());
        let mut fields = slots(self.item.as_ref()?, &FieldPath::default(), is_wrapper);
        // Only a wrapper has nothing but objects. Otherwise the inner record is one that the item refers to.
        if fields
            .iter()
            .any(|field| field.place.steps().len() == 1 && field.is_scalar() && field.key != "cursor")
        {
            fields.retain(|field| field.place.steps().len() == 1);
        }
        let names = ["id".to_owned(), format!("{noun}id"), "uuid".to_owned(), format!("{noun}token")];
        let found = names.iter().find_map(|name| fields.iter().find(|field| field.name() == *name))?;
        let is_shared = says(&prose(&found.view), "not unique|not be unique|non unique|not guaranteed");
        (found.is_scalar() && !is_shared).then(|| found.place.clone())
    }
}

/// `None` for one record, and for a reply that is not described.
pub fn find<'a>(read: &Read<'a>, is_asked_in_pages: bool) -> Option<List<'a>> {
    if form(&read.reply, Kind::Array).is_some() {
        return Some(List::at(&read.reply, FieldPath::default()));
    }

    let is_paged = is_asked_in_pages || field_names(&read.reply).any(tells_of_more);
    if !is_paged && has_id(&read.reply) {
        return None;
    }
    let opens =
        |slot: &Slot<'_>| slot.place.steps().len() < MAX_DEPTH && !is_aside(slot.key) && !has_id(&slot.view);
    let fields = slots(&read.reply, &FieldPath::default(), opens);
    let noun = singular(&noun(read.operation));
    let lists = fields.iter().filter(|slot| slot.may_be(Kind::Array) && !is_aside(slot.key));
    let ranked: Vec<_> = lists.map(|slot| (rank(slot, &noun), slot)).collect();
    let (best, list) = ranked.iter().min_by_key(|(rank, _)| *rank)?;
    if ranked.iter().filter(|(rank, _)| rank == best).count() > 1 {
        return None;
    }

    let is_envelope = |slot: &Slot<'_>| {
        list.place.steps().starts_with(slot.place.steps())
            || !list.place.steps().starts_with(&slot.place.steps()[..slot.place.steps().len() - 1])
            || is_aside(slot.key)
            || PagingWord::of(slot.key).is_some()
            || is_listed_in(ENVELOPE_NAMES, &slot.name())
    };
    let is_named = best.naming <= Naming::Usual && !read.operation.path.ends_with('}');
    let has_signs = || fields.iter().any(|slot| tells_of_more(slot.key) && is_envelope(slot));
    (is_paged || is_named || fields.iter().all(is_envelope) || has_signs())
        .then(|| List::at(&read.reply, list.place.clone()))
}

/// Whether a field of this name is about pages even in what looks like one record, as `after` is not.
pub fn tells_of_more(name: &str) -> bool {
    match PagingWord::of(name) {
        Some(PagingWord::Next) => has_any("next cursor continuation token", &words(name)),
        Some(PagingWord::Pages) => name != "pages",
        word => word == Some(PagingWord::More),
    }
}

/// The lowest is the likeliest list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_scalars: bool,
    naming: Naming,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    AsPath,
    Usual,
    LikePath,
    Other,
}

fn rank(list: &Slot<'_>, noun: &str) -> Rank {
    let name = singular(&list.name());
    let naming = match () {
        () if name == noun => Naming::AsPath,
        () if is_listed_in(LIST_NAMES, &list.name()) => Naming::Usual,
        () if !noun.is_empty() && (name.contains(noun) || noun.contains(&name)) => Naming::LikePath,
        () => Naming::Other,
    };
    let item = form(&list.view, Kind::Array).map(|list| list.items());
    let has_scalars = item.is_some_and(|item| !item.kinds().is_empty() && !item.is(Kind::Object));
    Rank { has_scalars, naming, depth: list.place.steps().len() }
}

/// A name such as `payment_links` is a list's own.
fn is_aside(key: &str) -> bool {
    let words = words(key);
    has_any(ASIDE_WORDS, &words[..words.len().min(1)]) || has_any("error warning", &words)
}

pub fn has_id(object: &View<'_>) -> bool {
    field_names(object).any(|name| name.eq_ignore_ascii_case("id"))
}

/// What the path says is listed: its last segment that is no variable and no verb.
fn noun(operation: &Operation) -> String {
    let segments = operation.path.rsplit('/').filter(|segment| !segment.starts_with('{'));
    let nouns = segments.map(|segment| {
        let mut words = words(segment.split('.').next().unwrap_or_default());
        words.retain(|word| !is_listed_in(READS, word) && !is_listed_in(NOT_NOUNS, word));
        words.concat()
    });
    nouns.into_iter().find(|noun| !noun.is_empty()).unwrap_or_default()
}

fn singular(noun: &str) -> String {
    match noun.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if ["sses", "ches", "xes"].iter().any(|end| noun.ends_with(end)) => {
            noun[..noun.len() - 2].to_owned()
        }
        None if noun.ends_with("ss") => noun.to_owned(),
        None => noun.strip_suffix('s').unwrap_or(noun).to_owned(),
    }
}
