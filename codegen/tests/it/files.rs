//! Files as people save and arrange them, overlays, and path prefixes.

use crate::project::{Project, assert_has, spec, taking};

const SPEC: &str = "openapi: 3.0.3
info: {title: Café, version: '1.10'}
paths:
  /refunds:
    post:
      description: |
        Refunds a payment.
        In full, or in part.
      parameters: [{name: day, in: query, schema: {enum: ['2020-08-27']}}]
";
const MANIFEST: &str = "name: acme
spec: api.yaml
headers: {Version: '2020-08-27', Minor: '1.10'}
tools:
  refund:
    operation: POST /refunds
    description: |
      One line.
      Another.
";

#[test]
fn a_file_gives_the_same_output_however_it_was_saved() {
    let output = |save: fn(&str) -> Vec<u8>| {
        Project::empty().write("spec/api.yaml", save(SPEC)).write("spec/server.yaml", save(MANIFEST)).output()
    };
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{FEFF}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\'', "").into(),
        |text| format!("# Saved by hand.\n---\n{text}...\n").into(),
        |text| text.trim_end().into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let clean = output(|text| text.into());
    ways.into_iter().for_each(|way| assert_eq!(output(way), clean));
}

#[test]
fn json_and_yaml_give_the_same_output() {
    let json = r#"{"openapi": "3.0.3", "info": {"title": "Caf\u00e9", "version": 1.10}, "paths": {"/refunds": {"post": {
        "description": "Refunds a payment.\nIn full, or in part.",
        "parameters": [{"name": "day", "in": "query", "schema": {"enum": ["2020-08-27"]}}]}}}}"#;
    assert_eq!(Project::new(&format!("\u{FEFF}{json}"), "").output(), Project::new(SPEC, "").output());
}

fn spec_in_several_files() -> Project {
    let files = Project::empty();
    files
        .write("api/api.yaml", spec("{/a: {$ref: 'paths/a.yaml'}}"))
        .write(
            "api/paths/a.yaml",
            format!("post: {}", taking("{$ref: '../../common/my%20types.json#/Order'}")),
        )
        .write(
            "common/my types.json",
            r##"{"Order": {"properties": {"total": {"$ref": "#/Total"}}}, "Total": {"$ref": "money.yaml"}}"##,
        )
        .write("common/money.yaml", "{type: integer, minimum: 1}");
    files
}

