//! Requests for a one-time code that are waiting on the server's own page. A code is never stored.

use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::watch;

use crate::model::{Answer, Caller, Digest, Question, lock, random_token};

/// An agent in a loop must not be able to bury a person in pages.
const MAX_OPEN: usize = 16;

#[derive(Default)]
pub struct PendingCodes {
    open: Mutex<Vec<PendingCode>>,
    answered: watch::Sender<()>,
}

#[derive(Clone)]
pub struct PendingCode {
    /// The secret part of its link.
    token: String,
    /// A second secret, in the form, which only whoever can read the page has.
    pub form_token: String,
    pub question: Question,
    /// Whose code it is to be.
    pub caller: String,
    pub answer: Option<Answer>,
    lifetime: Duration,
    expires: Instant,
}

pub struct Opened {
    pub token: String,
    /// False if this same question was open already.
    pub is_new: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("{MAX_OPEN} codes are waiting for a person already.")]
pub struct TooManyQuestions;

impl PendingCodes {
    pub fn open(
        &self,
        question: &Question,
        caller: &Caller,
        lifetime: Duration,
    ) -> Result<Opened, TooManyQuestions> {
        let mut open = self.unexpired();
        if let Some(same) = open.iter().find(|pending| pending.question.binding == question.binding) {
            return Ok(Opened { token: same.token.clone(), is_new: false });
        }
        if open.len() >= MAX_OPEN {
            return Err(TooManyQuestions);
        }
        let token = random_token();
        open.push(PendingCode {
            token: token.clone(),
            form_token: random_token(),
            question: question.clone(),
            caller: caller.name.clone(),
            answer: None,
            lifetime,
            expires: Instant::now() + lifetime,
        });
        Ok(Opened { token, is_new: true })
    }

    /// The answer, if one has been given. It can be taken once.
    pub fn take(&self, binding: &Digest) -> Option<Answer> {
        let mut open = self.unexpired();
        let position = open
            .iter()
            .position(|pending| pending.question.binding == *binding && pending.answer.is_some())?;
        open.remove(position).answer
    }

    /// Until the code is given on its page, for no longer than `patience`.
    pub async fn wait(&self, binding: &Digest, patience: Duration) -> Answer {
        let mut answered = self.answered.subscribe();
        let given = async {
            loop {
                if let Some(answer) = self.take(binding) {
                    return answer;
                }
                let _ = answered.changed().await;
            }
        };
        tokio::time::timeout(patience, given).await.unwrap_or(Answer::Silence)
    }

    pub fn withdraw(&self, binding: &Digest) {
        self.unexpired().retain(|pending| pending.question.binding != *binding);
    }

    pub fn by_token(&self, token: &str) -> Option<PendingCode> {
        self.unexpired().iter().find(|pending| pending.token == token).cloned()
    }

    /// Only the first answer counts. The agent then has as long to collect it as the person had to give it.
    pub fn answer(&self, token: &str, answer: Answer) -> Option<PendingCode> {
        let mut open = self.unexpired();
        let pending = open.iter_mut().find(|pending| pending.token == token)?;
        if pending.answer.is_none() {
            (pending.answer, pending.expires) = (Some(answer), Instant::now() + pending.lifetime);
            self.answered.send_replace(());
        }
        Some(pending.clone())
    }

    fn unexpired(&self) -> MutexGuard<'_, Vec<PendingCode>> {
        let mut open = lock(&self.open);
        open.retain(|pending| Instant::now() < pending.expires);
        open
    }
}
