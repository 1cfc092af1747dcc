//! The tool tables in docs/servers/ come from the servers' own tool lists.

use std::path::Path;

use serde_json::Value;
use tillgate_core::catalog::{CATALOG_TOOLS, WORK_TOOLS};
use tillgate_core::text::plain;
use tillgate_testbed::Launch;

const UPDATE: &str = "TILLGATE_UPDATE_DOCS";
const OPENING: &str = "<!-- tools: ";
const CLOSING: &str = "<!-- /tools -->";
/// Arguments that the pages explain once.
const CONTROLS: [&str; 4] = ["confirm", "repeat_of", "fields", "organization_id"];

#[test]
fn the_tool_tables_in_the_docs_are_current() {
    let (mut stale, mut tables) = (Vec::new(), 0);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/servers")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        tables += page.matches(OPENING).count();
        match filled(&page) {
            current if current == page => {}
            current if std::env::var(UPDATE).is_ok_and(|value| value == "1") => {
                std::fs::write(path, current).unwrap()
            }
            _ => stale.push(path),
        }
    }
    assert!(tables > 0, "no page has `{OPENING}`");
    assert!(
        stale.is_empty(),
        "{stale:?} are out of date. Run `{UPDATE}=1 cargo test --test servers tool_tables`."
    );
}

fn filled(page: &str) -> String {
    let Some((before, rest)) = page.split_once(OPENING) else { return page.to_owned() };
    let (binary, rest) = rest.split_once(" -->").expect("the end of the opening marker");
    let (_, after) = rest.split_once(CLOSING).expect(CLOSING);
    format!("{before}{OPENING}{binary} -->\n{}{CLOSING}{}", table(binary), filled(after))
}

fn table(binary: &str) -> String {
    let program = Path::new(env!("CARGO_BIN_EXE_tillgate"))
        .with_file_name(format!("{binary}{}", std::env::consts::EXE_SUFFIX));
    let (prefix, flags) = switches(binary);
    let list = |flags: &[String]| {
        let launch = Launch::new(&program).env(&format!("{prefix}_TOOLSETS"), "all");
        flags.iter().fold(launch, |launch, flag| launch.env(flag, "true")).start().tools()
    };
    let by_default = list(&[]);
    let by_flag: Vec<_> = flags.iter().map(|flag| (flag, list(std::slice::from_ref(flag)))).collect();
    let catalog: Vec<_> = CATALOG_TOOLS
        .iter()
        .chain(&WORK_TOOLS)
        .map(|name| format!("{}_{name}", prefix.to_lowercase()))
        .collect();
    let own = list(&flags).into_iter().filter(|tool| !catalog.contains(&plain(&tool["name"])));
    let surface: Value = serde_json::from_str(&generated(binary, "surface.json")).unwrap();
    let rows = own.map(|tool| {
        let needed = by_flag.iter().find(|(_, tools)| tools.contains(&tool) && !by_default.contains(&tool));
        row(&tool, kind(&tool, &surface), needed.map(|(flag, _)| flag.as_str()))
    });
    format!(
        "| Tool | Kind | Arguments (`*` if required) | Description |\n|---|---|---|---|\n{}\nThe catalog tools reach every operation: `{}`.\n",
        rows.collect::<String>(),
        catalog.join("`, `")
    )
}

fn generated(binary: &str, file: &str) -> String {
    let folder = Path::new(env!("OUT_DIR")).join(binary.trim_end_matches("-mcp").replace('-', "_"));
    std::fs::read_to_string(folder.join(file)).unwrap_or_else(|_| panic!("`{binary}` is no bundled server"))
}

/// The effect of the tool's operation. A hand-written write has none to look up, and may reach any.
fn kind<'a>(tool: &Value, surface: &'a Value) -> &'a str {
    let route = surface["tools"][plain(&tool["name"])]["operation"].as_str().unwrap_or_default();
    match surface["operations"][route].as_str().and_then(|entry| entry.split(' ').next()) {
        Some(effect) => effect,
        None if tool["annotations"]["readOnlyHint"] == true => "read",
        None => "up to money",
    }
}

/// The prefix of a server's variables, and the flags of its categories.
fn switches(binary: &str) -> (String, Vec<String>) {
    let (module, profile): (_, Value) =
        (generated(binary, "mod.rs"), serde_json::from_str(&generated(binary, "profile.json")).unwrap());
    let prefix = module.split("prefix: Borrowed(\"").nth(1).and_then(|rest| rest.split('"').next()).unwrap();
    let flags =
        profile["categories"].as_array().into_iter().flatten().map(|category| plain(&category["flag"]));
    (prefix.to_uppercase(), flags.collect())
}

fn row(tool: &Value, kind: &str, flag: Option<&str>) -> String {
    let schema = &tool["inputSchema"];
    let is_required =
        |name: &str| schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let arguments: Vec<String> = names
        .filter(|name| !CONTROLS.contains(name))
        .map(|name| format!("`{name}{}`", if is_required(name) { "*" } else { "" }))
        .collect();
    let description = plain(&tool["description"]).replace('|', "\\|").replace('\n', " ");
    let needs = flag.map(|flag| format!(" Needs `{flag}`.")).unwrap_or_default();
    format!("| `{}` | {kind} | {} | {description}{needs} |\n", plain(&tool["name"]), arguments.join(", "))
}
