//! Limits on money, by currency.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tillgate_core::Decimal;

use crate::model::{ConfigError, Variables};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Caps {
    pub max_amount: Option<Cap>,
    pub daily_limit: Option<Cap>,
    /// Up to this, no person is asked.
    pub approve_above: Option<Cap>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cap {
    pub variable: String,
    /// In major units, by currency code in upper case.
    pub limits: BTreeMap<String, Decimal>,
}

#[derive(Debug, thiserror::Error)]
pub enum CapError {
    #[error(
        "has `{0}` where an amount and its currency belong. Write it as `500.00 EUR, 80000 JPY`, with no thousands separator."
    )]
    Malformed(String),
    #[error("names {0} twice.")]
    Twice(String),
}

impl Caps {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let cap = |key| variables.read(key, |text| Cap::parse(variables.name(key), text));
        Ok(Self {
            max_amount: cap("MAX_AMOUNT")?,
            daily_limit: cap("DAILY_LIMIT")?,
            approve_above: cap("APPROVE_ABOVE")?,
        })
    }

    pub fn all(&self) -> impl Iterator<Item = &Cap> {
        [&self.max_amount, &self.daily_limit, &self.approve_above].into_iter().flatten()
    }
}

impl Cap {
    pub fn parse(variable: String, text: &str) -> Result<Self, CapError> {
        let mut limits = BTreeMap::new();
        for entry in text.split(',').map(str::trim) {
            let (code, limit) = limit(entry).ok_or_else(|| CapError::Malformed(entry.to_owned()))?;
            if limits.insert(code.clone(), limit).is_some() {
                return Err(CapError::Twice(code));
            }
        }
        Ok(Self { variable, limits })
    }
}

fn limit(entry: &str) -> Option<(String, Decimal)> {
    let [amount, code] = entry.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let is_plain = amount.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let is_code = code.starts_with(char::is_alphabetic)
        && code.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
    (is_plain && is_code).then_some((code.to_uppercase(), amount.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_amounts_with_their_currencies_and_nothing_else() {
        let cap = Cap::parse(String::new(), "500.00 eur,80000  JPY").unwrap();
        let limits: Vec<String> = cap.limits.iter().map(|(code, limit)| format!("{limit} {code}")).collect();
        assert_eq!(limits, ["500.00 EUR", "80000 JPY"]);
        for text in
            ["500", "EUR 500", "1,000 EUR", "500,00 EUR", "-5 EUR", "1e3 EUR", "5 EUR, 6 eur", "5 EUR 6 USD"]
        {
            assert!(Cap::parse(String::new(), text).is_err(), "{text}");
        }
    }
}
