//! Questions for a person, from when they are asked until the agent has learnt how they ended.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::clock::{self, micros};
use super::database::{Parameter, sql};
use super::error::Result;
use super::ledger::Ledger;
use super::row::Row;
use crate::guard::{Approvers, Caps};
use crate::model::{ApprovalId, ApprovalRequest, BatchId, Digest, Event, EventKind, Vote, WriteId};

/// A yes that is still unsent after this lapses.
pub const YES_LIFETIME: Duration = Duration::from_secs(600);
/// How long the agent has to learn how a question ended.
const NEWS_LIFETIME: Duration = Duration::from_secs(86_400);
const OPEN: &str = "stage IN ('waiting', 'approved', 'sending')";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Waiting,
    /// It has every yes that it needs, and no process has taken it up.
    Approved,
    Sending,
    /// It was sent, or was refused when it came to that.
    Finished,
    Declined,
    Lapsed,
    Withdrawn,
    /// What it showed has changed, and another question has its place.
    Replaced,
}

/// What a question shows, and what a yes to it allows. Its digests are keyed.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Asked {
    pub request: ApprovalRequest,
    /// Each write, and each unusual thing about one.
    pub shown: BTreeSet<String>,
    /// What the platform said of each write's subject. Empty once a change in that alone has been put to the person.
    pub facts: BTreeSet<String>,
    /// How many approvers it needs, none of them the requester. With none, the requester's own yes will do.
    pub needed: u32,
    pub caps: Caps,
    pub batch: Option<BatchId>,
    /// The platform's ids of what its writes act on.
    pub about: Vec<String>,
    /// In the order of a batch's table.
    pub rows: Vec<AskedRow>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct AskedRow {
    pub request: String,
    /// Those on which a no is remembered.
    pub subjects: Vec<String>,
    pub amount: String,
}

pub struct NewApproval {
    pub id: ApprovalId,
    pub account: Digest,
    pub binding: Digest,
    pub caller: String,
    pub lifetime: Duration,
    pub asked: Asked,
    /// Empty for a request that lives only in this process.
    pub sealed: String,
}

#[derive(Clone)]
pub struct ApprovalRecord {
    pub id: ApprovalId,
    pub caller: String,
    pub stage: Stage,
    pub made: SystemTime,
    pub expires: SystemTime,
    pub asked: Asked,
    pub votes: Vec<Vote>,
    pub sealed: String,
    /// Whether the process that asked, or that is sending, still runs. It is looked up only where that matters.
    pub is_owner_alive: bool,
    /// Whether an agent has been told that it waits. Until then, it may have reached nobody.
    pub is_told: bool,
    /// Whether that is this process.
    pub is_own: bool,
    binding: String,
}

/// One line of a list.
#[derive(Clone, Debug)]
pub struct OpenApproval {
    pub id: ApprovalId,
    pub caller: String,
    pub stage: Stage,
    pub made: SystemTime,
    pub expires: SystemTime,
    /// The port on loopback where its page was opened, or 0.
    pub port: i64,
    pub title: String,
    pub amount: Option<String>,
    subjects: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Voted {
    Counted,
    /// It is no longer waiting.
    TooLate,
    /// It needs approvers, and this person is none.
    NotAnApprover,
    OwnRequest,
    Twice,
}

impl Stage {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Approved | Self::Sending)
    }
}

impl ApprovalRecord {
    pub fn event(&self, kind: EventKind) -> Event {
        let ApprovalRequest { title, amount, .. } = &self.asked.request;
        let event = Event {
            approval_id: Some(self.id.clone()),
            batch_id: self.asked.batch.clone(),
            ..Event::new(kind)
        };
        event.with("title", &**title).with("amount", amount.clone())
    }
}

