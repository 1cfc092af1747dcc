//! The little that is kept of an operation's replies. They are never validated.

use indexmap::IndexMap;
use tillgate_core::text::plain;

use crate::load::Node;

const MAX_FIELDS: usize = 60;
/// How many schemas are read for one reply, however they are combined.
const MAX_PARTS: usize = 16;
/// How many fields of a schema and values of an enum are read, since every operation may share them.
const MAX_READ: usize = 200;

#[derive(Default)]
pub struct Reply<'a> {
    /// The `Accept` header, where it isn't `application/json`.
    pub accept: Option<String>,
    pub fields: Vec<String>,
    pub states: Vec<(String, Vec<String>)>,
    pub schema: Option<Node<'a>>,
}

pub fn read<'a>(operation: &Node<'a>) -> Reply<'a> {
    let Ok(responses) = operation.get("responses").follow() else { return Reply::default() };
    let mut successes = responses.entries();
    successes.retain(|(status, _)| status.starts_with('2') || *status == "default");
    successes.sort_by_key(|(status, _)| *status);
    let successes: Vec<Node<'_>> =
        successes.iter().filter_map(|(_, response)| response.follow().ok()).collect();

    let mut offered: Vec<(String, Node<'_>)> = Vec::new();
    for response in &successes {
        let content = response.get("content").entries();
        offered.extend(
            content.into_iter().map(|(media_type, media)| (media_type.to_owned(), media.get("schema"))),
        );
        let owner = if operation.find("produces").is_some() { operation.clone() } else { operation.root() };
        offered.extend(
            owner.texts("produces").into_iter().map(|media_type| (media_type, response.get("schema"))),
        );
    }
    let best = offered
        .into_iter()
        .min_by_key(|(media_type, _)| (!media_type.contains("json"), media_type != "application/json"));
    let (accept, schema) = best.unzip();
    let schema = schema.or_else(|| Some(successes.first()?.get("schema")));
    let properties = schema.clone().map(properties).unwrap_or_default();
    let states = properties.iter().filter_map(|(name, field)| {
        let values: Vec<String> =
            field.follow().ok()?.value["enum"].as_array()?.iter().take(MAX_READ).map(plain).collect();
        (!values.is_empty()).then(|| ((*name).to_owned(), values))
    });
    Reply {
        accept: accept.filter(|media_type| media_type != "application/json"),
        states: states.collect(),
        fields: properties.keys().take(MAX_FIELDS).map(|name| (*name).to_owned()).collect(),
        schema,
    }
}

fn properties(schema: Node<'_>) -> IndexMap<&str, Node<'_>> {
    let mut found = IndexMap::new();
    let mut pending = vec![schema];
    for _ in 0..MAX_PARTS {
        let Some(part) = pending.pop() else { break };
        let Ok(part) = part.follow() else { continue };
        found.extend(part.get("properties").first_entries(MAX_READ));
        let firsts = ["oneOf", "anyOf"].map(|key| part.get(key).items().into_iter().next());
        pending.extend(part.get("allOf").items().into_iter().rev().chain(firsts.into_iter().flatten()));
    }
    found
}
