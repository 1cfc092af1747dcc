//! Exact decimal numbers of any size.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use num_bigint::{BigInt, Sign};
use serde_json::{Number, Value};

/// Wide enough for any double that a spec uses as a bound, and keeps arithmetic cheap.
const MAX_DIGITS: usize = 400;

/// A decimal number. There is no way to make one from a float.
///
/// It remembers its decimal places for display, but compares by value: `1.50 == 1.5`.
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    units: BigInt,
    places: u32,
}

impl Decimal {
    /// Reads a JSON number, or a string that holds one.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => number.as_str().parse().ok(),
            Value::String(text) => text.parse().ok(),
            _ => None,
        }
    }

    /// The same digits as a JSON number.
    pub fn to_number(&self) -> Number {
        let digits = self.to_string();
        digits.parse().expect("a decimal prints as a JSON number")
    }

    /// Divides by `10^places`: from minor units to major.
    pub fn shift_down(&self, places: u32) -> Self {
        let whole = self.trimmed();
        Self { units: whole.units, places: whole.places + places }
    }

    /// Multiplies by `10^places`: from major units to minor.
    pub fn shift_up(&self, places: u32) -> Self {
        Self { units: &self.units * power_of_ten(places), places: self.places }.trimmed()
    }

    /// The same value, shown with at least `places` decimals. Never rounds.
    pub fn padded(&self, places: u32) -> Self {
        let shortest = self.trimmed();
        let places = places.max(shortest.places);
        Self { units: shortest.units_at(places), places }
    }

    /// The same value without trailing zeros in its fraction.
    pub fn trimmed(&self) -> Self {
        let mut shortest = self.clone();
        while shortest.places > 0 && (&shortest.units % 10u8).sign() == Sign::NoSign {
            shortest.units /= 10u8;
            shortest.places -= 1;
        }
        shortest
    }

    /// How many decimals the value needs.
    pub fn decimals(&self) -> u32 {
        self.trimmed().places
    }

    pub fn is_integer(&self) -> bool {
        self.decimals() == 0
    }

    pub fn to_i64(&self) -> Option<i64> {
        let whole = |number: &Self| i64::try_from(&number.units).ok().filter(|_| number.places == 0);
        whole(self).or_else(|| whole(&self.trimmed()))
    }

    pub fn is_negative(&self) -> bool {
        self.units.sign() == Sign::Minus
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Whether a client that keeps numbers as doubles may have rounded this one.
    pub fn exceeds_double(&self) -> bool {
        self.abs() >= Self::from(1 << 53)
    }

    pub fn is_multiple_of(&self, step: &Self) -> bool {
        let (value, step, _) = self.aligned(step);
        step.sign() == Sign::NoSign || (value % step).sign() == Sign::NoSign
    }

    fn units_at(&self, places: u32) -> BigInt {
        &self.units * power_of_ten(places - self.places)
    }

    fn aligned(&self, other: &Self) -> (BigInt, BigInt, u32) {
        let places = self.places.max(other.places);
        (self.units_at(places), other.units_at(places), places)
    }
}

fn power_of_ten(exponent: u32) -> BigInt {
    BigInt::from(10u8).pow(exponent)
}

#[derive(Debug, PartialEq, Eq)]
pub struct NotADecimal;

impl fmt::Display for NotADecimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a decimal number of at most {MAX_DIGITS} digits, such as 12.50")
    }
}

impl std::error::Error for NotADecimal {}

impl FromStr for Decimal {
    type Err = NotADecimal;

