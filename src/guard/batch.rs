//! What a batch needs beyond what each of its rows does. This touches nothing.

use std::collections::{BTreeMap, HashMap, HashSet};

use tillgate_core::Decimal;

use super::{Caps, Ground, Guards, Refusal, counted};
use crate::model::{Digest, History, Money, Part, PreparedWrite};

/// A row that is to be sent.
pub struct Row<'a> {
    /// From 1.
    pub number: usize,
    pub write: &'a PreparedWrite,
    pub history: &'a History,
    pub grounds: &'a mut Vec<Ground>,
}

/// Holds the total to the daily limit and the thresholds, and gives rows that make one movement a ground each.
pub fn rule_on_batch(rows: &mut [Row<'_>], guards: &Guards, kept: Option<&Caps>) -> Result<(), Box<Refusal>> {
    for caps in kept.into_iter().chain([&guards.caps]) {
        check_daily_limit(rows, caps)?;
    }
    mark_twins(rows);
    for total in totals(rows) {
        let limit = guards.caps.approve_above.as_ref().and_then(|cap| cap.limits.get(&total.currency));
        let limit = limit.filter(|limit| total.value > **limit);
        for row in rows.iter_mut().filter(|row| {
            row.write.is_money()
                && row.write.movement.money().iter().any(|own| own.currency == total.currency)
        }) {
            let over = limit.map(|limit| {
                Ground::OverThreshold(Money { value: limit.clone(), currency: total.currency.clone() })
            });
            row.grounds.extend(
                over.into_iter().chain(guards.approvers.is_above(&total).then_some(Ground::SecondApprover)),
            );
        }
    }
    Ok(())
}

/// By currency: the batch's total, or what one subject will have had in a day with all its rows, if that is more.
fn totals(rows: &[Row<'_>]) -> Vec<Money> {
    let mut sums: HashMap<(String, Option<&Digest>), (Decimal, Decimal)> = HashMap::new();
    for Row { write, history, .. } in rows.iter().filter(|row| row.write.is_money()) {
        let subjects: HashSet<_> = write.movement.parts.iter().flat_map(|part| &part.subjects).collect();
        for (Money { value, currency }, added) in
            write.movement.money().into_iter().zip(counted(write, history))
        {
            let before = history.on_subject.get(&currency).map(|day| day - &added.value).unwrap_or_default();
            for subject in subjects.iter().copied().map(Some).chain([None]) {
                let (own, earlier) = sums.entry((currency.clone(), subject)).or_default();
                *own = &*own + &value;
                *earlier = earlier.clone().max(subject.map(|_| before.clone()).unwrap_or_default());
            }
        }
    }
    let mut totals: BTreeMap<String, Decimal> = BTreeMap::new();
    for ((currency, _), (own, earlier)) in sums {
        let most = totals.entry(currency).or_default();
        *most = most.clone().max(&own + &earlier);
    }
    totals.into_iter().map(|(currency, value)| Money { value, currency }).collect()
}

fn check_daily_limit(rows: &[Row<'_>], caps: &Caps) -> Result<(), Box<Refusal>> {
    let Some(cap) = &caps.daily_limit else { return Ok(()) };
    let mut days: HashMap<&Digest, BTreeMap<String, (Decimal, Decimal)>> = HashMap::new();
    for Row { write, history, .. } in rows {
        for Money { value, currency } in counted(write, history) {
            let spent = history.spent.get(&currency).cloned().unwrap_or_default();
            let (added, _) = days
                .entry(&write.identity.scope)
                .or_default()
                .entry(currency)
                .or_insert((Decimal::default(), spent));
            *added = &*added + &value;
        }
    }
    for (currency, (value, spent)) in days.into_values().flatten() {
        if let Some(limit) =
            cap.limits.get(&currency).filter(|limit| value > Decimal::default() && &spent + &value > **limit)
        {
            let (limit, variable) = (limit.clone(), cap.variable.clone());
            return Err(Box::new(Refusal::OverDailyLimit {
                amount: Money { value, currency },
                limit,
                spent,
                variable,
            }));
        }
    }
    Ok(())
}

/// As the journal would find them, once the earlier is in it.
fn mark_twins(rows: &mut [Row<'_>]) {
    let mut by_subject: HashMap<&Digest, Vec<(usize, &Part)>> = HashMap::new();
    for at in 0..rows.len() {
        let write = rows[at].write;
        let may_repeat = write.is_money() && (!write.movement.sets_state || write.movement.is_stated);
        for part in write.movement.parts.iter().filter(|_| may_repeat) {
            for subject in &part.subjects {
                let earlier = by_subject.entry(subject).or_default();
                let is_twin = |(other, theirs): &&(usize, &Part)| {
                    let currency =
                        |part: &Part| part.amounts.first().and_then(|amount| amount.currency.clone());
                    let is_all = !write.movement.is_stated || !rows[*other].write.movement.is_stated;
                    *other != at
                        && part
                            .reference
                            .as_ref()
                            .zip(theirs.reference.as_ref())
                            .is_none_or(|(own, theirs)| own == theirs)
                        && currency(part).zip(currency(theirs)).is_none_or(|(own, theirs)| own == theirs)
                        && (is_all || part.size() == theirs.size())
                };
                if let Some(&(other, _)) = earlier.iter().find(is_twin) {
                    for (marked, named) in [(at, other), (other, at)] {
                        let (number, grounds) = (rows[named].number, &mut *rows[marked].grounds);
                        if !grounds.iter().any(|ground| matches!(ground, Ground::SameAsRow(_))) {
                            grounds.push(Ground::SameAsRow(Some(number)));
                        }
                    }
                }
                earlier.push((at, part));
            }
        }
    }
}
