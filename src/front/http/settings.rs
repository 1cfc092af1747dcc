//! The variables of `--http`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use url::{Host, Url};

use super::MCP_PATH;
use crate::front::console::IdentityProvider;
use crate::model::urls::base_url;
use crate::model::{ConfigError, Variables, list};
use crate::pipeline::Server;

/// Nothing limits how often a client may guess.
const MIN_TOKEN_CHARS: usize = 16;
const OAUTH_VARIABLES: [&str; 4] =
    ["OAUTH_ISSUER", "OAUTH_AUDIENCE", "OAUTH_READ_SCOPE", "OAUTH_WRITE_SCOPE"];

pub struct Settings {
    credential: Option<Credential>,
    /// Where clients reach the server, without `/mcp`.
    pub(super) public_url: Option<Url>,
    #[cfg(feature = "team")]
    console: Option<super::oauth::Registration>,
    pub(super) allowed_hosts: Vec<Host>,
    pub(super) client_timeout: Duration,
    pub(super) max_connections: usize,
    pub(super) max_sessions: usize,
    pub max_calls: usize,
}

/// What a client must present.
pub(super) enum Credential {
    Token(SecretString),
    #[cfg(feature = "team")]
    OAuth(super::oauth::Terms),
}

impl Settings {
    pub fn read(variables: &Variables, server_name: &str) -> Result<Self, ConfigError> {
        let limit = |key, default| Ok(variables.number(key, 1..=1_000_000)?.unwrap_or(default) as usize);
        let public_url = variables.read("PUBLIC_URL", |text| {
            let text = text.trim_end_matches('/');
            let has_host = |rest: &&str| !rest.ends_with('/');
            base_url(text.strip_suffix(MCP_PATH).filter(has_host).unwrap_or(text))
        })?;
        let allowed_hosts = variables.parse("HTTP_ALLOWED_HOSTS", |text| {
            let host = |name: &String| {
                let host = Host::parse(name).ok().filter(|_| !name.contains(['*', '{']));
                host.ok_or_else(|| format!("has `{name}`. Give whole host names, with no scheme or port."))
            };
            list(text).iter().map(host).collect()
        })?;
        let client_timeout = variables.number("HTTP_CLIENT_TIMEOUT", 1..=3_600_000)?.unwrap_or(30_000);
        #[cfg(not(feature = "team"))]
        for key in ["CONSOLE_ISSUER", "CONSOLE_CLIENT_ID"] {
            variables.parse(key, |_| Err::<(), _>("needs a build with the `team` feature.".to_owned()))?;
        }
        Ok(Self {
            credential: Credential::read(variables, server_name)?,
            #[cfg(feature = "team")]
            console: super::oauth::Registration::read(variables)?,
            public_url,
            allowed_hosts: allowed_hosts.unwrap_or_default(),
            client_timeout: Duration::from_millis(client_timeout),
            // With the calls' own connections, these fit in the usual 1,024 file descriptors.
            max_connections: limit("HTTP_MAX_CONNECTIONS", 512)?,
            max_calls: limit("HTTP_MAX_CALLS", 256)?,
            max_sessions: limit("HTTP_MAX_SESSIONS", 1_000)?,
        })
    }

    pub fn public_url(&self) -> Option<&str> {
        self.public_url.as_ref().map(|url| url.as_str().trim_end_matches('/'))
    }

    /// Where people sign in to the console, if not by invitation alone.
    #[cfg(feature = "team")]
    pub(super) fn identity_provider(&self, server: &Arc<Server>) -> Option<Box<dyn IdentityProvider>> {
        Some(Box::new(super::oauth::OpenId::new(self.console.clone()?, server)))
    }

    #[cfg(not(feature = "team"))]
    pub(super) fn identity_provider(&self, _: &Arc<Server>) -> Option<Box<dyn IdentityProvider>> {
        None
    }

    /// What must never be shown.
    pub fn secret(&self) -> Option<SecretString> {
        match &self.credential {
            Some(Credential::Token(token)) => Some(token.clone()),
            _ => None,
        }
    }

    /// `None` without OAuth. Otherwise whether the issuer gives its keys, or why not.
    #[cfg_attr(not(feature = "team"), expect(unused_variables, reason = "only OAuth asks another host"))]
    pub async fn check_issuer(
        &self,
        server: &std::sync::Arc<crate::pipeline::Server>,
    ) -> Option<Result<(), String>> {
        match &self.credential {
            #[cfg(feature = "team")]
            Some(Credential::OAuth(terms)) => Some(terms.check(server).await),
            _ => None,
        }
    }

    pub(super) fn credential(&self, variables: &Variables) -> Result<&Credential, ConfigError> {
        self.credential.as_ref().ok_or_else(|| {
            ConfigError(format!(
                "--http never serves without auth. Set {} to a long random secret that clients will present, \
                or {} in a build with the `team` feature.",
                variables.name("HTTP_TOKEN"),
                variables.name("OAUTH_ISSUER")
            ))
        })
    }
}

impl Credential {
    #[cfg_attr(
        not(feature = "team"),
        expect(unused_variables, reason = "only scopes are named after the server")
    )]
    fn read(variables: &Variables, server_name: &str) -> Result<Option<Self>, ConfigError> {
        let token = variables.secret("HTTP_TOKEN")?;
        if token.as_ref().is_some_and(|token| token.expose_secret().chars().count() < MIN_TOKEN_CHARS) {
            let problem = format!(
                "must have {MIN_TOKEN_CHARS} characters or more. Make one with `openssl rand -hex 32`."
            );
            return Err(variables.error("HTTP_TOKEN", problem));
        }
        let is_set = |key: &&str| !matches!(variables.text(key), Ok(None));
        match (OAUTH_VARIABLES.into_iter().find(is_set), token) {
            (None, token) => Ok(token.map(Self::Token)),
            #[cfg(not(feature = "team"))]
            (Some(key), _) => Err(variables.error(key, "needs a build with the `team` feature.")),
            #[cfg(feature = "team")]
            (Some(key), Some(_)) => {
                Err(variables
                    .error(key, format!("and {} are both set. Keep one.", variables.name("HTTP_TOKEN"))))
            }
            #[cfg(feature = "team")]
            (Some(_), None) => Ok(Some(Self::OAuth(super::oauth::Terms::read(variables, server_name)?))),
        }
    }
}

/// The value of `--http`. A port alone is on loopback.
pub fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.parse::<u16>() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    let found = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or("give an address and a port, such as 127.0.0.1:8080")
}
