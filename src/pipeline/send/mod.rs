//! Sends a cleared request, and tries again where that can't do anything twice.
//!
//! A re-send from the journal is the same loop, entered already in doubt.

mod transport;

use std::time::Duration;

use tillgate_core::catalog::{KeyRule, Verdict, VerdictRule};

pub use transport::{Failure, Reply, Transport};

use super::gate::Cleared;
use super::reply::is_refusal;
use crate::auth::{self, Attachment};
use crate::{Call, Context, Flow, Halt, Server};

const FIRST_BACKOFF: Duration = Duration::from_millis(100);
const MAX_BACKOFF: Duration = Duration::from_secs(5);
/// A platform that asks for a longer wait is reported, and the agent decides.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
const REPLAY_HEADERS: [&str; 4] =
    ["idempotent-replayed", "idempotency-replayed", "idempotency-hit", "x-idempotent-replayed"];
/// How platforms word a 409 that means "the first request with this key is still being worked on".
const KEY_IN_USE_WORDS: [&str; 11] = [
    "in flight",
    "in-flight",
    "in_flight",
    "idempoten",
    "key",
    "in progress",
    "in_progress",
    "in-progress",
    "processing",
    "being processed",
    "concurrent",
];

pub enum Delivery {
    /// This reply says what happened.
    Answered(Reply),
    /// A read got no answer, or a write never left.
    Unanswered(String),
    /// The write may have landed. This is the last that was heard.
    Doubtful(Result<Reply, String>),
    /// Nothing has landed, and credentials or a cancellation stopped the next try.
    Halted(Halt),
}

impl Delivery {
    pub fn reply(&self) -> Option<&Reply> {
        match self {
            Self::Answered(reply) | Self::Doubtful(Ok(reply)) => Some(reply),
            _ => None,
        }
    }
}

pub async fn deliver(context: &Context, call: &Call, cleared: &Cleared) -> Delivery {
    let server = &context.server;
    let details = server.catalog.details(call.operation);
    let attachments = match auth::attachments(server, details) {
        Ok(attachments) => attachments,
        Err(missing) => return Delivery::Halted(Halt::refused(missing)),
    };
    let mut sender = Sender { context, cleared, attachments, may_renew: true };
    let mut is_in_doubt = cleared.claim().is_some_and(|claim| claim.is_resend);
    let mut tries = 0;
    loop {
        let heard = match sender.attempt().await {
            Ok(heard) => heard,
            Err(halt) if is_in_doubt => {
                return Delivery::Doubtful(Err(halt.reason()));
            }
            Err(halt) => return Delivery::Halted(halt),
        };
        if cleared.claim().is_some() {
            is_in_doubt = leaves_doubt(server, call, &heard, is_in_doubt);
        }
        let never_left = heard.as_ref().is_err_and(|failure| !failure.may_have_arrived) && !is_in_doubt;
        let is_safe = |wait: &Duration| {
            never_left || cleared.claim().is_none_or(|claim| claim.is_key_honoured_in(*wait))
        };
        let wait = wait_before_retry(&heard, cleared.claim().is_some(), is_in_doubt, tries)
            .filter(|wait| tries < server.config.retries && is_safe(wait));
        let will_retry = match wait {
            Some(wait) => context.unless_cancelled(tokio::time::sleep(wait)).await.is_ok(),
            None => false,
        };
        match heard {
            _ if will_retry => tries += 1,
            heard if is_in_doubt => return Delivery::Doubtful(heard.map_err(|failure| failure.reason)),
            Ok(reply) => return Delivery::Answered(reply),
            Err(failure) => return Delivery::Unanswered(failure.reason),
        }
    }
}

type Heard = Result<Reply, Failure>;

struct Sender<'a> {
    context: &'a Context,
    cleared: &'a Cleared,
    attachments: Vec<Attachment<'a>>,
    may_renew: bool,
}

impl Sender<'_> {
    /// One exchange; or two if the token was stale, since a 401 is given before any work is done.
    async fn attempt(&mut self) -> Flow<Heard> {
        let context = self.context;
        loop {
            let (request, lease) = context
                .unless_cancelled(auth::authorize(context, self.cleared.request(), &self.attachments))
                .await??;
            if let Some(claim) = self.cleared.claim() {
                claim.confirm(&context.server).await?;
            }
            let exchange = context.server.transport.exchange(&request);
            let heard = match self.cleared.claim() {
                // Once it has left, a write's answer is waited for whatever happens to the caller.
                Some(_) => exchange.await,
                None => context.unless_cancelled(exchange).await?,
            };
            let refusal = heard.as_ref().ok().filter(|reply| reply.status == 401);
            match lease.filter(|(source, _)| refusal.is_some_and(|reply| source.is_to_blame(reply))) {
                Some((source, token)) if std::mem::take(&mut self.may_renew) => source.reject(&token).await,
                _ => return Ok(heard),
            }
        }
    }
}

/// Whether a write may have landed unseen. Doubt is sticky: an error on a later try says nothing of the first.
fn leaves_doubt(server: &Server, call: &Call, heard: &Heard, was_in_doubt: bool) -> bool {
    let rules = &server.catalog.details(call.operation).rules;
    let reply = match heard {
        Ok(reply) => reply,
        Err(failure) => return was_in_doubt || failure.may_have_arrived,
    };
    let says_key_in_use = || {
        let text = reply.text().to_lowercase();
        text.trim().is_empty() || KEY_IN_USE_WORDS.iter().any(|words| text.contains(words))
    };
    let may_refuse = |rule: &VerdictRule| {
        matches!(rule.verdict, Verdict::Failed | Verdict::Unknown) && rule.is_for(&call.input)
    };
    let stays_in_doubt = was_in_doubt && !is_replay(reply, rules.key.as_ref());
    match reply.status {
        // Where a 2xx can be a refusal, the part that broke off may have been one. No refusal is too long to read.
        200..300 if reply.body.is_err() => reply.is_cut_short && rules.verdicts.iter().any(may_refuse),
        200..300 => stays_in_doubt && is_refusal(server, call, reply),
        // "See other" is how some servers answer a write that they have done.
        302 | 303 | 408 | 500.. => true,
        409 if rules.key.is_some() && says_key_in_use() => true,
        _ => stays_in_doubt,
    }
}

fn is_replay(reply: &Reply, key: Option<&KeyRule>) -> bool {
    let mut names = key.and_then(|key| key.replay_header.as_deref()).into_iter().chain(REPLAY_HEADERS);
    names.any(|name| {
        reply.header(name).is_some_and(|value| !matches!(&*value.to_lowercase(), "" | "0" | "false" | "no"))
    })
}

/// `None` if another try would only get the same answer.
fn wait_before_retry(heard: &Heard, is_write: bool, is_in_doubt: bool, tries: u32) -> Option<Duration> {
    let Ok(reply) = heard else { return Some(backoff(tries)) };
    let is_passing = matches!(reply.status, 408 | 429 | 500 | 502..=504)
        || (reply.status == 409 && is_in_doubt)
        || (reply.is_success() && reply.is_cut_short && (is_in_doubt || !is_write));
    is_passing
        .then(|| reply.retry_after().unwrap_or_else(|| backoff(tries)))
        .filter(|wait| *wait <= MAX_RETRY_AFTER)
}

fn backoff(tries: u32) -> Duration {
    let backoff = (FIRST_BACKOFF * (1 << tries.min(8))).min(MAX_BACKOFF);
    // Spread out, so that calls which failed together don't return together.
    backoff + backoff * u32::from(uuid::Uuid::new_v4().as_bytes()[0]) / 512
}
