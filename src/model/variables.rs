//! The environment variables of one server.

use std::collections::{BTreeMap, HashMap};
use std::env::VarError;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use indexmap::IndexMap;
use secrecy::SecretString;
use tillgate_core::catalog::VARIABLES;
use tillgate_core::{is_typo_of, nearest};

use super::lock;

/// Variables that only restrain, so that a server which missed one would do more than it was meant to.
const GUARDS: [&str; 9] = [
    "READ_ONLY",
    "ALLOW",
    "DENY",
    "MAX_AMOUNT",
    "DAILY_LIMIT",
    "APPROVE_ABOVE",
    "APPROVERS",
    "APPROVERS_ABOVE",
    "APPROVERS_NEEDED",
];

/// A setting that can't be used. It names the variable.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub String);

/// Reads variables by key, which is the name without its prefix: `API_URL` for `ACME_API_URL`.
#[derive(Clone)]
pub struct Variables {
    prefix: String,
    renamed: IndexMap<String, String>,
    defaults: HashMap<String, String>,
    /// Under `--sandbox`, these replace the real URL and credentials, which are then not read at all.
    sandbox: Option<HashMap<String, String>>,
    /// Every name that has been looked up, and whether it is a secret's.
    seen: Arc<Mutex<BTreeMap<String, bool>>>,
}

impl Variables {
    pub(crate) fn new(prefix: &str, renamed: IndexMap<String, String>) -> Self {
        Self {
            prefix: prefix.to_uppercase(),
            renamed,
            defaults: HashMap::new(),
            sandbox: None,
            seen: Arc::default(),
        }
    }

    /// The value of the variable with this key when it is unset.
    pub fn set_default(&mut self, key: &str, value: &str) {
        self.defaults.insert(key.to_owned(), value.to_owned());
    }

    #[cfg(feature = "bundled")]
    pub(crate) fn use_sandbox(&mut self, values: HashMap<String, String>) {
        self.sandbox = Some(values);
    }

    pub fn is_sandboxed(&self) -> bool {
        self.sandbox.is_some()
    }

    /// The name that a user sets.
    pub fn name(&self, key: &str) -> String {
        self.renamed.get(key).cloned().unwrap_or_else(|| format!("{}_{key}", self.prefix))
    }

    /// `problem` is the rest of a sentence whose subject is the variable.
    pub fn error(&self, key: &str, problem: impl fmt::Display) -> ConfigError {
        ConfigError(format!("{} {problem}", self.name(key)))
    }

    /// The value, trimmed. A blank one counts as unset.
    pub fn text(&self, key: &str) -> Result<Option<String>, ConfigError> {
        match self.sandbox.as_ref().and_then(|values| values.get(key)) {
            Some(value) => Ok(Some(value.clone())),
            None => Ok(self.look_up(&self.name(key))?.or_else(|| self.defaults.get(key).cloned())),
        }
    }

    /// An error of `parse` is the rest of a sentence whose subject is the variable.
    pub fn parse<T>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Result<Option<T>, ConfigError> {
        self.read(key, parse)
    }

    /// As [`Self::parse`], with a parser that has an error type of its own.
    pub(crate) fn read<T, E: fmt::Display>(
        &self,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>, ConfigError> {
        self.text(key)?.map(|text| parse(&text).map_err(|problem| self.error(key, problem))).transpose()
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, ConfigError> {
        self.read(key, truth)
    }

    /// A flag that the manifest names in full.
    pub(crate) fn flag_named(&self, name: &str) -> Result<Option<bool>, ConfigError> {
        let given = self.look_up(name)?.or_else(|| self.defaults.get(name).cloned());
        let parsed = given.map(|text| truth(&text)).transpose();
        parsed.map_err(|problem| ConfigError(format!("{name} {problem}")))
    }

    pub fn number(
        &self,
        key: &str,
        range: std::ops::RangeInclusive<u64>,
    ) -> Result<Option<u64>, ConfigError> {
        self.parse(key, |text| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("must be a whole number from {} to {}.", range.start(), range.end()))
        })
    }

    /// In milliseconds, up to a day.
    pub(crate) fn duration(&self, key: &str, default: u64) -> Result<Duration, ConfigError> {
        Ok(Duration::from_millis(self.number(key, 1..=86_400_000)?.unwrap_or(default)))
    }

    /// As [`Self::text`], and a `${NAME}` that the client left unexpanded counts as unset too.
    pub fn expanded(&self, key: &str) -> Result<Option<String>, ConfigError> {
        Ok(self.text(key)?.filter(|text| !is_placeholder(text)))
    }

    /// A credential for the platform. Under `--sandbox`, only the stand-in's own.
    pub fn credential(&self, key: &str) -> Result<Option<SecretString>, ConfigError> {
        match &self.sandbox {
            Some(values) => Ok(values.get(key).map(|value| value.as_str().into())),
            None => self.secret(key),
        }
    }

