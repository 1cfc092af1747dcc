//! The tools for work that is more than one request.

use async_trait::async_trait;
use tillgate_core::catalog::{Effect, WORK_TOOLS};

use super::spec::Reach;
use super::{Extension, ToolSpec, batch, query, writes};
use crate::model::{Arguments, Flow, ToolResult};
use crate::pipeline::{Context, Server};

pub struct WorkTools;

#[async_trait]
impl Extension for WorkTools {
    fn tools(&self, server: &Server) -> Vec<ToolSpec> {
        let tools = [
            (query::DESCRIPTION, query::SCHEMA, Effect::Read, Reach::Several),
            (batch::DESCRIPTION, batch::SCHEMA, Effect::Money, Reach::Several),
            (writes::LIST_DESCRIPTION, writes::LIST_SCHEMA, Effect::Read, Reach::Local),
            (writes::WITHDRAW_DESCRIPTION, writes::WITHDRAW_SCHEMA, Effect::Write, Reach::Local),
        ];
        // Both tools that write are still listed then, and refuse.
        let is_read_only = server.guards.policy.is_read_only();
        let specs =
            WORK_TOOLS.into_iter().zip(tools).map(|(name, (description, schema, effect, reach))| ToolSpec {
                is_additive: effect == Effect::Write,
                effect: if is_read_only { Effect::Read } else { effect },
                reach,
                ..ToolSpec::new(server.tool_name(name), description, schema)
            });
        // A manifest may have given one of these names to a tool of its own.
        specs.filter(|spec| server.catalog.typed_tool(&spec.name).is_none()).collect()
    }

    async fn call_tool(&self, context: &Context, name: &str, arguments: Arguments) -> Flow<ToolResult> {
        Ok(match &name[context.server.definition.prefix.len() + 1..] {
            "query" => query::call(context, arguments).await?.into(),
            "call_batch" => batch::call(context, arguments).await?.into(),
            "list_writes" => writes::list(context, arguments).await?.into(),
            _ => writes::take_back(context, arguments).await?.into(),
        })
    }
}
