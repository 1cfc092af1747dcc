//! What in a reply leads to the next page. Followed from a list that is cut, it would skip items.

use indexmap::{IndexMap, IndexSet};
use std::borrow::Cow;

use serde_json::{Map, Value};
use tillgate_core::catalog::{Paging, ReplyPlace};
use tillgate_core::text::prefix;
use tillgate_core::{FieldPath, PagingWord, Step, promises_more};

use crate::guard::Masker;
use crate::model::Call;
use crate::model::json::{Node, Shape};
use crate::upstream::Reply;

/// How many items of a list are looked at for lists inside them.
const MAX_ITEMS: usize = 100;
/// An object that only says where the pages are is no longer.
const MAX_PAGING_BYTES: usize = 4_000;
const MAX_PAGING_FIELDS: usize = 100;
const MAX_HEADERS: usize = 8;

/// The paging fields beside the list at `place` and beside the objects around it, up to an enclosing
/// list's item. Each is given by its depth on the way there, and its name.
pub fn fields_around<'a>(
    rule: Option<&Paging>,
    root: &Node<'a>,
    place: &FieldPath,
) -> Vec<(usize, Cow<'a, str>)> {
    let (mut found, mut node) = (Vec::new(), root.clone());
    for (depth, step) in place.steps().iter().enumerate() {
        match step {
            Step::Key(own) => {
                let here = FieldPath::from(&place.steps()[..depth]);
                let beside =
                    node.fields().filter(|(key, field)| key != own && leads_on(rule, &here.key(key), field));
                found.extend(beside.take(MAX_PAGING_FIELDS).map(|(key, _)| (depth, key)));
            }
            _ => found.clear(),
        }
        let Some(child) = node.child(step) else { break };
        node = child;
    }
    found
}

/// What a selection leaves out that would have told of more items.
#[derive(Default)]
pub struct Signs<'r> {
    rule: Option<&'r Paging>,
    /// The fields to show as well.
    pub fields: IndexSet<FieldPath>,
    /// The lists whose end is not selected, with their lengths. Their cursors would skip that end.
    pub unfinished: IndexMap<FieldPath, usize>,
}

impl<'r> Signs<'r> {
    pub fn of(rule: Option<&'r Paging>, root: &Node<'_>, selection: &[FieldPath]) -> Self {
        let mut signs = Self { rule, ..Self::default() };
        let mut finished = IndexSet::new();
        for field in selection {
            signs.visit(root, field.steps(), &FieldPath::default(), &mut finished);
        }
        signs.unfinished.retain(|list, _| !finished.contains(list));
        signs
    }

    /// Whether `steps` take a list in `node` to its end. `finished` gets those lists.
    fn visit(
        &mut self,
        node: &Node<'_>,
        steps: &[Step],
        place: &FieldPath,
        finished: &mut IndexSet<FieldPath>,
    ) -> bool {
        let is_in_item = place.steps().iter().any(|step| step.as_key().is_none());
        match (node.shape(), steps.split_first()) {
            (Shape::List, next) => {
                // A key applies to each item.
                let (step, rest) =
                    next.filter(|(step, _)| step.as_key().is_none()).unwrap_or((&Step::Each, steps));
                let taken = node.items().enumerate().filter(|(at, _)| step.takes(*at) && !rest.is_empty());
                let inside = place.then(std::slice::from_ref(step));
                for (_, item) in taken.take(MAX_ITEMS) {
                    self.visit(&item, rest, &inside, finished);
                }
                let count = node.count();
                let is_past_end = matches!(*step, Step::Index(from) | Step::Range(from, _) if from >= count);
                let is_finished = count == 0 || is_past_end || step.takes(count - 1);
                if is_finished {
                    finished.insert(place.clone());
                } else if !is_in_item {
                    self.unfinished.insert(place.clone(), count);
                }
                is_finished
            }
            (Shape::Object, None) => node.fields().any(|(_, field)| field.text.starts_with('[')),
            (Shape::Object, Some((step @ Step::Key(own), rest))) => {
                let has_list =
                    node.child(step).is_some_and(|child| self.visit(&child, rest, &place.key(own), finished));
                let rule = self.rule;
                // Each item would repeat its links, so within one only a plain "there is more" counts.
                let is_sign = |key: &str, field: &Node<'_>| match is_in_item {
                    true => field.text == "true" && PagingWord::of(key).is_some_and(PagingWord::leads_on),
                    false => {
                        leads_on(rule, &place.key(key), field) || gives_extent(rule, &place.key(key), field)
                    }
                };
                let beside =
                    node.fields().filter(|(key, field)| has_list && key != own && is_sign(key, field));
                self.fields.extend(beside.map(|(key, _)| place.key(&key)));
                has_list
            }
            _ => false,
        }
    }
}