impl Ledger<'_> {
    /// The question that this call asked, while its repeat has something to learn from it.
    pub fn approval_for(&mut self, binding: &Digest) -> Result<Option<ApprovalRecord>> {
        self.approval_where("binding <> '' AND binding = $1", &[(&self.keyed(binding)).into()])
    }

    /// Only a process with the credentials that it was asked under can see it.
    pub fn approval(&mut self, account: &Digest, id: &ApprovalId) -> Result<Option<ApprovalRecord>> {
        self.approval_where("id = $1 AND account = $2", &[(&id.0).into(), (&self.keyed(account)).into()])
    }

    /// The question that took the place of one that was replaced.
    pub fn successor(
        &mut self,
        account: &Digest,
        replaced: &ApprovalRecord,
    ) -> Result<Option<ApprovalRecord>> {
        let events = self.events_about(&replaced.id.0, i64::MAX, 1)?;
        let id = events
            .first()
            .and_then(|event| Some(ApprovalId(event.json()["replaced_by"].as_str()?.to_owned())));
        Ok(id.map(|id| self.approval(account, &id)).transpose()?.flatten())
    }

    /// One whose time is up lapses as it is read.
    fn approval_where(
        &mut self,
        filter: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Option<ApprovalRecord>> {
        let statement = format!(
            "SELECT owner, id, caller, stage, made, expires, asked, votes, sealed, binding, told FROM approvals WHERE {filter} LIMIT 1"
        );
        let Some(mut row) = self.database.run(&statement, parameters)?.pop() else { return Ok(None) };
        let owner: String = row.take()?;
        let mut record = ApprovalRecord {
            id: ApprovalId(row.take()?),
            caller: row.take()?,
            stage: row.take()?,
            made: row.take()?,
            expires: row.take()?,
            asked: row.take_json()?,
            votes: row.take_json()?,
            sealed: row.take()?,
            binding: row.take()?,
            is_told: row.take::<i64>()? != 0,
            is_owner_alive: true,
            is_own: owner == self.database.owner(),
        };
        if record.stage.is_open() && record.sealed.is_empty() && !record.is_own {
            record.is_owner_alive = self.is_alive(&owner)?;
        }
        let is_lost = !record.is_owner_alive && record.stage != Stage::Sending;
        if (clock::of(record.expires) <= self.now || is_lost) && !record.binding.is_empty() {
            match record.stage {
                Stage::Waiting | Stage::Approved => self.end_approval(&mut record, Stage::Lapsed, "")?,
                Stage::Sending => self.close_approval(&mut record, Stage::Finished)?,
                stage => self.close_approval(&mut record, stage)?,
            }
        }
        Ok(Some(record))
    }

    /// The oldest first. Those whose time is up are left out.
    pub fn open_approvals(&mut self, account: &Digest) -> Result<Vec<OpenApproval>> {
        let statement = format!(
            "SELECT id, caller, stage, made, expires, port, title, amount, subjects FROM approvals \
             WHERE {OPEN} AND account = $1 AND expires > $2 ORDER BY made"
        );
        let read = |mut row: Row| {
            Ok(OpenApproval {
                id: ApprovalId(row.take()?),
                caller: row.take()?,
                stage: row.take()?,
                made: row.take()?,
                expires: row.take()?,
                port: row.take()?,
                title: row.take()?,
                amount: row.take()?,
                subjects: row.take()?,
            })
        };
        sql!(self.database, &statement, &self.keyed(account), self.now)?.into_iter().map(read).collect()
    }

    /// The other waiting questions that share a subject with this one.
    pub fn others_on_subject(
        &mut self,
        account: &Digest,
        record: &ApprovalRecord,
    ) -> Result<Vec<OpenApproval>> {
        let own: BTreeSet<&str> =
            record.asked.rows.iter().flat_map(|row| &row.subjects).map(String::as_str).collect();
        let mut open = self.open_approvals(account)?;
        open.retain(|other| {
            other.id != record.id
                && other.stage == Stage::Waiting
                && other.subjects.split(' ').any(|subject| own.contains(subject))
        });
        Ok(open)
    }

    /// It takes the place of `earlier`, the same call's last question.
    pub fn ask(&mut self, new: NewApproval, earlier: Option<ApprovalRecord>) -> Result<ApprovalRecord> {
        if let Some(mut earlier) = earlier.filter(|earlier| !earlier.binding.is_empty()) {
            self.log(earlier.event(EventKind::Replaced).with("replaced_by", &*new.id.0))?;
            self.close_approval(&mut earlier, Stage::Replaced)?;
        }
        let NewApproval { id, account, binding, caller, lifetime, asked, sealed } = new;
        let (made, expires, binding) =
            (clock::time(self.now), clock::time(self.now) + lifetime, self.keyed(&binding));
        let subjects: BTreeSet<&str> =
            asked.rows.iter().flat_map(|row| &row.subjects).map(String::as_str).collect();
        let (account, owner) = (self.keyed(&account), self.database.owner().to_owned());
        sql!(
            self.database,
            "INSERT INTO approvals VALUES ($1, $2, $3, $4, 'waiting', $5, $6, $7, 0, $8, $9, $10, $11, '[]', $12, 0)",
            &id.0,
            &account,
            &binding,
            &caller,
            self.now,
            clock::of(expires),
            &owner,
            &asked.request.title,
            asked.request.amount.as_deref().unwrap_or_default(),
            &Vec::from_iter(subjects).join(" "),
            &serde_json::to_string(&asked)?,
            &sealed,
        )?;
        Ok(ApprovalRecord {
            id,
            caller,
            stage: Stage::Waiting,
            made,
            expires,
            asked,
            votes: Vec::new(),
            sealed,
            is_owner_alive: true,
            is_own: true,
            is_told: false,
            binding,
        })
    }

    /// A no ends it. A yes approves it, once there are as many as it needs from people who are approvers now.
    pub fn vote(
        &mut self,
        account: &Digest,
        record: &mut ApprovalRecord,
        vote: Vote,
        approvers: &Approvers,
    ) -> Result<Voted> {
        let needed = record.asked.needed;
        let voted = match () {
            () if record.stage != Stage::Waiting => Voted::TooLate,
            () if needed == 0 || !vote.is_yes => Voted::Counted,
            () if !approvers.has(&vote.by) => Voted::NotAnApprover,
            () if Approvers::is_same(&vote.by, &record.caller) => Voted::OwnRequest,
            () if record.votes.iter().any(|earlier| Approvers::is_same(&earlier.by, &vote.by)) => {
                Voted::Twice
            }
            () => Voted::Counted,
        };
        if voted != Voted::Counted {
            return Ok(voted);
        }
        let event =
            record.event(if vote.is_yes { EventKind::Approved } else { EventKind::Declined }).by(&vote.by);
        let unticked: Vec<usize> =
            vote.unticked.iter().filter_map(|at| record.asked.request.row_number(*at)).collect();
        let event = event.with("via", vote.via.name()).with("comment", vote.comment.clone());
        let text = vote.is_yes.then(|| record.asked.request.whole_text());
        self.log(
            event.with("unticked_rows", Some(unticked).filter(|rows| !rows.is_empty())).with("text", text),
        )?;
        for other in
            self.others_on_subject(account, record)?.iter().filter(|other| vote.withdraws.contains(&other.id))
        {
            if let Some(mut other) = self.approval(account, &other.id)? {
                self.end_approval(&mut other, Stage::Withdrawn, &vote.by)?;
            }
        }
        // The same money in smaller parts, or out of its batch, then needs a person too.
        for (_, row) in
            record.asked.rows.iter().enumerate().filter(|(at, _)| !vote.is_yes || vote.unticked.contains(at))
        {
            row.subjects.iter().try_for_each(|subject| self.decline(subject, &row.amount))?;
            if let Some(batch) = record.asked.batch.as_ref().filter(|_| vote.is_yes) {
                self.mark(batch, &row.request, WriteId::default())?;
            }
        }
        let is_yes = vote.is_yes;
        record.votes.push(vote);
        let ayes = record.votes.iter().filter(|vote| approvers.has(&vote.by)).count();
        match is_yes {
            false => self.move_on(record, Stage::Declined, NEWS_LIFETIME, Some(String::new()))?,
            true if ayes >= needed as usize => self.move_on(record, Stage::Approved, YES_LIFETIME, None)?,
            true => self.store_approval(record)?,
        }
        Ok(voted)
    }

    /// This process is sending it, and its request is erased.
    pub fn take_up(&mut self, record: &mut ApprovalRecord) -> Result<()> {
        let owner = self.database.owner().to_owned();
        sql!(self.database, "UPDATE approvals SET owner = $2 WHERE id = $1", &record.id.0, &owner)?;
        self.move_on(record, Stage::Sending, YES_LIFETIME, Some(String::new()))
    }

    /// Whether a batch may still go on under this approval. Each row that it sends renews the yes.
    pub fn is_sending(&mut self, id: &ApprovalId) -> Result<bool> {
        let statement = "SELECT id FROM approvals WHERE id = $1 AND stage = 'sending' AND expires > $2";
        Ok(!sql!(self.database, statement, &id.0, self.now)?.is_empty())
    }

    pub fn renew_yes(&mut self, id: &ApprovalId) -> Result<()> {
        let statement = "UPDATE approvals SET expires = $2 WHERE id = $1 AND stage = 'sending' AND expires < $2 - 30000000";
        sql!(self.database, statement, &id.0, self.now + micros(YES_LIFETIME)).map(drop)
    }

    /// Keeps how it ended for the agent's next repeat.
    pub fn finish_approval(&mut self, record: &mut ApprovalRecord, sealed_outcome: String) -> Result<()> {
        self.move_on(record, Stage::Finished, NEWS_LIFETIME, Some(sealed_outcome))
    }

    /// For one that lapses or is withdrawn.
    pub fn end_approval(&mut self, record: &mut ApprovalRecord, stage: Stage, by: &str) -> Result<()> {
        let kind = if stage == Stage::Lapsed { EventKind::Lapsed } else { EventKind::Withdrawn };
        self.log(record.event(kind).by(by).with("was", record.stage.name()))?;
        match stage == Stage::Withdrawn && by != record.caller {
            // Or the agent's repeat would simply ask again.
            true => self.move_on(record, stage, NEWS_LIFETIME, Some(String::new())),
            false => self.close_approval(record, stage),
        }
    }

    /// The same call again is then a new one.
    pub fn close_approval(&mut self, record: &mut ApprovalRecord, stage: Stage) -> Result<()> {
        (record.stage, record.binding, record.sealed) = (stage, String::new(), String::new());
        self.store_approval(record)
    }

    pub fn is_news(record: &ApprovalRecord) -> bool {
        !record.binding.is_empty()
    }

    /// False if it was marked already.
    pub fn mark_told(&mut self, id: &ApprovalId) -> Result<bool> {
        let is_new =
            !sql!(self.database, "SELECT id FROM approvals WHERE id = $1 AND told = 0", &id.0)?.is_empty();
        sql!(self.database, "UPDATE approvals SET told = 1 WHERE id = $1", &id.0).map(|_| is_new)
    }

    pub fn note_port(&mut self, id: &ApprovalId, port: u16) -> Result<()> {
        sql!(self.database, "UPDATE approvals SET port = $2 WHERE id = $1", &id.0, i64::from(port)).map(drop)
    }

    /// A secret that any process with this journal can work out, and no tool's result contains.
    pub fn secret_for(&self, purpose: &str, id: &str) -> String {
        self.keyed(&Digest::of(&[purpose, id]))
    }

    /// Lapses what is overdue, and erases what it held.
    pub fn lapse_approvals(&mut self, account: &Digest) -> Result<()> {
        let statement =
            "SELECT id FROM approvals WHERE binding <> '' AND expires <= $1 AND account = $2 LIMIT 100";
        for id in super::row::column(sql!(self.database, statement, self.now, &self.keyed(account))?)? {
            self.approval(account, &ApprovalId(id))?;
        }
        Ok(())
    }

    pub(super) fn prune_approvals(&mut self, cutoff: i64) -> Result<()> {
        sql!(self.database, "DELETE FROM approvals WHERE made < $1 AND expires < $2", cutoff, self.now)
            .map(drop)
    }

    fn move_on(
        &mut self,
        record: &mut ApprovalRecord,
        stage: Stage,
        lifetime: Duration,
        sealed: Option<String>,
    ) -> Result<()> {
        (record.stage, record.expires) = (stage, clock::time(self.now) + lifetime);
        record.sealed = sealed.unwrap_or_else(|| std::mem::take(&mut record.sealed));
        self.store_approval(record)
    }

    fn store_approval(&mut self, record: &ApprovalRecord) -> Result<()> {
        let statement = "UPDATE approvals SET stage = $2, expires = $3, binding = $4, votes = $5, sealed = $6 WHERE id = $1";
        let ApprovalRecord { id, stage, expires, binding, votes, sealed, .. } = record;
        sql!(
            self.database,
            statement,
            &id.0,
            &stage.name(),
            clock::of(*expires),
            binding,
            &serde_json::to_string(votes)?,
            sealed
        )
        .map(drop)
    }
}
