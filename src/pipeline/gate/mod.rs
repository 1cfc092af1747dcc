//! Nothing is sent without passing here: a write needs `confirm`, a person where money moves, and
//! its entry in the journal.

mod identity;
mod present;
mod review;
mod ruling;
mod settle;

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use tillgate_core::catalog::{Effect, KeyRule};

pub use settle::settle;

use self::present::Presenter;
use self::review::Review;
use self::ruling::{Ruling, Terms, rule};
use super::{Facts, Request, reply, request};
use crate::journal::{Durability, Entry, History, Hold, Intent, JournalError, Ledger, State};
use crate::{Call, Context, Flow, Halt, Server, auth, digest};

const FIRST_POLL: Duration = Duration::from_millis(1);
const SLOWEST_POLL: Duration = Duration::from_millis(50);
/// What a try can take beyond its timeout: a wait that the platform asks for, and a sign-in.
const SLACK_PER_TRY: Duration = Duration::from_secs(15);
/// Well within a replica's lease.
const CLAIM_FRESH_FOR: Duration = Duration::from_secs(3);

/// A request that may be sent. Only this module can make one.
pub struct Cleared {
    request: Request,
    claim: Option<Claim>,
}

/// A write's place in the journal, while it is being sent.
pub struct Claim {
    hold: Hold,
    /// Whether it may have landed already.
    pub is_resend: bool,
    key_expires: Option<SystemTime>,
    /// By the wall clock, which unlike the monotonic one counts a machine's sleep.
    made: SystemTime,
}

impl Cleared {
    pub fn read(call: &Call, request: Request) -> Flow<Self> {
        match call.effect {
            Effect::Read => Ok(Self { request, claim: None }),
            _ => Err(Halt::refused(format!(
                "{} is a write, where only a read may be made.",
                call.operation.route()
            ))),
        }
    }

    /// Adds to a write what the platform's hook can get only now.
    pub async fn seal(&mut self, context: &Context, call: &Call) -> Flow<()> {
        if self.claim.is_none() {
            return Ok(());
        }
        let fields = context.server.platform.seal(context, call).await?;
        if !fields.is_empty() {
            let mut body: crate::Arguments =
                serde_json::from_slice(self.request.body.as_deref().unwrap_or(&[]))
                    .map_err(|_| Halt::refused("`body` must be a JSON object."))?;
            body.extend(fields);
            self.request.body = Some(serde_json::Value::Object(body).to_string().into());
        }
        Ok(())
    }

    pub fn request(&self) -> &Request {
        &self.request
    }

    /// `None` for a read.
    pub fn claim(&self) -> Option<&Claim> {
        self.claim.as_ref()
    }
}

impl Claim {
    /// A replica that was paused may have been taken for dead, and its write settled or sent by another.
    pub async fn confirm(&self, server: &Server) -> Flow<()> {
        if self.made.elapsed().is_ok_and(|age| age < CLAIM_FRESH_FOR) {
            return Ok(());
        }
        let id = self.hold.id;
        match server.journal.transact(Durability::Written, move |ledger| ledger.owns(id)).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(Halt::refused(
                "This server stalled, and the write was taken out of its hands. Repeat the call unchanged to learn its state.",
            )),
            Err(error) => Err(Halt::refused(error.to_string())),
        }
    }

    pub fn is_key_honoured_in(&self, wait: Duration) -> bool {
        self.key_expires.is_some_and(|expiry| SystemTime::now() + wait < expiry)
    }
}

pub async fn pass(context: &Context, call: &Call, request: Request, facts: &mut Facts) -> Flow<Cleared> {
    match call.effect {
        Effect::Read => Cleared::read(call, request),
        _ => Box::pin(pass_write(context, call, request, facts)).await,
    }
}

async fn pass_write(context: &Context, call: &Call, request: Request, facts: &mut Facts) -> Flow<Cleared> {
    let server = &context.server;
    let credentials = auth::attachments(server, server.catalog.details(call.operation));
    if call.controls.confirm {
        // Signs in now, so that nobody approves what then can't be sent.
        auth::authorize(context, &request, credentials.as_ref().map_err(Halt::refused)?).await?;
    }
    let review = Review::gather(context, call, &request).await?;
    let mut case = Case {
        server: server.clone(),
        intent: Arc::new(identity::intent(context, call, &request, &review)?),
        key: server.catalog.details(call.operation).rules.key.clone(),
        untold: review.untold.clone(),
        demanded: None,
        approved: None,
    };
    let presenter = Presenter { context, call, request: &request, review: &review };
    if !call.controls.confirm {
        let foreseen = server.journal.transact(Durability::Written, move |ledger| case.judge(ledger)).await;
        return Err(presenter
            .preview(credentials.and(foreseen.map_err(|error| error.to_string())))
            .await
            .into());
    }
    case.demanded = server.platform.admit(context, call).await?;
    let (claim, key) = claim(&presenter, case, facts).await?;

    let key_place = server.catalog.details(call.operation).rules.key.as_ref().map(|rule| &rule.place);
    let request = match key_place.filter(|_| !key.is_empty()) {
        Some(place) => {
            let mut input = call.input.clone();
            place.set(&mut input, key.into());
            request::build(server, call, &input)?
        }
        None => request,
    };
    Ok(Cleared { request, claim: Some(claim) })
}

