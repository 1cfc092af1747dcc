//! Entries of format 1 have no subject. As ever, a money write resembles one that has its route and its amount.

use super::clock::{DAY, micros};
use super::error::Result;
use super::ledger::{Ledger, UNSETTLED};
use super::movements::MAX_TWINS;
use crate::model::{Entry, PreparedWrite, State};

impl Ledger<'_> {
    /// Those that are unsettled, and the last that succeeded within a day.
    pub(super) fn format_1_lookalikes(
        &mut self,
        write: &PreparedWrite,
    ) -> Result<(Vec<Entry>, Option<Entry>)> {
        let old = &write.identity.format_1;
        let (route, request) = (self.keyed(&old.route), self.keyed(&old.request));
        if self.entries("route <> '' AND route = $1 LIMIT 1", &[(&route).into()])?.is_empty() {
            return Ok(Default::default());
        }
        // A full refund states no amount, and its twin may: so the amount counts as stated or as worked out.
        // One that couldn't be told may be any.
        let amount = write.movement.shown_amount().unwrap_or_default();
        let conditions = match amount.is_empty() {
            true => vec![("amount >= $3", "")],
            false => vec![("stated = $3", &*old.stated), ("amount = $3", &amount), ("amount = $3", "")],
        };
        let (mut unsettled, mut done) = (Vec::new(), Vec::new());
        for (condition, value) in conditions {
            let filter = format!(
                "route <> '' AND {UNSETTLED} AND route = $1 AND request <> $2 AND {condition} LIMIT {MAX_TWINS}"
            );
            unsettled.extend(self.entries(&filter, &[(&route).into(), (&request).into(), value.into()])?);
        }
        let filter = "route <> '' AND route = $1 AND state = $2 AND amount = $3 AND seq > $4 ORDER BY seq DESC LIMIT 1";
        for state in [State::Ok, State::Pending] {
            let since = self.now - micros(DAY);
            done.extend(
                self.entries(
                    filter,
                    &[(&route).into(), state.name().into(), (&amount).into(), since.into()],
                )?,
            );
        }
        Ok((unsettled, done.into_iter().max_by_key(|entry| entry.id)))
    }
}
