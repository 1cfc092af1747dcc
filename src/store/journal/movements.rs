//! Writes by their subjects: which make the same movement, what a subject has had, and where a person said no.

use std::collections::{BTreeMap, BTreeSet};

use tillgate_core::Decimal;

use super::clock::{DAY, micros};
use super::database::sql;
use super::error::Result;
use super::ledger::{Ending, Ledger};
use super::row::column;
use crate::model::{Decline, Money, Part, PreparedWrite, State, WriteId};

/// The size of a write that states no amount, while it may be of any.
const ANY: &str = "any";
/// The same, once it is known what it came to. It is then like only those that state none either.
const REST: &str = "rest";
/// Enough to show a person, and few enough for them to read.
pub(super) const MAX_TWINS: usize = 5;
/// A write that leaves its reference out may be any of those that have one.
const SAME_REFERENCE: &str = "(reference = $2 OR reference = '' OR $2 = '')";
const SAME_CURRENCY: &str = "(currency = $3 OR currency = '' OR $3 = '')";

/// Writes of one kind use up a hold together, while a confirmation and a capture each carry all of it.
pub(super) fn kind_of(write: &PreparedWrite) -> &str {
    write.movement.kind.as_deref().unwrap_or(&write.operation)
}

impl Ledger<'_> {
    pub(super) fn add_movement(
        &mut self,
        id: WriteId,
        made: i64,
        write: &PreparedWrite,
        counted: &[Money],
    ) -> Result<()> {
        let statement = "INSERT INTO movements VALUES ($1, $2, 'open', $3, $4, $5, $6, $7)";
        for part in &write.movement.parts {
            let shares = shares(write, part, counted);
            let sized = part.size().into_iter().flat_map(|size| {
                let currencies: BTreeSet<&str> = part
                    .amounts
                    .iter()
                    .map(|amount| amount.currency.as_deref().unwrap_or_default())
                    .collect();
                currencies.into_iter().map(move |currency| (size.clone(), currency))
            });
            let rows: Vec<(String, &str)> =
                sized.chain((!write.movement.is_stated).then(|| (ANY.to_owned(), ""))).collect();
            for (subject, reference) in self.keys(part) {
                for (size, currency) in &rows {
                    let share = shares
                        .iter()
                        .find(|share| share.currency == *currency && share.value > Decimal::default());
                    let share = share.map(|share| share.value.to_string()).unwrap_or_default();
                    sql!(
                        self.database,
                        statement,
                        id.0,
                        made,
                        &subject,
                        &reference,
                        size,
                        *currency,
                        &share
                    )?;
                }
            }
        }
        for object in &write.movement.objects {
            self.link(id, &self.keyed(object), kind_of(write))?;
        }
        Ok(())
    }

    pub(super) fn settle_movement(&mut self, id: WriteId, ending: &Ending) -> Result<()> {
        let phase = match ending.state {
            State::Ok | State::Pending => "done",
            State::Failed => "failed",
            State::InFlight | State::Unknown => "open",
        };
        if let Some(amount) = &ending.amount {
            let counted = amount.money().map(|money| money.value.to_string()).unwrap_or_default();
            let (size, currency) =
                (amount.value.trimmed().to_string(), amount.currency.as_deref().unwrap_or_default());
            sql!(self.database, "DELETE FROM movements WHERE seq = $1 AND size <> $2", id.0, ANY)?;
            let statement = "INSERT INTO movements SELECT seq, made, phase, subject, reference, $2, $3, $4 FROM movements WHERE seq = $1";
            sql!(self.database, statement, id.0, &size, currency, &counted)?;
        }
        let statement = "UPDATE movements SET phase = $2, size = CASE WHEN size = $3 AND $2 = 'done' \
            AND EXISTS (SELECT 1 FROM writes WHERE seq = $1 AND amount <> '') THEN $4 ELSE size END WHERE seq = $1";
        sql!(self.database, statement, id.0, phase, ANY, REST)?;
        ending.made.iter().try_for_each(|object| self.link(id, &self.keyed(object), ""))
    }

    fn link(&mut self, id: WriteId, object: &str, kind: &str) -> Result<()> {
        sql!(
            self.database,
            "INSERT INTO objects VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            object,
            id.0,
            kind
        )
        .map(drop)
    }

    /// The writes that make the same movement: those that are unsettled, and those done since `since`.
    pub(super) fn twin_ids(
        &mut self,
        write: &PreparedWrite,
        since: Option<i64>,
    ) -> Result<BTreeSet<WriteId>> {
        let from =
            format!("SELECT seq FROM movements WHERE subject = $1 AND {SAME_REFERENCE} AND {SAME_CURRENCY}");
        let of_size =
            format!("{from} AND phase = $4 AND size = $5 AND made > $6 ORDER BY made DESC LIMIT {MAX_TWINS}");
        let mut twins = BTreeSet::new();
        for part in &write.movement.parts {
            let (currency, sizes) = (currency_of(part), sizes_like(write, part));
            for (subject, reference) in self.keys(part) {
                let mut phases = Vec::from_iter(since.map(|since| ("done", since)));
                match write.movement.is_stated {
                    true => phases.push(("open", 0)),
                    // It means "all of it", and so may be the same as a write of any size that is in doubt.
                    false => {
                        let statement = format!("{from} AND phase = 'open' LIMIT {MAX_TWINS}");
                        twins.extend(column::<WriteId>(sql!(
                            self.database,
                            &statement,
                            &subject,
                            &reference,
                            currency
                        )?)?);
                    }
                }
                for ((phase, since), size) in
                    phases.into_iter().flat_map(|phase| sizes.iter().map(move |size| (phase, size)))
                {
                    twins.extend(column::<WriteId>(sql!(
                        self.database,
                        &of_size,
                        &subject,
                        &reference,
                        currency,
                        phase,
                        size,
                        since
                    )?)?);
                }
            }
        }
        Ok(twins)
    }

    /// Whether that write makes the same movement as this one, whatever became of it.
    pub(super) fn is_twin(&mut self, other: WriteId, write: &PreparedWrite) -> Result<bool> {
        let statement = format!(
            "SELECT size FROM movements WHERE subject = $1 AND {SAME_REFERENCE} AND {SAME_CURRENCY} AND seq = $4"
        );
        for part in &write.movement.parts {
            for (subject, reference) in self.keys(part) {
                let sizes = column::<String>(sql!(
                    self.database,
                    &statement,
                    &subject,
                    &reference,
                    currency_of(part),
                    other.0
                )?)?;
                if sizes
                    .iter()
                    .any(|size| !write.movement.is_stated || sizes_like(write, part).contains(size))
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// By currency: the most that one of the write's subjects will have had in a day. It stops adding past `limits`.
    pub(super) fn on_subject(
        &mut self,
        write: &PreparedWrite,
        counted: &[Money],
        limits: &BTreeMap<String, Decimal>,
    ) -> Result<BTreeMap<String, Decimal>> {
        const PAGE: usize = 200;
        let statement = format!(
            "SELECT counted, made FROM movements WHERE subject = $1 AND {SAME_REFERENCE} AND currency = $3 \
            AND phase <> 'failed' AND counted <> '' AND made > $4 ORDER BY made LIMIT {PAGE}"
        );
        let mut most: BTreeMap<String, Decimal> = BTreeMap::new();
        for part in &write.movement.parts {
            for Money { value, currency } in
                shares(write, part, counted).into_iter().filter(|share| share.value > Decimal::default())
            {
                let Some(limit) = limits.get(&currency) else { continue };
                for (subject, reference) in self.keys(part) {
                    let (mut total, mut since, mut has_more) = (value.clone(), self.now - micros(DAY), true);
                    while has_more {
                        let rows = sql!(self.database, &statement, &subject, &reference, &currency, since)?;
                        has_more = rows.len() == PAGE;
                        for mut row in rows {
                            (total, since) = (&total + &row.take()?, row.take()?);
                        }
                        has_more &= total <= *limit;
                    }
                    let so_far = most.entry(currency.clone()).or_default();
                    *so_far = total.max(so_far.clone());
                }
            }
        }
        Ok(most)
    }

    /// Remembers for a day that a person said no to a write on this subject.
    pub(super) fn decline(&mut self, keyed_subject: &str, amount: &str) -> Result<()> {
        sql!(self.database, "INSERT INTO declines VALUES ($1, $2, $3)", keyed_subject, self.now, amount)
            .map(drop)
    }

    /// A new reference doesn't get round a no.
    pub(super) fn first_decline(&mut self, write: &PreparedWrite) -> Result<Option<Decline>> {
        let statement =
            "SELECT made, amount FROM declines WHERE subject = $1 AND made > $2 ORDER BY made LIMIT 1";
        for subject in write.movement.parts.iter().flat_map(|part| &part.subjects) {
            if let Some(mut row) =
                sql!(self.database, statement, &self.keyed(subject), self.now - micros(DAY))?.pop()
            {
                return Ok(Some(Decline { time: row.take()?, amount: row.take()? }));
            }
        }
        Ok(None)
    }

    /// Each id of the part's subject with its reference, as they are stored.
    fn keys(&self, part: &Part) -> Vec<(String, String)> {
        let reference = part.reference.as_ref().map(|reference| self.keyed(reference)).unwrap_or_default();
        part.subjects.iter().map(|subject| (self.keyed(subject), reference.clone())).collect()
    }
}

fn currency_of(part: &Part) -> &str {
    part.amounts.first().and_then(|amount| amount.currency.as_deref()).unwrap_or_default()
}

fn sizes_like(write: &PreparedWrite, part: &Part) -> Vec<String> {
    let unstated = [Some(ANY), (!write.movement.is_stated).then_some(REST)];
    part.size().into_iter().chain(unstated.into_iter().flatten().map(str::to_owned)).collect()
}

/// What one part adds to its subject's day.
fn shares(write: &PreparedWrite, part: &Part, counted: &[Money]) -> Vec<Money> {
    if write.movement.parts.len() == 1 { counted.to_vec() } else { Money::of(&part.amounts) }
}
