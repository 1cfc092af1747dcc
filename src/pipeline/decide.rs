//! The gate: a write needs a person where money moves, and its entry in the journal, before it is sent.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::waiting::{Consent, Item, News, Petition};
use super::{Context, Server, Trace, evidence, present};
use crate::guard::{Caps, Ground, Refusal, Ruling, Terms, counted, rule};
use crate::model::{
    ApprovalId, ApprovedBy, BatchId, Call, Digest, Entry, Event, EventKind, Flow, Halt, History, Outcome,
    PreparedWrite, Question, State, Vote, WriteId, random_token,
};
use crate::store::Journal;
use crate::store::journal::{
    ApprovalRecord, Begin, Durability, Hold, JournalError, Ledger, Sharing, Stage, Tried,
};

const FIRST_POLL: Duration = Duration::from_millis(1);
pub const SLOWEST_POLL: Duration = Duration::from_millis(50);
/// What a try can take beyond its timeout: a wait that the platform asks for, and a sign-in.
const SLACK_PER_TRY: Duration = Duration::from_secs(15);
/// Well within a replica's lease.
const CLAIM_FRESH_FOR: Duration = Duration::from_secs(3);

pub enum Decision {
    Cleared(Cleared),
    Withheld(Withheld),
}

/// Why a confirmed write is not sent.
pub enum Withheld {
    AlreadyDone(Entry),
    StillUnknown(Entry),
    Refused(Refusal),
    NoJournal(JournalError),
    /// What a person answered, or what became of the write after their yes, or what evidence has shown.
    Known(Outcome),
    /// Of a batch's row.
    Tried(Tried),
    /// Of a batch's row: no approval covers it as it stands now.
    Unapproved(Vec<Ground>),
    /// Of a batch's row: the batch was withdrawn, or its yes has lapsed.
    YesEnded,
}

/// On whose word a write may go.
#[derive(Clone)]
pub enum Authority {
    /// A single call, which may ask a person.
    Own(Petition),
    Batch(Arc<BatchGrant>),
}

pub struct BatchGrant {
    pub id: BatchId,
    pub approval: Option<Grant>,
}

#[derive(Clone)]
pub struct Grant {
    pub id: ApprovalId,
    pub votes: Vec<Vote>,
    pub shown: BTreeSet<String>,
    pub caps: Caps,
}

impl From<ApprovalRecord> for Grant {
    fn from(record: ApprovalRecord) -> Self {
        Self { id: record.id, votes: record.votes, shown: record.asked.shown, caps: record.asked.caps }
    }
}

/// The approval that a write goes under, and who gave it.
type Used = (ApprovalId, Vec<Vote>);

/// A write that may be sent, and is in the journal as in flight. Only this module can make one.
pub struct Cleared {
    write: Arc<PreparedWrite>,
    hold: Hold,
    key: Option<String>,
    stamp: Option<String>,
    is_resend: bool,
    key_since: Option<SystemTime>,
    key_expires: Option<SystemTime>,
    /// By the wall clock, which unlike the monotonic one counts a machine's sleep.
    made: SystemTime,
    approval: Option<Used>,
}

impl Cleared {
    pub fn write(&self) -> &Arc<PreparedWrite> {
        &self.write
    }

    pub fn id(&self) -> WriteId {
        self.hold.id
    }

    pub fn into_hold(self) -> Hold {
        self.hold
    }

    /// The idempotency key that the server adds.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The reference that the server adds.
    pub fn stamp(&self) -> Option<&str> {
        self.stamp.as_deref()
    }

    pub fn first_sent(&self) -> SystemTime {
        self.key_since.unwrap_or(self.made)
    }

    /// Whether it may have landed already.
    pub fn is_resend(&self) -> bool {
        self.is_resend
    }

    pub fn is_key_honoured_in(&self, wait: Duration) -> bool {
        self.key_expires.is_some_and(|expiry| SystemTime::now() + wait < expiry)
    }

    /// A replica that was paused may have been taken for dead, and its write settled or sent by another.
    pub async fn is_still_ours(&self, journal: &Journal) -> Result<bool, JournalError> {
        if self.made.elapsed().is_ok_and(|age| age < CLAIM_FRESH_FOR) {
            return Ok(true);
        }
        let id = self.id();
        journal.transact(Durability::Written, move |ledger| ledger.owns(id)).await
    }
}

