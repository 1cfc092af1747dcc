//! Ids and domains: a name for each operation, and for the group that it belongs to.

use std::collections::{HashMap, HashSet};

use tillgate_core::text::words;

use super::paths::{is_version, segments};
use crate::normalize::Operation;

/// Tags that leave a domain this large, and holding most of the API, tell an agent nothing.
const OVERSIZED_DOMAIN: usize = 40;

pub fn name_operations(operations: &mut [Operation]) {
    assign_ids(operations);
    assign_domains(operations);
}

fn snake(text: &str) -> String {
    words(text).join("_")
}

/// An id depends on its own operation only, so that adding another never moves it to a new owner.
fn assign_ids(operations: &mut [Operation]) {
    let uses = count(operations.iter().map(|operation| operation.id.clone()));
    let is_own = |id: &str| !id.is_empty() && uses[id] == 1;
    let mut taken: HashSet<String> = uses.keys().filter(|id| is_own(id)).cloned().collect();
    let mut unnamed: Vec<&mut Operation> =
        operations.iter_mut().filter(|operation| !is_own(&operation.id)).collect();
    unnamed.sort_by_key(|operation| operation.route());
    for operation in unnamed {
        let route = snake(&operation.route().replace('{', " by {"));
        let wanted = if operation.id.is_empty() { route } else { format!("{}_{route}", operation.id) };
        let numbered = (2..).map(|number| format!("{wanted}_{number}"));
        operation.id =
            [wanted.clone()].into_iter().chain(numbered).find(|id| !taken.contains(id)).unwrap_or_default();
        taken.insert(operation.id.clone());
    }
}

fn assign_domains(operations: &mut [Operation]) {
    let tag_of = |operation: &Operation| operation.tags.first().map(|tag| snake(tag)).unwrap_or_default();
    let sizes = count(operations.iter().map(tag_of));
    let total = operations.len();
    let is_telling =
        |tag: &str| !tag.is_empty() && (sizes[tag] < OVERSIZED_DOMAIN || sizes[tag] * 5 < total * 4);
    let shared = shared_segments(operations);
    for operation in operations {
        let tag = tag_of(operation);
        let literal = segments(&operation.path).skip(shared).find(|s| !s.contains('{') && !is_version(s));
        let by_path = literal.map(|segment| snake(segment.split('.').next().unwrap_or(segment)));
        let by_path =
            by_path.or_else(|| Some(snake(segments(&operation.path).last()?.split(['.', '{']).next()?)));
        operation.domain = match by_path.filter(|name| !name.is_empty()) {
            _ if is_telling(&tag) => tag,
            Some(name) => name,
            None => "general".to_owned(),
        };
    }
}

/// How many leading segments all paths have in common, short of a whole path.
fn shared_segments(operations: &[Operation]) -> usize {
    let first: Vec<&str> =
        operations.first().map(|operation| segments(&operation.path).collect()).unwrap_or_default();
    let in_common = |operation: &Operation| {
        let own: Vec<&str> = segments(&operation.path).collect();
        own[..own.len().saturating_sub(1)].iter().zip(&first).take_while(|(a, b)| a == b).count()
    };
    operations.iter().map(in_common).min().unwrap_or(0)
}

fn count(names: impl Iterator<Item = String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}
