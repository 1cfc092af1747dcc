//! Request bodies: which media type is sent, and how its fields are written.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;
use tillgate_core::catalog::{Body, BodyFormat, Details, Encoding, Location, Method, Style};
use tillgate_core::schema::{Extras, Kind, Schema};

use super::schemas::describe;
use super::{Dialect, Reader, examples};
use crate::load::Node;

const JSON: &str = "application/json";
const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

struct Read {
    body: Body,
    schema: Schema,
    is_required: bool,
}

impl<'a> Reader<'a, '_> {
    pub(super) fn read_body(
        &mut self,
        method: Method,
        operation: &Node<'a>,
        in_body: &[Node<'a>],
        details: &mut Details,
    ) {
        let read = match operation.find("requestBody") {
            Some(node) if self.dialect == Dialect::OpenApi => self.request_body(&node),
            _ => self.body_parameters(operation, in_body),
        };
        let Some(Read { body, mut schema, is_required }) = read else { return };
        // Stripe declares an empty form on every GET and DELETE.
        let is_empty = schema.extras == Extras::Refused
            && schema.reference.is_none()
            && schema.children().next().is_none();
        if is_empty && (method.is_safe() || method == Method::Delete) {
            return;
        }
        match body.format {
            BodyFormat::Binary => schema = file(&schema.description),
            BodyFormat::Text => {
                schema = Schema::of(Kind::String)
                    .described(&format!("The body, as {}. {}", body.media_type, schema.description))
            }
            BodyFormat::Json | BodyFormat::Form | BodyFormat::Multipart => {}
        }
        details.input.properties.insert("body".to_owned(), schema);
        details.input.required.extend(is_required.then(|| "body".to_owned()));
        details.body = Some(body);
    }

    fn request_body(&mut self, node: &Node<'a>) -> Option<Read> {
        let Some(node) = node.resolve("the operation takes any JSON body", self.report) else {
            return Some(Read { body: body_of(JSON, true), schema: Schema::default(), is_required: false });
        };
        let offered = node
            .get("content")
            .entries()
            .into_iter()
            .map(|(media_type, media)| (body_of(media_type, !is_file(&media.get("schema"))), media));
        let (mut body, media) = offered.min_by_key(|(body, _)| preference(body))?;
        let mut schema = self.importer.import_part(&media.get("schema"));
        if schema.description.is_empty() {
            schema.description = describe(&node);
        }
        for (name, field) in media.get("encoding").entries() {
            let content_type =
                field.text("contentType").and_then(|types| Some(types.split(',').next()?.trim().to_owned()));
            let content_type = content_type.filter(|media_type| !media_type.contains('*'));
            let is_styled = ["style", "explode"].iter().any(|key| field.find(key).is_some());
            let encoding = match &content_type {
                _ if is_styled => self.encoding(&field, Location::Query),
                Some(media_type) if media_type.contains("json") => {
                    Encoding { style: Style::Json, ..Encoding::default() }
                }
                _ => Encoding::default(),
            };
            body.fields.insert(name.to_owned(), Encoding { content_type, ..encoding });
        }
        body.example = examples::of_body(&media);
        if body.format == BodyFormat::Multipart {
            let files = file_fields(&media.get("schema"));
            files
                .iter()
                .for_each(|(name, _)| body.fields.entry((*name).to_owned()).or_default().style = Style::File);
            schema = self.with_files(&media.get("schema"), schema, &files);
        }
        Some(Read { body, schema, is_required: node.flag("required") == Some(true) })
    }

    /// A multipart schema whose file fields also take a name, a type and base64.
    fn with_files(&mut self, node: &Node<'a>, schema: Schema, files: &[(&str, Node<'a>)]) -> Schema {
        // A copy, since the shared schema may serve a JSON body too.
        let mut schema = match node.follow() {
            Ok(target) if !files.is_empty() => self.importer.import(&target),
            _ => return schema,
        };
        for (part, node) in
            schema.all_of.iter_mut().zip(node.follow().iter().flat_map(|n| n.get("allOf").items()))
        {
            if part.reference.is_none() || node.follow().is_ok_and(|target| target.find("allOf").is_none()) {
                *part = self.with_files(&node, std::mem::take(part), &file_fields(&node));
            }
        }
        for (name, field) in files {
            if let Some(property) = schema.properties.get_mut(*name) {
                *property = file_or_files(field);
            }
        }
        schema
    }

    /// Swagger's way: one `body` parameter, whose name means nothing, or several `formData` ones.
    fn body_parameters(&mut self, operation: &Node<'a>, parameters: &[Node<'a>]) -> Option<Read> {
        let owner = if operation.find("consumes").is_some() { operation } else { &self.root };
        let consumes = owner.texts("consumes");
        if let Some(parameter) = parameters.iter().find(|parameter| parameter.value["in"] == "body") {
            let schema = parameter.get("schema");
            let offered = consumes.iter().map(|media_type| body_of(media_type, !is_file(&schema)));
            let body = offered.min_by_key(preference).unwrap_or_else(|| body_of("*/*", !is_file(&schema)));
            let body = Body { example: examples::of_body(parameter), ..body };
            let is_required = parameter.flag("required") == Some(true);
            return Some(Read { body, schema: self.parameter_schema(parameter), is_required });
        }
        let has_file = parameters.iter().any(is_file);
        let offers = |media_type: &str| consumes.iter().any(|offered| offered.starts_with(media_type));
        let is_multipart = has_file || (offers(MULTIPART) && !offers(FORM));
        let mut body = body_of(if is_multipart { MULTIPART } else { FORM }, true);
        let mut schema = Schema::of(Kind::Object);
        for parameter in parameters {
            let name = parameter.text("name")?;
            let (field, encoding) = if is_file(parameter) {
                (file_or_files(parameter), Encoding { style: Style::File, ..Encoding::default() })
            } else {
                (self.parameter_schema(parameter), self.encoding(parameter, Location::Query))
            };
            schema.required.extend((parameter.flag("required") == Some(true)).then(|| name.clone()));
            schema.properties.insert(name.clone(), field);
            body.fields.insert(name, encoding);
        }
        (!parameters.is_empty()).then_some(Read { is_required: !schema.required.is_empty(), body, schema })
    }
}

