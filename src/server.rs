//! One running server: its catalog, its configuration and what it keeps between calls.

use tillgate_core::catalog::{Method, Profile};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::auth::Auth;
use crate::catalog::Catalog;
use crate::config::{Config, ConfigError, Variables};
use crate::journal::Journal;
use crate::mask::Masker;
use crate::money::Scales;
use crate::person::Desk;
use crate::pipeline::{Audit, Policy, Reply, Request, Transport};
use crate::{Definition, Extension, Operation, Platform, http};

pub struct Server {
    pub definition: &'static Definition,
    pub(crate) profile: Profile,
    pub(crate) variables: Variables,
    pub(crate) config: Config,
    pub(crate) catalog: Catalog,
    pub(crate) policy: Policy,
    pub(crate) auth: Auth,
    pub(crate) masker: Masker,
    pub(crate) transport: Transport,
    pub(crate) journal: Journal,
    pub(crate) scales: Scales,
    pub(crate) audit: Audit,
    pub(crate) desk: Desk,
    pub(crate) http: http::Settings,
    pub(crate) platform: Box<dyn Platform>,
    pub(crate) extensions: Vec<Box<dyn Extension>>,
    /// Calls in progress, which a shutdown waits for.
    pub(crate) calls: TaskTracker,
    /// Cancels every call, short of a write that has left.
    pub(crate) closing: CancellationToken,
    pub(crate) tool_changes: watch::Sender<()>,
}

impl Server {
    /// Reads the configuration. It opens no connection and no journal: those wait for their first use.
    pub(crate) fn new(
        definition: &'static Definition,
        profile: Profile,
        variables: Variables,
        platform: Box<dyn Platform>,
        extensions: Vec<Box<dyn Extension>>,
    ) -> Result<Self, ConfigError> {
        let config = Config::read(&variables, &profile)?;
        let auth = Auth::read(&variables, &profile)?;
        let (journal, http) =
            (Journal::read(&variables)?, http::Settings::read(&variables, definition.prefix)?);
        let secrets = auth.secrets().into_iter().chain(journal.secrets()).chain(http.secret());
        Ok(Self {
            catalog: Catalog::new(definition),
            policy: Policy::read(&variables, &profile, definition.operations)?,
            masker: Masker::new(&profile, secrets.collect()),
            transport: Transport::read(&variables, config.timeout)?,
            scales: Scales::default(),
            audit: Audit::read(&variables)?,
            desk: Desk::default(),
            calls: TaskTracker::new(),
            closing: CancellationToken::new(),
            tool_changes: watch::Sender::new(()),
            definition,
            profile,
            variables,
            config,
            auth,
            journal,
            http,
            platform,
            extensions,
        })
    }

    /// By its id, or as `METHOD /path/{key}`.
    pub fn operation(&self, name: &str) -> Option<&'static Operation> {
        self.catalog.find(name)
    }

    /// Whether the policy lets the operation be called.
    pub fn allows(&self, operation: &Operation) -> bool {
        self.policy.obstacle(operation, operation.effect).is_none()
    }

    /// Whether a call of the operation is made in a tenant.
    pub fn takes_tenant(&self, operation: &Operation) -> bool {
        self.catalog.details(operation).rules.tenant
    }

    /// `<prefix>_<name>`.
    pub fn tool_name(&self, name: &str) -> String {
        format!("{}_{name}", self.definition.prefix)
    }

    /// Keeps a secret that was obtained at run time, such as a session token, out of all output.
    pub fn conceal(&self, secret: &str) {
        self.masker.conceal(secret);
    }

    /// Tells connected clients that an extension's tools have changed.
    pub fn announce_tools(&self) {
        self.tool_changes.send_replace(());
    }

    /// Writes a line for the person who runs the server, on stderr.
    pub fn log(&self, text: &str) {
        crate::cli::note(&format!("{}: {}", self.definition.binary, self.masker.text(text)));
    }

    /// Posts JSON to `path` under the base URL, once, without credentials and outside the pipeline.
    /// It is for signing in, which a manifest keeps out of the catalog.
    pub async fn sign_in(&self, path: &str, body: &serde_json::Value) -> Result<Reply, String> {
        let url = format!("{}{path}", self.base_url(None)?).parse().map_err(|error| format!("{error}."))?;
        let mut request = Request::new(Method::Post, url);
        request.set_body("application/json", body.to_string().into_bytes());
        self.transport.exchange(&request).await.map_err(|failure| failure.reason)
    }

    /// Under `--sandbox`, what a route of the stand-in's own answers.
    pub async fn read_sandbox(&self, path: &str) -> Option<serde_json::Value> {
        let base = self.base_url(None).ok().filter(|_| self.variables.is_sandboxed())?;
        let request = Request::new(Method::Get, format!("{base}{path}").parse().ok()?);
        Some(self.transport.exchange(&request).await.ok()?.json())
    }

    /// The URL that paths are appended to, given an operation's own server if it has one.
    pub(crate) fn base_url<'a>(&'a self, own: Option<&'a str>) -> Result<&'a str, String> {
        if let Some(url) = &self.config.api_url {
            return Ok(url);
        }
        let variable = || self.variables.name("API_URL");
        let url = own.or(self.profile.api_url.as_deref());
        let url = url.ok_or_else(|| format!("The spec names no server. Set {}.", variable()))?;
        match crate::config::base_url(url) {
            Ok(_) => Ok(url.trim_end_matches('/')),
            Err(problem) => Err(format!("The spec's server, {url}, {problem} Set {}.", variable())),
        }
    }

    /// Cancels what can be cancelled, and waits for the writes that have left.
    pub(crate) async fn shut_down(&self) {
        self.closing.cancel();
        self.calls.close();
        self.calls.wait().await;
    }
}
