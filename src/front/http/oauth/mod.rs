//! The server as an OAuth 2.1 resource server: it takes the JWTs of one issuer, and issues nothing.

mod issuer;
mod jwt;
mod openid;
mod step_up;

use std::sync::Arc;
use std::time::SystemTime;

use serde_json::{Value, json};

pub use openid::{OpenId, Registration};
pub use step_up::check_scope;

use self::issuer::Issuer;
use self::jwt::Jwt;
use super::MCP_PATH;
use super::access::Denial;
use super::routes::METADATA_PATH;
use crate::model::urls::base_url;
use crate::model::{Caller, ConfigError, Variables};
use crate::pipeline::Server;

/// A new token must work even if the issuer's clock is ahead. An expired one gets no such allowance.
const CLOCK_SKEW_SECONDS: f64 = 60.0;
/// OpenID Connect's own limit.
const MAX_SUBJECT_BYTES: usize = 255;

#[derive(Clone)]
pub struct Terms {
    /// As it was given, since issuers are compared letter for letter.
    issuer: String,
    audience: Option<String>,
    read_scope: String,
    write_scope: String,
}

impl Terms {
    pub async fn check(&self, server: &Arc<Server>) -> Result<(), String> {
        Issuer::new(self.issuer.clone(), server.clone()).refresh().await
    }

    pub fn read(variables: &Variables, server_name: &str) -> Result<Self, ConfigError> {
        let scope = |key, right| {
            let is_allowed = |byte: u8| byte.is_ascii_graphic() && !br#""\"#.contains(&byte);
            let given = variables.parse(key, |text| match text.bytes().all(is_allowed) {
                true => Ok(text.to_owned()),
                false => Err("must be one scope, with no space or quotation mark.".to_owned()),
            })?;
            Ok(given.unwrap_or_else(|| format!("{server_name}:{right}")))
        };
        let issuer = variables.read("OAUTH_ISSUER", |text| base_url(text).map(|_| text.to_owned()))?;
        Ok(Self {
            issuer: issuer.ok_or_else(|| variables.error("OAUTH_ISSUER", "must be set for OAuth."))?,
            audience: variables.text("OAUTH_AUDIENCE")?,
            read_scope: scope("OAUTH_READ_SCOPE", "read")?,
            write_scope: scope("OAUTH_WRITE_SCOPE", "write")?,
        })
    }
}

pub struct Resource {
    terms: Terms,
    audience: String,
    issuer: Arc<Issuer>,
    pub metadata: Value,
    /// The parameters of `WWW-Authenticate` that every refusal has.
    pub challenge: String,
}

impl Resource {
    pub fn new(terms: Terms, server: &Arc<Server>, base_url: &str) -> Self {
        let (url, Terms { read_scope, write_scope, .. }) = (format!("{base_url}{MCP_PATH}"), &terms);
        let scopes = if server.guards.policy.is_read_only() {
            vec![read_scope]
        } else {
            vec![read_scope, write_scope]
        };
        Self {
            metadata: json!({
                "resource": url,
                "resource_name": server.definition.title,
                "authorization_servers": [terms.issuer],
                "scopes_supported": scopes,
                "bearer_methods_supported": ["header"],
            }),
            challenge: format!(
                r#"resource_metadata="{base_url}{METADATA_PATH}{MCP_PATH}", scope="{}""#,
                scopes.iter().map(|scope| scope.as_str()).collect::<Vec<_>>().join(" ")
            ),
            issuer: Issuer::follow(terms.issuer.clone(), server.clone()),
            audience: terms.audience.clone().unwrap_or(url),
            terms,
        }
    }

    pub async fn identify(&self, token: &str) -> Result<Caller, Denial> {
        let jwt = Jwt::parse(token).map_err(Denial::Invalid)?;
        // Before the signature, so that a token meant for another server never causes a fetch of keys.
        let name =
            subject(&jwt.claims, &self.terms.issuer, &self.audience).map_err(Denial::Invalid)?.to_owned();
        self.issuer.verify(&jwt).await?;
        let granted = ["scope", "scp"].into_iter().flat_map(|claim| texts(&jwt.claims[claim]));
        let has = |scope: &str| granted.clone().flat_map(str::split_whitespace).any(|given| given == scope);
        let may_write = has(&self.terms.write_scope);
        if may_write || has(&self.terms.read_scope) {
            Ok(Caller { name, may_write })
        } else {
            Err(Denial::NoScope("The token has neither this server's read scope nor its write scope."))
        }
    }
}

/// Whom the claims name, if they hold here and now.
fn subject<'a>(claims: &'a Value, issuer: &str, audience: &str) -> Result<&'a str, &'static str> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    let has_begun = |start: &Value| start.as_f64().is_some_and(|start| start <= now + CLOCK_SKEW_SECONDS);
    if claims["iss"] != issuer {
        Err("The token is from another issuer.")
    } else if !texts(&claims["aud"]).any(|named| named == audience) {
        Err("The token's audience is not this server.")
    } else if claims["exp"].as_f64().ok_or("The token has no expiry.")? <= now {
        Err("The token has expired.")
    } else if !claims.get("nbf").is_none_or(has_begun) {
        Err("The token is not valid yet.")
    } else {
        let is_name =
            |name: &&str| (1..=MAX_SUBJECT_BYTES).contains(&name.len()) && !name.contains(char::is_control);
        claims["sub"].as_str().filter(is_name).ok_or("The token names no subject.")
    }
}

/// A claim that is one string or a list of them.
fn texts(claim: &Value) -> impl Iterator<Item = &str> + Clone {
    claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice).iter().filter_map(Value::as_str)
}
