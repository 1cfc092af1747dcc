//! The static tables that generated code fills.

use tillgate_core::Selectable;
use tillgate_core::catalog::guides::Guides;
use tillgate_core::catalog::{Effect, Method};

/// One compiled server. Parts that are JSON text are parsed when they are first used.
pub struct Definition {
    /// Starts the names of the catalog tools and, in upper case, of the variables.
    pub prefix: &'static str,
    pub binary: &'static str,
    pub title: &'static str,
    pub version: &'static str,
    pub spec_version: &'static str,
    pub instructions: &'static str,
    pub profile: &'static str,
    /// The search index, whose documents are `operations`.
    pub index: &'static str,
    /// Sorted by id.
    pub operations: &'static [Operation],
    /// Shared schemas, sorted by name.
    pub schemas: &'static [(&'static str, &'static str)],
    pub tools: &'static [&'static TypedTool],
    pub guides: &'static Guides,
}

#[derive(Debug)]
pub struct Operation {
    pub id: &'static str,
    pub method: Method,
    pub path: &'static str,
    pub domain: &'static str,
    pub summary: &'static str,
    pub effect: Effect,
    pub category: Option<&'static str>,
    pub deprecated: bool,
    pub details: &'static str,
}

impl Operation {
    /// `METHOD /path/{key}`.
    pub fn route(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub(crate) fn selectable(&self) -> Selectable<'static> {
        Selectable { id: self.id, method: self.method, path: self.path, domain: self.domain }
    }
}

/// A tool for one operation, with flat arguments.
#[derive(Debug)]
pub struct TypedTool {
    pub name: &'static str,
    pub description: &'static str,
    pub toolset: &'static str,
    /// The operation's id.
    pub operation: &'static str,
    /// Whether it only adds something, and changes nothing that was there.
    pub is_additive: bool,
    pub input_schema: &'static str,
    pub binding: &'static str,
}

/// A typed tool's arguments as a struct, so that a spec change which breaks a caller fails to compile.
pub trait TypedArguments: serde::Serialize + Sync {
    const TOOL: &'static TypedTool;
}

/// Reads JSON that the generator wrote from these same types.
pub(crate) fn generated<T: serde::de::DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("the generator and the runtime are of one version")
}
