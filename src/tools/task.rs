//! What a client or the command line can ask for, and the loop that gets it a person's answers.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::{Value, json};
use tillgate_core::catalog::Effect;
use tillgate_core::text::shorten;

use super::Toolbox;
use super::running::Work;
use crate::model::{
    Answer, Arguments, Digest, Flow, Halt, Input, Outcome, OutcomeKind, Question, ToolResult,
};
use crate::pipeline::{Context, leave_waiting, withdraw};

/// A sign-in, a window and an approval take three. Many more would mean a wrong code over and over.
const MAX_QUESTIONS: usize = 5;
const TIME_TO_ASK: Duration = Duration::from_secs(15);

pub enum Task {
    Tool { name: String, arguments: Arguments },
    Resource { uri: String },
    Prompt { name: String, arguments: Arguments },
}

/// Stands for the call that is being made. It is worked out only where it is needed.
pub type CallDigest<'a> = &'a (dyn Fn() -> Digest + Sync);

/// A way to put a question to a person.
#[async_trait]
pub trait Asker: Send {
    /// What the client is sent when the answer will come in a request of its own.
    type Deferred: Send;

    async fn ask(
        &mut self,
        context: &Context,
        question: &Question,
        call: CallDigest<'_>,
    ) -> Asked<Self::Deferred>;

    /// Records the answer that came with this call, to the question that an earlier one deferred.
    async fn bring_answer(&mut self, _context: &Context, _call: CallDigest<'_>) {}

    /// False once the client itself has gone, as against cancelling one call.
    fn is_there(&self) -> bool {
        true
    }
}

pub enum Asked<Deferred> {
    Answered(Answer),
    Deferred(Deferred),
    /// No answer can come within this call.
    Ended(Outcome),
}

pub enum Performed<Deferred> {
    /// For a resource or a prompt, a plain result is its content.
    Done(ToolResult),
    Deferred(Deferred),
    /// The server has no such tool, resource or prompt.
    NotFound(String),
}

pub struct NotFound(String);

pub type Attempted = Result<Flow<ToolResult>, NotFound>;

impl Task {
    pub async fn perform<A: Asker>(
        self,
        toolbox: &Arc<Toolbox>,
        context: &Context,
        asker: &mut A,
    ) -> Performed<A::Deferred> {
        let (task, server, mut asked) = (Arc::new(self), &context.server, None);
        let mut questions = 0;
        // First, since the work that leads up to a question may take longer than the client waits.
        asker.bring_answer(context, &|| task.digest(context)).await;
        let result = loop {
            let question = match task.work_on(toolbox, context).await {
                Err(NotFound(message)) => return Performed::NotFound(message),
                Ok(Ok(result)) => break result,
                Ok(Err(Halt::Outcome(outcome))) => break (*outcome).into(),
                Ok(Err(Halt::Ask(_))) if questions == MAX_QUESTIONS => {
                    break Outcome::refused(
                        "A person has been asked several times, and still another answer is needed.",
                    )
                    .into();
                }
                Ok(Err(Halt::Ask(question))) => question,
            };
            (questions, asked) = (questions + 1, question.stored.clone().or(asked));
            let digest = || task.digest(context);
            let answer = tokio::select! {
                answer = asker.ask(context, &question, &digest) => answer,
                never = context.report(context) => match never {},
            };
            let outcome = match answer {
                Asked::Answered(answer) => match context.hear(&question, answer).await {
                    Err(Halt::Outcome(outcome)) => *outcome,
                    _ => continue,
                },
                Asked::Deferred(deferred) => return Performed::Deferred(deferred),
                Asked::Ended(outcome) => outcome,
            };
            if outcome.kind == OutcomeKind::NeedsApproval {
                leave_waiting(server, &question).await;
            }
            break outcome.into();
        };
        // A question that the agent is told is refused must not be sent by a later yes. A shutdown voids none.
        let is_cancelled = context.cancelled.is_cancelled();
        let is_void = if is_cancelled {
            !server.lifecycle.closing.is_cancelled() && asker.is_there()
        } else {
            result.kind() == OutcomeKind::Refused
        };
        let own = if is_cancelled {
            context.question()
        } else {
            asked.filter(|question| question.is_new).map(|question| question.id)
        };
        if let Some(id) = own.filter(|_| is_void) {
            let _ = withdraw(server, &id, &context.caller.name).await;
        }
        Performed::Done(context.finish(task.name(), result))
    }