#[test]
fn references_resolve_against_their_own_file_and_new_copies_them_all() {
    let draft = || Project::drafted_from(&spec_in_several_files().path("api/api.yaml")).unwrap();
    let project = draft();
    let catalog = project.catalog();
    assert!(catalog.accepts("POST /a", r#"{"body": {"total": 1}}"#));
    assert!(!catalog.accepts("POST /a", r#"{"body": {"total": 0}}"#));
    assert_eq!(project.files(""), draft().files(""), "the output depends on the folder");
}

#[test]
fn a_reference_never_reads_a_hidden_file() {
    let files = spec_in_several_files();
    files
        .write("common/money.yaml", "$ref: ../.keys/config.json")
        .write(".keys/config.json", r#"{"enum": ["hunter2"]}"#);
    let project = Project::drafted_from(&files.path("api/api.yaml")).unwrap();
    assert!(project.files("").values().all(|text| !text.contains("hunter2")));
    assert_has(&project.warnings(), &["hidden"]);
}

fn with_overlay(actions: &str) -> Project {
    let paths = "{/a: {get: {parameters: [{name: x, in: query}, {name: y, in: query}, {name: z, in: query}]}}, /b: {get: {}}}";
    let project = Project::new(&spec(paths), "overlays: [fix.yaml]");
    project.write("spec/fix.yaml", format!("overlay: 1.0.0\nactions:\n{actions}"));
    project
}

#[test]
fn an_overlay_updates_copies_and_removes_in_order() {
    let catalog = with_overlay(
        "- {target: \"$.paths['/a'].get.parameters[?@.name != 'y']\", remove: true}
- {target: \"$.paths['/a'].get.parameters\", update: {name: w, in: query}}
- {target: $.paths, update: {/c: {}}}
- {target: \"$.paths['/c']\", copy: \"$.paths['/a']\"}
- {target: \"$.paths['/b']\", remove: true}",
    )
    .catalog();
    assert_eq!(catalog.routes(), ["GET /a", "GET /c"]);
    let names: Vec<&String> =
        catalog.operations["GET /c"].details.parameters.iter().map(|p| &p.name).collect();
    assert_eq!(names, ["y", "w"]);
}

#[test]
fn an_overlay_edits_the_file_that_it_extends() {
    let project = Project::new(&spec("{/a: {$ref: a.yaml}}"), "overlays: [fix.yaml]");
    project
        .write("spec/a.yaml", "get: {}")
        .write("spec/fix.yaml", "extends: a.yaml\nactions: [{target: $, update: {put: {}}}]");
    assert_eq!(project.catalog().routes(), ["GET /a", "PUT /a"]);
}

#[test]
fn each_faulty_action_is_reported_with_its_line() {
    let actions =
        "- {target: $.gone, remove: true}\n- {target: $.paths./a, remove: true}\n- {target: $, updat: {}}";
    let expected = [
        "fix.yaml:3: `$.gone` matches nothing",
        "fix.yaml:4: `$.paths./a` is not a JSONPath",
        "fix.yaml:5: `updat`",
        "`update`?",
    ];
    assert_has(&with_overlay(actions).errors(), &expected);
}

#[test]
fn an_overlay_cant_grow_a_spec_without_bound() {
    let doubling =
        (0..40).map(|n| format!("- {{target: $, update: {{x{n}: {{}}}}}}\n- {{target: $.x{n}, copy: $}}\n"));
    let doubling = format!(
        "- {{target: $, update: {{text: {}}}}}\n{}",
        "a".repeat(200_000),
        doubling.collect::<String>()
    );
    assert_has(&with_overlay(&doubling).errors(), &["adds more than the limit"]);
    let nested = |leaf: &str| format!("{}{leaf}{}", "{a: ".repeat(100), "}".repeat(100));
    let deepening = format!(
        "- {{target: $, update: {}}}\n- {{target: $..end, update: {}}}",
        nested("{end: {}}"),
        nested("1")
    );
    assert_has(&with_overlay(&deepening).errors(), &["fix.yaml:4: the result is nested deeper"]);
}

fn with_prefixes(rules: &str) -> Project {
    let paths = "
  /cards/{id}: {get: {operationId: Bank.show, tags: [Cards]}}
  /bank/rates: {get: {operationId: Bank.rates}}
  /cards/{key}: {get: {operationId: Shop.show, tags: [Gifts]}}
  /shop/cards/{id}: {get: {operationId: showGift}}";
    Project::new(&spec(paths), &format!("path_prefixes: [{rules}]"))
}

#[test]
fn the_first_prefix_rule_that_fits_decides() {
    let project = with_prefixes(
        "{prefix: bank/, namespace: Bank.}, {prefix: /gift, tag: Gif*}, {prefix: /late, namespace: Bank.}",
    );
    let expected =
        ["GET /bank/cards/{id}", "GET /bank/rates", "GET /gift/cards/{key}", "GET /shop/cards/{id}"];
    assert_eq!(project.catalog().routes(), expected);
}

#[test]
fn operations_that_end_up_at_one_path_are_both_named() {
    assert_has(
        &with_prefixes("{prefix: /shop, tag: Cards}").errors(),
        &["`Bank.show`", "`showGift`", "GET /shop/cards/{id}"],
    );
    assert_has(&with_prefixes("{prefix: /shop, tag: Gifts}").errors(), &["`Shop.show`", "`showGift`"]);
    let both_moved = with_prefixes("{prefix: /v1/shop, tag: Gifts}, {prefix: /v1, namespace: showGift}");
    assert_has(&both_moved.errors(), &["`Shop.show`", "`showGift`"]);
}
