//! Questions for a person, and their answers.

use std::time::SystemTime;

use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use tillgate_core::text::is_bidi_override;

use super::{BatchId, Digest, Table, random_token};

const MAX_EXACT_BYTES: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Question {
    /// Stands for the caller and for all that the answer would allow.
    pub(crate) binding: Digest,
    pub(crate) want: Want,
    pub(crate) request: ApprovalRequest,
    /// An approval is in the journal before it is asked for, and its answer goes there.
    pub(crate) stored: Option<StoredQuestion>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ApprovalId(pub String);

#[derive(Clone, Debug)]
pub struct StoredQuestion {
    pub id: ApprovalId,
    pub batch: Option<BatchId>,
    /// Shows that an answer from a client is to this very question.
    pub ticket: String,
    pub expires: SystemTime,
    /// True until an agent has been told that it waits.
    pub is_new: bool,
    /// How many approvers must agree, if the requester's own yes is not enough.
    pub needed: u32,
    /// The caller's other waiting questions on its subject.
    pub others: Vec<ApprovalId>,
}

/// One person's answer to an approval.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vote {
    /// Empty for the user of this machine.
    pub by: String,
    pub via: ApprovedBy,
    pub is_yes: bool,
    /// Masked.
    pub comment: Option<String>,
    /// Positions in a batch's table.
    pub unticked: Vec<usize>,
    /// Other questions on its subject, which are taken back.
    pub withdraws: Vec<ApprovalId>,
}

impl ApprovalId {
    pub fn new() -> Self {
        Self(format!("a_{}", &random_token()[16..]))
    }
}

impl Vote {
    pub fn new(by: &str, via: ApprovedBy, is_yes: bool) -> Self {
        Self { by: by.to_owned(), via, is_yes, comment: None, unticked: Vec::new(), withdraws: Vec::new() }
    }
}

impl ApprovedBy {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Want {
    Approval,
    Code(CodeEntry),
}

/// Where a person types a one-time code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CodeEntry {
    /// On the server's own page, out of the client's sight, as the protocol requires of secrets.
    Page,
    /// In the client's form: for a machine with no browser.
    Form,
    /// On the page where one can be shown, and otherwise in the form.
    PageOrForm,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Vote(Vote),
    /// The journal has it: it was given on the page, or in the console.
    Recorded,
    /// To a code.
    No,
    Code(SecretString),
    Silence,
}

/// How a write was agreed to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ApprovedBy {
    /// `confirm` was enough.
    Confirm,
    /// It is a re-send of a write that was agreed to before.
    Earlier,
    Elicitation,
    Page,
    Console,
    Terminal,
}

/// What a person reads before they answer. All of it is masked, and none of it is markup.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ApprovalRequest {
    pub title: String,
    pub amount: Option<String>,
    /// Live or test, where the manifest can tell.
    pub environment: Option<String>,
    pub warnings: Vec<String>,
    pub facts: Vec<(String, String)>,
    /// The agent's own words, which nothing vouches for.
    pub note: Option<String>,
    /// A batch's has a row for each write, the unusual first, and starts with the row's number.
    pub table: Option<Table>,
    /// The HTTP request itself.
    pub exact: String,
}

impl ApprovalRequest {
    /// For a dialog or a terminal. A table has every field of its items, and is what a person can read.
    pub fn text(&self) -> String {
        self.lines(self.table.is_none() || self.exact.len() <= MAX_EXACT_BYTES)
    }

    pub fn whole_text(&self) -> String {
        self.lines(true)
    }

    /// The number in its batch of the row at this position of the table.
    pub fn row_number(&self, position: usize) -> Option<usize> {
        self.table.as_ref()?.rows.get(position)?.first()?.parse().ok()
    }

    /// Each fact stays on its line, so that a payer's name can't add an "Amount:" of its own.
    fn lines(&self, has_exact: bool) -> String {
        let on_one_line = |text: &str| text.replace(['\n', '\r'], " ");
        let foremost = [("Amount", &self.amount), ("Environment", &self.environment)];
        let facts = foremost
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_ref()?)))
            .chain(self.facts.iter().map(|(name, value)| (name.as_str(), value)))
            .map(|(name, value)| on_one_line(&format!("{name}: {value}")));
        let lines = self.table.iter().flat_map(|table| std::iter::once(&table.columns).chain(&table.rows));
        let cell = |text: &String| on_one_line(text).replace('|', "¦");
        let table = lines.map(|cells| cells.iter().map(cell).collect::<Vec<_>>().join(" | "));
        let blocks = [
            on_one_line(&self.title),
            self.warnings.iter().map(|warning| on_one_line(warning)).collect::<Vec<_>>().join("\n"),
            facts.collect::<Vec<_>>().join("\n"),
            self.note
                .iter()
                .map(|note| on_one_line(&format!("The agent says: {}", serde_json::Value::from(&**note))))
                .collect(),
            table.collect::<Vec<_>>().join("\n"),
            if has_exact { self.exact.clone() } else { String::new() },
        ];
        visible(&blocks.into_iter().filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }
}

/// Spells out what would move a terminal's cursor, start a line or turn text round. A payer chooses their name.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match (c.is_control() && c != '\n') || is_bidi_override(c) || matches!(c, '\u{2028}' | '\u{2029}') {
            true => shown.extend(c.escape_unicode()),
            false => shown.push(c),
        }
    }
    shown
}

impl Answer {
    /// A blank code is a no.
    pub fn code(text: &str) -> Self {
        let code: String = text.split_whitespace().collect();
        if code.is_empty() { Self::No } else { Self::Code(code.into()) }
    }
}
