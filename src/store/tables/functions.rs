//! What SQL can call beyond SQLite's own.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use rusqlite::functions::{Aggregate, Context, FunctionFlags, WindowAggregate};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, Result};
use tillgate_core::Decimal;
use tillgate_core::catalog::Unit;

use crate::model::Amount;

/// How the error of `one_currency` starts. The two currencies follow.
pub const MIXED: &str = "mixed currencies: ";

pub fn define(connection: &Connection, scale: impl Fn(&str) -> Option<u32> + Send + 'static) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("money", 2, flags, move |call| {
        let Some(mut value) = decimal(call.get_raw(0))? else { return Ok(None) };
        // An average has more digits than anyone can pay.
        if let ValueRef::Real(float) = call.get_raw(0) {
            value = format!("{float:.2}").parse().unwrap_or(value);
        }
        let currency = call.get_raw(1).as_str().ok().map(str::to_uppercase);
        Ok(Some(
            Amount { value, unit: Unit::Minor, scale: currency.as_deref().and_then(&scale), currency }
                .to_string(),
        ))
    })?;
    connection.create_scalar_function("exact_negative", 1, flags, |call| {
        Ok(decimal(call.get_raw(0))?.map(|value| (&Decimal::default() - &value).to_string()))
    })?;
    connection.create_window_function("exact_sum", 1, flags, ExactSum)?;
    connection.create_window_function("one_currency", -1, flags, OneCurrency)?;
    connection.create_collation("decimal", compare)
}

fn decimal(value: ValueRef<'_>) -> Result<Option<Decimal>> {
    let parsed = match value {
        ValueRef::Null | ValueRef::Text(b"") => return Ok(None),
        ValueRef::Integer(whole) => Some(whole.into()),
        ValueRef::Real(float) => float.to_string().parse().ok(),
        other => other.as_str().ok().and_then(|text| text.parse().ok()),
    };
    parsed
        .map(Some)
        .ok_or_else(|| Error::UserFunctionError("an amount was expected, and this is no number".into()))
}

/// By the number that each starts with, and then by the rest, if both have any.
fn compare(left: &str, right: &str) -> Ordering {
    let [left, right] = [left, right].map(|text| {
        let (number, rest) = text.split_once(' ').unwrap_or((text, ""));
        number.parse::<Decimal>().map_or((None, text), |number| (Some(number), rest))
    });
    let is_bare = left.0.is_some() && (left.1.is_empty() || right.1.is_empty());
    if is_bare { left.0.cmp(&right.0) } else { left.cmp(&right) }
}

struct ExactSum;

/// The sum, and how many values are in it.
type Sum = (Decimal, u64);

impl Aggregate<Sum, Option<String>> for ExactSum {
    fn init(&self, _: &mut Context<'_>) -> Result<Sum> {
        Ok(Sum::default())
    }

    fn step(&self, call: &mut Context<'_>, sum: &mut Sum) -> Result<()> {
        decimal(call.get_raw(0))?.inspect(|value| *sum = (&sum.0 + value, sum.1 + 1));
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, mut sum: Option<Sum>) -> Result<Option<String>> {
        self.value(sum.as_mut())
    }
}

impl WindowAggregate<Sum, Option<String>> for ExactSum {
    fn value(&self, sum: Option<&mut Sum>) -> Result<Option<String>> {
        Ok(sum.filter(|sum| sum.1 > 0).map(|sum| sum.0.trimmed().to_string()))
    }

    fn inverse(&self, call: &mut Context<'_>, sum: &mut Sum) -> Result<()> {
        decimal(call.get_raw(0))?.inspect(|value| *sum = (&sum.0 - value, sum.1 - 1));
        Ok(())
    }
}

/// Takes pairs of an amount and its currency. Null, unless amounts other than zero come with different currencies: that is an error.
struct OneCurrency;

type Counts = BTreeMap<String, i64>;

impl OneCurrency {
    fn count(call: &Context<'_>, counts: &mut Counts, change: i64) -> Result<()> {
        for pair in 0..call.len() / 2 {
            let is_nothing = matches!(
                call.get_raw(2 * pair),
                ValueRef::Null | ValueRef::Integer(0) | ValueRef::Real(0.0) | ValueRef::Text(b"0")
            );
            let Some(code) = call.get_raw(2 * pair + 1).as_str().ok().filter(|_| !is_nothing) else {
                continue;
            };
            match counts.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(code)) {
                Some((_, count)) => *count += change,
                None => counts.extend([(code.to_uppercase(), change)]),
            }
        }
        Ok(())
    }
}

impl Aggregate<Counts, Option<i64>> for OneCurrency {
    fn init(&self, _: &mut Context<'_>) -> Result<Counts> {
        Ok(Counts::new())
    }

    fn step(&self, call: &mut Context<'_>, counts: &mut Counts) -> Result<()> {
        Self::count(call, counts, 1)
    }

    fn finalize(&self, _: &mut Context<'_>, mut counts: Option<Counts>) -> Result<Option<i64>> {
        self.value(counts.as_mut())
    }
}

impl WindowAggregate<Counts, Option<i64>> for OneCurrency {
    fn value(&self, counts: Option<&mut Counts>) -> Result<Option<i64>> {
        let present = counts.into_iter().flatten().filter(|(_, count)| **count > 0);
        match present.map(|(code, _)| code.as_str()).collect::<Vec<_>>() {
            codes if codes.len() > 1 => {
                Err(Error::UserFunctionError(format!("{MIXED}{}", codes.join(" ")).into()))
            }
            _ => Ok(None),
        }
    }

    fn inverse(&self, call: &mut Context<'_>, counts: &mut Counts) -> Result<()> {
        Self::count(call, counts, -1)
    }
}
