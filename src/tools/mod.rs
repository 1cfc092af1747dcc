//! Which tools a server has, and which code answers each.

mod batch;
mod catalog;
mod client_arguments;
mod extension;
mod guides;
mod query;
mod running;
mod spec;
mod task;
mod work;
mod writes;

use std::collections::BTreeSet;
use std::sync::Arc;

use tillgate_core::catalog::{CATALOG_TOOLS, ToolEntry};
use tillgate_core::did_you_mean;

pub use extension::{Extension, PromptSpec, ResourceSpec};
pub use guides::Library;
pub use spec::ToolSpec;
pub use task::{Asked, Asker, CallDigest, Performed, Task};
pub use work::WorkTools;

use self::catalog::CatalogTool;
use crate::guard::Obstacle;
use crate::model::{Arguments, Call, ConfigError, Flow, ToolResult, list};
use crate::pipeline::present::wording;
use crate::pipeline::{Context, Server, Trace};

/// All that a server offers a client.
pub struct Toolbox {
    pub server: Arc<Server>,
    pub extensions: Vec<Box<dyn Extension>>,
    /// `None` lists them all.
    toolsets: Option<Vec<String>>,
    running: running::Running<task::Attempted>,
}

struct Tool<'a> {
    spec: ToolSpec,
    handler: Handler<'a>,
}

