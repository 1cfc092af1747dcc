//! The issuer's keys: found by discovery, and followed as they rotate.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;
use tillgate_core::catalog::Method;
use tokio::sync::{Notify, watch};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::jwt::{Jwt, Key};
use crate::front::http::access::Denial;
use crate::model::lock;
use crate::model::urls::{UrlError, secure_url};
use crate::pipeline::Server;
use crate::upstream::{Failure, Request};

/// How long a key that the issuer has withdrawn may still be taken.
const REFRESH_PERIOD: Duration = Duration::from_secs(300);
/// Anyone can cause a fetch with a made-up token, so fetches are this far apart.
const COOLDOWN: Duration = Duration::from_secs(3);
const FETCH_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Issuer {
    name: String,
    server: Arc<Server>,
    keys: Mutex<Vec<Key>>,
    metadata: Mutex<Option<Value>>,
    wanted: Notify,
    /// When the last fetch began, and whether it succeeded.
    fetched: watch::Sender<Option<(Instant, bool)>>,
}

#[derive(Debug, thiserror::Error)]
enum FetchError {
    #[error(transparent)]
    Unreachable(Failure),
    #[error("It did not answer in time.")]
    Late,
    #[error("It publishes no metadata with a jwks_uri under /.well-known.")]
    NoMetadata,
    #[error("It calls itself {name}, and {variable} must be exactly that.")]
    OtherName { name: String, variable: String },
    #[error("Its jwks_uri {0}")]
    Url(UrlError),
    #[error("Its jwks_uri gives no set of keys.")]
    NoKeys,
}

impl Issuer {
    pub fn new(name: String, server: Arc<Server>) -> Self {
        Self {
            name,
            server,
            keys: Mutex::default(),
            metadata: Mutex::default(),
            wanted: Notify::new(),
            fetched: watch::Sender::new(None),
        }
    }

    pub fn follow(name: String, server: Arc<Server>) -> Arc<Self> {
        let issuer = Arc::new(Self::new(name, server));
        tokio::spawn(issuer.clone().keep_fresh());
        issuer
    }

    /// A token that no known key has signed waits for the issuer's keys as they are now.
    pub async fn verify(&self, jwt: &Jwt<'_>) -> Result<(), Denial> {
        let (arrived, mut fetched) = (Instant::now(), self.fetched.subscribe());
        loop {
            let last = *fetched.borrow_and_update();
            if lock(&self.keys).iter().any(|key| jwt.is_signed_by(key)) {
                return Ok(());
            }
            match last {
                Some((began, true)) if began >= arrived => {
                    return Err(Denial::Invalid("The token is not signed by the issuer."));
                }
                Some((began, false)) if began >= arrived => return Err(Denial::NoKeys),
                Some(_) => self.wanted.notify_one(),
                None => {}
            }
            fetched.changed().await.map_err(|_| Denial::NoKeys)?;
        }
    }

    /// As it was last fetched. If it never was, after one more try.
    pub async fn metadata(&self) -> Option<Value> {
        let mut fetched = self.fetched.subscribe();
        if lock(&self.metadata).is_none() {
            self.wanted.notify_one();
            fetched.changed().await.ok()?;
        }
        lock(&self.metadata).clone()
    }

    /// While the issuer can't be reached, the keys that it last gave stay in use.
    async fn keep_fresh(self: Arc<Self>) {
        loop {
            let began = Instant::now();
            let stored = self.refresh().await.inspect_err(|problem| tracing::warn!("{problem}"));
            self.fetched.send_replace(Some((began, stored.is_ok())));
            sleep(COOLDOWN).await;
            let _ = timeout(REFRESH_PERIOD, self.wanted.notified()).await;
        }
    }

    pub async fn refresh(&self) -> Result<(), String> {
        let fetched = timeout(FETCH_TIMEOUT, self.fetch_keys()).await.unwrap_or(Err(FetchError::Late));
        let (name, variable) = (&self.name, self.server.variables.name("OAUTH_ISSUER"));
        let stored = fetched.map(|keys| *lock(&self.keys) = keys);
        stored.map_err(|reason| {
            format!("The keys of {name}, which {variable} names, could not be fetched. {reason}")
        })
    }

    async fn fetch_keys(&self) -> Result<Vec<Key>, FetchError> {
        let metadata = self.discover().await?;
        if metadata["issuer"] != self.name {
            let variables = &self.server.variables;
            let is_callers = matches!(variables.text("OAUTH_ISSUER"), Ok(Some(_)));
            let variable = variables.name(if is_callers { "OAUTH_ISSUER" } else { "CONSOLE_ISSUER" });
            return Err(FetchError::OtherName { name: metadata["issuer"].to_string(), variable });
        }
        let url = secure_url(metadata["jwks_uri"].as_str().unwrap_or_default());
        *lock(&self.metadata) = Some(metadata);
        let set = self.get(url.map_err(FetchError::Url)?).await?;
        let keys = set["keys"].as_array().ok_or(FetchError::NoKeys)?;
        Ok(keys.iter().filter_map(Key::from_jwk).collect())
    }

    /// At the places of RFC 8414 and OpenID Connect, in the order that MCP gives them.
    async fn discover(&self) -> Result<Value, FetchError> {
        let mut url = secure_url(&self.name).map_err(FetchError::Url)?;
        let tenant = url.path().trim_end_matches('/').to_owned();
        let mut paths = vec![
            format!("/.well-known/oauth-authorization-server{tenant}"),
            format!("/.well-known/openid-configuration{tenant}"),
            format!("{tenant}/.well-known/openid-configuration"),
        ];
        paths.dedup();
        for path in paths {
            url.set_path(&path);
            let metadata = self.get(url.clone()).await?;
            if metadata["jwks_uri"].is_string() {
                return Ok(metadata);
            }
        }
        Err(FetchError::NoMetadata)
    }

    /// Null if there is no JSON there. No credential goes with the request.
    async fn get(&self, url: Url) -> Result<Value, FetchError> {
        let reply = self.server.upstream.transport.exchange(&Request::new(Method::Get, url)).await;
        reply
            .map(|reply| if reply.is_success() { reply.json() } else { Value::Null })
            .map_err(FetchError::Unreachable)
    }
}
