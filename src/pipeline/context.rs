//! One request from a client or the command line, from its arrival to its line in the audit log.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use secrecy::SecretString;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{Query, Server, Trace, audit, present};
use crate::model::{
    Answer, ApprovalRequest, ApprovedBy, Call, Caller, CodeEntry, Controls, Digest, Flow, Halt, Input,
    Outcome, PreparedWrite, Progress, Question, ToolResult, Want, lock,
};

/// Clients give up on a call after a minute.
const PATIENCE: Duration = Duration::from_secs(48);
/// Of that, what is left for making the answer once the waiting is over.
const TIME_TO_ANSWER: Duration = Duration::from_secs(3);
const PROGRESS_PERIOD: Duration = Duration::from_millis(250);

/// Shows how far a call has come.
#[async_trait]
pub trait Reporter: Send + Sync {
    async fn report(&self, progress: Progress);
}

pub struct Context {
    pub server: Arc<Server>,
    pub caller: Caller,
    /// Whether the client keeps a session. Without one, a call must not change the list of tools.
    pub has_session: bool,
    pub(crate) cancelled: CancellationToken,
    pub(crate) started: Instant,
    /// Whether the caller waits for as long as the work takes, as the command line does.
    pub(crate) is_patient: bool,
    /// Whether its requests count against `<P>_RATE`.
    pub(super) is_paced: bool,
    pub(crate) reporter: Option<Box<dyn Reporter>>,
    /// By the binding of their question.
    answers: Arc<Mutex<Vec<(Digest, Answer)>>>,
    traces: Mutex<Vec<Trace>>,
}

impl Context {
    pub(crate) fn new(server: Arc<Server>, caller: Caller) -> Self {
        Self {
            cancelled: server.lifecycle.closing.child_token(),
            has_session: false,
            started: Instant::now(),
            is_patient: false,
            is_paced: false,
            reporter: None,
            answers: Arc::default(),
            traces: Mutex::default(),
            server,
            caller,
        }
    }

    /// Takes a call through the pipeline. A write needs `confirm` in its controls, as from any client.
    pub async fn call(&self, call: Call) -> Flow<Outcome> {
        Box::pin(super::run(self, call)).await
    }

    /// A read's whole reply, neither masked nor cut, for code to work with. Anything but success halts,
    /// and so does a reply with more than about 400,000 values and names.
    pub async fn fetch(&self, call: Call) -> Flow<Value> {
        super::fetch(self, call).await
    }

    pub(crate) async fn query(&self, query: Query) -> Flow<Outcome> {
        Box::pin(super::query::run(self, query)).await
    }

    /// For bulk work of this caller's that may outlast the call.
    pub(super) fn in_background(&self) -> Self {
        Self {
            is_paced: true,
            answers: self.answers.clone(),
            ..Self::new(self.server.clone(), self.caller.clone())
        }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        (!self.is_patient).then(|| PATIENCE.saturating_sub(self.started.elapsed()))
    }

    /// Waits for `work` and reports its progress, for as long as the caller can. `None` if that isn't long enough.
    pub(crate) async fn attend<T>(
        &self,
        work: impl Future<Output = T>,
        progress: impl Fn() -> Progress,
    ) -> Flow<Option<T>> {
        let (mut work, mut reported) = (std::pin::pin!(work), None);
        loop {
            if let Ok(done) = self.unless_cancelled(tokio::time::timeout(PROGRESS_PERIOD, &mut work)).await? {
                return Ok(Some(done));
            }
            let progress = progress();
            // The protocol wants each figure to be higher than the last.
            if let Some(reporter) = self.reporter.as_ref().filter(|_| reported < Some(progress.done)) {
                reported = Some(progress.done);
                let _ = tokio::time::timeout(PROGRESS_PERIOD, reporter.report(progress)).await;
            }
            if self.time_left().is_some_and(|left| left < TIME_TO_ANSWER) {
                return Ok(None);
            }
        }
    }

    /// A one-time code from a person. `prompt` tells them what it is for.
    pub fn ask_code(&self, prompt: &str, entry: CodeEntry) -> Flow<SecretString> {
        let title = format!("{} needs your one-time code", self.server.definition.title);
        let request =
            ApprovalRequest { title, warnings: vec![prompt.to_owned()], ..ApprovalRequest::default() };
        // Whatever the prompt says, a code is a code: one that was typed for an earlier wording counts.
        match self.ask("code", Want::Code(entry), None, || request)? {
            Answer::Code(code) => Ok(code),
            Answer::Silence => Err(Halt::refused("Nobody entered a one-time code in time.")),
            _ => Err(Halt::refused("The person gave no one-time code.")),
        }
    }

    /// How a person approved `subject`, which stands for all that they are agreeing to.
    pub(crate) fn ask_approval(
        &self,
        subject: &str,
        write: &Arc<PreparedWrite>,
        request: impl FnOnce() -> ApprovalRequest,
    ) -> Flow<ApprovedBy> {
        match self.ask(subject, Want::Approval, Some(write), request)? {
            Answer::Yes(by) => Ok(by),
            Answer::Silence => Err(Halt::refused("The approval timed out: nobody answered.")),
            _ => Err(Halt::refused("A person declined this. Don't try again unless they ask you to.")),
        }
    }

    fn ask(
        &self,
        subject: &str,
        want: Want,
        write: Option<&Arc<PreparedWrite>>,
        request: impl FnOnce() -> ApprovalRequest,
    ) -> Flow<Answer> {
        let binding = Digest::of(&[&self.caller.name, subject]);
        let mut answers = lock(&self.answers);
        let given = answers.iter().position(|(asked, _)| *asked == binding).map(|at| answers.remove(at).1);
        let answer = given.or_else(|| self.server.store.pending.take(&binding));
        answer.ok_or_else(|| {
            Halt::Ask(Box::new(Question { binding, want, request: request(), write: write.cloned() }))
        })
    }

    /// Holds a person's answer for the next run of the call, which uses it once.
    pub(crate) async fn hear(&self, question: Question, answer: Answer) {
        if matches!(answer, Answer::No) {
            super::record_decline(&self.server, &question).await;
        }
        lock(&self.answers).push((question.binding, answer));
    }

    /// Gives up on `work` if the call is cancelled first.
    pub(crate) async fn unless_cancelled<T>(&self, work: impl Future<Output = T>) -> Flow<T> {
        self.cancelled.run_until_cancelled(work).await.ok_or_else(|| Halt::refused("The call was cancelled."))
    }

    /// Adds to what the audit log will say of this request.
    pub(crate) fn leave(&self, trace: Trace) {
        lock(&self.traces).push(trace);
    }

    /// The last step of every request: its result is made safe to show, and the audit log gets its line.
    pub(crate) fn finish(&self, tool: &str, mut result: ToolResult) -> ToolResult {
        present::finish(&mut result, &self.server.guards.masker);
        audit::log(self, tool, result.kind(), std::mem::take(&mut lock(&self.traces)));
        result
    }
}

impl Call {
    /// Makes another read in this call's tenant.
    pub async fn read_beside(
        &self,
        context: &Context,
        operation: &str,
        input: impl Into<Input>,
    ) -> Flow<Value> {
        let operation = context.server.resolve(operation)?;
        let organization_id = self.tenant.clone().filter(|_| operation.rules().tenant);
        let call = Self::new(operation, input, Controls { organization_id, ..Controls::default() });
        // Boxed, because a read may need a read of its own.
        let read: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = Box::pin(context.fetch(call));
        read.await
    }
}