fn body_of(media_type: &str, is_structured: bool) -> Body {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    let (format, media_type) = match essence.as_str() {
        "*/*" | "application/*" | "application/*+json" if is_structured => (BodyFormat::Json, JSON),
        wildcard if wildcard.contains('*') => (BodyFormat::Binary, "application/octet-stream"),
        json if json.ends_with("/json") || json.ends_with("+json") => (BodyFormat::Json, media_type),
        FORM => (BodyFormat::Form, media_type),
        multipart if multipart.starts_with("multipart/") => (BodyFormat::Multipart, multipart),
        text if is_structured && (text.starts_with("text/") || text.ends_with("xml")) => {
            (BodyFormat::Text, media_type)
        }
        _ => (BodyFormat::Binary, media_type),
    };
    Body { media_type: media_type.trim().to_owned(), format, fields: IndexMap::new(), example: Value::Null }
}

/// Lowest first. Among equals, the plain type beats `application/json-patch+json` and its like.
fn preference(body: &Body) -> (BodyFormat, bool) {
    (body.format, ![JSON, MULTIPART].contains(&body.media_type.as_str()))
}

fn is_file(schema: &Node<'_>) -> bool {
    let is_binary = |node: &Node<'_>| {
        let is_raw =
            node.value.get("contentMediaType").is_some() && node.value.get("contentEncoding").is_none();
        node.value["type"] == "file" || node.value["format"] == "binary" || is_raw
    };
    schema
        .follow()
        .is_ok_and(|node| is_binary(&node) || node.get("items").follow().is_ok_and(|item| is_binary(&item)))
}

fn file_fields<'a>(schema: &Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    let (mut files, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![schema.clone()]);
    while let Some(part) = pending.pop() {
        let Some(part) = part.follow().ok().filter(|part| seen.insert(part.address())) else { continue };
        files.extend(part.get("properties").entries().into_iter().filter(|(_, field)| is_file(field)));
        pending.extend(part.get("allOf").items().into_iter().rev());
    }
    files
}

fn file_or_files(field: &Node<'_>) -> Schema {
    let one = file(&describe(field));
    match field.follow() {
        Ok(field) if field.value["type"] == "array" => {
            Schema { items: Some(Box::new(one)), ..Schema::of(Kind::Array) }
        }
        _ => one,
    }
}

/// A file's content comes from the argument itself, never from a local path.
fn file(description: &str) -> Schema {
    let text = |description: &str| Schema::of(Kind::String).described(description);
    let with_content = |name: &str, description: &str| Schema {
        required: vec![name.to_owned()],
        properties: IndexMap::from([
            (name.to_owned(), text(description)),
            ("filename".to_owned(), text("")),
            ("content_type".to_owned(), text("")),
        ]),
        ..Schema::closed_object()
    };
    let one_of = vec![
        text("The file's content as text. Not a path."),
        with_content("content_base64", "The file's bytes in base64."),
        with_content("content", "The file's content as text."),
    ];
    Schema { one_of, ..Schema::default() }.described(description)
}
