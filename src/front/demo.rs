//! What the console has waiting in it under `--sandbox`, put there as an agent would.

use std::convert::Infallible;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::model::{Answer, Caller, Question, Variables};
use crate::pipeline::Context;
use crate::pipeline::present::approval;
use crate::tools::{Asked, Asker, CallDigest, Performed, Task, Toolbox};

/// The calls that `SERVER console --sandbox` makes before it opens the console.
#[derive(Default)]
pub struct Demo {
    defaults: Vec<(&'static str, &'static str)>,
    /// A tool of `None` is the one for batches.
    calls: Vec<(Option<&'static str>, Value)>,
    code_in: Option<fn(&str) -> Option<&str>>,
}

impl Demo {
    /// Gives a variable a default: by its key, or by its whole name if the manifest gives that.
    pub fn with(mut self, key: &'static str, value: &'static str) -> Self {
        self.defaults.push((key, value));
        self
    }

    /// `note` is the agent's.
    pub fn call(mut self, tool: &'static str, note: &str, arguments: Value) -> Self {
        self.calls.push((Some(tool), confirmed(arguments, note)));
        self
    }

    pub fn batch(mut self, note: &str, rows: impl IntoIterator<Item = Value>) -> Self {
        self.calls.push((None, confirmed(json!({"calls": Vec::from_iter(rows)}), note)));
        self
    }

    /// For a stand-in that wants a one-time code, and shows it in the prompt.
    pub fn reading_codes(self, code_in: fn(&str) -> Option<&str>) -> Self {
        Self { code_in: Some(code_in), ..self }
    }

    pub(super) fn configure(&self, variables: &mut Variables) {
        variables.set_default("APPROVAL", "person");
        self.defaults.iter().for_each(|(key, value)| variables.set_default(key, value));
    }

    pub(super) async fn run(mut self, toolbox: &Arc<Toolbox>) {
        let server = &toolbox.server;
        for (tool, arguments) in std::mem::take(&mut self.calls) {
            let name = tool.map_or_else(|| server.tool_name("call_batch"), str::to_owned);
            let Value::Object(arguments) = arguments else { continue };
            let context = Context::new(server.clone(), Caller::local());
            if let Performed::Done(result) =
                (Task::Tool { name, arguments }).perform(toolbox, &context, &mut self).await
            {
                let result = result.into_json();
                if result["outcome"] != "needs_approval" {
                    tracing::info!(
                        "an example is not waiting. It ended as {}: {}",
                        result["outcome"],
                        result["message"]
                    );
                }
            }
        }
    }
}

#[async_trait]
impl Asker for Demo {
    type Deferred = Infallible;

    async fn ask(&mut self, _: &Context, question: &Question, _: CallDigest<'_>) -> Asked<Infallible> {
        if let Some(stored) = &question.stored {
            return Asked::Ended(approval::waiting(stored, "It is in the console."));
        }
        let code =
            self.code_in.zip(question.request.warnings.first()).and_then(|(read, prompt)| read(prompt));
        Asked::Answered(Answer::code(code.unwrap_or_default()))
    }
}

fn confirmed(mut arguments: Value, note: &str) -> Value {
    (arguments["confirm"], arguments["agent_note"]) = (true.into(), note.into());
    arguments
}
