//! The five tools that reach every operation.

mod describe;
mod line;
mod outline;
mod search;

use serde_json::Value;
use tillgate_core::catalog::Effect;
use tillgate_core::did_you_mean;
use tillgate_core::text::shorten;

use super::Toolbox;
use super::spec::{Reach, ToolSpec};
use crate::model::{Arguments, Call, Controls, Flow, Halt, ToolResult};
use crate::pipeline::{Context, Server};

const SEARCH: &str = r#"{"properties":{
    "query":{"type":"string","description":"Keywords, or the task in plain words."},
    "domain":{"type":"string"},
    "method":{"type":"string"},
    "kind":{"type":"string","enum":["read","write"]},
    "limit":{"type":"integer"},
    "include_admin_only":{"type":"boolean"}}}"#;
const DESCRIBE: &str = r#"{"properties":{
    "operation_id":{"type":"string"},
    "field":{"type":"string","description":"A folded part to open, as in body.shipping."}},
    "required":["operation_id"]}"#;
const CALL: &str = r#"{"properties":{
    "operation_id":{"type":"string","description":"An id, or METHOD /path/{key}."},
    "path":{"type":"object"},
    "query":{"type":"object"},
    "headers":{"type":"object"},
    "body":{"type":"object","description":"Or an array or text, where the operation takes one."},
    "fields":{"type":"array","items":{"type":"string"},"description":"Parts of the reply to keep, as in data[].id."}},
    "required":["operation_id"]}"#;
const CALL_ARGUMENTS: [&str; 9] =
    ["operation_id", "path", "query", "headers", "body", "fields", "confirm", "repeat_of", "agent_note"];

#[derive(Clone, Copy)]
pub enum CatalogTool {
    ListDomains,
    Search,
    Describe,
    Read,
    Call,
}

impl CatalogTool {
    /// In the order of [`tillgate_core::catalog::CATALOG_TOOLS`].
    pub const ALL: [Self; 5] = [Self::ListDomains, Self::Search, Self::Describe, Self::Read, Self::Call];

    pub fn spec(self, server: &Server) -> ToolSpec {
        let name = server.tool_name(tillgate_core::catalog::CATALOG_TOOLS[self as usize]);
        match self {
            Self::ListDomains => {
                ToolSpec::new(name, "Lists the API's domains, with the number of operations in each.", "{}")
            }
            Self::Search => {
                let description = format!(
                    "Finds operations of {}, best first. Start here for whatever has no tool of its own.",
                    server.definition.title
                );
                ToolSpec::new(name, description, SEARCH)
            }
            Self::Describe => ToolSpec::new(
                name,
                "Shows an operation's arguments, effect and an example. Use it before the first call.",
                DESCRIBE,
            ),
            Self::Read => ToolSpec {
                reach: Reach::Any,
                ..ToolSpec::new(name, "Runs an operation that only reads.", CALL)
            },
            Self::Call if server.guards.policy.is_read_only() => ToolSpec {
                reach: Reach::Any,
                ..ToolSpec::new(
                    name,
                    "Runs an operation. This server is read-only, and refuses writes.",
                    CALL,
                )
            },
            Self::Call => {
                let description = "Runs any operation. A write is only previewed unless confirm is true. An identical write is sent once; \
                    for an intended second one, pass the first's write_id as repeat_of.";
                ToolSpec {
                    reach: Reach::Any,
                    effect: Effect::Money,
                    ..ToolSpec::new(name, description, CALL)
                }
            }
        }
    }

    pub async fn call(self, toolbox: &Toolbox, context: &Context, arguments: Arguments) -> Flow<ToolResult> {
        let server = &context.server;
        let text = |name| arguments.get(name).and_then(Value::as_str);
        Ok(match self {
            Self::ListDomains => search::list_domains(server).into(),
            Self::Search => search::search(server, &arguments)?.into(),
            Self::Describe => {
                describe::describe(toolbox, text("operation_id").unwrap_or_default(), text("field"))?.into()
            }
            Self::Read => {
                let mut call = call_from(server, arguments)?;
                call.is_for_reads = true;
                context.call(call).await?.into()
            }
            Self::Call => context.call(call_from(server, arguments)?).await?.into(),
        })
    }
}

pub fn call_from(server: &Server, mut arguments: Arguments) -> Flow<Call> {
    let controls = Controls::take(server, &mut arguments)?;
    if let Some(name) = arguments.keys().find(|name| !CALL_ARGUMENTS.contains(&name.as_str())) {
        let (name, hint) = (shorten(name, 100), did_you_mean(name, CALL_ARGUMENTS));
        return Err(Halt::refused(format!(
            "`{name}` is not an argument of this tool.{hint} An operation's own go inside `path`, `query`, `headers` or `body`."
        )));
    }
    let Some(Value::String(name)) = arguments.shift_remove("operation_id") else {
        return Err(Halt::refused(format!(
            "`operation_id` is required, as text. {} finds ids.",
            server.tool_name("search_operations")
        )));
    };
    Ok(Call::new(server.resolve(&name)?, Value::Object(arguments), controls))
}