/// What confirming the write would do now. It records nothing. `kept` are the caps that it was asked under.
pub async fn foresee(
    server: &Arc<Server>,
    write: &Arc<PreparedWrite>,
    kept: Option<Caps>,
) -> Result<(Ruling, History), JournalError> {
    let (own, write) = (server.clone(), write.clone());
    let keys = write.journal_keys();
    let look = move |ledger: &mut Ledger<'_>| judge(&own, &write, kept.as_ref(), ledger);
    let rehearsal = look.clone();
    let sharing = Sharing { keys, rehearse: Box::new(move |ledger| rehearsal(ledger).map(drop)) };
    server.store.journal.transact_sharing(Durability::Written, sharing, look).await
}

/// Waits, asks and refuses as the journal rules, until the write is recorded or withheld.
pub async fn decide(
    context: &Context,
    call: &Call,
    write: &Arc<PreparedWrite>,
    authority: Authority,
    trace: &mut Trace,
) -> Flow<Decision> {
    let server = &context.server;
    let demanded = match (server.platform.admit(context, call).await, &authority) {
        (Ok(demanded), _) => demanded,
        // To learn what became of a write takes no admission.
        (Err(halt), Authority::Own(petition)) => match petition.collect(context).await? {
            Err(outcome) => return Ok(Decision::Withheld(Withheld::Known(outcome))),
            Ok(_) => return Err(halt),
        },
        (Err(halt), Authority::Batch(_)) => return Err(halt),
    };
    let mut attempt = Attempt {
        server: server.clone(),
        call: Arc::new(call.clone()),
        write: write.clone(),
        authority,
        demanded,
        has_looked: false,
    };
    loop {
        context.unless_cancelled(async {}).await?;
        let (next, rehearsal) = (attempt.clone(), attempt.clone());
        let sharing = Sharing {
            keys: write.journal_keys(),
            rehearse: Box::new(move |ledger| rehearsal.rehearse(ledger)),
        };
        let withheld = match server
            .store
            .journal
            .transact_sharing(Durability::Synced, sharing, move |ledger| next.claim(ledger))
            .await
        {
            Ok(Step::Decided(Decision::Cleared(cleared))) => {
                trace.approval =
                    Some(if cleared.is_resend { ApprovedBy::Earlier } else { ApprovedBy::Confirm });
                if let Some((id, votes)) = &cleared.approval {
                    trace.approved(id, votes);
                    server.platform.approved(context, call);
                }
                return Ok(Decision::Cleared(cleared));
            }
            Ok(Step::Decided(Decision::Withheld(withheld))) => withheld,
            Ok(Step::Ask(question)) => return Err(Halt::Ask(question)),
            Ok(Step::Look { same, twins }) => {
                attempt.has_looked = true;
                for twin in &twins {
                    evidence::settle(context, twin).await;
                }
                match evidence::settle_if_any(context, same.as_deref()).await {
                    Some(outcome) => Withheld::Known(outcome),
                    None => continue,
                }
            }
            Ok(Step::Underway) => {
                context.unless_cancelled(tokio::time::sleep(SLOWEST_POLL)).await?;
                continue;
            }
            Ok(Step::Wait { entry, is_same }) => match has_ended(context, entry.id).await? {
                Ok(true) => continue,
                Ok(false) if is_same => Withheld::StillUnknown(entry),
                Ok(false) => Withheld::Refused(Refusal::StillSending(entry)),
                Err(error) => Withheld::NoJournal(error),
            },
            Err(error) => Withheld::NoJournal(error),
        };
        return Ok(Decision::Withheld(withheld));
    }
}

