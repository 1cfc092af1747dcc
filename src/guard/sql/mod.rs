//! Keeps a query's amounts exact and apart by currency, or refuses it.
//!
//! SQLite has accepted the statement already. Here it gains calls of the functions that
//! `store::tables` defines: `one_currency`, `exact_sum` and the collation `decimal`.

mod currencies;
mod exact;
mod lineage;
mod tokens;

use std::collections::BTreeSet;
use std::ops::Range;

use self::lineage::{Lineage, Meaning};
use crate::model::table::{AnswerColumn, Columns, CurrencyOf, Holds};

pub struct Plan {
    pub sql: String,
    pub columns: Vec<AnswerColumn>,
}

#[derive(Debug, PartialEq)]
pub enum Unsound {
    MixedCurrencies(BTreeSet<String>),
    /// This expression would take amounts that don't fit through SQLite's own arithmetic.
    Inexact {
        amount: String,
        expression: String,
    },
    /// Only some of this column's values could be put into minor units.
    MixedUnits(String),
    /// `money()` is given an amount that is not in minor units.
    UnknownUnit(String),
}

/// `names` are the statement's result columns, and `accepts` says whether SQLite can prepare another.
pub fn plan(
    sql: &str,
    tables: &[Columns],
    names: Vec<String>,
    accepts: &dyn Fn(&str) -> bool,
) -> Result<Plan, Unsound> {
    let mut lineage = Lineage::of(sql, tables);
    let columns = answer_columns(&lineage, names);
    // `HAVING` and `ORDER BY` can use the answer's own names.
    for item in &lineage.items[lineage.results.clone()] {
        lineage.aliases.entry(item.name.clone()).or_default().amounts.extend(&item.meaning.amounts);
    }
    check_units(&lineage)?;
    let mut edits = exact::edits(&lineage)?;
    edits.extend(currencies::checks(&lineage, &|edit| accepts(&edited(&lineage, vec![edit.clone()])))?);
    Ok(Plan { sql: edited(&lineage, edits), columns })
}

/// Text to put around some tokens.
#[derive(Clone)]
struct Edit {
    around: Range<usize>,
    before: String,
    after: String,
}

/// Of two edits around the same tokens, the earlier is the outer.
fn edited(lineage: &Lineage<'_>, mut edits: Vec<Edit>) -> String {
    let tokens = &lineage.tokens;
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.around.len()));
    let mut sql = String::new();
    for (at, token) in tokens.all.iter().enumerate() {
        sql += &tokens.sql[at.checked_sub(1).map_or(0, |last| tokens.all[last].span.end)..token.span.start];
        sql.extend(edits.iter().filter(|edit| edit.around.start == at).map(|edit| &*edit.before));
        sql += &tokens.sql[token.span.clone()];
        sql.extend(edits.iter().rev().filter(|edit| edit.around.end == at + 1).map(|edit| &*edit.after));
    }
    sql
}

fn check_units(lineage: &Lineage<'_>) -> Result<(), Unsound> {
    let tokens = &lineage.tokens;
    let used = lineage.mentions(0..tokens.all.len()).flat_map(|(_, meaning)| meaning.amounts);
    if let Some(mixed) =
        used.map(|at| lineage.amounts[at]).find(|it| it.has_unknown_units && it.has_minor_units)
    {
        return Err(Unsound::MixedUnits(mixed.name()));
    }
    let calls = (0..tokens.all.len()).filter(|at| tokens.is_call(*at, "money"));
    let formatted = calls.flat_map(|at| lineage.meaning(tokens.arguments(at)).amounts);
    let unknown = formatted.map(|at| lineage.amounts[at]).find(|amount| amount.has_unknown_units);
    unknown.map_or(Ok(()), |amount| Err(Unsound::UnknownUnit(amount.name())))
}

fn answer_columns(lineage: &Lineage<'_>, names: Vec<String>) -> Vec<AnswerColumn> {
    let items = &lineage.items[lineage.results.clone()];
    let has_star = items.iter().any(|item| item.name.ends_with('*'));
    let meanings: Vec<Meaning> = (names.iter().map(|name| name.to_lowercase()).enumerate())
        .map(|(at, name)| {
            let item = if has_star { items.iter().find(|item| item.name == name) } else { items.get(at) };
            item.map_or_else(|| lineage.resolve(&[name]), |item| item.meaning.clone())
        })
        .collect();
    let column = |(name, meaning): (String, &Meaning)| AnswerColumn {
        holds: holds(lineage, &name, meaning, &meanings),
        is_approximate: meaning.is_float,
        name,
    };
    names.into_iter().zip(&meanings).map(column).collect()
}

fn holds(lineage: &Lineage<'_>, name: &str, meaning: &Meaning, all: &[Meaning]) -> Holds {
    let amounts = || meaning.amounts.iter().map(|at| lineage.amounts[*at]);
    let is_its_currency = |other: &Meaning| {
        !other.is_altered && other.amounts.is_empty() && !other.currency_of.is_disjoint(&meaning.amounts)
    };
    let money_object =
        lineage.amounts.iter().find_map(|it| match (&it.keys[..], it.currency_keys.as_deref()?) {
            ([column, amount], [own, currency]) if column == name && own == name && !it.has_unknown_units => {
                Some(Holds::MoneyObject { amount: amount.clone(), currency: currency.clone() })
            }
            _ => None,
        });
    match meaning {
        Meaning { is_money_text: true, .. } => Holds::Money,
        Meaning { is_altered: true, .. } => Holds::Other,
        _ if amounts().any(|amount| amount.has_unknown_units) => Holds::Number,
        _ if !meaning.amounts.is_empty() => {
            let mut currencies = amounts().flat_map(|amount| &amount.currencies).collect::<BTreeSet<_>>();
            let only =
                currencies.pop_first().filter(|_| currencies.is_empty()).cloned().map(CurrencyOf::Always);
            Holds::Amount(
                all.iter()
                    .position(is_its_currency)
                    .map(CurrencyOf::Column)
                    .or(only)
                    .unwrap_or(CurrencyOf::Unknown),
            )
        }
        _ if !meaning.currency_of.is_empty() => Holds::Currency,
        _ => money_object.unwrap_or_default(),
    }
}

pub fn quoted_name(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
