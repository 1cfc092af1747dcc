//! Typed tools' schemas, which every model API must accept.

use serde_json::{Value, json};

use crate::project::{Project, assert_has, spec_taking};

const TOOL: &str = "tools: {add: {operation: POST /a}}";

/// The schema of a tool over this body, checked against what model APIs demand.
#[track_caller]
fn tool_schema(body: &str, schemas: &str) -> Value {
    let tool = Project::new(&spec_taking(body, schemas), TOOL).tool();
    assert!(tool["input_schema"].len() < 5_000 && !tool["description"].is_empty());
    let schema: Value = serde_json::from_str(&tool["input_schema"]).unwrap();
    assert_eq!(schema["type"], "object");
    assert_portable(&schema);
    schema
}

fn assert_portable(schema: &Value) {
    let keywords = ["type", "description", "enum", "items", "properties", "required"];
    assert!(schema.as_object().unwrap().keys().all(|key| keywords.contains(&key.as_str())), "{schema}");
    match schema["type"].as_str().expect("one type") {
        "array" => assert_portable(&schema["items"]),
        kind => assert_ne!(kind, "null"),
    }
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!((1..=64).contains(&key.len()), "{key}");
        assert!(key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-'), "{key}");
        assert_portable(property);
    }
}

#[test]
fn any_body_gives_a_portable_schema() {
    let long_key = format!("{{properties: {{{}: {{}}}}}}", "k".repeat(80));
    let itself = "{$ref: '#/components/schemas/A'}";
    for (body, schemas) in [
        ("{oneOf: [{properties: {card: {}}}, {properties: {iban: {}}}]}", ""),
        ("{properties: {list: {type: array}, any: {}, count: {type: integer, format: uint}}}", ""),
        ("{properties: {'created[gte]': {}, 'né': {}, '': {}, inner: {properties: {'a.b': {}}}}}", ""),
        ("{type: array, items: {type: 'null'}}", ""),
        (&long_key, ""),
        (itself, "A: {type: array, items: {$ref: '#/components/schemas/A'}}"),
        (itself, "A: {oneOf: [{type: array, items: {$ref: '#/components/schemas/A'}}, {type: string}]}"),
        (itself, "A: {properties: {next: {$ref: '#/components/schemas/A'}}}"),
    ] {
        assert_ne!(tool_schema(body, schemas)["properties"], json!({}), "{body}");
    }
}

#[test]
fn optional_means_not_required_and_read_only_is_left_out() {
    let body = "{required: [id, op], properties: {id: {readOnly: true}, op: {enum: ['<', '<=']}, \
        note: {type: string, nullable: true}, tag: {type: [string, 'null']}}}";
    let text = json!({"type": "string"});
    let properties = json!({"op": {"type": "string", "enum": ["<", "<="]}, "note": text, "tag": text});
    assert_eq!(
        tool_schema(body, ""),
        json!({"type": "object", "properties": properties, "required": ["op"]})
    );
}

#[test]
fn a_field_never_clashes_with_our_arguments_or_with_rust() {
    let body = "{properties: {confirm: {type: boolean}, self: {}, type: {}}}";
    let schema = tool_schema(body, "");
    assert_eq!(
        schema["properties"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["body_confirm", "self", "type"]
    );
    let source = Project::new(&spec_taking(body, ""), TOOL).output().into_values().collect::<String>();
    assert_has(&source, &["pub self_: Option<String>", "pub type_: Option<String>"]);
}

#[test]
fn a_large_schema_sheds_detail_and_then_is_refused() {
    let body = |count: usize| {
        let fields = (0..count).map(|n| format!("field_{n}: {{description: {}}}", "word ".repeat(60)));
        format!("{{properties: {{{}}}}}", fields.collect::<Vec<_>>().join(", "))
    };
    assert_eq!(tool_schema(&body(100), "")["properties"].as_object().unwrap().len(), 100);
    assert_has(&Project::new(&spec_taking(&body(300), ""), TOOL).errors(), &["List fewer `arguments`"]);
}
