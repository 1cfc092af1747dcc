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
            let prefix = name.eq_ignore_ascii_case("authorization").then(|| stated_prefix(node)).flatten();
            Ok(Scheme::ApiKey { location, name, prefix: prefix.unwrap_or_default(), variables: Vec::new() })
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

/// Swagger has no bearer scheme, so specs declare a key in `Authorization` and describe the word
/// before it, as in "Bearer {token}" or "with the prefix `Token`".
fn stated_prefix(node: &Node<'_>) -> Option<String> {
    let description = node.text("description")?;
    let parts: Vec<&str> = description.split_whitespace().collect();
    let bare = |part: &'_ str| part.trim_matches(|c: char| !c.is_alphanumeric()).to_owned();
    parts.iter().enumerate().find_map(|(at, part)| {
        let word = bare(part);
        let near = &parts[at.saturating_sub(2)..parts.len().min(at + 2)];
        let is_shown = parts
            .get(at + 1)
            .is_some_and(|next| next.starts_with(['<', '{', '[']) || next.starts_with("YOUR"));
        let is_stated = is_shown || near.iter().any(|other| bare(other).starts_with("prefix"));
        (is_stated && ["Bearer", "Token", "GNAP", "ApiKey", "Api-Key"].contains(&word.as_str()))
            .then(|| word + " ")
    })
}

/// Alternatives, each a set of scheme names. Scopes play no part.
pub fn requirements(security: &Node<'_>) -> Vec<Vec<String>> {
    let names =
        |requirement: &Node<'_>| requirement.entries().iter().map(|(name, _)| (*name).to_owned()).collect();
    security.items().iter().map(names).collect()
}
