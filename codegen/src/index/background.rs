//! What the spec says about tags and replies. Only search needs it, so the catalog doesn't keep it.

use std::collections::HashMap;

use tillgate_core::catalog::Method;
use tillgate_core::text::{prefix, shorten};

use crate::load::{Documents, Node};
use crate::normalize::{Operation, clean};

const MAX_BYTES: usize = 400;
/// Bounds the cleaning of a description, some of which are whole manuals.
const MAX_SOURCE_BYTES: usize = 1500;
const MAX_ENVELOPE_FIELDS: usize = 5;

#[derive(Default)]
pub struct Background {
    by_tag: HashMap<String, String>,
    /// By the operation's place in the spec.
    replies: HashMap<String, String>,
}

impl Background {
    pub fn read(documents: &Documents) -> Self {
        let root = documents.root();
        let tags = root.get("tags").items();
        let by_tag = tags.iter().filter_map(|tag| Some((tag.text("name")?, description(tag)?))).collect();
        let items = root.get("paths").entries().into_iter().filter_map(|(_, item)| item.follow().ok());
        let operations =
            items.flat_map(|item| item.entries()).filter(|(key, _)| Method::parse(key).is_some());
        let replies = operations.filter_map(|(_, node)| {
            let operation = node.follow().ok()?;
            Some((operation.to_string(), description(&resource(&operation)?)?))
        });
        Self { by_tag, replies: replies.collect() }
    }

    pub fn of(&self, operation: &Operation) -> String {
        let tag = operation.tags.first().and_then(|tag| self.by_tag.get(tag));
        tag.into_iter().chain(self.replies.get(&operation.place)).flat_map(|text| [text, " "]).collect()
    }
}

fn description(node: &Node<'_>) -> Option<String> {
    let text = node.text("description").filter(|text| !text.is_empty())?;
    Some(shorten(&clean(prefix(&text, MAX_SOURCE_BYTES)), MAX_BYTES))
}

/// The schema of the thing that the operation returns, out of its list or envelope.
fn resource<'a>(operation: &Node<'a>) -> Option<Node<'a>> {
    let (_, response) =
        operation.get("responses").entries().into_iter().find(|(status, _)| status.starts_with('2'))?;
    let response = response.follow().ok()?;
    let media = response.get("content").entries().into_iter().next().map_or(response, |(_, media)| media);
    let reply = first_form(&media.get("schema"))?;
    let fields = reply.get("properties").entries();
    let is_envelope = fields.len() <= MAX_ENVELOPE_FIELDS;
    let inner =
        fields.iter().filter(|(name, _)| is_envelope && !name.contains("error") && !name.contains("link"));
    let mut inner =
        inner.filter_map(|(_, field)| first_form(field)).filter(|field| field.find("properties").is_some());
    inner.next().or(Some(reply))
}

fn first_form<'a>(schema: &Node<'a>) -> Option<Node<'a>> {
    let schema = schema.follow().ok()?;
    let schema = schema.find("items").unwrap_or(schema).follow().ok()?;
    let first = ["anyOf", "oneOf"].iter().find_map(|key| schema.get(key).items().into_iter().next());
    first.unwrap_or(schema).follow().ok()
}
