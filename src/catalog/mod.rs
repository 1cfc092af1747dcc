//! The operations, and the tools that let an agent find and understand one.

mod describe;
mod line;
mod outline;
mod search;

use std::sync::OnceLock;

use tillgate_core::catalog::{Details, Method};
use tillgate_core::did_you_mean;
use tillgate_core::schema::{Definitions, Schema};
use tillgate_core::text::shorten;

pub use describe::describe;
pub use search::{list_domains, search};

use crate::definition::generated;
use crate::{Definition, Flow, Halt, Operation, Server};

/// Parses an operation or a shared schema when it is first used, and keeps it.
pub struct Catalog {
    definition: &'static Definition,
    details: Box<[OnceLock<Box<Details>>]>,
    schemas: Box<[OnceLock<Box<Schema>>]>,
}

impl Catalog {
    pub fn new(definition: &'static Definition) -> Self {
        Self {
            details: definition.operations.iter().map(|_| OnceLock::new()).collect(),
            schemas: definition.schemas.iter().map(|_| OnceLock::new()).collect(),
            definition,
        }
    }

    pub fn details(&self, operation: &Operation) -> &Details {
        let position = self.position(operation.id).expect("an operation comes from its own catalog");
        self.details[position].get_or_init(|| generated(operation.details))
    }

    /// By its id, or as `METHOD /path/{key}`.
    pub fn find(&self, name: &str) -> Option<&'static Operation> {
        let operations = self.definition.operations;
        let by_route = || {
            let (method, path) = name.trim().split_once(' ')?;
            let (method, path) = (Method::parse(method)?, path.trim_start());
            operations.iter().find(|operation| operation.method == method && operation.path == path)
        };
        self.position(name.trim()).map(|position| &operations[position]).or_else(by_route)
    }

    /// As [`Self::find`], or a refusal that says what may have been meant.
    pub fn resolve(&self, server: &Server, name: &str) -> Flow<&'static Operation> {
        self.find(name).ok_or_else(|| {
            let allowed = self.definition.operations.iter().filter(|operation| server.allows(operation));
            let hint = match name.contains('/') {
                true => did_you_mean(name, allowed.map(Operation::route)),
                false => did_you_mean(name, allowed.map(|operation| operation.id)),
            };
            let (name, search) = (shorten(name, 200), server.tool_name("search_operations"));
            Halt::refused(format!("There is no operation `{name}`.{hint} {search} finds ids; values go in `path`, not in the id."))
        })
    }

    fn position(&self, id: &str) -> Option<usize> {
        self.definition.operations.binary_search_by_key(&id, |operation| operation.id).ok()
    }
}

impl Definitions for Catalog {
    fn definition(&self, name: &str) -> Option<&Schema> {
        let position = self.definition.schemas.binary_search_by_key(&name, |(name, _)| name).ok()?;
        Some(self.schemas[position].get_or_init(|| generated(self.definition.schemas[position].1)))
    }
}
