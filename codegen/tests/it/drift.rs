//! Keeping `generated/` current, and what a reviewer is told of a change.

use crate::project::{Project, assert_has, spec, spec_taking};

#[test]
fn any_edit_fails_the_check_until_generate_undoes_it() {
    type Edit = fn(&Project);
    let edits: [(Edit, &str); 5] = [
        (|p| _ = p.write("spec/api.yaml", spec("{/b: {get: {}}}")), "acme/catalog.rs"),
        (
            |p| _ = p.write("spec/server.yaml", "{name: acme, spec: api.yaml, approval: client}"),
            "acme/profile.json",
        ),
        (|p| _ = p.write("generated/acme/mod.rs", "// by hand"), "acme/mod.rs"),
        (|p| _ = p.write("generated/old/tools/left.rs", ""), "old/tools/left.rs"),
        (|p| std::fs::remove_file(p.path("generated/acme/index.txt")).unwrap(), "acme/index.txt"),
    ];
    for (edit, stale) in edits {
        let project = Project::new(&spec("{/a: {get: {}}}"), "");
        project.generate();
        edit(&project);
        let before = project.files("");
        assert!(project.check().unwrap().stale_files.contains(&stale.to_owned()), "{stale}");
        let drift_test = std::panic::catch_unwind(|| tillgate_codegen::assert_current(project.path("")));
        assert_has(drift_test.unwrap_err().downcast_ref::<String>().unwrap(), &["Run `tillgate generate`"]);
        assert_eq!(project.files(""), before, "a check wrote something");
        project.generate();
        tillgate_codegen::assert_current(project.path(""));
        assert!(!project.path("generated/old").exists());
    }
}

#[test]
fn a_checkout_with_windows_line_endings_is_current() {
    let project = Project::new(&spec("{/a: {get: {}}}"), "");
    for (name, text) in project.output() {
        project.write(&format!("generated/{}", name.display()), text.replace('\n', "\r\n"));
    }
    assert!(project.check().unwrap().is_current());
}

#[test]
fn sources_with_a_mistake_leave_generated_as_it_was() {
    let project = Project::new(&spec("{/a: {get: {}}}"), "");
    let before = project.output();
    assert!(tillgate_codegen::generate(&project.write("spec/api.yaml", "[").path("")).is_err());
    assert_eq!(project.files("generated"), before);
}

#[test]
fn operations_that_come_go_or_change_class_are_reported() {
    let project = Project::new(&spec("{/a: {post: {}}, /b: {get: {}}}"), "");
    project.generate();
    project.write("spec/api.yaml", spec("{/a: {post: {}}, /c: {get: {}, put: {}}}"));
    project.write("spec/server.yaml", "{name: acme, spec: api.yaml, effects: {write: [POST /a]}}");
    let expected = [
        "acme-mcp: added operation GET /c (get_c)",
        "acme-mcp: changed effect class of POST /a (post_a): money -> write",
        "acme-mcp: added operation PUT /c (put_c): a new write, of class money",
        "acme-mcp: removed operation GET /b (get_b)",
    ];
    assert_eq!(project.check().unwrap().changes, expected);
    assert_eq!(project.generate().changes, expected);
}

#[test]
fn a_change_that_breaks_a_tools_callers_is_reported() {
    for (before, after, expected) in [
        ("{a: {}, b: {}}", "{a: {}}", "`b` is removed"),
        ("{a: {}}", "{a: {required: true}}", "`a` is now required"),
        ("{a: {type: integer}}", "{a: {type: string}}", "`a` was integer and is now string"),
        ("{a: {enum: [x, y]}}", "{a: {enum: [x, z]}}", "`a` no longer takes y"),
        ("{a: {items: {enum: [x, y]}}}", "{a: {items: {enum: [x]}}}", "`a` no longer takes y"),
        (
            "{a: {items: {}}}",
            "{a: {items: {type: integer}}}",
            "`a` was array of string and is now array of integer",
        ),
        ("{a: {properties: {b: {}, c: {}}}}", "{a: {properties: {b: {}}}}", "`a.c` is removed"),
        ("{a: {type: integer}}", "{a: {type: number}, b: {properties: {c: {required: true}}}}", ""),
    ] {
        let spec = |fields| spec_taking(&format!("{{properties: {fields}}}"), "");
        let project = Project::new(&spec(before), "tools: {add: {operation: POST /a}}");
        project.generate();
        let changes = project.write("spec/api.yaml", spec(after)).check().unwrap().changes.concat();
        assert_eq!(changes.replace("acme-mcp: breaking change to tool add: ", ""), expected);
    }
}
