//! One request from a client or the command line, from its arrival to its line in the audit log.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use secrecy::SecretString;
use serde_json::Value;
use tillgate_core::text::shorten;
use tokio_util::sync::CancellationToken;

use crate::outcome::NOTHING_SENT;
use crate::person::{Answer, CodeEntry, Question, Sheet, Want};
use crate::pipeline::{self, Facts};
use crate::{Call, Outcome, Server, ToolResult, digest, lock};

/// Leaves room for the data within a result's limit.
const MAX_MESSAGE_BYTES: usize = 3_000;

pub type Flow<T> = Result<T, Halt>;

/// Why a call goes no further for now.
#[derive(Debug)]
pub enum Halt {
    Outcome(Box<Outcome>),
    /// The call runs again from the top once a person has answered.
    Ask(Box<Question>),
}

impl Halt {
    /// See [`Outcome::refused`].
    pub fn refused(reason: impl AsRef<str>) -> Self {
        Outcome::refused(reason).into()
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Outcome(outcome) => outcome.message(),
            Self::Ask(_) => "It needs a person's answer first.",
        }
    }

    /// The message, to quote in that of another call, for which something may well have been sent.
    pub fn reason(&self) -> String {
        self.message().replace(&format!(" {NOTHING_SENT}"), "")
    }
}

impl From<Outcome> for Halt {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(Box::new(outcome))
    }
}

/// Who is calling. Approvals belong to one caller alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caller {
    /// Empty for the user who started the process.
    pub name: String,
    pub may_write: bool,
}

impl Caller {
    pub fn local() -> Self {
        Self { name: String::new(), may_write: true }
    }
}

pub struct Context {
    pub server: Arc<Server>,
    pub caller: Caller,
    /// Whether the client keeps a session. Without one, a call must not change the list of tools.
    pub has_session: bool,
    pub(crate) cancelled: CancellationToken,
    pub(crate) started: Instant,
    /// By the binding of their question.
    answers: Mutex<Vec<(String, Answer)>>,
    pub(crate) trail: Mutex<Vec<Facts>>,
}

impl Context {
    pub fn new(server: Arc<Server>, caller: Caller) -> Self {
        Self {
            cancelled: server.closing.child_token(),
            has_session: false,
            started: Instant::now(),
            answers: Mutex::default(),
            trail: Mutex::default(),
            server,
            caller,
        }
    }

    /// Takes a call through the pipeline. A write needs `confirm` in its controls, as from any client.
    pub async fn call(&self, call: Call) -> Flow<Outcome> {
        Box::pin(pipeline::run(self, call)).await
    }

    /// A read's whole reply, neither masked nor cut, for code to work with. Anything but success halts.
    pub async fn fetch(&self, call: Call) -> Flow<Value> {
        pipeline::fetch(self, call).await
    }

    /// A one-time code from a person. `prompt` tells them what it is for.
    pub fn ask_code(&self, prompt: &str, entry: CodeEntry) -> Flow<SecretString> {
        let title = format!("{} needs your one-time code", self.server.definition.title);
        let sheet = Sheet { title, warnings: vec![prompt.to_owned()], ..Sheet::default() };
        // Whatever the prompt says, a code is a code: one that was typed for an earlier wording counts.
        match self.ask("code", Want::Code(entry), || sheet)? {
            Answer::Code(code) => Ok(code),
            Answer::Silence => Err(Halt::refused("Nobody entered a one-time code in time.")),
            _ => Err(Halt::refused("The person gave no one-time code.")),
        }
    }

    /// How a person approved `subject`, which stands for all that they are agreeing to.
    pub(crate) fn ask_approval(&self, subject: &str, sheet: impl FnOnce() -> Sheet) -> Flow<&'static str> {
        match self.ask(subject, Want::Approval, sheet)? {
            Answer::Yes { via } => Ok(via),
            Answer::Silence => Err(Halt::refused("The approval timed out: nobody answered.")),
            _ => Err(Halt::refused("A person declined this. Don't try again unless they ask you to.")),
        }
    }

    fn ask(&self, subject: &str, want: Want, sheet: impl FnOnce() -> Sheet) -> Flow<Answer> {
        let binding = digest(&[&self.caller.name, subject]);
        let mut answers = lock(&self.answers);
        let given = answers.iter().position(|(asked, _)| *asked == binding).map(|at| answers.remove(at).1);
        let answer = given.or_else(|| self.server.desk.take(&binding));
        answer.ok_or_else(|| Halt::Ask(Box::new(Question { binding, want, sheet: sheet() })))
    }

    /// Holds a person's answer for the next run of the call, which uses it once.
    pub(crate) fn hear(&self, binding: String, answer: Answer) {
        lock(&self.answers).push((binding, answer));
    }

    /// Gives up on `work` if the call is cancelled first.
    pub(crate) async fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Flow<T> {
        self.cancelled.run_until_cancelled(work).await.ok_or_else(|| Halt::refused("The call was cancelled."))
    }

    /// The last step of every request: a message may quote anything, any part may be too long, and the
    /// audit log gets its line.
    pub(crate) fn conclude(&self, tool: &str, mut result: ToolResult) -> ToolResult {
        if let ToolResult::Outcome(outcome) = &mut result
            && !outcome.message().is_empty()
        {
            let message = shorten(&self.server.masker.text(outcome.message()), MAX_MESSAGE_BYTES);
            outcome.set("message", message);
        }
        pipeline::bound(&mut result);
        self.server.audit.record(self, tool, result.kind());
        result
    }
}
