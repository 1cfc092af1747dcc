//! An operation's successful responses. Nothing reads the others.

use openapiv3::{MediaType, ReferenceOr, Response, Responses, StatusCode};

use super::{Upgrader, dangling};
use crate::load::Node;

const MAX_HEADERS: usize = 40;

impl<'a> Upgrader<'a, '_> {
    pub(super) fn responses(&mut self, operation: &Node<'a>) -> Responses {
        let mut listed = operation.get("responses").follow().map(|all| all.entries()).unwrap_or_default();
        listed.retain(|(status, _)| status.starts_with('2') || *status == "default");

        let mut produces = self.media_types(operation, "produces");
        let has_content =
            |node: &Node<'_>| node.follow().is_ok_and(|node| !node.get("content").entries().is_empty());
        if produces.is_empty() && !listed.iter().any(|(_, node)| has_content(node)) {
            produces.push("application/json".to_owned());
        }

        let mut responses = Responses::default();
        for (status, node) in listed {
            let response = match node.follow() {
                Ok(node) => ReferenceOr::Item(self.response(&node, &produces)),
                Err(_) => dangling(&node),
            };
            if status == "default" {
                responses.default = Some(response);
            } else {
                let code = status.get(..3).and_then(|digits| digits.parse().ok());
                responses
                    .responses
                    .entry(code.map_or(StatusCode::Range(2), StatusCode::Code))
                    .or_insert(response);
            }
        }
        responses
    }

    /// Swagger has one `schema` for every media type that the operation `produces`.
    fn response(&mut self, node: &Node<'a>, produces: &[String]) -> Response {
        let produced = produces.iter().map(|media_type| (media_type.as_str(), node.clone()));
        let mut response = Response::default();
        // Only their names are read.
        for (name, header) in node.get("headers").first_entries(MAX_HEADERS) {
            response.headers.insert(name.to_owned(), ReferenceOr::Reference { reference: header.pointer });
        }
        for (media_type, owner) in node.get("content").entries().into_iter().chain(produced) {
            response.content.entry(media_type.to_owned()).or_insert_with(|| MediaType {
                schema: owner.find("schema").map(|schema| self.raw.keep(schema)),
                ..MediaType::default()
            });
        }
        response
    }
}