/// Waits for a write that is in flight, for as long as one can take. A look at it costs far less than a ruling.
async fn has_ended(context: &Context, id: WriteId) -> Flow<Result<bool, JournalError>> {
    let (upstream, journal) = (&context.server.upstream, &context.server.store.journal);
    let (since, mut poll) = (Instant::now(), FIRST_POLL);
    while since.elapsed() < (upstream.transport.timeout + SLACK_PER_TRY) * (upstream.retries + 1) {
        context.unless_cancelled(tokio::time::sleep(poll)).await?;
        poll = SLOWEST_POLL.min(poll * 2);
        let sharing =
            Sharing { keys: Some(Vec::new()), rehearse: Box::new(move |ledger| ledger.entry(id).map(drop)) };
        match journal.transact_sharing(Durability::Written, sharing, move |ledger| ledger.entry(id)).await {
            Ok(Some(entry)) if entry.state == State::InFlight => {}
            found => return Ok(found.map(|_| true)),
        }
    }
    Ok(Ok(false))
}

/// Less a margin, since a request must arrive while its key holds, and not only leave.
fn valid_for(server: &Server, write: &PreparedWrite) -> Option<Duration> {
    let period = Duration::from_secs(write.key_rule.as_ref()?.valid_for?);
    Some(period - server.upstream.transport.timeout.min(period / 10))
}

fn judge(
    server: &Server,
    write: &PreparedWrite,
    kept: Option<&Caps>,
    ledger: &mut Ledger<'_>,
) -> Result<(Ruling, History), JournalError> {
    let history = ledger.history(write, server.guards.thresholds().as_ref())?;
    Ok((rule_on(server, write, &history, kept), history))
}

pub fn rule_on(server: &Server, write: &PreparedWrite, history: &History, kept: Option<&Caps>) -> Ruling {
    let guards = &server.guards;
    let (needs_approvers, valid_for) =
        (guards.approvers.must_approve(write, history), valid_for(server, write));
    rule(
        write,
        history,
        &Terms { approval: guards.approval, caps: &guards.caps, kept, needs_approvers, valid_for },
    )
}

/// A write on its way through the journal's transactions.
#[derive(Clone)]
struct Attempt {
    server: Arc<Server>,
    call: Arc<Call>,
    write: Arc<PreparedWrite>,
    authority: Authority,
    /// The platform's own reason to ask a person.
    demanded: Option<String>,
    /// Whether the unknown writes that bear on it have been looked for.
    has_looked: bool,
}

enum Step {
    Decided(Decision),
    Ask(Box<Question>),
    Wait { entry: Entry, is_same: bool },
    Look { same: Option<Box<Entry>>, twins: Vec<Entry> },
    Underway,
}

impl From<Withheld> for Step {
    fn from(withheld: Withheld) -> Self {
        Self::Decided(Decision::Withheld(withheld))
    }
}

impl Attempt {
    /// The reads of [`Self::claim`].
    fn rehearse(&self, ledger: &mut Ledger<'_>) -> Result<(), JournalError> {
        match &self.authority {
            Authority::Own(petition) => drop(ledger.approval_for(&petition.binding)?),
            Authority::Batch(batch) => {
                ledger.tried(&batch.id, &self.write.row_key)?;
                batch.approval.iter().try_for_each(|grant| ledger.is_sending(&grant.id).map(drop))?;
            }
        }
        judge(&self.server, &self.write, None, ledger).map(drop)
    }

