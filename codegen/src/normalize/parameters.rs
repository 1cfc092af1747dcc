//! Path, query, header and cookie parameters.

use indexmap::IndexMap;
use tillgate_core::catalog::{
    Details, Encoding, Location, Parameter, Style, is_reserved_header, template_variables,
};
use tillgate_core::schema::{Extras, Kind, Schema};

use super::schemas::describe;
use super::{Dialect, Reader};
use crate::load::Node;

impl<'a> Reader<'a, '_> {
    /// Fills in the parameters and their part of the input. Returns those that Swagger puts in the body.
    pub(super) fn read_parameters(
        &mut self,
        path: &str,
        item: &[Node<'a>],
        operation: &Node<'a>,
        details: &mut Details,
    ) -> Vec<Node<'a>> {
        details.input = Schema::closed_object();
        for group in ["path", "query", "headers"] {
            details.input.properties.insert(group.to_owned(), Schema::closed_object());
        }
        let mut in_body = Vec::new();
        for ((place, name), node) in self.declared(item, operation, details) {
            let location = match place.as_str() {
                "body" | "formData" => {
                    in_body.push(node);
                    continue;
                }
                // A query string inside a path key is filled from the path's own arguments.
                "path" if template_variables(path).any(|variable| variable == name) => Location::Path,
                "query" => Location::Query,
                "header" if is_reserved_header(&name) => continue,
                "header" => Location::Header,
                "cookie" => Location::Cookie,
                _ => {
                    self.report
                        .warn(&node, format!("`{name}` has no place in the request, so it is left out."));
                    continue;
                }
            };
            let name = node.text("name").unwrap_or(name);
            let is_required = location == Location::Path || node.flag("required") == Some(true);
            if is_required && location == Location::Header && name.to_lowercase().ends_with("signature") {
                let message = format!(
                    "Tillgate signs no requests, so each call must bring its own `{name}`. To sign in a proxy, remove this parameter with an overlay."
                );
                self.report.warn(&node, message);
            }
            let (schema, encoding) = (self.parameter_schema(&node), self.encoding(&node, location));
            add(details, Parameter { name, location, encoding }, schema, is_required);
        }
        for name in template_variables(path) {
            let is_declared =
                |p: &Parameter| p.name == name && matches!(p.location, Location::Path | Location::Query);
            if !details.parameters.iter().any(is_declared) || is_undeclared_segment(path, name, details) {
                let parameter = Parameter {
                    name: name.to_owned(),
                    location: Location::Path,
                    encoding: Encoding::default(),
                };
                add(details, parameter, Schema::of(Kind::String), true);
            }
        }
        in_body
    }

    /// The parameters by location and name. The operation's own replace its path item's.
    fn declared(
        &mut self,
        item: &[Node<'a>],
        operation: &Node<'a>,
        details: &mut Details,
    ) -> IndexMap<(String, String), Node<'a>> {
        let mut declared = IndexMap::new();
        for listed in item.iter().chain([operation]).flat_map(|owner| owner.get("parameters").items()) {
            let Some(node) = listed.resolve("the operation takes any query parameter", self.report) else {
                details.input.properties["query"].extras = Extras::Like(Box::default());
                continue;
            };
            match (node.text("in"), node.text("name")) {
                (Some(place), Some(name)) if place == "header" => {
                    declared.insert((place, name.to_lowercase()), node)
                }
                (Some(place), Some(name)) => declared.insert((place, name), node),
                _ => {
                    self.report.warn(&node, "a parameter needs `name` and `in`, so this one is left out.");
                    None
                }
            };
        }
        declared
    }

    pub(super) fn parameter_schema(&mut self, parameter: &Node<'a>) -> Schema {
        let in_content = || parameter.get("content").entries().first()?.1.find("schema");
        // Swagger writes the schema's keywords on the parameter itself.
        let node = parameter.find("schema").or_else(in_content).unwrap_or(parameter.clone());
        // An id that is read-only in a resource is still the caller's to give in a parameter.
        let read_only = node.follow().ok().filter(|target| target.flag("readOnly") == Some(true));
        let mut schema = Schema { read_only: false, ..self.importer.import_part(&read_only.unwrap_or(node)) };
        let description = describe(parameter);
        if !description.is_empty() {
            schema.description = description;
        }
        schema.deprecated |= parameter.flag("deprecated") == Some(true);
        schema
    }

    pub(super) fn encoding(&self, node: &Node<'a>, location: Location) -> Encoding {
        let is_pairs = matches!(location, Location::Query | Location::Cookie);
        let joined = if is_pairs { Style::Form } else { Style::Simple };
        let (style, explode) = match self.dialect {
            Dialect::Swagger if node.value["type"] != "array" => (Style::Usual, None),
            Dialect::Swagger => match node.text("collectionFormat").as_deref() {
                Some("multi") => (joined, Some(true)),
                Some("ssv") => (Style::SpaceDelimited, None),
                Some("tsv") => (Style::TabDelimited, None),
                Some("pipes") => (Style::PipeDelimited, None),
                _ => (joined, Some(false)),
            },
            Dialect::OpenApi
                if node.get("content").entries().iter().any(|(media, _)| media.contains("json")) =>
            {
                (Style::Json, None)
            }
            Dialect::OpenApi => {
                let style =
                    node.find("style").and_then(|style| serde_json::from_value(style.value.clone()).ok());
                (style.unwrap_or(joined), node.flag("explode"))
            }
        };
        let explode = explode.unwrap_or(style == Style::Form);
        let style = if style == Style::Simple && !explode { Style::Usual } else { style };
        Encoding {
            style,
            explode,
            allow_reserved: node.flag("allowReserved") == Some(true),
            content_type: None,
        }
    }
}

/// Whether `{name}` stands before any `?` in the path, with only a query parameter of that name declared.
fn is_undeclared_segment(path: &str, name: &str, details: &Details) -> bool {
    let before_query = path.split('?').next().unwrap_or(path);
    template_variables(before_query).any(|variable| variable == name)
        && !details.input.properties["path"].properties.contains_key(name)
}

fn add(details: &mut Details, parameter: Parameter, schema: Schema, is_required: bool) {
    let group = &mut details.input.properties[parameter.location.group()];
    group.properties.insert(parameter.name.clone(), schema);
    if is_required {
        group.required.push(parameter.name.clone());
    }
    details.parameters.push(parameter);
}
