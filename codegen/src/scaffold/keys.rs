//! Finds where a spec takes idempotency keys.

use std::collections::BTreeMap;

use serde_json::Value;
use tillgate_core::catalog::Location;
use tillgate_core::schema::View;

use crate::emit::visible_json as quoted;
use crate::load::Documents;
use crate::normalize::Api;

pub fn section(api: &Api, documents: &Documents) -> String {
    let (mut headers, mut fields) = (Vec::new(), Vec::new());
    for details in api
        .operations
        .iter()
        .filter(|operation| !operation.method.is_safe())
        .map(|operation| &operation.details)
    {
        let input = View::new(&details.input, &api.shared.schemas);
        for parameter in details.parameters.iter().filter(|parameter| parameter.location == Location::Header)
        {
            let described = input.property("headers").and_then(|group| group.property(&parameter.name));
            // PayPal's is called a request id, and described as how long "the server stores keys".
            let description = described.map(|view| view.description().to_lowercase()).unwrap_or_default();
            if is_about_keys(&parameter.name)
                || is_about_keys(&description)
                || description.contains("stores keys")
            {
                headers.push(parameter.name.as_str());
            }
        }
        let names = input.property("body").map(|body| body.all_property_names()).unwrap_or_default();
        fields.extend(names.into_iter().filter(|name| is_about_keys(name)));
    }
    let (header, field) = (commonest(headers), commonest(fields));
    let place = match (header, field) {
        (None, None) if documents.nodes().any(|top| mentions_keys(top.value)) => {
            "  # The spec speaks of idempotency and declares no key, so this is the standard header.\n  header: Idempotency-Key\n".to_owned()
        }
        (None, None) => {
            return "# The spec has no idempotency key, so a write whose answer is lost is never sent again.\n# idempotency:\n#   header: Idempotency-Key\n#   valid_for: 24h\n".to_owned();
        }
        _ => [("header", header), ("body", field)].iter().filter_map(|(key, name)| Some(format!("  {key}: {}\n", quoted(&(*name)?)))).collect(),
    };
    format!(
        "idempotency:\n{place}  # Keys are sent, but a write whose answer is lost is sent again only once you have checked\n  \
         # for how long the platform honours a key, and said so here.\n  # valid_for: 24h\n"
    )
}

fn is_about_keys(text: &str) -> bool {
    text.to_lowercase().contains("idempoten")
}

fn mentions_keys(value: &Value) -> bool {
    match value {
        Value::String(text) => text.contains("dempotency"),
        Value::Array(items) => items.iter().any(mentions_keys),
        Value::Object(fields) => fields.values().any(mentions_keys),
        _ => false,
    }
}

fn commonest(names: Vec<&str>) -> Option<&str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    names.into_iter().for_each(|name| *counts.entry(name).or_default() += 1);
    counts.into_iter().max_by_key(|(_, count)| *count).map(|(name, _)| name)
}