    /// The same for the same call by the same caller, in whatever order its arguments come.
    fn digest(&self, context: &Context) -> Digest {
        let what = match self {
            Self::Tool { arguments, .. } | Self::Prompt { arguments, .. } => {
                Input::from(json!({"body": arguments})).canonical()
            }
            Self::Resource { uri } => uri.clone(),
        };
        Digest::of(&[&context.caller.name, &context.caller.may_write.to_string(), self.name(), &what])
    }

    /// One attempt, or the rest of one that an earlier call left running, for as long as the client waits.
    async fn work_on(self: &Arc<Self>, toolbox: &Arc<Toolbox>, context: &Context) -> Attempted {
        let key = || self.digest(context);
        let mut work = toolbox.running.take(key).unwrap_or_else(|| {
            let (task, toolbox, own) = (self.clone(), toolbox.clone(), context.for_work());
            own.name_tool(self.name());
            Work { context: own.same(), result: Box::pin(async move { task.attempt(&toolbox, &own).await }) }
        });
        let ended = tokio::select! {
            biased;
            ended = &mut work.result => Some(ended),
            () = context.cancelled.cancelled() => {
                work.context.cancelled.cancel();
                Some((&mut work.result).await)
            }
            () = tokio::time::sleep(context.time_left()) => None,
            never = context.report(&work.context) => match never {},
        };
        match ended {
            // A person needs more than a moment, so the question is for the next call.
            Some(ended @ Ok(Err(Halt::Ask(_)))) if context.time_left() < TIME_TO_ASK => {
                work.result = Box::pin(async { ended })
            }
            Some(ended) => {
                context.take_over(&work.context);
                return ended;
            }
            None => {}
        }
        let is_read = toolbox.find(self.name()).is_none_or(|tool| tool.spec.effect == Effect::Read);
        toolbox.running.keep(key(), work, is_read);
        Ok(Ok(Outcome::new(OutcomeKind::Running)
            .with("complete", false)
            .saying("The work goes on. Repeat this same call to pick it up.")
            .into()))
    }

    /// For the audit log, which takes no arguments: and a resource's URI is one.
    pub fn name(&self) -> &str {
        match self {
            Self::Tool { name, .. } | Self::Prompt { name, .. } => name,
            Self::Resource { .. } => "resources/read",
        }
    }

    async fn attempt(&self, toolbox: &Toolbox, context: &Context) -> Attempted {
        let server = &context.server;
        let missing = |kind: &str, name: &str| {
            format!("There is no {kind} `{}`.", shorten(&server.guards.masker.text(name), 100))
        };
        let content = match self {
            Self::Tool { name, arguments } => {
                let tool = toolbox
                    .find(name)
                    .ok_or_else(|| NotFound(missing("tool", name) + &toolbox.hint_for(name)))?;
                return Ok(toolbox.call(&tool, context, arguments.clone()).await);
            }
            Self::Resource { uri } => {
                let listed = toolbox.extensions.iter().flat_map(|extension| {
                    extension.resources().into_iter().map(move |spec| (extension, spec))
                });
                let matching =
                    listed.filter_map(|(extension, spec)| Some((extension, spec.variable_in(uri)?, spec)));
                let (extension, variable, spec) = matching
                    .min_by_key(|(.., spec)| spec.is_template())
                    .ok_or_else(|| NotFound(missing("resource", uri)))?;
                extension.read_resource(context, spec.uri, &variable).await
            }
            Self::Prompt { name, arguments } => {
                let mut listed = toolbox
                    .extensions
                    .iter()
                    .flat_map(|extension| extension.prompts().into_iter().map(move |spec| (extension, spec)));
                let (extension, spec) = listed
                    .find(|(_, spec)| spec.name == *name)
                    .ok_or_else(|| NotFound(missing("prompt", name)))?;
                let mut arguments = arguments.clone();
                arguments.retain(|_, value| !value.is_null() && value != "");
                let is_known = |given: &&String| {
                    spec.required.iter().chain(spec.optional).any(|(name, _)| name == given)
                };
                let unknown =
                    arguments.keys().find(|given| !is_known(given)).map(|given| missing("argument", given));
                let absent = spec
                    .required
                    .iter()
                    .find(|(name, _)| !arguments.contains_key(*name))
                    .map(|(name, _)| format!("`{name}` is required."));
                match unknown.or(absent) {
                    Some(problem) => Err(Halt::refused(problem)),
                    None => extension.get_prompt(context, name, arguments).await.map(Value::String),
                }
            }
        };
        // Hand-written code works on whole replies, so what it makes of them is masked here.
        Ok(content.map(|mut content| {
            server.guards.masker.json(&mut content);
            content.into()
        }))
    }
}