/// Whether the rule names the field at `place`, or something inside it.
fn is_declared<'a>(declared: impl IntoIterator<Item = Option<&'a ReplyPlace>>, place: &FieldPath) -> bool {
    let is_within = |known: &ReplyPlace| matches!(known, ReplyPlace::Body(known) if known.steps().starts_with(place.steps()));
    declared.into_iter().flatten().any(is_within)
}

/// It says that there is more and leads nowhere, so it is never held back.
fn gives_extent(rule: Option<&Paging>, place: &FieldPath, field: &Node<'_>) -> bool {
    let text = field.text.trim_matches('"');
    let is_number_or_flag = text.parse::<u64>().is_ok() || text.parse::<bool>().is_ok();
    rule.is_some_and(|rule| is_declared([rule.total.as_ref(), rule.pages.as_ref()], place))
        || is_number_or_flag && place.last_key().and_then(PagingWord::of).is_some()
}

/// By the rule, and by its name, since a reply may have ways on that the rule doesn't take.
fn leads_on(rule: Option<&Paging>, place: &FieldPath, field: &Node<'_>) -> bool {
    if field.text == "null" {
        return false;
    }
    if rule.is_some_and(|rule| is_declared([rule.onward.next(), rule.more.as_ref()], place)) {
        return true;
    }
    let mut inner = field.fields().filter_map(|(key, _)| PagingWord::of(&key));
    field.text.len() <= MAX_PAGING_BYTES
        && match place.last_key().and_then(PagingWord::of) {
            Some(PagingWord::Envelope) if matches!(field.shape(), Shape::Object) => inner.next().is_some(),
            Some(PagingWord::Last) => field.text.parse::<bool>().is_err(),
            word => word.into_iter().chain(inner).any(PagingWord::leads_on),
        }
}

/// `Link`, and other headers without which an agent could not get to the next page.
pub fn headers(rule: Option<&Paging>, masker: &Masker, reply: &Reply) -> Map<String, Value> {
    let declared = || {
        rule.into_iter().flat_map(|rule| {
            [rule.onward.next(), rule.more.as_ref(), rule.total.as_ref(), rule.pages.as_ref()]
        })
    };
    let is_paging =
        |(name, value): &(&str, &str)| match *name {
            "link" => promises_more(name, &(*value).into()),
            _ => declared().any(
                |known| matches!(known, Some(ReplyPlace::Header(known)) if known.eq_ignore_ascii_case(name)),
            ) || PagingWord::of(name).is_some_and(|word| word != PagingWord::Extent),
        };
    let shown = |text| prefix(&masker.identifier(text), MAX_PAGING_BYTES).to_owned();
    reply
        .headers()
        .filter(is_paging)
        .take(MAX_HEADERS)
        .map(|(name, value)| (shown(name), shown(value).into()))
        .collect()
}

/// The argument that sets how many items a page has, as the caller would write it.
pub fn size_argument(call: &Call) -> Option<FieldPath> {
    let input = call.operation.input_schema();
    // A search that is not classed as a read has no rule.
    let by_name = |group: &str| {
        let names = input.property(group)?.all_property_names();
        let name = names.into_iter().find(|name| PagingWord::of(name) == Some(PagingWord::Size))?;
        Some(FieldPath::from(group).key(name))
    };
    let declared = rule_of(call).and_then(|rule| rule.size.clone());
    Some(call.name_of(&declared.or_else(|| ["query", "body"].into_iter().find_map(by_name))?))
}

pub fn rule_of(call: &Call) -> Option<&Paging> {
    call.operation.rules().paging.as_ref()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_the_rule_names_is_held_back_and_kept_whatever_it_is_called() {
        let root = Node::parse(r#"{"rader":[1,2],"weiter":{"marke":"m2"},"anzahl":9,"name":"x"}"#).unwrap();
        let rule =
            r#"{"onward": {"cursor": {"send": "query.m", "next": "weiter.marke"}}, "total": "anzahl"}"#;
        let rule: Paging = serde_json::from_str(rule).unwrap();
        assert_eq!(fields_around(Some(&rule), &root, &"rader".into()), [(0, "weiter".into())]);
        let kept = Signs::of(Some(&rule), &root, &["rader".into()]).fields;
        assert_eq!(Vec::from_iter(kept), ["weiter".into(), "anzahl".into()]);
    }

    #[test]
    fn a_selection_past_the_end_does_not_stop_short() {
        let root = Node::parse(r#"{"data":[1,2,3],"has_more":true}"#).unwrap();
        for (field, is_short) in
            [("data[5:]", false), ("data[3:9]", false), ("data[3]", false), ("data[1:2]", true)]
        {
            let signs = Signs::of(None, &root, &[field.into()]);
            assert_eq!(signs.unfinished.len(), usize::from(is_short), "{field}");
            assert_eq!(signs.fields.contains(&FieldPath::from("has_more")), !is_short, "{field}");
        }
    }
}
