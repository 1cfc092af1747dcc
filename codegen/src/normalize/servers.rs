//! Server URLs, with their variables filled in.

use indexmap::IndexMap;
use tillgate_core::catalog::fill_template;

use super::Dialect;
use crate::load::Node;

pub struct Servers<'m> {
    chosen: &'m IndexMap<String, String>,
    pub main: Option<String>,
    pub variables_seen: Vec<String>,
}

impl<'m> Servers<'m> {
    pub fn new(root: &Node<'_>, dialect: Dialect, chosen: &'m IndexMap<String, String>) -> Self {
        let mut servers = Self { chosen, main: None, variables_seen: Vec::new() };
        servers.main = match dialect {
            Dialect::OpenApi => servers.first_url(root),
            Dialect::Swagger => {
                let schemes = root.texts("schemes");
                let is_plain = !schemes.is_empty() && !schemes.iter().any(|scheme| scheme == "https");
                let origin =
                    root.text("host").map(|host| format!("http{}://{host}", if is_plain { "" } else { "s" }));
                let url =
                    format!("{}{}", origin.unwrap_or_default(), root.text("basePath").unwrap_or_default());
                Some(url.trim_end_matches('/').to_owned()).filter(|url| !url.is_empty())
            }
        };
        servers
    }

    /// The operation's or its path's server, where that isn't the spec's.
    pub fn own_url(&mut self, operation: &Node<'_>, item: &[Node<'_>]) -> Option<String> {
        let own = self.first_url(operation).or_else(|| item.iter().find_map(|item| self.first_url(item)));
        own.filter(|url| Some(url) != self.main.as_ref())
    }

    fn first_url(&mut self, owner: &Node<'_>) -> Option<String> {
        let server = owner.get("servers").follow().ok()?.items().first()?.follow().ok()?;
        let url = fill_template(server.text("url")?.trim(), |name| {
            if !self.variables_seen.iter().any(|seen| seen == name) {
                self.variables_seen.push(name.to_owned());
            }
            let default = || server.get("variables").get(name).text("default");
            self.chosen.get(name).cloned().or_else(default).unwrap_or_else(|| format!("{{{name}}}"))
        });
        let url = url.strip_prefix("//").map_or_else(|| url.clone(), |rest| format!("https://{rest}"));
        Some(url.trim_end_matches('/').to_owned()).filter(|url| !url.is_empty())
    }
}
