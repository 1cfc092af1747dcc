//! Signs people in to the console with OpenID Connect: the code flow, with PKCE.

use std::sync::Arc;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest::{SHA256, digest};
use secrecy::{ExposeSecret, SecretString};
use tillgate_core::catalog::{Location, Method};
use tillgate_core::text::shorten;
use url::{Url, form_urlencoded};

use super::issuer::Issuer;
use super::jwt::Jwt;
use super::{subject, texts};
use crate::front::console::{Challenge, IdentityProvider};
use crate::model::urls::{base_url, percent_encoded, secure_url};
use crate::model::{ConfigError, Variables};
use crate::pipeline::Server;
use crate::upstream::Request;

/// The console, as its issuer has it registered.
#[derive(Clone)]
pub struct Registration {
    issuer: String,
    client_id: String,
    /// A public client has none.
    secret: Option<SecretString>,
    is_callers_issuer: bool,
}

pub struct OpenId {
    registration: Registration,
    issuer: Arc<Issuer>,
    server: Arc<Server>,
}

impl Registration {
    pub fn read(variables: &Variables) -> Result<Option<Self>, ConfigError> {
        let own = variables.read("CONSOLE_ISSUER", |text| base_url(text).map(|_| text.to_owned()))?;
        let (callers, secret) = (variables.text("OAUTH_ISSUER")?, variables.secret("CONSOLE_CLIENT_SECRET")?);
        if own.is_some() && callers.is_some() && own != callers {
            let other = variables.name("OAUTH_ISSUER");
            let problem =
                format!("is not {other}, so a requester could not be told from an approver. Remove it.");
            return Err(variables.error("CONSOLE_ISSUER", problem));
        }
        let Some(client_id) = variables.text("CONSOLE_CLIENT_ID")? else {
            let lacking =
                variables.error("CONSOLE_CLIENT_ID", "must be set for approvers to sign in at an issuer.");
            return if own.is_some() || secret.is_some() { Err(lacking) } else { Ok(None) };
        };
        let is_callers_issuer = callers.is_some();
        let lacking = || variables.error("CONSOLE_ISSUER", "must say where approvers sign in.");
        Ok(Some(Self { issuer: own.or(callers).ok_or_else(lacking)?, client_id, secret, is_callers_issuer }))
    }
}

impl OpenId {
    pub fn new(registration: Registration, server: &Arc<Server>) -> Self {
        registration.secret.iter().for_each(|secret| server.conceal(secret.expose_secret()));
        let issuer = Issuer::follow(registration.issuer.clone(), server.clone());
        Self { issuer, registration, server: server.clone() }
    }

    async fn endpoint(&self, name: &str) -> Result<Url, String> {
        let metadata = self.issuer.metadata().await.ok_or("The issuer's metadata can't be fetched.")?;
        let url = metadata[name].as_str().ok_or_else(|| format!("The issuer publishes no {name}."))?;
        secure_url(url).map_err(|problem| format!("The issuer's {name} {problem}"))
    }

    async fn token_request(&self, challenge: &Challenge, code: &str) -> Result<Request, String> {
        let mut request = Request::new(Method::Post, self.endpoint("token_endpoint").await?);
        let metadata = self.issuer.metadata().await.unwrap_or_default();
        let takes = |method| texts(&metadata["token_endpoint_auth_methods_supported"]).any(|it| it == method);
        let Registration { client_id, secret, .. } = &self.registration;
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.extend_pairs([
            ("grant_type", "authorization_code"),
            ("code", code),
            ("redirect_uri", &challenge.return_to),
            ("code_verifier", &challenge.verifier),
            ("client_id", client_id),
        ]);
        match secret.as_ref().map(ExposeSecret::expose_secret) {
            Some(secret) if takes("client_secret_post") && !takes("client_secret_basic") => {
                form.append_pair("client_secret", secret);
            }
            Some(secret) => {
                let pair = format!("{}:{}", percent_encoded(client_id), percent_encoded(secret));
                request.attach(
                    Location::Header,
                    "Authorization",
                    &format!("Basic {}", BASE64_STANDARD.encode(pair)),
                );
            }
            None => {}
        }
        request.set_body("application/x-www-form-urlencoded", form.finish().into_bytes());
        Ok(request)
    }
}

#[async_trait]
impl IdentityProvider for OpenId {
    async fn begin(&self, challenge: &Challenge) -> Result<String, String> {
        let mut url = self.endpoint("authorization_endpoint").await?;
        url.query_pairs_mut().extend_pairs([
            ("response_type", "code"),
            ("scope", "openid"),
            ("client_id", &self.registration.client_id),
            ("redirect_uri", &challenge.return_to),
            ("state", &challenge.state),
            ("nonce", &challenge.nonce),
            (
                "code_challenge",
                &BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, challenge.verifier.as_bytes())),
            ),
            ("code_challenge_method", "S256"),
        ]);
        Ok(url.into())
    }

    async fn finish(&self, challenge: &Challenge, code: &str) -> Result<String, String> {
        let request = self.token_request(challenge, code).await?;
        let reply =
            self.server.upstream.transport.exchange(&request).await.map_err(|failure| failure.to_string())?;
        let (granted, Registration { issuer, client_id, .. }) = (reply.json(), &self.registration);
        let token = granted["id_token"].as_str().filter(|_| reply.is_success()).ok_or_else(|| {
            let error = shorten(&granted["error"].to_string(), 80);
            format!("The issuer gave no ID token. It answered {}, with the error {error}.", reply.status)
        })?;
        let jwt = Jwt::parse(token)?;
        let name = subject(&jwt.claims, issuer, client_id)?;
        if jwt.claims["nonce"] != challenge.nonce
            || jwt.claims.get("azp").is_some_and(|party| party != client_id)
        {
            return Err("The ID token was made for another sign-in.".to_owned());
        }
        self.issuer
            .verify(&jwt)
            .await
            .map_err(|_| "The ID token is signed by no key that the issuer gives.")?;
        Ok(name.to_owned())
    }

    fn knows_callers(&self) -> bool {
        self.registration.is_callers_issuer
    }
}