    /// From the variable itself, or from the file that its `_FILE` form names.
    pub fn secret(&self, key: &str) -> Result<Option<SecretString>, ConfigError> {
        lock(&self.seen).insert(self.name(key), true);
        let value = self.text_or_file(key)?;
        if value.as_ref().is_some_and(|text| text.contains(char::is_control)) {
            return Err(self.error(key, "has a line break or another control character in it."));
        }
        Ok(value.map(SecretString::from))
    }

    pub(crate) fn text_or_file(&self, key: &str) -> Result<Option<String>, ConfigError> {
        let file_variable = format!("{}_FILE", self.name(key));
        let file = self.look_up(&file_variable)?.filter(|path| !is_placeholder(path));
        Ok(match (self.expanded(key)?, file) {
            (Some(_), Some(_)) => {
                return Err(self.error(key, format!("and {file_variable} are both set. Keep one.")));
            }
            (value, None) => value,
            (None, Some(path)) => {
                let unreadable =
                    |error| ConfigError(format!("{file_variable} names a file that can't be read: {error}."));
                let text = std::fs::read_to_string(path).map_err(unreadable)?;
                Some(text.trim_start_matches('\u{FEFF}').trim().to_owned()).filter(|text| !text.is_empty())
            }
        })
    }

    fn look_up(&self, name: &str) -> Result<Option<String>, ConfigError> {
        lock(&self.seen).entry(name.to_owned()).or_default();
        from_environment(name)
    }

    /// The variables that are set and in use, with their values. No secret is among them.
    pub(crate) fn settings(&self) -> Vec<(String, String)> {
        self.in_use(false)
    }

    /// The names of the secrets that are set and in use.
    pub(crate) fn secrets(&self) -> Vec<String> {
        self.in_use(true).into_iter().map(|(name, _)| name).collect()
    }

    fn in_use(&self, wants_secrets: bool) -> Vec<(String, String)> {
        let seen = lock(&self.seen);
        let names = seen.iter().filter(|(_, is_secret)| **is_secret == wants_secrets);
        names.filter_map(|(name, _)| Some((name.clone(), from_environment(name).ok()??))).collect()
    }

    /// A misspelt cap is no cap, so it stops the server. Other strays may be another program's.
    pub(crate) fn check_spelling(&self) -> Result<(), ConfigError> {
        for stray in self.stray_keys(&self.known()) {
            if let Some(meant) = GUARDS.iter().find(|key| is_typo_of(&stray, key)) {
                let (prefix, meant) = (&self.prefix, self.name(meant));
                return Err(ConfigError(format!(
                    "{prefix}_{stray} is set, and nothing reads it. Did you mean {meant}?"
                )));
            }
        }
        Ok(())
    }

    /// A sentence for each variable with our prefix that nothing reads.
    pub(crate) fn strays(&self) -> Vec<String> {
        let (known, prefix) = (self.known(), format!("{}_", self.prefix));
        let keys = || known.iter().filter_map(|name| name.strip_prefix(&prefix));
        let sentences = self.stray_keys(&known).into_iter().map(|stray| {
            let hint = nearest(&stray, keys()).map(|key| format!(" Did you mean {prefix}{key}?"));
            format!("{prefix}{stray} is set, and nothing reads it.{}", hint.unwrap_or_default())
        });
        sentences.collect()
    }

    fn known(&self) -> Vec<String> {
        let at_build_time = ["OPENAPI"];
        let keys = VARIABLES.iter().chain(&at_build_time).map(|key| self.name(key));
        lock(&self.seen).keys().cloned().chain(keys).collect()
    }

    fn stray_keys(&self, known: &[String]) -> Vec<String> {
        let prefix = format!("{}_", self.prefix);
        let names = std::env::vars_os()
            .filter(|(_, value)| !value.is_empty())
            .filter_map(|(name, _)| name.into_string().ok());
        let strays = names.filter(|name| {
            name.starts_with(&prefix) && !known.iter().any(|known| known == name.trim_end_matches("_FILE"))
        });
        strays.map(|name| name[prefix.len()..].to_owned()).collect()
    }
}

/// The entries of a list that is written with commas or on several lines.
pub fn list(text: &str) -> Vec<String> {
    text.split([',', '\n']).map(str::trim).filter(|entry| !entry.is_empty()).map(str::to_owned).collect()
}

fn from_environment(name: &str) -> Result<Option<String>, ConfigError> {
    match std::env::var(name) {
        Ok(value) => Ok(Some(value.trim().to_owned()).filter(|value| !value.is_empty())),
        Err(VarError::NotPresent) => Ok(None),
        Err(VarError::NotUnicode(_)) => Err(ConfigError(format!("{name} is not valid Unicode."))),
    }
}

fn is_placeholder(text: &str) -> bool {
    text.starts_with("${") && text.ends_with('}')
}

fn truth(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err("must be true or false."),
    }
}