    fn from_str(text: &str) -> Result<Self, NotADecimal> {
        // Most amounts are small whole numbers, and a query reads millions of them.
        if let Some(whole) =
            text.parse::<i64>().ok().filter(|_| !text.starts_with('+') && text.len() <= MAX_DIGITS)
        {
            return Ok(whole.into());
        }
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse().map_err(|_| NotADecimal)?),
            None => (text, 0i16),
        };
        let unsigned = mantissa.strip_prefix('-').unwrap_or(mantissa);
        let all_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        let fraction = match unsigned.split_once('.') {
            Some((whole, fraction)) if all_digits(whole) && all_digits(fraction) => fraction,
            None if all_digits(unsigned) => "",
            _ => return Err(NotADecimal),
        };
        let digits = unsigned.len() - usize::from(!fraction.is_empty());
        if digits + usize::from(exponent.unsigned_abs()) > MAX_DIGITS {
            return Err(NotADecimal);
        }
        let units: BigInt = mantissa.replace('.', "").parse().map_err(|_| NotADecimal)?;
        let places = fraction.len() as i32 - i32::from(exponent);
        Ok(match u32::try_from(places) {
            Ok(places) => Self { units, places },
            Err(_) => Self { units: units * power_of_ten(places.unsigned_abs()), places: 0 },
        })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = self.places as usize;
        let digits = format!("{:0>1$}", self.units.magnitude().to_string(), places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.is_negative() { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        write!(f, "{sign}{whole}{point}{fraction}")
    }
}

/// As a string, so that no reader rounds it.
impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Decimal {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        Self::from_json(&value).ok_or_else(|| serde::de::Error::custom(NotADecimal))
    }
}

impl From<i64> for Decimal {
    fn from(whole: i64) -> Self {
        Self { units: whole.into(), places: 0 }
    }
}

impl Add for &Decimal {
    type Output = Decimal;

    fn add(self, other: Self) -> Decimal {
        let (left, right, places) = self.aligned(other);
        Decimal { units: left + right, places }
    }
}

impl Sub for &Decimal {
    type Output = Decimal;

    fn sub(self, other: Self) -> Decimal {
        let (left, right, places) = self.aligned(other);
        Decimal { units: left - right, places }
    }
}

impl Mul for &Decimal {
    type Output = Decimal;

    fn mul(self, other: Self) -> Decimal {
        Decimal { units: &self.units * &other.units, places: self.places + other.places }
    }
}

impl Neg for &Decimal {
    type Output = Decimal;

    fn neg(self) -> Decimal {
        Decimal { units: -&self.units, places: self.places }
    }
}

impl std::iter::Sum for Decimal {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), |sum, term| &sum + &term)
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.places == other.places {
            return self.units.cmp(&other.units);
        }
        let (left, right, _) = self.aligned(other);
        left.cmp(&right)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn decimal(text: &str) -> Decimal {
        text.parse().unwrap()
    }

    #[test]
    fn prints_what_it_read_without_an_exponent() {
        for (text, shown) in
            [("10.50", "10.50"), ("-0.05", "-0.05"), ("1e3", "1000"), ("1.5E-7", "0.00000015")]
        {
            assert_eq!(decimal(text).to_string(), shown);
        }
    }

    #[test]
    fn refuses_what_is_not_plainly_a_number() {
        for text in ["", "1,000", "1_000", " 1", "1.", ".5", "+1", "--1", "0x10", "NaN", "1e9999"] {
            assert_eq!(text.parse::<Decimal>(), Err(NotADecimal), "{text:?}");
        }
    }

    #[test]
    fn the_longest_number_can_be_read_back_as_it_prints() {
        for text in ["-1e-399", "1e399", "1.5e-398"] {
            assert_eq!(decimal(&decimal(text).to_string()), decimal(text));
        }
    }

    #[test]
    fn adds_exactly_beyond_128_bits() {
        let large = decimal("340282366920938463463374607431768211456.000000000000000001");
        assert_eq!(
            (&large + &decimal("0.1")).to_string(),
            "340282366920938463463374607431768211456.100000000000000001"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn minor_units_round_trip_at_every_scale(minor in "-?[1-9][0-9]{0,50}|0", scale in 0u32..=18) {
            let major = decimal(&minor).shift_down(scale).to_string();
            let shown_decimals = major.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            prop_assert_eq!(shown_decimals, scale as usize);
            prop_assert_eq!(decimal(&major).shift_up(scale).to_string(), minor);
        }
    }
}
