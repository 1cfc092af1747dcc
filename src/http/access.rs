//! From a request's bearer token to its caller.

use std::sync::Arc;

use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HeaderMap, WWW_AUTHENTICATE};
use ring::hmac;
use secrecy::ExposeSecret;

use super::Refusal;
use super::settings::Credential;
use crate::{Caller, Server};

/// All who hold the shared token are one caller.
const TOKEN_HOLDER: &str = "http-token";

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
                let key = hmac::Key::new(hmac::HMAC_SHA256, crate::random_token().as_bytes());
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
    pub async fn identify(&self, headers: &mut HeaderMap) -> Result<Caller, Refusal> {
        let header = headers.remove(AUTHORIZATION);
        let parts = header.as_ref().and_then(|value| str::from_utf8(value.as_bytes()).ok()?.split_once(' '));
        let token = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
        let denial = match (self, token.map(|(_, token)| token.trim())) {
            (_, None) => Denial::Missing,
            (Self::Token(key, tag), Some(token)) => match hmac::verify(key, token.as_bytes(), tag.as_ref()) {
                Ok(()) => return Ok(Caller { name: TOKEN_HOLDER.to_owned(), may_write: true }),
                Err(_) => Denial::Invalid("The token is not this server's."),
            },
            #[cfg(feature = "team")]
            (Self::OAuth(resource), Some(token)) => match resource.identify(token).await {
                Ok(caller) => return Ok(caller),
                Err(denial) => denial,
            },
        };
        Err(denial.into_refusal(match self {
            Self::Token(..) => r#"realm="mcp""#,
            #[cfg(feature = "team")]
            Self::OAuth(resource) => &resource.challenge,
        }))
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
    NoScope,
    /// The token may be good, but can't be checked now.
    #[cfg(feature = "team")]
    NoKeys,
}

impl Denial {
    /// As RFC 6750 has it, which gives no error code to a request without a token.
    fn into_refusal(self, challenge: &str) -> Refusal {
        let (status, code, reason) = match self {
            Self::Missing => {
                (StatusCode::UNAUTHORIZED, None, "Send a token as `Authorization: Bearer TOKEN`.")
            }
            Self::Invalid(reason) => (StatusCode::UNAUTHORIZED, Some("invalid_token"), reason),
            #[cfg(feature = "team")]
            Self::NoScope => (
                StatusCode::FORBIDDEN,
                Some("insufficient_scope"),
                "The token has neither this server's read scope nor its write scope.",
            ),
            #[cfg(feature = "team")]
            Self::NoKeys => {
                return Refusal::for_now("The issuer's keys can't be fetched. The server's log says why.");
            }
        };
        let error = code.map(|code| format!(r#"error="{code}", error_description="{reason}", "#));
        Refusal::new(status, reason)
            .with(WWW_AUTHENTICATE, format!("Bearer {}{challenge}", error.unwrap_or_default()))
    }
}
