//! Tool arguments of which one lies inside another.

use std::fs;

use tempfile::TempDir;

/// The generator's errors for a tool with these arguments, on a body that is open or closed.
fn errors(arguments: &str, takes_any_field: bool) -> String {
    let schema =
        format!("{{properties: {{name: {{type: string}}}}, additionalProperties: {takes_any_field}}}");
    let operation =
        format!("{{operationId: add, requestBody: {{content: {{application/json: {{schema: {schema}}}}}}}}}");
    let spec =
        format!("openapi: 3.0.3\ninfo: {{title: Acme, version: '1'}}\npaths: {{/a: {{post: {operation}}}}}");
    let manifest =
        format!("name: acme\nspec: api.yaml\ntools: {{add: {{operation: add, arguments: {arguments}}}}}");
    let project = TempDir::new().unwrap();
    let folder = project.path().join("spec");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("api.yaml"), spec).unwrap();
    fs::write(folder.join("server.yaml"), manifest).unwrap();
    tillgate_codegen::check(project.path()).err().map(|errors| errors.to_string()).unwrap_or_default()
}

#[test]
fn only_an_open_object_that_comes_first_may_hold_another_argument() {
    assert_eq!(errors("{rest: body, name: body.name}", true), "");
    assert!(errors("{name: body.name, rest: body}", true).contains("would overwrite each other"));
    assert!(errors("{rest: body, name: body.name}", false).contains("would overwrite each other"));
}
