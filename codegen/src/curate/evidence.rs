//! Where each write is stamped, and the reads that find it again. Nothing here is guessed, since a stamp
//! changes what is sent.

use tillgate_core::catalog::{Effect, EvidenceRead, EvidenceRule, STAMP_LENGTH};
use tillgate_core::{FieldPath, did_you_mean};

use super::Curator;
use super::matching::{hint_or_advice, item};
use super::stamps::stamp_length;
use crate::manifest::{Evidence, Look};
use crate::places::locate;

/// Under `with`, the value at the rule's `reference`.
const REFERENCE: &str = "reference";

impl Curator<'_> {
    /// After the keys, the context reads and the paging, on which a rule builds.
    pub(super) fn apply_evidence(&mut self) {
        let mut is_decided = vec![false; self.entries.len()];
        for (index, rule) in self.manifest.evidence.iter().enumerate() {
            let at = item(&"evidence".into(), index);
            let selected = self.select_all(&rule.operations, &at.key("operations"));
            let mut writes: Vec<usize> = selected.iter().copied().collect();
            writes.retain(|position| self.entries[*position].effect != Effect::Read);
            if rule.operations.is_empty() || (writes.is_empty() && !selected.is_empty()) {
                self.error(&at, "evidence needs `operations` that are writes.");
                continue;
            }
            writes.retain(|position| !std::mem::replace(&mut is_decided[*position], true));
            if writes.is_empty() && !selected.is_empty() {
                self.error(
                    &at,
                    "earlier rules hold for all of these writes. Move this one up, or remove it.",
                );
            }
            if writes.is_empty() || !self.check_use_of_reference(rule, &at) {
                continue;
            }
            let looks = rule.look.iter().enumerate();
            let reads: Vec<EvidenceRead> = looks
                .filter_map(|(index, look)| self.evidence_read(look, &writes, &item(&at.key("look"), index)))
                .collect();
            for position in writes {
                let evidence = self.evidence_rule(position, rule, &reads, &at);
                self.entries[position].operation.details.rules.evidence = evidence;
            }
        }
    }

    /// A stamp that nothing looks for would change requests for nothing.
    fn check_use_of_reference(&mut self, rule: &Evidence, at: &FieldPath) -> bool {
        let seeks = |look: &Look| look.found_at.is_some() || look.with.values().any(|from| from == REFERENCE);
        let message = match (&rule.reference, rule.look.iter().any(seeks)) {
            _ if rule.look.is_empty() => {
                "`look` has nothing under it. List a read that would show the write."
            }
            (None, true) => "a read looks for the reference, and the rule has none. Give its `reference`.",
            (Some(_), false) => "no read looks for the `reference`. Give one a `found_at`.",
            _ => return true,
        };
        self.error(at, message);
        false
    }

    fn evidence_read(&mut self, look: &Look, writes: &[usize], at: &FieldPath) -> Option<EvidenceRead> {
        let read = self.select_read(&look.read, &at.key("read"))?;
        let with = look.with.iter().map(|(target, origin)| {
            let at = at.key("with").key(target);
            self.place(read, target, &at).zip(self.origin(origin, writes, &at))
        });
        let with: Vec<(FieldPath, FieldPath)> =
            with.collect::<Vec<_>>().into_iter().collect::<Option<_>>()?;
        let targets: Vec<&FieldPath> = with.iter().map(|(target, _)| target).collect();
        if let Some(missing) = self.first_unfilled(read, &targets) {
            self.mismatch(&look.read, at, format!("`{}` needs `{missing}`. Add it under `with`.", look.read));
            return None;
        }

        let found_at = look.found_at.as_deref().map(FieldPath::from);
        let paging = self.entries[read].operation.details.rules.paging.as_ref();
        let fields = paging.map(|paging| paging.fields.clone()).unwrap_or_default();
        if let Some(hint) = found_at.as_ref().and_then(|place| unknown_start(place, &fields)) {
            let message = format!("the items of `{}` have no {hint}", look.read);
            self.mismatch(&look.read, &at.key("found_at"), message);
            return None;
        }
        let reply_as = look.reply_as.as_deref().map(FieldPath::from).unwrap_or_default();
        for position in writes {
            let write = &self.entries[*position].operation;
            if let Some(hint) = unknown_start(&reply_as, &write.details.returns) {
                let route = write.route();
                self.mismatch(&route, &at.key("reply_as"), format!("the reply to {route} has no {hint}"));
                return None;
            }
        }
        Some(EvidenceRead { operation: self.entries[read].operation.id.clone(), with, found_at, reply_as })
    }

    /// What fills a read's argument. One of the writes must have it.
    fn origin(&mut self, text: &str, writes: &[usize], at: &FieldPath) -> Option<FieldPath> {
        let place = FieldPath::from(text);
        if writes.iter().any(|position| self.supplies(*position, &place)) {
            return Some(place);
        }
        let hint = locate(&self.input(writes[0]), &place).err().unwrap_or_default();
        let message = format!("none of these writes has `{text}`, or a `context` read of that name.{hint}");
        self.mismatch(&self.entries[writes[0]].operation.route(), at, message);
        None
    }

    fn supplies(&self, position: usize, origin: &FieldPath) -> bool {
        *origin == FieldPath::from(REFERENCE) || self.has_place(position, origin)
    }

    /// With those of `reads` whose arguments this write can have.
    fn evidence_rule(
        &mut self,
        position: usize,
        rule: &Evidence,
        reads: &[EvidenceRead],
        at: &FieldPath,
    ) -> Option<EvidenceRule> {
        let route = self.entries[position].operation.route();
        let mut evidence = EvidenceRule::default();
        if let Some(text) = &rule.reference {
            let at = at.key("reference");
            let place = self.place(position, text, &at)?;
            let key = self.entries[position].operation.details.rules.key.as_ref();
            let is_key = key.is_some_and(|key| key.place == place);
            let length = stamp_length(&self.input(position), &place, is_key).map_err(|why| {
                let message = format!(
                    "`{text}` of {route} can't take a stamp: {why}. Name free text, or a key of a metadata map."
                );
                self.mismatch(&route, &at, message);
            });
            evidence.max_length = Some(length.ok()?).filter(|length| *length < STAMP_LENGTH);
            evidence.reference = Some(place);
        }
        let can_fill = |read: &&EvidenceRead| read.with.iter().all(|(_, from)| self.supplies(position, from));
        evidence.reads = reads.iter().filter(can_fill).cloned().collect();
        // A read that was refused has been reported already.
        if evidence.reads.is_empty() && reads.len() == rule.look.len() {
            let message =
                format!("{route} can fill the arguments of none of these reads. Add one that it can.");
            self.mismatch(&route, &at.key("look"), message);
        }
        (!evidence.reads.is_empty()).then_some(evidence)
    }
}

/// The end of a sentence about a place that starts with none of `fields`, where the spec gives any.
fn unknown_start(place: &FieldPath, fields: &[String]) -> Option<String> {
    let name = place.first_key().filter(|name| !fields.is_empty() && !fields.iter().any(|f| f == name))?;
    Some(format!("`{name}`.{}", hint_or_advice(did_you_mean(name, fields.iter().map(String::as_str)))))
}
