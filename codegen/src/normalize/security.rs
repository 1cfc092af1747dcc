//! Security schemes, and which of them an operation asks for.

use indexmap::IndexMap;
use tillgate_core::catalog::{Location, Scheme};

use crate::diagnostics::Report;
use crate::load::Node;

pub fn schemes(root: &Node<'_>, report: &mut Report) -> IndexMap<String, Result<Scheme, String>> {
    let in_components = || root.get("components").follow().ok()?.get("securitySchemes").follow().ok();
    let declared = root.find("securityDefinitions").or_else(in_components);
    let read = declared.iter().flat_map(Node::entries).map(|(name, node)| {
        let node = node.resolve("the scheme can't be used", report);
        (
            name.to_owned(),
            node.map_or_else(|| Err("its definition is missing".to_owned()), |node| scheme(&node)),
        )
    });
    read.collect()
}

fn scheme(node: &Node<'_>) -> Result<Scheme, String> {
    let lower = |key: &str| node.text(key).unwrap_or_default().to_lowercase();
    match (lower("type").as_str(), lower("scheme").as_str()) {
        ("basic", _) | ("http", "basic") => Ok(Scheme::Basic),
        ("http", "bearer") => Ok(Scheme::Bearer),
        ("http", other) => Err(format!("HTTP {other} authentication is not supported")),
        ("apikey", _) => {
            let location = match lower("in").as_str() {
                "query" => Location::Query,
                "cookie" => Location::Cookie,
                _ => Location::Header,
            };
            let name = node.text("name").ok_or("it names no header or parameter")?;
            Ok(Scheme::ApiKey { location, name, prefix: String::new(), variables: Vec::new() })
        }
        ("oauth2", _) if lower("flow") == "application" => {
            Ok(Scheme::OAuth2 { token_url: node.text("tokenUrl") })
        }
        ("oauth2" | "openidconnect", _) => {
            Ok(Scheme::OAuth2 { token_url: node.get("flows").get("clientCredentials").text("tokenUrl") })
        }
        (other, _) => Err(format!("its type, `{other}`, is not supported")),
    }
}

/// Alternatives, each a set of scheme names. Scopes play no part.
pub fn requirements(security: &Node<'_>) -> Vec<Vec<String>> {
    let names =
        |requirement: &Node<'_>| requirement.entries().iter().map(|(name, _)| (*name).to_owned()).collect();
    security.items().iter().map(names).collect()
}
