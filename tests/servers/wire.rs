//! Holds a bundled server's typed tools to what arrives at its stand-in.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tillgate::{Definition, FieldPath};
use tillgate_sandbox::{Request, Sandbox};
use tillgate_testbed::Client;

/// `base`, with the fields of `more` added or replaced.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// The requests since the last look, other than GETs.
pub fn take_writes(sandbox: &Sandbox) -> Vec<Request> {
    sandbox.take_received().into_iter().filter(|request| request.method != "GET").collect()
}

/// The text of what the person was asked last.
#[track_caller]
pub fn last_question(client: &mut Client) -> String {
    tillgate_core::text::plain(&client.questions.pop().expect("nobody was asked")["message"])
}

/// Each tool with the name of every argument that it takes, listed or not.
pub fn accepted_arguments(definition: &Definition) -> BTreeMap<String, BTreeSet<String>> {
    let names = |binding: &str| {
        let binding: Value = serde_json::from_str(binding).unwrap();
        binding["arguments"].as_object().unwrap().keys().cloned().collect()
    };
    definition
        .tools
        .iter()
        .filter(|tool| !tool.is_internal)
        .map(|tool| (tool.name.to_string(), names(&tool.binding)))
        .collect()
}

/// Asks the catalog for the request with this line and body, asserts that just that arrives, and returns the result.
pub fn send_as_written(
    client: &mut Client,
    sandbox: &Sandbox,
    definition: &Definition,
    line: &str,
    body: &Value,
) -> Value {
    let wanted = Request::new(line);
    let fitting = definition.operations.iter().filter(|operation| operation.method.name() == wanted.method);
    let fitting =
        fitting.filter_map(|operation| Some((&operation.id, path_values(&operation.path, &wanted.path)?)));
    let (id, path) =
        fitting.min_by_key(|(_, path)| path.len()).unwrap_or_else(|| panic!("no operation has {line}"));
    let query: BTreeMap<String, String> = wanted.query_pairs().into_iter().collect();
    let arguments = json!({"operation_id": id, "path": path, "query": query, "body": body, "confirm": true});
    sandbox.take_received();
    let result = client.call(&format!("{}_call_operation", definition.prefix), arguments);
    let is_it =
        |sent: &Request| sent.method == wanted.method && sent.path.ends_with(&format!("/v1{}", wanted.path));
    let sent = sandbox.take_received().into_iter().find(is_it).unwrap_or_else(|| panic!("{line}: {result}"));
    assert_eq!((sent.query_pairs().into_iter().collect(), &unstamped(&sent)), (query, body), "{line}");
    result
}

/// Its body, without the reference that the server adds to a Spreedly charge.
pub fn unstamped(sent: &Request) -> Value {
    let (mut body, metadata) = (sent.json(), FieldPath::from("transaction.transaction_metadata"));
    if metadata.key("tillgate_ref").remove(&mut body).is_some() && metadata.get(&body) == Some(&json!({})) {
        metadata.remove(&mut body);
    }
    body
}

/// The values that make `path` of `template`.
fn path_values<'a>(template: &'a str, path: &'a str) -> Option<BTreeMap<&'a str, &'a str>> {
    let mut values = BTreeMap::new();
    for (pattern, segment) in template.split('/').zip(path.split('/')) {
        match pattern.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            Some((name, suffix)) => _ = values.insert(name, segment.strip_suffix(suffix)?),
            None if pattern == segment => {}
            None => return None,
        }
    }
    (template.split('/').count() == path.split('/').count()).then_some(values)
}
