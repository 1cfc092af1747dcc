//! Which tools a server has, and which code answers each.

mod catalog;
mod spec;
mod typed;

use tillgate_core::catalog::CATALOG_TOOLS;
use tillgate_core::did_you_mean;
use tillgate_core::text::shorten;

pub use spec::ToolSpec;

use self::catalog::CatalogTool;
use crate::config::ConfigError;
use crate::{Arguments, Call, Context, Extension, Flow, Server, ToolResult, TypedTool};

pub struct Tool<'a> {
    spec: ToolSpec,
    handler: Handler<'a>,
}

enum Handler<'a> {
    Catalog(CatalogTool),
    Typed(&'static TypedTool),
    HandWritten(&'a dyn Extension),
}

impl Server {
    /// What `tools/list` answers.
    pub fn tools(&self) -> Vec<ToolSpec> {
        let is_listed = |spec: &ToolSpec| {
            spec.toolset.is_none_or(|toolset| self.lists_toolset(toolset)) && self.obstacle_to(spec).is_none()
        };
        self.all_tools().filter(is_listed).collect()
    }

    /// A tool that its toolset leaves unlisted still answers: it can do nothing that the catalog can't.
    pub(crate) fn tool(&self, name: &str) -> Result<Tool<'_>, String> {
        let own_name = name.strip_prefix(self.definition.prefix).and_then(|name| name.strip_prefix('_'));
        let of_catalog =
            CATALOG_TOOLS.iter().position(|known| Some(*known) == own_name).map(|at| CatalogTool::ALL[at]);
        let hand_written = || {
            self.extensions.iter().find_map(|extension| {
                let spec = extension.tools(self).into_iter().find(|spec| spec.name == name)?;
                Some(Tool { spec, handler: Handler::HandWritten(extension.as_ref()) })
            })
        };
        let typed = || {
            let tool = self.definition.tools.iter().find(|tool| tool.name == name)?;
            Some(Tool { spec: ToolSpec::typed(self, tool), handler: Handler::Typed(tool) })
        };
        let found = of_catalog
            .map(|tool| Tool { spec: tool.spec(self), handler: Handler::Catalog(tool) })
            .or_else(hand_written)
            .or_else(typed);
        found.ok_or_else(|| {
            let hint = did_you_mean(name, self.tools().iter().map(|spec| &spec.name));
            format!("There is no tool `{}`.{hint}", shorten(&self.masker.text(name), 100))
        })
    }

    pub(crate) fn lists_toolset(&self, toolset: &str) -> bool {
        self.config.toolsets.as_ref().is_none_or(|listed| listed.iter().any(|name| name == toolset))
    }

    pub(crate) fn check_toolsets(&self) -> Result<(), ConfigError> {
        let Some(chosen) =
            self.config.toolsets.as_ref().filter(|chosen| **chosen != self.profile.default_toolsets)
        else {
            return Ok(());
        };
        let known: std::collections::BTreeSet<&str> =
            self.all_tools().filter_map(|spec| spec.toolset).chain(["all", "default", "none"]).collect();
        let is_unknown =
            |name: &&String| !known.contains(name.as_str()) && !self.profile.default_toolsets.contains(name);
        chosen.iter().find(is_unknown).map_or(Ok(()), |name| {
            let known = known.into_iter().collect::<Vec<_>>().join(", ");
            Err(self
                .variables
                .error("TOOLSETS", format!("has `{name}`, which is no toolset. It takes: {known}.")))
        })
    }

    fn all_tools(&self) -> impl Iterator<Item = ToolSpec> {
        let hand_written: Vec<ToolSpec> =
            self.extensions.iter().flat_map(|extension| extension.tools(self)).collect();
        let typed = self
            .definition
            .tools
            .iter()
            .filter(|tool| !hand_written.iter().any(|spec| spec.name == tool.name));
        let typed: Vec<ToolSpec> = typed.map(|tool| ToolSpec::typed(self, tool)).collect();
        CatalogTool::ALL.into_iter().map(|tool| tool.spec(self)).chain(typed).chain(hand_written)
    }

    fn obstacle_to(&self, spec: &ToolSpec) -> Option<String> {
        self.policy.obstacle(spec.operation()?, spec.effect)
    }
}

impl Tool<'_> {
    pub async fn call(&self, context: &Context, arguments: Arguments) -> Flow<ToolResult> {
        let server = &context.server;
        let named = || server.operation(arguments.get("operation_id")?.as_str()?);
        if let Some(operation) = self.spec.operation().or_else(named) {
            crate::pipeline::Facts::attempt(context, operation);
        }
        if let Some(obstacle) = server.obstacle_to(&self.spec) {
            return Err(crate::pipeline::switched_off(&self.spec.name, &obstacle));
        }
        let arguments = self.spec.check(server, arguments)?;
        match self.handler {
            Handler::Catalog(tool) => tool.call(context, arguments).await,
            Handler::Typed(tool) => Ok(context.call(Call::typed(server, tool, arguments)?).await?.into()),
            Handler::HandWritten(extension) => {
                let mut result = extension.call_tool(context, &self.spec.name, arguments).await?;
                // Hand-written code works on whole replies, so what it makes of them is masked here.
                if let (ToolResult::Plain(content), false) = (&mut result, self.spec.is_local()) {
                    server.masker.json(content);
                }
                Ok(result)
            }
        }
    }
}
