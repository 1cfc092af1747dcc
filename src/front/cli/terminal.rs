//! Asks the person who is running a command, and shows them its progress.

use std::convert::Infallible;
use std::io::{IsTerminal, Write};

use async_trait::async_trait;

use crate::front::unanswerable;
use crate::model::{Answer, ApprovedBy, Progress, Question, Want};
use crate::pipeline::{Context, Reporter};
use crate::tools::{Asked, Asker};

pub struct Terminal;

impl Terminal {
    pub fn clear_progress() {
        Self::rewrite_line("");
    }

    fn rewrite_line(text: &str) {
        if std::io::stderr().is_terminal() {
            let _ = write!(std::io::stderr(), "\r\x1b[K{text}");
        }
    }
}

#[async_trait]
impl Reporter for Terminal {
    async fn report(&self, Progress { total, message, .. }: Progress) {
        Self::rewrite_line(&total.map_or(message.clone(), |total| format!("{message}, of {total}")));
    }
}

#[async_trait]
impl Asker for Terminal {
    type Deferred = Infallible;

    async fn ask(&mut self, context: &Context, question: &Question) -> Asked<Infallible> {
        // Whatever feeds a pipe is not a person.
        if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
            return Asked::Ended(unanswerable(question, "this is not a terminal"));
        }
        let prompt = if question.want == Want::Approval { "Approve? [y/N]" } else { "Code:" };
        Self::clear_progress();
        eprint!("{}\n\n{prompt} ", question.request.text());
        let typing = tokio::task::spawn_blocking(|| std::io::stdin().lines().next());
        let typing =
            context.unless_cancelled(tokio::time::timeout(context.server.guards.approval_timeout, typing));
        let Ok(Ok(Ok(Some(Ok(typed))))) = typing.await else { return Asked::Answered(Answer::Silence) };
        Asked::Answered(match question.want {
            Want::Code(_) => Answer::code(&typed),
            Want::Approval if matches!(typed.trim().to_lowercase().as_str(), "y" | "yes") => {
                Answer::Yes(ApprovedBy::Terminal)
            }
            Want::Approval => Answer::No,
        })
    }
}