    /// Rules and records in one transaction, so that no other write can come between.
    fn claim(&self, ledger: &mut Ledger<'_>) -> Result<Step, JournalError> {
        let (write, mut record, mut is_tried) = (&*self.write, None, false);
        let kept = match &self.authority {
            Authority::Own(petition) => {
                record = match petition.news(ledger)? {
                    News::None(record) => record,
                    News::Ended(outcome) => return Ok(Withheld::Known(outcome).into()),
                    News::Underway => return Ok(Step::Underway),
                };
                record.as_ref().map(|record| &record.asked.caps)
            }
            Authority::Batch(batch) => {
                match ledger.tried(&batch.id, &write.row_key)? {
                    Some(Tried::Write(entry)) if !entry.state.is_settled() => is_tried = true,
                    Some(tried) => return Ok(Withheld::Tried(tried).into()),
                    None => {}
                }
                batch.approval.as_ref().map(|grant| &grant.caps)
            }
        };
        let (ruling, history) = judge(&self.server, write, kept, ledger)?;
        let is_traceable = |entry: &&Entry| {
            !self.has_looked && entry.state == State::Unknown && entry.clue.is_some() && !entry.is_anothers
        };
        let same = history.same.as_ref().filter(is_traceable).cloned().map(Box::new);
        let twins: Vec<Entry> = history.twins.iter().filter(is_traceable).cloned().collect();
        if same.is_some() || !twins.is_empty() {
            return Ok(Step::Look { same, twins });
        }
        let step = match ruling {
            // It was tried, and is no longer the same write for this caller. It is not for a batch to send again.
            Ruling::Send { .. } if is_tried => return Ok(Withheld::Unapproved(Vec::new()).into()),
            Ruling::Send { mut grounds, inherits } => {
                grounds.extend(self.demanded.clone().map(Ground::Platform));
                return match self.consent(ledger, record, grounds, &history)? {
                    Ok(approval) => self.begin(ledger, &history, inherits, approval),
                    Err(step) => Ok(step),
                };
            }
            Ruling::Wait(entry) => return Ok(Step::Wait { entry, is_same: history.same.is_some() }),
            Ruling::Resend(entry) => {
                let hold = ledger.resume(&entry)?;
                ledger.log(self.event(EventKind::Sent, entry.id, None).with("is_resend", true))?;
                self.mark_tried(ledger, entry.id)?;
                self.cleared(hold, entry.idempotency_key, entry.key_since, entry.stamp, true, None)
            }
            Ruling::AlreadyDone(entry) => {
                self.mark_tried(ledger, entry.id).map(|()| Withheld::AlreadyDone(entry).into())?
            }
            Ruling::StillUnknown(entry) => {
                self.mark_tried(ledger, entry.id).map(|()| Withheld::StillUnknown(entry).into())?
            }
            Ruling::Refuse(refusal) => {
                let event = Event { kind: EventKind::Refused, ..present::approval::requested(write) };
                let approval_id = record.as_ref().map(|record| record.id.clone());
                ledger.log(
                    Event { approval_id, batch_id: self.batch().cloned(), ..event }
                        .with("message", present::wording::refusal(&refusal)),
                )?;
                Withheld::Refused(refusal).into()
            }
        };
        if let Authority::Own(petition) = &self.authority {
            petition.drop_question(ledger, record)?;
        }
        Ok(step)
    }

    /// The approval that it goes under, if it needs one; or else what stops it.
    fn consent(
        &self,
        ledger: &mut Ledger<'_>,
        record: Option<Box<ApprovalRecord>>,
        mut grounds: Vec<Ground>,
        history: &History,
    ) -> Result<Result<Option<Used>, Step>, JournalError> {
        let write = &*self.write;
        let (batch, grant) = match &self.authority {
            Authority::Batch(batch) => (&batch.id, batch.approval.as_ref()),
            Authority::Own(petition) => {
                let request = || present::approval::request(&self.call, write, &grounds, history);
                return Ok(
                    match petition.consent(
                        ledger,
                        record,
                        &[Item { write, grounds: &grounds }],
                        None,
                        request,
                    )? {
                        Consent::Given(Some(mut record)) if petition.errand.is_none() => {
                            ledger.close_approval(&mut record, Stage::Finished)?;
                            Ok(Some((record.id, record.votes)))
                        }
                        Consent::Given(record) => Ok(record.map(|record| (record.id, record.votes))),
                        Consent::Ask(question) => Err(Step::Ask(question)),
                        Consent::Refused(outcome) => Err(Withheld::Known(outcome).into()),
                    },
                );
            }
        };
        for ground in &mut grounds {
            if matches!(ground, Ground::SameMovement(twin) if ledger.is_in_batch(batch, twin.id)?) {
                *ground = Ground::SameAsRow(None);
            }
        }
        let is_covered = match grant {
            None => grounds.is_empty(),
            Some(grant) if !ledger.is_sending(&grant.id)? => return Ok(Err(Withheld::YesEnded.into())),
            Some(grant) => {
                let has_quorum = !grounds.iter().any(|ground| matches!(ground, Ground::SecondApprover))
                    || grant.votes.iter().any(|vote| vote.by != write.caller);
                let is_shown = (Item { write, grounds: &grounds })
                    .shown()
                    .all(|shown| grant.shown.contains(&ledger.keyed(&shown)));
                is_shown && has_quorum
            }
        };
        if !is_covered {
            return Ok(Err(Withheld::Unapproved(grounds).into()));
        }
        grant.iter().try_for_each(|grant| ledger.renew_yes(&grant.id))?;
        Ok(Ok(grant.map(|grant| (grant.id.clone(), grant.votes.clone()))))
    }

