//! Credentials: which are configured, and which of them an operation gets.

mod oauth;

use async_trait::async_trait;
use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use secrecy::{ExposeSecret, SecretString};
use tillgate_core::catalog::{Details, Location, Profile, Scheme};
use tillgate_core::glob_matches;

use self::oauth::ClientCredentials;
use crate::config::{ConfigError, Variables};
use crate::pipeline::{Request, percent_encoded};
use crate::{Context, Flow, Server, digest};

/// A user name this long is a key, whatever the variable is called.
const MIN_KEY_LIKE_BYTES: usize = 16;

/// Gets bearer tokens, and new ones when they expire.
#[async_trait]
pub trait TokenSource: Send + Sync {
    /// A token that is valid as far as is known. Calls that arrive together must share one sign-in.
    async fn token(&self, context: &Context) -> Flow<SecretString>;

    /// Whether this 401 is the token's fault, where other credentials travel with it.
    fn is_to_blame(&self, _refusal: &crate::Reply) -> bool {
        true
    }

    /// The platform answered 401 to this token, so the next must be another.
    async fn reject(&self, token: &SecretString);
}

pub struct Auth {
    /// By the key of their variable.
    values: IndexMap<String, SecretString>,
    /// By the name of their scheme.
    oauth: IndexMap<String, ClientCredentials>,
    is_account_public: bool,
    /// What the audit log and a person are told. It gives nothing away.
    pub account: Option<String>,
    /// Differs whenever a configured credential does.
    pub fingerprint: String,
}

/// One credential, and where it goes in a request.
pub struct Attachment<'a> {
    pub location: Location,
    pub name: &'a str,
    /// The key of its variable.
    pub key: &'a str,
    prefix: &'a str,
    source: Source<'a>,
}

enum Source<'a> {
    Fixed(SecretString),
    Tokens(&'a dyn TokenSource),
}

/// A token in use, and whom to tell if it is stale.
pub type Lease<'a> = (&'a dyn TokenSource, SecretString);

impl Auth {
    pub fn read(variables: &Variables, profile: &Profile) -> Result<Self, ConfigError> {
        let of_keys = profile.schemes.values().flat_map(|scheme| match scheme {
            Scheme::ApiKey { variables, .. } => &variables[..],
            _ => &[],
        });
        let usual = ["USERNAME", "CLIENT_ID", "API_KEY", "BEARER_TOKEN", "PASSWORD", "CLIENT_SECRET"];
        let mut values = IndexMap::new();
        for key in usual.into_iter().chain(of_keys.map(String::as_str)) {
            values.extend(variables.credential(key)?.map(|value| (key.to_owned(), value)));
        }
        let mut oauth = IndexMap::new();
        for (name, scheme) in &profile.schemes {
            if let (Scheme::OAuth2 { token_url }, Some(id), Some(secret)) =
                (scheme, values.get("CLIENT_ID"), values.get("CLIENT_SECRET"))
            {
                let source = ClientCredentials::read(variables, profile, token_url.as_deref(), id, secret)?;
                oauth.extend(source.map(|source| (name.clone(), source)));
            }
        }
        let account = values.first().map(|(key, value)| match profile.public_account && is_name(key) {
            true => value.expose_secret().to_owned(),
            false => format!("{} #{}", variables.name(key), &digest(&[value.expose_secret()])[..8]),
        });
        let all: Vec<&str> = values.iter().flat_map(|(key, value)| [key, value.expose_secret()]).collect();
        Ok(Self {
            fingerprint: digest(&all),
            account,
            is_account_public: profile.public_account,
            oauth,
            values,
        })
    }

    /// Every form in which a credential could be echoed.
    pub fn secrets(&self) -> Vec<SecretString> {
        let is_public = |key: &str, value: &str| {
            let is_mere_name = value.len() < MIN_KEY_LIKE_BYTES && self.values.contains_key("PASSWORD");
            is_name(key) && (self.is_account_public || is_mere_name)
        };
        let values = self.values.iter().map(|(key, value)| (key, value.expose_secret()));
        let values = values.filter(|(key, value)| !is_public(key, value)).map(|(_, value)| value);
        let mut forms: Vec<String> =
            values.flat_map(|value| [value.to_owned(), percent_encoded(value)]).collect();
        forms.dedup();
        let pairs = [("USERNAME", "PASSWORD"), ("CLIENT_ID", "CLIENT_SECRET"), ("API_KEY", "")];
        let encoded = pairs.into_iter().filter_map(|(user, password)| self.basic(user, password));
        forms.into_iter().map(SecretString::from).chain(encoded).collect()
    }

    fn basic(&self, user: &str, password: &str) -> Option<SecretString> {
        let password = self.values.get(password).map_or("", ExposeSecret::expose_secret);
        Some(basic(self.values.get(user)?.expose_secret(), password))
    }

    /// The word for the environment, by the manifest's patterns on credentials.
    pub fn environment<'p>(&self, profile: &'p Profile) -> Option<&'p String> {
        let matches =
            |pattern: &String| self.values.values().any(|value| glob_matches(pattern, value.expose_secret()));
        let words: Vec<&String> =
            profile.environment.credentials.iter().filter(|(p, _)| matches(p)).map(|(_, w)| w).collect();
        // To call a live key a test would be worse than to say nothing.
        words.first().copied().filter(|first| words.iter().all(|word| word == first))
    }
}

fn is_name(key: &str) -> bool {
    matches!(key, "USERNAME" | "CLIENT_ID")
}

fn basic(user: &str, password: &str) -> SecretString {
    BASE64_STANDARD.encode(format!("{user}:{password}")).into()
}