/// Waits, asks and refuses as the journal rules, until the write is recorded. Returns its key too.
async fn claim(presenter: &Presenter<'_>, mut case: Case, facts: &mut Facts) -> Flow<(Claim, String)> {
    let Presenter { context, call, .. } = presenter;
    let server = &context.server;
    loop {
        context.unless_cancelled(async {}).await?;
        let attempt = case.clone();
        let decided = server.journal.transact(Durability::Synced, move |ledger| attempt.decide(ledger)).await;
        match decided.map_err(without_journal)? {
            Decision::Claimed(claim, key) => {
                facts.approval.get_or_insert(if claim.is_resend { "earlier" } else { "confirm" });
                return Ok((claim, key));
            }
            Decision::Ask(grounds, history) => {
                let subject = case.subject(&grounds);
                facts.approval =
                    Some(context.ask_approval(&subject, || presenter.sheet(&grounds, &history))?);
                server.platform.approved(context, call);
                case.approved = Some(subject);
            }
            Decision::Wait { entry, is_same } => {
                if !has_ended(context, &entry).await? {
                    return Err(match is_same {
                        true => settle::still_unknown(context, call, &entry).into(),
                        false => {
                            Halt::refused(format!("A write like this one is still being sent: {entry}."))
                        }
                    });
                }
            }
            Decision::AlreadyDone(entry) => {
                return Err(reply::selected(context, call, settle::already_done(&entry)).await.into());
            }
            Decision::StillUnknown(entry) => return Err(settle::still_unknown(context, call, &entry).into()),
            Decision::Refuse(reason) => return Err(Halt::refused(reason)),
        }
    }
}

/// Waits for a write that is in flight, for as long as one can take. A look at it costs far less than a ruling.
async fn has_ended(context: &Context, entry: &Entry) -> Flow<bool> {
    let (server, id, since, mut poll) = (&context.server, entry.id, Instant::now(), FIRST_POLL);
    while since.elapsed() < (server.config.timeout + SLACK_PER_TRY) * (server.config.retries + 1) {
        context.unless_cancelled(tokio::time::sleep(poll)).await?;
        poll = SLOWEST_POLL.min(poll * 2);
        let found = server.journal.transact(Durability::Written, move |ledger| ledger.entry(id)).await;
        if found.map_err(without_journal)?.is_none_or(|entry| entry.state != State::InFlight) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn without_journal(error: JournalError) -> Halt {
    Halt::refused(format!("{error} No write is made without it."))
}

/// A write on its way through the journal's transactions.
#[derive(Clone)]
struct Case {
    server: Arc<Server>,
    intent: Arc<Intent>,
    key: Option<KeyRule>,
    untold: Option<String>,
    /// The platform's own reason to ask a person.
    demanded: Option<String>,
    /// The subject of the approval that a person has given.
    approved: Option<String>,
}

enum Decision {
    Claimed(Claim, String),
    Ask(Vec<String>, Box<History>),
    Wait { entry: Entry, is_same: bool },
    AlreadyDone(Entry),
    StillUnknown(Entry),
    Refuse(String),
}

impl Case {
    /// Less a margin, since a request must arrive while its key holds, and not only leave.
    fn valid_for(&self) -> Option<Duration> {
        let period = Duration::from_secs(self.key.as_ref()?.valid_for?);
        Some(period - self.server.config.timeout.min(period / 10))
    }

    fn judge(&self, ledger: &mut Ledger<'_>) -> Result<(Ruling, History), JournalError> {
        let config = &self.server.config;
        let history = ledger.history(&self.intent)?;
        let terms = Terms {
            approval: config.approval,
            caps: &config.caps,
            valid_for: self.valid_for(),
            untold: self.untold.as_deref(),
        };
        Ok((rule(&self.intent, &history, &terms), history))
    }

    /// Judges and records in one transaction, so that no other write can come between.
    fn decide(&self, ledger: &mut Ledger<'_>) -> Result<Decision, JournalError> {
        let claim = |hold: Hold, is_resend| {
            let key_expires = self.valid_for().and_then(|period| hold.id.time().checked_add(period));
            Claim { hold, is_resend, key_expires, made: SystemTime::now() }
        };
        let (ruling, history) = self.judge(ledger)?;
        Ok(match ruling {
            Ruling::Send { mut grounds, key } => {
                grounds.extend(self.demanded.clone());
                if !grounds.is_empty() && self.approved != Some(self.subject(&grounds)) {
                    return Ok(Decision::Ask(grounds, Box::new(history)));
                }
                let key = key.unwrap_or_else(|| self.new_key());
                Decision::Claimed(claim(ledger.begin(&self.intent, &key)?, false), key)
            }
            Ruling::Resend(entry) => {
                Decision::Claimed(claim(ledger.resume(&entry)?, true), entry.idempotency_key)
            }
            Ruling::Wait(entry) => Decision::Wait { entry, is_same: history.same.is_some() },
            Ruling::AlreadyDone(entry) => Decision::AlreadyDone(entry),
            Ruling::StillUnknown(entry) => Decision::StillUnknown(entry),
            Ruling::Refuse(reason) => Decision::Refuse(reason),
        })
    }

    /// Empty where the operation takes no key, or the caller gave their own.
    fn new_key(&self) -> String {
        match self.key.as_ref().filter(|_| self.intent.caller_key.is_none()).map(|rule| rule.max_length) {
            Some(None) => uuid::Uuid::new_v4().to_string(),
            Some(Some(length)) => digest(&[&crate::random_token()])[..length].to_owned(),
            None => String::new(),
        }
    }

    /// All that an approval is for. If any of it changes, the person is asked again.
    fn subject(&self, grounds: &[String]) -> String {
        let Intent { request, repeat_of, credentials, amount, .. } = &*self.intent;
        digest(&[request, &format!("{repeat_of:?}"), credentials, amount, &grounds.join("\n")])
    }
}
