//! Settings from the environment. One that can't be parsed stops the server: none falls back.

mod caps;
mod variables;

use std::time::Duration;

use tillgate_core::catalog::{Approval, Profile};
use url::{Host, Url};

#[cfg(test)]
pub use caps::Cap;
pub use caps::Caps;
pub use variables::{ConfigError, Variables};

const DAY_MILLISECONDS: u64 = 86_400_000;

/// What several steps of the pipeline share. A step with settings of its own reads them itself.
pub struct Config {
    /// Without a slash at the end.
    pub api_url: Option<String>,
    pub tenant: Option<String>,
    pub timeout: Duration,
    pub retries: u32,
    /// `None` lists them all.
    pub toolsets: Option<Vec<String>>,
    pub approval: Approval,
    pub approval_timeout: Duration,
    pub caps: Caps,
}

impl Config {
    pub fn read(variables: &Variables, profile: &Profile) -> Result<Self, ConfigError> {
        let milliseconds = |key, default| {
            Ok(Duration::from_millis(variables.number(key, 1..=DAY_MILLISECONDS)?.unwrap_or(default)))
        };
        let approval = variables.parse("APPROVAL", |text| match text.to_lowercase().as_str() {
            "person" => Ok(Approval::Person),
            "client" => Ok(Approval::Client),
            _ => Err("must be `person` or `client`.".to_owned()),
        })?;
        Ok(Self {
            api_url: variables
                .parse("API_URL", |text| Ok(base_url(text)?.as_str().trim_end_matches('/').to_owned()))?,
            tenant: variables.expanded("ORGANIZATION_ID")?,
            timeout: milliseconds("TIMEOUT", 30_000)?,
            retries: variables.number("RETRY_COUNT", 0..=20)?.unwrap_or(2) as u32,
            toolsets: match variables.text("TOOLSETS")?.map(|text| list(&text)) {
                Some(names) if names.iter().any(|name| name == "all") => None,
                Some(names) if names.iter().any(|name| name == "default") => {
                    Some([names, profile.default_toolsets.clone()].concat())
                }
                Some(names) => Some(names),
                None => Some(profile.default_toolsets.clone()),
            },
            approval: approval.unwrap_or(profile.approval),
            approval_timeout: milliseconds("APPROVAL_TIMEOUT", 120_000)?,
            caps: Caps::read(variables)?,
        })
    }
}

/// The entries of a list that is written with commas or on several lines.
pub fn list(text: &str) -> Vec<String> {
    text.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
}

/// A URL that credentials may be sent to. An error never repeats it, as it may hold a password.
pub fn secure_url(text: &str) -> Result<Url, String> {
    let url =
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && text.contains("://"));
    let url = url
        .filter(|_| !text.contains(['{', ' ']))
        .ok_or("is not a whole URL such as https://api.example.com.")?;
    if url.scheme() == "http" && !is_loopback(&url) {
        return Err("uses plain HTTP, which is allowed only to loopback. Use https.".to_owned());
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err("has credentials in it. Give them in their own variables.".to_owned());
    }
    Ok(url)
}

/// A [`secure_url`] that a path can be appended to.
pub fn base_url(text: &str) -> Result<Url, String> {
    let url = secure_url(text)?;
    if url.query().is_some() || url.fragment().is_some() {
        return Err("must end with its path: no `?` or `#`.".to_owned());
    }
    Ok(url)
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::base_url;

    #[test]
    fn plain_http_goes_to_loopback_only() {
        for url in
            ["https://api.example.com/v1", "http://localhost:4000", "http://127.0.0.1:1/a", "http://[::1]"]
        {
            assert!(base_url(url).is_ok(), "{url}");
        }
        let others = ["http://example.com", "http://localhost.example.com", "http://127.0.0.1@example.com"];
        let broken = [
            "api.example.com",
            "https:/a",
            "ftp://a",
            "https://a?b",
            "https://u:p@a",
            "https://{x}.a",
            "${URL}",
        ];
        for url in others.into_iter().chain(broken) {
            assert!(base_url(url).is_err(), "{url}");
        }
    }
}
