//! Amounts of money, exact and in the platform's own scale.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tillgate_core::Decimal;
use tillgate_core::catalog::{Amounts, Unit};

/// An amount of which all is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Money {
    /// In major units.
    pub value: Decimal,
    /// In upper case.
    pub currency: String,
}

impl Money {
    /// Those that are known exactly, in text that [`Amount::list`] has made.
    pub fn parse_list(text: &str) -> Vec<Self> {
        let parts = text
            .split(" + ")
            .filter_map(|part| part.split_once(' '))
            .filter(|(_, currency)| !currency.contains(' '));
        parts
            .filter_map(|(value, currency)| {
                Some(Self { value: value.parse().ok()?, currency: currency.to_owned() })
            })
            .collect()
    }

    /// Those amounts that are known exactly, added up by currency.
    pub fn of(amounts: &[Amount]) -> Vec<Self> {
        let mut sums: IndexMap<String, Decimal> = IndexMap::new();
        for Self { value, currency } in amounts.iter().filter_map(Amount::money) {
            let sum = sums.entry(currency).or_default();
            *sum = &*sum + &value;
        }
        sums.into_iter().map(|(currency, value)| Self { value, currency }).collect()
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.value, self.currency)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    /// As the platform writes it.
    pub value: Decimal,
    pub unit: Unit,
    /// In upper case.
    pub currency: Option<String>,
    /// The currency's decimal places, if they are known.
    pub scale: Option<u32>,
}

impl Amount {
    /// Unknown for minor units of an unknown scale: that is never guessed to be 2.
    pub fn major(&self) -> Option<Decimal> {
        match self.unit {
            Unit::Minor => Some(self.value.shift_down(self.scale?)),
            Unit::Major => Some(self.value.padded(self.scale.unwrap_or(0))),
            Unit::Unknown => None,
        }
    }

    /// Adds up those of one currency, unit and scale.
    pub fn totals<'a>(amounts: impl IntoIterator<Item = &'a Self>) -> Vec<Self> {
        let mut totals: IndexMap<_, Self> = IndexMap::new();
        for amount in amounts {
            let total = totals.entry((&amount.currency, amount.unit as u8, amount.scale));
            total
                .and_modify(|total| total.value = &total.value + &amount.value)
                .or_insert_with(|| amount.clone());
        }
        totals.into_values().collect()
    }

    /// As a person is shown them, unless there are none.
    pub fn list(amounts: &[Self]) -> Option<String> {
        Some(amounts.iter().map(Self::to_string).collect::<Vec<_>>().join(" + "))
            .filter(|text| !text.is_empty())
    }

    pub fn money(&self) -> Option<Money> {
        Some(Money { value: self.major()?, currency: self.currency.clone()? })
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = if self.unit == Unit::Unknown { "(unit not known)" } else { "minor units" };
        match (self.major(), &self.currency) {
            (Some(major), Some(currency)) => write!(f, "{major} {currency}"),
            (Some(major), None) => write!(f, "{major}"),
            (None, Some(currency)) => write!(f, "{} {currency} {unit}", self.value),
            (None, None) => write!(f, "{} {unit}", self.value),
        }
    }
}

/// The scale that needs no look-up.
pub fn fixed_scale(amounts: &Amounts, currency: &str) -> Option<u32> {
    let by_iso = || Some(iso_currency::Currency::from_code(currency)?.exponent()?.into());
    amounts.scales.get(currency).copied().or_else(|| by_iso().filter(|_| amounts.lookups.is_empty()))
}

/// A currency's code. A number is an id, and other text is not something to repeat beside an amount.
pub fn currency_code(value: &Value) -> Option<String> {
    let is_code = |code: &&str| {
        (2..=24).contains(&code.len())
            && code.bytes().any(|byte| byte.is_ascii_alphabetic())
            && code.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
    };
    value.as_str().filter(is_code).map(str::to_uppercase)
}

/// A number of decimal places.
pub fn scale(value: &Value) -> Option<u32> {
    const MAX_SCALE: u32 = 255;
    tillgate_core::text::plain(value).parse().ok().filter(|scale| *scale <= MAX_SCALE)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn minor(digits: &str, currency: &str, scale: Option<u32>) -> Amount {
        Amount { value: digits.parse().unwrap(), unit: Unit::Minor, currency: Some(currency.into()), scale }
    }

    #[test]
    fn an_amount_is_shown_at_its_own_scale_or_as_minor_units() {
        assert_eq!(minor("100", "JPY", Some(0)).to_string(), "100 JPY");
        assert_eq!(minor("-1000", "KWD", Some(3)).to_string(), "-1.000 KWD");
        assert_eq!(minor("1", "ETH", Some(18)).to_string(), "0.000000000000000001 ETH");
        assert_eq!(minor("1050", "XYZ", None).to_string(), "1050 XYZ minor units");
        let unstated = Amount { unit: Unit::Unknown, ..minor("1050", "EUR", Some(2)) };
        assert_eq!((unstated.major(), unstated.to_string().as_str()), (None, "1050 EUR (unit not known)"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn what_is_shown_reads_back_as_the_same_digits(digits in "-?[1-9][0-9]{0,50}", scale in 0..=18_u32) {
            let shown = minor(&digits, "X", Some(scale)).to_string();
            let major: Decimal = shown.strip_suffix(" X").unwrap().parse().unwrap();
            prop_assert_eq!(major.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len()), scale as usize);
            prop_assert_eq!(major.shift_up(scale).trimmed().to_string(), digits);
        }
    }
}
