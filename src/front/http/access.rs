//! From a request's bearer token to its caller.

use std::sync::Arc;

use axum::http::StatusCode;
use axum::http::header::{AUTHORIZATION, HeaderMap, WWW_AUTHENTICATE};
use axum::response::{IntoResponse, Response};
use ring::hmac;
use secrecy::ExposeSecret;

use super::Rejection;
use super::settings::Credential;
use crate::guard::TOKEN_HOLDER;
use crate::model::{Caller, random_token};
use crate::pipeline::Server;

pub enum Access {
    /// Comparing keyed digests takes the same time wherever two tokens differ, and whatever their length.
    Token(Box<hmac::Key>, hmac::Tag),
    #[cfg(feature = "team")]
    OAuth(Box<super::oauth::Resource>),
}

impl Access {
    #[cfg_attr(
        not(feature = "team"),
        expect(unused_variables, reason = "only OAuth needs to know the server")
    )]
    pub fn new(credential: &Credential, server: &Arc<Server>, base_url: &str) -> Self {
        match credential {
            Credential::Token(token) => {
                let key = hmac::Key::new(hmac::HMAC_SHA256, random_token().as_bytes());
                let tag = hmac::sign(&key, token.expose_secret().as_bytes());
                Self::Token(Box::new(key), tag)
            }
            #[cfg(feature = "team")]
            Credential::OAuth(terms) => {
                Self::OAuth(Box::new(super::oauth::Resource::new(terms.clone(), server, base_url)))
            }
        }
    }

    /// Takes the token out of the headers, so that nothing further in can pass it on.
    pub async fn identify(&self, headers: &mut HeaderMap) -> Result<Caller, Denial> {
        let header = headers.remove(AUTHORIZATION);
        let parts = header.as_ref().and_then(|value| str::from_utf8(value.as_bytes()).ok()?.split_once(' '));
        let token = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        match (self, token.ok_or(Denial::Missing)?.1.trim()) {
            (Self::Token(key, tag), token) => match hmac::verify(key, token.as_bytes(), tag.as_ref()) {
                Ok(()) => Ok(Caller { name: TOKEN_HOLDER.to_owned(), may_write: true }),
                Err(_) => Err(Denial::Invalid("The token is not this server's.")),
            },
            #[cfg(feature = "team")]
            (Self::OAuth(resource), token) => resource.identify(token).await,
        }
    }

    pub fn refuse(&self, denial: Denial) -> Response {
        denial.into_response(match self {
            Self::Token(..) => r#"realm="mcp""#,
            #[cfg(feature = "team")]
            Self::OAuth(resource) => &resource.challenge,
        })
    }

    /// The protected-resource metadata of RFC 9728, by which a client finds where to sign in.
    pub fn metadata(&self) -> Option<String> {
        match self {
            Self::Token(..) => None,
            #[cfg(feature = "team")]
            Self::OAuth(resource) => Some(resource.metadata.to_string()),
        }
    }
}

pub enum Denial {
    Missing,
    Invalid(&'static str),
    #[cfg(feature = "team")]
    NoScope(&'static str),
    /// The token may be good, but can't be checked now.
    #[cfg(feature = "team")]
    NoKeys,
}

impl Denial {
    /// As RFC 6750 has it, which gives no error code to a request without a token.
    fn into_response(self, challenge: &str) -> Response {
        let (status, code, reason) = match self {
            Self::Missing => {
                (StatusCode::UNAUTHORIZED, None, "Send a token as `Authorization: Bearer TOKEN`.")
            }
            Self::Invalid(reason) => (StatusCode::UNAUTHORIZED, Some("invalid_token"), reason),
            #[cfg(feature = "team")]
            Self::NoScope(reason) => (StatusCode::FORBIDDEN, Some("insufficient_scope"), reason),
            #[cfg(feature = "team")]
            Self::NoKeys => {
                return crate::front::connection::unavailable(
                    "The issuer's keys can't be fetched. The server's log says why.",
                );
            }
        };
        let error = code.map(|code| format!(r#"error="{code}", error_description="{reason}", "#));
        let challenge = format!("Bearer {}{challenge}", error.unwrap_or_default());
        ([(WWW_AUTHENTICATE, challenge)], Rejection::new(status, reason)).into_response()
    }
}
