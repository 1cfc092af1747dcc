//! A reply's body as an agent gets it: selected, masked, with its amounts, and within the limit.

use serde_json::{Map, Value};
use tillgate_core::catalog::{Effect, Profile};
use tillgate_core::text::prefix;
use tillgate_core::{FieldPath, Step};

use super::bound::shrunk;
use super::paging;
use crate::guard::{Masker, mask};
use crate::model::Call;
use crate::model::json::Node;
use crate::model::json::cut::{self, Cut, Loss, Taken, size};
use crate::pipeline::scales::in_major_units;
use crate::pipeline::{Context, Server};

/// The rest of a result's limit is for the message and the other fields.
const MAX_DATA_BYTES: usize = 19_500;
const MAX_ATTEMPTS: usize = 8;
const MAX_NOTES: usize = 3;
const MAX_NAMES: usize = 20;

/// What a result says of a body.
#[derive(Clone, Default)]
pub struct Data {
    pub value: Value,
    pub amounts: Map<String, Value>,
    pub notes: Vec<String>,
    pub is_cut: bool,
    /// Whether items of the page are left out, so that the way to the next page is not to be shown.
    pub is_page_unfinished: bool,
    /// The `fields` that select those items, and the paging fields that were held back.
    pub next_fields: Vec<String>,
}

pub struct Shaper<'a> {
    pub profile: &'a Profile,
    pub masker: &'a Masker,
    pub call: &'a Call,
    pub fields: &'a [FieldPath],
    pub revealed: &'a [FieldPath],
}

impl<'a> Shaper<'a> {
    /// For every field, and no secret.
    pub fn whole(server: &'a Server, call: &'a Call) -> Self {
        Self {
            profile: &server.catalog.profile,
            masker: &server.guards.masker,
            call,
            fields: &[],
            revealed: &[],
        }
    }

    /// Shrinks the budget until all fits, since masks and amounts take room too.
    pub async fn shape(&self, context: &Context, root: Option<&Node<'_>>) -> Data {
        let Some(root) = root else { return Data::default() };
        let mut budget = MAX_DATA_BYTES;
        for _ in 0..MAX_ATTEMPTS {
            let (mut data, borrowed) = self.cut(root, budget);
            data.amounts = in_major_units(context, self.call, &data.value).await;
            borrowed.iter().for_each(|place| drop(place.remove(&mut data.value)));
            // Masks, spelled-out characters and amounts seldom even double a reply; the last bound catches the rest.
            if root.text.len() <= MAX_DATA_BYTES / 8 {
                return data;
            }
            match size(&(&data.value, &data.amounts, &data.next_fields)) {
                size if size <= MAX_DATA_BYTES => return data,
                size => budget = budget.min(root.text.len()) * MAX_DATA_BYTES / size * 19 / 20,
            }
        }
        let note = "The reply is too large to show. Select a part with `fields`.".to_owned();
        Data { notes: vec![note], is_cut: true, is_page_unfinished: true, ..Data::default() }
    }

    /// The body, masked, in at most `limit` bytes. It is for errors, which have no amounts or pages.
    pub fn shape_plainly(&self, root: &Node<'_>, limit: usize) -> Data {
        let (value, cuts, _) = self.masked(root, &[], limit);
        let data = fit(value, limit);
        Data { is_cut: data.is_cut || !cuts.is_empty(), ..data }
    }

    fn masked(
        &self,
        root: &Node<'_>,
        fields: &[FieldPath],
        budget: usize,
    ) -> (Value, Vec<Cut>, Vec<FieldPath>) {
        let Taken { mut value, cuts, borrowed } = cut::take(root, fields, &self.companions(fields), budget);
        self.masker.json_revealing(&mut value, self.revealed);
        for cut in &cuts {
            if let Loss::Text { keep, margin, .. } = cut.loss {
                end_text(&mut value, &self.under_masked_keys(&cut.shown_at), keep, margin);
            }
        }
        (value, cuts, borrowed)
    }

    fn cut(&self, root: &Node<'_>, budget: usize) -> (Data, Vec<FieldPath>) {
        let (mut fields, mut notes) = self.existing_fields(root);
        let signs = paging::Signs::of(paging::rule_of(self.call), root, &fields);
        fields.extend(signs.fields);
        notes.extend(signs.unfinished.iter().take(MAX_NOTES).map(|(list, length)| {
            format!(
                "There is more: {} has {length} items, and `fields` stops short of the last.",
                self.name(list)
            )
        }));
        let (value, cuts, mut hidden) = self.masked(root, &fields, budget);
        let mut data = Data { value, notes, is_cut: !cuts.is_empty(), ..Data::default() };
        for (rank, cut) in cuts.iter().rev().enumerate() {
            let note = self.explain(cut, root, &mut data, &mut hidden);
            data.notes.extend((rank < MAX_NOTES).then_some(note));
        }
        if !data.next_fields.is_empty() {
            data.notes.push(
                "For the rest, repeat this call with `fields` set to `next_fields`, until there is none. \
                 Selecting fewer fields of each item fits more."
                    .to_owned(),
            );
        }
        (data, hidden)
    }

