//! A reply's body as an agent gets it: selected, masked, with its amounts, and within the limit.

use serde_json::{Map, Value, json};
use tillgate_core::catalog::{Effect, Location};
use tillgate_core::text::{prefix, words};
use tillgate_core::{FieldPath, Step};

use super::cut::{Cut, Node, Taken};
use crate::pipeline::Reply;
use crate::{Call, Context, Server, money};

/// The contract's limit is in characters, and no text has more characters than bytes.
pub const MAX_RESULT_BYTES: usize = 25_000;
/// The rest is for the message and the other fields.
const MAX_DATA_BYTES: usize = 19_500;
const MAX_ATTEMPTS: usize = 8;
const MAX_NOTES: usize = 3;
const MAX_NAMES: usize = 20;
const PAGING_WORDS: [&str; 11] = [
    "cursor",
    "next",
    "more",
    "after",
    "offset",
    "page",
    "pagination",
    "paging",
    "links",
    "continuation",
    "last",
];
const PAGE_SIZE_NAMES: [&str; 8] =
    ["limit", "count", "perpage", "pagesize", "size", "maxresults", "displaysize", "top"];

/// What a result says of a body.
#[derive(Clone, Default)]
pub struct Data {
    pub value: Value,
    pub amounts: Map<String, Value>,
    pub notes: Vec<String>,
    pub is_cut: bool,
}

/// A reply's body as JSON text: other text as a string, and anything else by its type and size.
pub fn as_json_text(reply: &Reply) -> std::borrow::Cow<'_, str> {
    let media_type = reply.header("content-type").unwrap_or_default();
    let bytes = reply.body.as_deref().unwrap_or_default();
    let is_text = ["json", "text/", "xml", "urlencoded"].iter().any(|sign| media_type.contains(sign))
        || (!media_type.contains("pdf") && !bytes.contains(&0) && std::str::from_utf8(bytes).is_ok());
    if is_text {
        reply.text()
    } else {
        json!({"media_type": media_type, "bytes": bytes.len()}).to_string().into()
    }
}

pub struct Shaper<'a> {
    pub server: &'a Server,
    pub call: &'a Call,
    pub fields: &'a [FieldPath],
    pub revealed: &'a [FieldPath],
}