/// The credentials for an operation, or what to set.
///
/// All that are configured go, where they don't compete for one header: specs list as alternatives
/// what their platforms want together.
pub fn attachments<'a>(server: &'a Server, details: &'a Details) -> Result<Vec<Attachment<'a>>, String> {
    let whole = |names: &'a Vec<String>| {
        names.iter().map(|name| attachment(server, name)).collect::<Option<Vec<_>>>()
    };
    let mut chosen =
        details.security.iter().filter(|names| !names.is_empty()).find_map(whole).unwrap_or_default();
    if chosen.is_empty() && !details.security.is_empty() && !details.security.iter().any(Vec::is_empty) {
        return Err(format!("The credentials for this are not configured.{}", what_to_set(server, details)));
    }
    let others = details.security.iter().flatten().filter_map(|name| attachment(server, name));
    let mut attachments: Vec<Attachment<'_>> = Vec::new();
    for next in chosen.drain(..).chain(others) {
        if !attachments
            .iter()
            .any(|taken| taken.name.eq_ignore_ascii_case(next.name) || taken.key == next.key)
        {
            attachments.push(next);
        }
    }
    Ok(attachments)
}

fn attachment<'a>(server: &'a Server, scheme_name: &str) -> Option<Attachment<'a>> {
    let (auth, schemes) = (&server.auth, &server.profile.schemes);
    let fixed = |key: &'a str| Some((key, Source::Fixed(auth.values.get(key)?.clone())));
    let authorization = |prefix, (key, source)| Attachment {
        location: Location::Header,
        name: "Authorization",
        key,
        prefix,
        source,
    };
    // Many platforms call it an API key, and take it as a bearer token or a user name.
    let is_key_free = !schemes.values().any(|scheme| matches!(scheme, Scheme::ApiKey { .. }));
    match schemes.get(scheme_name)? {
        Scheme::ApiKey { location, name, prefix, variables } => {
            let (key, source) = variables.iter().find_map(|key| fixed(key))?;
            Some(Attachment { location: *location, name, key, prefix, source })
        }
        Scheme::Basic => {
            let is_password_needed = auth.is_account_public && !auth.values.contains_key("PASSWORD");
            let is_only_basic = schemes.values().all(|scheme| *scheme == Scheme::Basic);
            let by_name = auth
                .basic("USERNAME", "PASSWORD")
                .filter(|_| !is_password_needed)
                .map(|pair| ("USERNAME", pair));
            let (key, pair) = by_name
                .or_else(|| Some(("API_KEY", auth.basic("API_KEY", "").filter(|_| is_only_basic)?)))?;
            Some(authorization("Basic ", (key, Source::Fixed(pair))))
        }
        Scheme::Bearer | Scheme::OAuth2 { .. } => {
            let signed_in = server.platform.tokens().map(|source| ("USERNAME", Source::Tokens(source)));
            let exchanged = || Some(("CLIENT_ID", Source::Tokens(auth.oauth.get(scheme_name)?)));
            let as_key = || fixed("API_KEY").filter(|_| is_key_free);
            Some(authorization(
                "Bearer ",
                signed_in.or_else(|| fixed("BEARER_TOKEN")).or_else(exchanged).or_else(as_key)?,
            ))
        }
    }
}

/// A sentence to append, or nothing for an operation that takes no credentials.
pub fn what_to_set(server: &Server, details: &Details) -> String {
    let options =
        details.security.iter().filter(|names| !names.is_empty()).map(|names| variables_for(server, names));
    let options: Vec<String> = options.collect::<indexmap::IndexSet<_>>().into_iter().collect();
    if options.is_empty() { String::new() } else { format!(" Set {}.", options.join("; or ")) }
}

fn variables_for(server: &Server, scheme_names: &[String]) -> String {
    let each = scheme_names.iter().filter_map(|name| server.profile.schemes.get(name)).map(|scheme| {
        let keys = keys_of(server, scheme);
        let names: Vec<String> = keys.iter().map(|key| server.variables.name(key)).collect();
        match matches!(scheme, Scheme::Bearer | Scheme::OAuth2 { .. }) && keys != ["BEARER_TOKEN"] {
            true => format!("{} (or {})", names.join(" and "), server.variables.name("BEARER_TOKEN")),
            false => names.join(" and "),
        }
    });
    each.collect::<Vec<_>>().join(" and ")
}

/// The keys of the variables that best satisfy a scheme. A manifest that names a login has a sign-in for it.
pub fn keys_of<'a>(server: &Server, scheme: &'a Scheme) -> Vec<&'a str> {
    match scheme {
        Scheme::ApiKey { variables, .. } => vec![&variables[0]],
        Scheme::Basic => vec!["USERNAME", "PASSWORD"],
        Scheme::Bearer if server.profile.variables.contains_key("USERNAME") => vec!["USERNAME", "PASSWORD"],
        Scheme::Bearer | Scheme::OAuth2 { token_url: None } => vec!["BEARER_TOKEN"],
        Scheme::OAuth2 { .. } => vec!["CLIENT_ID", "CLIENT_SECRET"],
    }
}

/// `request` with its credentials, signing in if that is needed.
pub async fn authorize<'a>(
    context: &Context,
    request: &Request,
    attachments: &[Attachment<'a>],
) -> Flow<(Request, Option<Lease<'a>>)> {
    let (mut request, mut lease) = (request.clone(), None);
    for Attachment { location, name, prefix, source, .. } in attachments {
        let secret = match source {
            Source::Fixed(secret) => secret.clone(),
            Source::Tokens(source) => {
                let token = source.token(context).await?;
                context.server.conceal(token.expose_secret());
                lease.insert((*source, token)).1.clone()
            }
        };
        let secret = secret.expose_secret();
        request.attach(
            *location,
            name,
            &format!("{prefix}{}", secret.strip_prefix(prefix).unwrap_or(secret)),
        );
    }
    Ok((request, lease))
}