    /// If none of the fields exists, the whole reply is more use than an empty one.
    fn existing_fields(&self, root: &Node<'_>) -> (Vec<FieldPath>, Vec<String>) {
        let (mut existing, mut missing) = (Vec::new(), Vec::new());
        for field in self.fields {
            match field.steps() {
                steps if root.has(steps) => existing.push(field.clone()),
                // The result's own `data` is easily taken for a part of the path.
                [Step::Key(first), rest @ ..] if first == "data" && root.has(rest) => {
                    existing.push(rest.into())
                }
                _ => missing.push(field.to_string()),
            }
        }
        let note = || {
            format!(
                "The reply has no {}. At its top it has {}.",
                self.listed(&missing),
                self.listed(root.names())
            )
        };
        (existing, (!missing.is_empty()).then(note).into_iter().collect())
    }

    /// The fields that give a selected amount its meaning, or show that a selected `value` is a secret.
    fn companions(&self, fields: &[FieldPath]) -> Vec<&str> {
        if fields.is_empty() {
            return Vec::new();
        }
        let profile = self.profile;
        let places =
            profile.amounts.fields.iter().flat_map(|field| field.currency.iter().chain(&field.scale));
        let mut names: Vec<&str> = places.filter_map(|place| place.steps().first()?.as_key()).collect();
        names.extend(profile.environment.reply.as_deref());
        let may_be_value = |step: &Step| step.as_key().is_none_or(mask::is_labelled);
        if fields.iter().any(|field| field.steps().last().is_some_and(may_be_value)) {
            names.extend(mask::LABELS);
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Says what was cut, and how to get it. Paging fields that would skip it go to `hidden`.
    fn explain(&self, cut: &Cut, root: &Node<'_>, data: &mut Data, hidden: &mut Vec<FieldPath>) -> String {
        let name = self.name(&cut.place);
        let is_read = self.call.effect == Effect::Read;
        let (shown, total, rest) = match &cut.loss {
            Loss::Text { total, .. } => {
                return format!("The text of {name} is cut: it has {total} characters.");
            }
            Loss::Unreadable => return format!("{name} is cut: it is nested too deeply, or malformed."),
            Loss::Fields(left_out) => {
                let advice = if is_read { " Select them with `fields`." } else { "" };
                return format!("For size, {name} is cut: it also has {}.{advice}", self.listed(left_out));
            }
            Loss::Items { shown, total, rest } => (shown, total, rest),
        };
        let mut note = format!("For size, {name} is cut to {shown} of its {total} items.");
        let is_page = !cut.place.steps().iter().any(|step| matches!(step, Step::Index(_)));
        let page_size = is_page.then(|| paging::size_argument(self.call)).flatten();
        // A write can't be repeated to see more, and needs its links. One with a page size is a search.
        if !is_read && page_size.is_none() {
            return note;
        }
        let around = paging::fields_around(paging::rule_of(self.call), root, &cut.place);
        let beside = |place: &FieldPath| -> Vec<FieldPath> {
            around.iter().map(|(depth, key)| FieldPath::from(&place.steps()[..*depth]).key(key)).collect()
        };
        let held: Vec<String> = beside(&cut.place).iter().map(FieldPath::to_string).collect();
        hidden.extend(beside(&cut.shown_at));
        data.is_page_unfinished |= is_page;
        if !held.is_empty() {
            note +=
                &format!(" Following {} would skip the others, so that is held back.", self.listed(&held));
        }
        if let Some(argument) = page_size {
            note += &format!(" With `{argument}` at {shown} or less, a page fits.");
        }
        let onward = rest.iter().map(FieldPath::to_string).chain(held);
        let onward = onward.map(|place| self.masker.text(&place).into_owned());
        if is_read && is_page {
            let new: Vec<String> = onward.filter(|place| !data.next_fields.contains(place)).collect();
            data.next_fields.extend(new);
        } else if is_read {
            note += &format!(" Its other items are at `fields`: {}.", onward.collect::<Value>());
        }
        note
    }

    fn name(&self, place: &FieldPath) -> String {
        if place.is_empty() { "the reply".to_owned() } else { self.listed([place.to_string()]) }
    }

    fn under_masked_keys(&self, place: &FieldPath) -> FieldPath {
        let masked =
            |step: &Step| step.as_key().map_or(step.clone(), |key| Step::Key(self.masker.text(key).into()));
        place.steps().iter().map(masked).collect::<Vec<_>>()[..].into()
    }

    /// Masked before they are shortened, and here, since the journal keeps the message.
    fn listed(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let quoted = |name: &str| format!("`{}`", prefix(&self.masker.text(name), 60));
        let mut names = names.into_iter();
        let shown: Vec<String> = names.by_ref().take(MAX_NAMES).map(|name| quoted(name.as_ref())).collect();
        match names.count() {
            _ if shown.is_empty() => "no fields".to_owned(),
            0 => shown.join(", "),
            more => format!("{} and {more} more", shown.join(", ")),
        }
    }
}

/// `value`, which is masked already, cut if it must be.
pub fn fit(value: Value, limit: usize) -> Data {
    let is_cut = size(&value) > limit;
    Data { value: if is_cut { shrunk(&value, limit) } else { value }, is_cut, ..Data::default() }
}

/// As [`fit`], with no copy of what is cut.
pub fn fitted(value: &Value, limit: usize) -> Value {
    if size(value) > limit { shrunk(value, limit) } else { value.clone() }
}

/// Completes a [`Loss::Text`].
pub fn end_text(value: &mut Value, place: &FieldPath, keep: usize, margin: usize) {
    if let Some(text) = place.get(value).and_then(Value::as_str).filter(|text| *text != mask::REMOVED) {
        let kept = format!("{}…", prefix(text, keep.min(text.len().saturating_sub(margin))));
        place.set(value, kept.into());
    }
}
