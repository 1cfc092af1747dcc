//! Tool arguments of which one lies inside another.

use crate::project::{Project, spec_taking};

/// The generator's errors for a tool with these arguments, on a body that is open or closed.
fn errors(arguments: &str, takes_any_field: bool) -> String {
    let schema =
        format!("{{properties: {{name: {{type: string}}}}, additionalProperties: {takes_any_field}}}");
    let rules = format!("tools: {{add: {{operation: POST /a, arguments: {arguments}}}}}");
    Project::new(&spec_taking(&schema, ""), &rules).errors()
}

#[test]
fn only_an_open_object_that_comes_first_may_hold_another_argument() {
    assert_eq!(errors("{rest: body, name: body.name}", true), "");
    assert!(errors("{name: body.name, rest: body}", true).contains("would overwrite each other"));
    assert!(errors("{rest: body, name: body.name}", false).contains("would overwrite each other"));
}
