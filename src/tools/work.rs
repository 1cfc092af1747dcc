//! The tools for work that is more than one request.

use async_trait::async_trait;
use tillgate_core::catalog::{Effect, WORK_TOOLS};

use super::spec::Reach;
use super::{Extension, ToolSpec, query};
use crate::model::{Arguments, Flow, ToolResult};
use crate::pipeline::{Context, Server};

pub struct WorkTools;

#[async_trait]
impl Extension for WorkTools {
    fn tools(&self, server: &Server) -> Vec<ToolSpec> {
        let tools = [(query::DESCRIPTION, query::SCHEMA, Effect::Read)];
        let specs = WORK_TOOLS.into_iter().zip(tools).map(|(name, (description, schema, effect))| ToolSpec {
            effect,
            reach: Reach::Several,
            ..ToolSpec::new(server.tool_name(name), description, schema)
        });
        // A manifest may have given one of these names to a tool of its own.
        specs.filter(|spec| server.catalog.typed_tool(&spec.name).is_none()).collect()
    }

    async fn call_tool(&self, context: &Context, _name: &str, arguments: Arguments) -> Flow<ToolResult> {
        Ok(query::call(context, arguments).await?.into())
    }
}