    fn begin(
        &self,
        ledger: &mut Ledger<'_>,
        history: &History,
        inherits: Option<Entry>,
        approval: Option<Used>,
    ) -> Result<Step, JournalError> {
        let write = &*self.write;
        let (key, key_since, stamp) = match inherits {
            // Under one key, the request must be the same.
            Some(earlier) => (earlier.idempotency_key, earlier.key_since, earlier.stamp),
            None => {
                let key = self.new_key();
                (key.clone(), Some(SystemTime::now()), self.new_stamp(key))
            }
        };
        let counted = &counted(write, history);
        let hold = ledger
            .begin(write, Begin { counted, key: key.as_deref(), key_since, stamp: stamp.as_deref() })?;
        let (approval_id, approvers) =
            approval.as_ref().map(|(id, votes)| (id, votes.iter().map(|vote| &*vote.by))).unzip();
        // A single write's request was recorded with its question.
        if approval.is_none() || matches!(self.authority, Authority::Batch(_)) {
            let Event { details, .. } = present::approval::requested(write);
            ledger.log(Event { details, ..self.event(EventKind::Requested, hold.id, approval_id) })?;
        }
        let sent = self
            .event(EventKind::Sent, hold.id, approval_id)
            .with("approved_by", approvers.map(Vec::from_iter));
        ledger.log(sent.with("idempotency_key", key.clone()).with("stamp", stamp.clone()))?;
        self.mark_tried(ledger, hold.id)?;
        Ok(self.cleared(hold, key, key_since, stamp, false, approval))
    }

    fn cleared(
        &self,
        hold: Hold,
        key: Option<String>,
        key_since: Option<SystemTime>,
        stamp: Option<String>,
        is_resend: bool,
        approval: Option<Used>,
    ) -> Step {
        let key_expires =
            valid_for(&self.server, &self.write).and_then(|period| key_since?.checked_add(period));
        let (write, made) = (self.write.clone(), SystemTime::now());
        Step::Decided(Decision::Cleared(Cleared {
            write,
            hold,
            key,
            stamp,
            is_resend,
            key_since,
            key_expires,
            made,
            approval,
        }))
    }

    fn batch(&self) -> Option<&BatchId> {
        if let Authority::Batch(batch) = &self.authority { Some(&batch.id) } else { None }
    }

    fn mark_tried(&self, ledger: &mut Ledger<'_>, id: WriteId) -> Result<(), JournalError> {
        self.batch().map_or(Ok(()), |batch| ledger.mark_tried(batch, &self.write.row_key, id))
    }

    fn event(&self, kind: EventKind, id: WriteId, approval: Option<&ApprovalId>) -> Event {
        let (summary, batch_id) = (&self.write.summary, self.batch().cloned());
        let event = Event {
            write_id: Some(id),
            approval_id: approval.cloned(),
            batch_id,
            about: summary.about.clone(),
            ..Event::new(kind)
        };
        event.by(&self.write.caller).with("title", &*summary.title).with("amount", summary.amount.clone())
    }

    /// `None` where the operation takes no key, or the caller gave their own.
    fn new_key(&self) -> Option<String> {
        let rule = self.write.key_rule.as_ref().filter(|_| self.write.identity.caller_key.is_none())?;
        Some(match rule.max_length {
            None => uuid::Uuid::new_v4().to_string(),
            Some(length) => Digest::of(&[&random_token()]).as_str()[..length].to_owned(),
        })
    }

    /// Letters alone, so that nothing takes it for a number. Where one field is both, the key is the stamp.
    fn new_stamp(&self, key: Option<String>) -> Option<String> {
        let (place, length) = self.write.stamp_place.as_ref()?;
        let digits = Digest::of(&[&random_token()]);
        let letters =
            digits.as_str().chars().filter_map(|digit| char::from_digit(digit.to_digit(16)? + 10, 36));
        let is_key = self.write.key_rule.as_ref().is_some_and(|rule| rule.place == *place);
        if is_key { key } else { Some(letters.take(*length).collect()) }
    }
}
