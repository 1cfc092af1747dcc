//! From a page's items to rows: masked, with their amounts in minor units.

use serde_json::Value;
use tillgate_core::catalog::Unit;
use tillgate_core::{Decimal, FieldPath, Step};

use super::Listing;
use crate::model::table::AmountColumn;
use crate::model::{Amount, FoundAmount, currency_code, find_amounts, lock};
use crate::store::tables::{Cell, Item, StoreError, Table};

impl Listing {
    /// `ranks` has one for each item at `place` that is to be kept. It blocks.
    pub(super) fn keep(
        &self,
        table: &Table,
        mut body: Value,
        place: &FieldPath,
        ranks: Vec<Option<i64>>,
    ) -> Result<(), StoreError> {
        let server = &self.context.server;
        // The whole reply, since a name or a currency around the items may say what they hold.
        server.guards.masker.json(&mut body);
        let mut columns: Vec<AmountColumn> = Vec::new();
        for FoundAmount { place: at, amount, environment } in find_amounts(&server.catalog.profile, &body) {
            let Some(inside) = at.steps().strip_prefix(place.steps()) else { continue };
            if matches!(inside.first(), Some(Step::Index(item)) if ranks[*item].is_none()) {
                continue;
            }
            let keys = || inside.iter().filter_map(Step::as_key);
            let position = columns.iter().position(|column| keys().eq(&column.keys)).unwrap_or_else(|| {
                columns.push(AmountColumn {
                    keys: keys().map(str::to_owned).collect(),
                    magnitude: Some(0),
                    ..AmountColumn::default()
                });
                columns.len() - 1
            });
            let column = &mut columns[position];
            if let Some(currency) = amount.currency.as_ref().filter(|code| !column.currencies.contains(*code))
            {
                column.currencies.insert(currency.clone());
                column.currency_keys =
                    column.currency_keys.take().or_else(|| self.currency_keys(&body, &at, place, currency));
            }
            let minor = self.in_minor_units(table, &amount, environment);
            let is_zero = amount.value == Decimal::default();
            column.has_minor_units |= minor.is_some() && !is_zero;
            column.has_unknown_units |= minor.is_none() && !is_zero;
            let value = minor.unwrap_or(amount.value);
            let whole = value.to_i64();
            column.count += 1;
            column.magnitude =
                column.magnitude.zip(whole).and_then(|(sum, whole)| sum.checked_add(whole.checked_abs()?));
            if whole.is_none() || integer_at(&at, &body) != whole {
                at.set(&mut body, whole.map_or_else(|| value.trimmed().to_string().into(), Value::from));
            }
        }
        let items = match if place.is_empty() { Some(body) } else { place.remove(&mut body) } {
            Some(Value::Array(items)) => items,
            record => Vec::from_iter(record),
        };
        let kept = items
            .into_iter()
            .zip(ranks)
            .filter_map(|(item, rank)| Some(Item { rank: rank?, cells: cells(item) }));
        table.add(kept.collect(), columns)
    }

    /// At the one scale that the workspace has for its currency. `None` if that can't be told.
    fn in_minor_units(&self, table: &Table, amount: &Amount, environment: Option<String>) -> Option<Decimal> {
        let scale = amount.currency.as_ref().and_then(|code| {
            let scales = &table.workspace.scales;
            let known = lock(scales).get(code).copied();
            known.unwrap_or_else(|| {
                let mut amount = amount.clone();
                let asking =
                    self.context.server.scales.complete(&self.context, &self.call, &mut amount, environment);
                tokio::runtime::Handle::current().block_on(asking);
                *lock(scales).entry(code.clone()).or_insert(amount.scale)
            })
        });
        match (amount.unit, amount.scale) {
            (Unit::Unknown, _) => None,
            (Unit::Major, _) => Some(amount.value.shift_up(scale?)),
            (Unit::Minor, Some(own)) if Some(own) != scale => {
                Some(amount.value.shift_down(own).shift_up(scale?))
            }
            (Unit::Minor, _) => Some(amount.value.clone()),
        }
    }

    /// Where in an item the amount at `at` has its currency.
    fn currency_keys(
        &self,
        body: &Value,
        at: &FieldPath,
        items: &FieldPath,
        currency: &str,
    ) -> Option<Vec<String>> {
        let rules = &self.context.server.catalog.profile.amounts.fields;
        let around =
            (items.steps().len()..at.steps().len()).rev().map(|depth| FieldPath::from(&at.steps()[..depth]));
        let mut places = around.flat_map(|object| {
            rules.iter().filter_map(move |rule| Some(object.then(rule.currency.as_ref()?.steps())))
        });
        let place = places
            .find(|place| place.get(body).and_then(currency_code).is_some_and(|code| code == currency))?;
        Some(
            place.steps()[items.steps().len()..].iter().filter_map(Step::as_key).map(str::to_owned).collect(),
        )
    }
}

/// For a path with one place. `FieldPath::get` would allocate at every step.
fn integer_at(place: &FieldPath, body: &Value) -> Option<i64> {
    let value = place.steps().iter().try_fold(body, |value, step| match step {
        Step::Index(at) => value.get(at),
        step => value.get(step.as_key()?),
    });
    value?.as_i64()
}

fn cells(item: Value) -> Vec<(String, Cell)> {
    match item {
        Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, cell(field))).collect(),
        other => vec![("value".to_owned(), cell(other))],
    }
}

fn cell(value: Value) -> Cell {
    match value {
        Value::Null => Cell::Null,
        Value::Bool(flag) => Cell::Integer(flag.into()),
        Value::Number(number) => {
            number.as_i64().map(Cell::Integer).or(number.as_f64().map(Cell::Real)).unwrap_or(Cell::Null)
        }
        Value::String(text) => Cell::Text(text),
        nested => Cell::Text(serde_json::to_string(&nested).unwrap_or_default()),
    }
}