impl Shaper<'_> {
    /// Shrinks the budget until all fits, since masks and amounts take room too.
    pub async fn shape(&self, context: &Context, text: &str) -> Data {
        let mut budget = MAX_DATA_BYTES;
        for _ in 0..MAX_ATTEMPTS {
            let (mut data, borrowed) = self.cut(text, budget);
            data.amounts = money::in_major_units(context, self.call, &data.value).await;
            borrowed.iter().for_each(|place| remove(&mut data.value, place));
            let Some(smaller) = smaller_budget(&data, text, budget) else { return data };
            budget = smaller;
        }
        too_large()
    }

    /// As [`Self::shape`], for what has no amounts to show.
    pub fn shape_plainly(&self, text: &str, limit: usize) -> Data {
        let mut budget = limit;
        for _ in 0..MAX_ATTEMPTS {
            let (data, _) = self.cut(text, budget);
            match data.value.to_string().len() {
                size if size <= limit => return data,
                size => budget = budget * limit / size * 9 / 10,
            }
        }
        too_large()
    }

    /// `value`, which is masked already, cut if it must be.
    pub fn fit(&self, value: Value, limit: usize) -> Data {
        match value.to_string() {
            text if text.len() > limit => self.shape_plainly(&text, limit),
            _ => Data { value, ..Data::default() },
        }
    }

    fn cut(&self, text: &str, budget: usize) -> (Data, Vec<FieldPath>) {
        if text.trim().is_empty() {
            return Default::default();
        }
        let quoted;
        let root = match Node::parse(text) {
            Some(root) => root,
            None => {
                quoted = Value::from(text).to_string();
                Node::parse(&quoted).expect("a string is JSON")
            }
        };
        let (fields, mut notes) = self.existing_fields(&root);
        let companions = if fields.is_empty() { Vec::new() } else { self.companions() };
        let Taken { mut value, cuts, borrowed } = root.take(&fields, &companions, budget);
        self.server.masker.json_revealing(&mut value, self.revealed);
        let explained: Vec<String> = cuts.iter().map(|cut| self.finish(cut, &root, &mut value)).collect();
        notes.extend(explained.into_iter().rev().take(MAX_NOTES));
        (Data { value, amounts: Map::new(), notes, is_cut: !cuts.is_empty() }, borrowed)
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
        let note =
            || format!("The reply has no {}. At its top it has {}.", listed(&missing), listed(&root.names()));
        (existing, (!missing.is_empty()).then(note).into_iter().collect())
    }

    /// The fields that give a selected amount its meaning.
    fn companions(&self) -> Vec<&str> {
        let profile = &self.server.profile;
        let places =
            profile.amounts.fields.iter().flat_map(|field| field.currency.iter().chain(&field.scale));
        places
            .filter_map(|place| place.steps().first()?.as_key())
            .chain(profile.environment.reply.as_deref())
            .collect()
    }

    /// Completes a cut, and says how to get the rest.
    fn finish(&self, cut: &Cut, root: &Node<'_>, value: &mut Value) -> String {
        let name =
            |place: &FieldPath| if place.is_empty() { "the reply".to_owned() } else { format!("`{place}`") };
        let is_read = self.call.effect == Effect::Read;
        match cut {
            Cut::Text { place, keep, total } => {
                if let Some(text) = place.get(value).and_then(Value::as_str) {
                    let kept = format!("{}…", prefix(text, *keep));
                    place.set(value, kept.into());
                }
                format!("The text of {} is cut: it has {total} characters.", name(place))
            }
            Cut::Fields { place, left_out } => {
                let advice = if is_read { " Select them with `fields`." } else { "" };
                format!("For size, {} is cut: it also has {}.{advice}", name(place), listed(left_out))
            }
            Cut::Items { place, shown, total, rest } => {
                let cut = format!("For size, {} is cut to {shown} of its {total} items.", name(place));
                if !is_read {
                    return cut;
                }
                let is_paging = |key: &&str| {
                    place.steps().first().and_then(Step::as_key).is_some_and(|list| list != *key)
                        && is_about_paging(key)
                };
                let paging: Vec<&str> = root.names().into_iter().filter(is_paging).collect();
                paging.iter().for_each(|key| remove(value, &FieldPath::default().key(key)));
                let rest: Vec<String> = rest
                    .iter()
                    .map(FieldPath::to_string)
                    .chain(paging.iter().map(|key| (*key).to_owned()))
                    .collect();
                let withheld = match paging.is_empty() {
                    true => String::new(),
                    false => format!(
                        " Following {} would skip the others, so that is held back until the last is shown.",
                        listed(&paging)
                    ),
                };
                let smaller = self
                    .page_size()
                    .map(|size| format!(" Or start again with `{size}` at {shown} or less."))
                    .unwrap_or_default();
                format!(
                    "{cut}{withheld} For the next ones, repeat this call with `fields`: {}.{smaller} Selecting fewer fields of each item fits more.",
                    json!(rest)
                )
            }
        }
    }

    fn page_size(&self) -> Option<FieldPath> {
        let parameters = &self.server.catalog.details(self.call.operation).parameters;
        let mut in_query = parameters.iter().filter(|parameter| parameter.location == Location::Query);
        let size =
            in_query.find(|parameter| PAGE_SIZE_NAMES.contains(&words(&parameter.name).concat().as_str()))?;
        Some(self.call.name_of(&FieldPath::from("query").key(&size.name)))
    }
}

fn smaller_budget(data: &Data, text: &str, budget: usize) -> Option<usize> {
    // Masking lengthens text by less than this, so a small reply needs no measuring.
    const MAX_GROWTH: usize = 9;
    let amounts: usize =
        data.amounts.iter().map(|(place, shown)| place.len() + shown.as_str().map_or(0, str::len) + 8).sum();
    if text.len().saturating_mul(MAX_GROWTH) + amounts <= MAX_DATA_BYTES {
        return None;
    }
    let size = data.value.to_string().len() + amounts;
    (size > MAX_DATA_BYTES).then(|| budget.min(text.len()) * MAX_DATA_BYTES / size * 19 / 20)
}

fn too_large() -> Data {
    Data {
        notes: vec!["The reply is too large to show. Select a part with `fields`.".to_owned()],
        is_cut: true,
        ..Data::default()
    }
}

fn is_about_paging(key: &str) -> bool {
    words(key).iter().any(|word| PAGING_WORDS.contains(&word.as_str())) || matches!(key, "meta" | "_meta")
}

fn listed<S: AsRef<str>>(names: &[S]) -> String {
    let shown: Vec<String> =
        names.iter().take(MAX_NAMES).map(|name| format!("`{}`", prefix(name.as_ref(), 40))).collect();
    match names.len().saturating_sub(MAX_NAMES) {
        _ if names.is_empty() => "no fields".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

fn remove(root: &mut Value, place: &FieldPath) {
    let Some((Step::Key(key), parents)) = place.steps().split_last() else { return };
    let parent = parents.iter().try_fold(root, |value, step| match step {
        Step::Index(index) => value.get_mut(index),
        _ => value.get_mut(step.as_key()?),
    });
    parent.and_then(Value::as_object_mut).map(|fields| fields.shift_remove(key));
}
