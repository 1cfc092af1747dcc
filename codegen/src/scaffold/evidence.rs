//! Suggests where money writes could be stamped. Only in comments, since a stamp changes what is sent.

use std::collections::HashMap;

use serde_json::{Map, Value, json};
use tillgate_core::FieldPath;
use tillgate_core::catalog::{Method, template_variables};
use tillgate_core::schema::View;

use super::amounts::DetectedAmounts;
use super::entry::entry;
use crate::curate::stamp_length;
use crate::openapi::{Api, Operation};
use crate::paging::Read;
use crate::yaml::prefix_lines;

const MAP: &str = "metadata";
const KEY: &str = "tillgate_ref";

pub fn section(api: &Api, money: &DetectedAmounts) -> String {
    let with_method = |method| api.operations.iter().filter(move |operation| operation.method == method);
    let lists: HashMap<&str, &Operation> = with_method(Method::Get).map(|get| (&*get.path, get)).collect();
    let rules: Vec<Value> = with_method(Method::Post)
        .filter(|write| money.is_about_money(write))
        .filter_map(|write| rule(api, write, lists.get(&*write.path)?))
        .collect();
    if rules.is_empty() {
        return String::new();
    }
    let advice = "\
# With a stamp in its metadata, a write whose reply is lost can settle itself. Uncomment a rule once you have
# checked that no payer sees the metadata, and narrow its read under `with` if you can.
";
    advice.to_owned() + &prefix_lines("# ", &entry("evidence", rules))
}

/// Only where the write takes the map, and both its reply and the items of its collection have it.
fn rule(api: &Api, write: &Operation, list: &Operation) -> Option<Value> {
    let schemas = &api.shared.schemas;
    let (input, map) = (View::new(&write.details.input, schemas), FieldPath::from("body").key(MAP));
    input.at(map.steps())?;
    stamp_length(&input, &map.key(KEY), false).ok()?;
    let paging = Read::new(list, schemas).suggested().paging?;
    let has_map = |fields: &[String]| fields.iter().any(|field| field == MAP);
    let needs_more = View::new(&list.details.input, schemas).required().iter().any(|group| *group != "path");
    let is_list = !paging.items.is_empty() && !list.path.ends_with('}');
    if !is_list || needs_more || !has_map(&paging.fields) || !has_map(&write.details.returns) {
        return None;
    }
    let places = template_variables(&list.path).map(|name| FieldPath::from("path").key(name).to_string());
    let with: Map<String, Value> = places.map(|place| (place.clone(), place.into())).collect();
    let mut look = json!({"read": list.route(), "found_at": format!("{MAP}.{KEY}")});
    if !with.is_empty() {
        look["with"] = with.into();
    }
    Some(json!({"operations": [write.route()], "reference": map.key(KEY), "look": [look]}))
}