enum Handler<'a> {
    Catalog(CatalogTool),
    Typed(&'a ToolEntry),
    HandWritten(&'a dyn Extension),
}

impl Toolbox {
    pub fn new(server: Arc<Server>, extensions: Vec<Box<dyn Extension>>) -> Result<Self, ConfigError> {
        let usual = &server.catalog.profile.default_toolsets;
        let toolsets = match server.variables.text("TOOLSETS")?.map(|text| list(&text)) {
            Some(names) if names.iter().any(|name| name == "all") => None,
            Some(names) if names.iter().any(|name| name == "default") => {
                Some([names, usual.clone()].concat())
            }
            Some(names) => Some(names),
            None => Some(usual.clone()),
        };
        let toolbox = Self { server, extensions, toolsets, running: Default::default() };
        toolbox.check_toolsets().map(|()| toolbox)
    }

    /// What `tools/list` answers.
    pub fn listed(&self) -> Vec<ToolSpec> {
        let is_listed = |spec: &ToolSpec| {
            spec.toolset.as_ref().is_none_or(|toolset| self.lists_toolset(toolset))
                && self.obstacle_to(spec).is_none()
        };
        self.all().filter(is_listed).collect()
    }

    /// A tool that its toolset leaves unlisted still answers: it can do nothing that the catalog can't.
    fn find(&self, name: &str) -> Option<Tool<'_>> {
        let server = &self.server;
        let own_name = name.strip_prefix(&*server.definition.prefix).and_then(|name| name.strip_prefix('_'));
        let of_catalog =
            CATALOG_TOOLS.iter().position(|known| Some(*known) == own_name).map(|at| CatalogTool::ALL[at]);
        let hand_written = || {
            self.extensions.iter().find_map(|extension| {
                let spec = extension.tools(server).into_iter().find(|spec| spec.name == name)?;
                Some(Tool { spec, handler: Handler::HandWritten(extension.as_ref()) })
            })
        };
        let typed = || {
            let tool = self.typed().find(|tool| tool.name == name)?;
            Some(Tool { spec: ToolSpec::for_entry(server, tool), handler: Handler::Typed(tool) })
        };
        of_catalog
            .map(|tool| Tool { spec: tool.spec(server), handler: Handler::Catalog(tool) })
            .or_else(hand_written)
            .or_else(typed)
    }

    /// The operation that this call would write with, if that is certain and the policy allows it.
    #[cfg(feature = "team")]
    pub fn write_behind(&self, tool: &str, operation_id: Option<&str>) -> Option<crate::model::Operation> {
        use tillgate_core::catalog::Effect;

        let Tool { spec, handler } = self.find(tool).filter(|tool| tool.spec.effect != Effect::Read)?;
        let operation = match handler {
            Handler::Catalog(_) => self.server.operation(operation_id?)?,
            Handler::Typed(_) | Handler::HandWritten(_) => spec.operation()?,
        };
        let is_certain = operation.effect != Effect::Read && !operation.rules().sometimes_reads;
        (is_certain && self.server.allows(operation)).then(|| operation.clone())
    }

    fn hint_for(&self, name: &str) -> String {
        did_you_mean(name, self.listed().iter().map(|spec| &spec.name))
    }

    async fn call(&self, tool: &Tool<'_>, context: &Context, mut arguments: Arguments) -> Flow<ToolResult> {
        let (server, spec) = (&self.server, &tool.spec);
        let named = || server.operation(arguments.get("operation_id")?.as_str()?);
        if let Some(operation) = spec.operation().or_else(named) {
            context.leave(Trace::attempt(operation));
        }
        if let Some(obstacle) = self.obstacle_to(spec) {
            return Err(wording::switched_off(&spec.name, &obstacle));
        }
        client_arguments::drop_added(&mut arguments, |name| spec.takes(server, name));
        let arguments = spec.check(server, arguments)?;
        match tool.handler {
            Handler::Catalog(tool) => tool.call(self, context, arguments).await,
            Handler::Typed(tool) => Ok(context.call(Call::for_entry(server, tool, arguments)?).await?.into()),
            Handler::HandWritten(extension) => {
                let mut result = extension.call_tool(context, &spec.name, arguments).await?;
                // Hand-written code works on whole replies, so what it makes of them is masked here.
                if let (ToolResult::Plain(content), false) = (&mut result, spec.is_local()) {
                    server.guards.masker.json(content);
                }
                Ok(result)
            }
        }
    }

    fn lists_toolset(&self, toolset: &str) -> bool {
        self.toolsets.as_ref().is_none_or(|listed| listed.iter().any(|name| name == toolset))
    }

    fn check_toolsets(&self) -> Result<(), ConfigError> {
        let usual = &self.server.catalog.profile.default_toolsets;
        let Some(chosen) = self.toolsets.as_ref().filter(|chosen| *chosen != usual) else { return Ok(()) };
        let known: BTreeSet<_> = self
            .all()
            .filter_map(|spec| spec.toolset)
            .chain(["all", "default", "none"].map(Into::into))
            .collect();
        let is_unknown = |name: &&String| !known.contains(name.as_str()) && !usual.contains(name);
        chosen.iter().find(is_unknown).map_or(Ok(()), |name| {
            let known = Vec::from_iter(known).join(", ");
            Err(self
                .server
                .variables
                .error("TOOLSETS", format!("has `{name}`, which is no toolset. It takes: {known}.")))
        })
    }

    /// The typed tools that a client may call.
    fn typed(&self) -> impl Iterator<Item = &ToolEntry> {
        self.server.definition.tools.iter().filter(|tool| !tool.is_internal)
    }

    fn all(&self) -> impl Iterator<Item = ToolSpec> {
        let server = &self.server;
        let mut names = BTreeSet::new();
        let hand_written = self.extensions.iter().flat_map(|extension| extension.tools(server));
        let hand_written: Vec<ToolSpec> =
            hand_written.filter(|spec| names.insert(spec.name.clone())).collect();
        let typed = self.typed().filter(|tool| !names.contains(&tool.name));
        let typed: Vec<ToolSpec> = typed.map(|tool| ToolSpec::for_entry(server, tool)).collect();
        CatalogTool::ALL.into_iter().map(|tool| tool.spec(server)).chain(typed).chain(hand_written)
    }

    fn obstacle_to(&self, spec: &ToolSpec) -> Option<Obstacle<'_>> {
        self.server.guards.policy.obstacle(spec.operation()?, spec.effect)
    }
}
