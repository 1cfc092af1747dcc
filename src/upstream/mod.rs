//! The wire: how a request is encoded, which credentials go with it, and one exchange with the platform.

mod credentials;
mod oauth;
mod pace;
mod reply;
mod request;
pub mod retry;
mod transport;

use std::sync::Arc;

use tillgate_core::catalog::Profile;

pub use credentials::{Credentials, Source};
pub use oauth::ClientCredentials;
pub use pace::Pace;
pub use reply::Reply;
pub use request::{EncodingError, Request};
pub use transport::{Failure, Transport};

use crate::model::urls::{self, UrlError};
use crate::model::{ConfigError, Variables};

/// The platform, and how to reach it.
pub struct Upstream {
    profile: Arc<Profile>,
    variables: Variables,
    /// Without a slash at the end.
    pub configured_url: Option<String>,
    pub default_tenant: Option<String>,
    pub retries: u32,
    /// False where a redirect could lead to an operation that is switched off.
    pub follows_redirects: bool,
    pub credentials: Credentials,
    pub transport: Transport,
    pub pace: Pace,
}

#[derive(Debug, thiserror::Error)]
pub enum NoBaseUrl {
    #[error("The spec names no server. Set {variable}.")]
    Unnamed { variable: String },
    #[error("The spec's server, {url}, {problem} Set {variable}.")]
    Unusable { url: String, problem: UrlError, variable: String },
}

impl Upstream {
    /// `has_sign_in` says whether hand-written code gets the bearer tokens.
    pub fn read(
        variables: &Variables,
        profile: &Arc<Profile>,
        has_sign_in: bool,
    ) -> Result<Self, ConfigError> {
        let configured_url = variables.read("API_URL", urls::base_url)?;
        Ok(Self {
            configured_url: configured_url.map(|url| url.as_str().trim_end_matches('/').to_owned()),
            default_tenant: variables.expanded("ORGANIZATION_ID")?,
            retries: variables.number("RETRY_COUNT", 0..=20)?.unwrap_or(2) as u32,
            follows_redirects: true,
            credentials: Credentials::read(variables, profile, has_sign_in)?,
            transport: Transport::read(variables)?,
            pace: Pace::read(variables)?,
            profile: profile.clone(),
            variables: variables.clone(),
        })
    }

    /// The URL that paths are appended to, given an operation's own server if it has one.
    pub fn base_url<'a>(&'a self, own: Option<&'a str>) -> Result<&'a str, NoBaseUrl> {
        if let Some(url) = &self.configured_url {
            return Ok(url);
        }
        let variable = || self.variables.name("API_URL");
        let url = own.or(self.profile.api_url.as_deref());
        let url = url.ok_or_else(|| NoBaseUrl::Unnamed { variable: variable() })?;
        match urls::base_url(url) {
            Ok(_) => Ok(url.trim_end_matches('/')),
            Err(problem) => Err(NoBaseUrl::Unusable { url: url.to_owned(), problem, variable: variable() }),
        }
    }
}
