//! Swagger 2.0, OpenAPI 3.0 and 3.1, read into one form.
//!
//! Published specs break the rules in many small ways, so this reads what it can and warns of the
//! rest. It fails only where the result would be wrong.

mod body;
mod examples;
mod parameters;
mod prose;
mod reply;
mod schemas;
mod security;
mod servers;

use indexmap::IndexMap;
use tillgate_core::catalog::{Details, Method, Scheme};
use tillgate_core::schema::Schema;
use tillgate_core::text::{is_invisible, shorten};
use tillgate_core::{Selectable, did_you_mean};

pub use prose::clean;
pub use schemas::{Importer, Shared};

use crate::diagnostics::Report;
use crate::load::{Documents, Node};

const MAX_SUMMARY_BYTES: usize = 110;
const MAX_DESCRIPTION_BYTES: usize = 900;
const PATH_ITEM_KEYS: [&str; 10] =
    ["get", "post", "put", "patch", "delete", "parameters", "servers", "summary", "description", "$ref"];

pub struct Api {
    pub title: String,
    pub version: String,
    pub server: Option<String>,
    pub server_variables: Vec<String>,
    /// Each scheme, or why it can't be used.
    pub schemes: IndexMap<String, Result<Scheme, String>>,
    pub operations: Vec<Operation>,
    pub shared: Shared,
}

#[derive(Clone)]
pub struct Operation {
    /// Where the spec has it.
    pub place: String,
    /// The `operationId`, until curation makes it unique.
    pub id: String,
    pub method: Method,
    pub path: String,
    pub domain: String,
    pub tags: Vec<String>,
    pub summary: String,
    pub deprecated: bool,
    /// Whether the spec says how this operation is authenticated.
    pub states_security: bool,
    /// The enumerated fields at the top of a successful reply, with their values.
    pub reply_states: Vec<(String, Vec<String>)>,
    /// The schema of a successful reply, under [`Replies::Kept`].
    pub reply: Schema,
    pub details: Details,
}

impl Operation {
    pub fn selectable(&self) -> Selectable<'_> {
        Selectable { id: &self.id, method: self.method, path: &self.path, domain: &self.domain }
    }

    pub fn route(&self) -> String {
        format!("{} {}", self.method, self.path)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Swagger,
    OpenApi,
}

/// Only a drafted manifest needs the replies' schemas, which are most of a spec.
#[derive(Clone, Copy, PartialEq)]
pub enum Replies {
    Kept,
    Dropped,
}

/// What reading any part of an operation needs.
struct Reader<'a, 'r> {
    root: Node<'a>,
    dialect: Dialect,
    replies: Replies,
    importer: Importer<'a>,
    report: &'r mut Report,
}

pub fn normalize(
    documents: &Documents,
    variables: &IndexMap<String, String>,
    replies: Replies,
    report: &mut Report,
) -> Option<Api> {
    let root = documents.root();
    let dialect = match (root.text("openapi"), root.text("swagger")) {
        (Some(version), _) if version.starts_with('3') => Dialect::OpenApi,
        (None, Some(version)) if version.starts_with('2') => Dialect::Swagger,
        _ => {
            let message = "is not a Swagger 2.0 or OpenAPI 3 description: it needs `openapi: 3.x` or `swagger: \"2.0\"` at the top.";
            report.error(root.file.display(), message);
            return None;
        }
    };
    let mut reader =
        Reader { importer: Importer::new(documents), root: root.clone(), dialect, replies, report };
    let mut servers = servers::Servers::new(&root, dialect, variables);
    let mut operations = Vec::new();
    for (path, item) in reader.path_items() {
        for (key, node) in item.iter().flat_map(Node::entries) {
            let Some(method) = Method::parse(key) else {
                if !PATH_ITEM_KEYS.contains(&key) && !key.starts_with("x-") {
                    let hint = did_you_mean(key, PATH_ITEM_KEYS);
                    reader.report.warn(
                        &node,
                        format!("`{key}` is not a method that Tillgate sends, so it is left out.{hint}"),
                    );
                }
                continue;
            };
            let Some(node) = node.resolve("this operation is left out", reader.report) else { continue };
            if !node.value.is_object() {
                reader
                    .report
                    .error(&node, "an operation must be a mapping, such as `{}`. Correct it, or remove it.");
                continue;
            }
            let mut operation = reader.operation(method, &path, &item, &node);
            operation.details.server = servers.own_url(&node, &item);
            operations.push(operation);
        }
    }
    if operations.is_empty() {
        reader.report.error(
            root.get("paths"),
            "the spec has no operations. They go under `paths`, as in `/payments: {get: {}}`.",
        );
        return None;
    }
    let info = root.get("info").follow().unwrap_or_else(|_| root.get("info"));
    Some(Api {
        title: shorten(&clean(&info.text("title").unwrap_or_default()), MAX_SUMMARY_BYTES),
        version: shorten(&clean(&info.text("version").unwrap_or_default()), MAX_SUMMARY_BYTES),
        schemes: security::schemes(&root, reader.report),
        server: servers.main,
        server_variables: servers.variables_seen,
        shared: reader.importer.finish(reader.report),
        operations,
    })
}

impl<'a> Reader<'a, '_> {
    /// Each path with its item: the node itself, and what its `$ref` adds.
    fn path_items(&mut self) -> Vec<(String, Vec<Node<'a>>)> {
        let Some(paths) = self.root.get("paths").resolve("there are no operations", self.report) else {
            return Vec::new();
        };
        let listed = paths.entries().into_iter().filter(|(path, _)| !path.starts_with("x-"));
        let with_item = listed.map(|(path, node)| {
            let target =
                node.reference().and_then(|_| node.resolve("its operations are left out", self.report));
            let path = format!("/{}", path.trim().strip_prefix('/').unwrap_or(path.trim()));
            (path, [node].into_iter().chain(target).collect())
        });
        with_item.collect()
    }

    fn operation(&mut self, method: Method, path: &str, item: &[Node<'a>], node: &Node<'a>) -> Operation {
        let id = node.text("operationId").unwrap_or_default();
        let id: String = id.trim().chars().filter(|c| !is_invisible(*c) && !c.is_control()).collect();
        let prose = |key: &str| {
            let text = [node].into_iter().chain(item).find_map(|node| node.text(key));
            clean(&text.unwrap_or_default())
        };
        let (stated, description) = (prose("summary"), prose("description"));
        let is_telling = !stated.is_empty() && (stated.contains(' ') || description.is_empty());
        let summary = if is_telling { &stated } else { tillgate_core::text::first_sentence(&description) };
        let summary = shorten(summary, MAX_SUMMARY_BYTES);

        let security = node.find("security").or_else(|| self.root.find("security"));
        let reply = reply::read(node);
        let mut details = Details {
            description: if description == summary {
                String::new()
            } else {
                shorten(&description, MAX_DESCRIPTION_BYTES)
            },
            security: security.as_ref().map(security::requirements).unwrap_or_default(),
            accept: reply.accept,
            returns: reply.fields,
            ..Details::default()
        };
        let in_body = self.read_parameters(path, item, node, &mut details);
        self.read_body(method, node, &in_body, &mut details);
        Operation {
            place: node.to_string(),
            id,
            method,
            path: path.to_owned(),
            domain: String::new(),
            tags: node.texts("tags"),
            summary,
            deprecated: node.flag("deprecated") == Some(true),
            states_security: security.is_some(),
            reply_states: reply.states,
            reply: (reply.schema.filter(|_| self.replies == Replies::Kept))
                .map(|schema| self.importer.import_part(&schema))
                .unwrap_or_default(),
            details,
        }
    }
}
