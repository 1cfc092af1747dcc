//! The window in which a caller may write, which only a person can open.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use tillgate::{Call, Context, Flow};

use crate::session::Session;

/// However short the window, the write that a code was given for has this long to be approved.
const TIME_TO_APPROVE: Duration = Duration::from_secs(180);

pub struct Elevation {
    length: Duration,
    is_required: bool,
    /// By the name of their caller.
    windows: Mutex<HashMap<String, Window>>,
}

struct Window {
    /// By the wall clock, so that a window closes while a laptop sleeps.
    opened: SystemTime,
    /// The operation that the code was given for, until it is sent.
    awaited: Option<String>,
}

impl Elevation {
    pub fn new(length: Duration, is_required: bool) -> Self {
        Self { length, is_required, windows: Mutex::default() }
    }

    /// Lets a write through, or asks for a code. Where none can be checked, it gives a reason to ask for approval.
    pub async fn admit(
        &self,
        context: &Context,
        call: &Call,
        session: Option<&Session>,
    ) -> Flow<Option<String>> {
        match session {
            // Its code was given before the question was asked, however long ago that is.
            _ if context.is_sending_approved() || self.is_open(context, Some(call)) => Ok(None),
            Some(session) => self.open_by_code(context, call, session).await.map(|()| None),
            None => Ok(self.is_required.then(|| {
                format!(
                    "Without a password no one-time code can be checked, so approval stands in for it. {}",
                    self.consequence()
                )
            })),
        }
    }

    pub async fn open_by_code(&self, context: &Context, call: &Call, session: &Session) -> Flow<()> {
        let purpose = format!("to allow {}. {}", call.operation.route(), self.consequence());
        if session.prove(context, purpose.trim_end_matches('.'), || self.is_open(context, Some(call))).await?
        {
            self.open(context, Some(call.operation.id.to_string()));
        }
        Ok(())
    }

    /// An approval inside a window was given for something else, and doesn't extend it.
    pub fn open_by_approval(&self, context: &Context) {
        if !self.is_open(context, None) {
            self.open(context, None);
        }
    }

    /// Told that a write is about to be sent.
    pub fn spend(&self, context: &Context, call: &Call) {
        if let Some(window) = self.windows().get_mut(&context.caller.name) {
            window.awaited.take_if(|operation| *operation == call.operation.id);
        }
    }

    fn is_open(&self, context: &Context, call: Option<&Call>) -> bool {
        self.windows().get(&context.caller.name).is_some_and(|window| {
            let is_awaited = call.is_some_and(|call| window.awaited.as_deref() == Some(&call.operation.id));
            let length = if is_awaited { self.length.max(TIME_TO_APPROVE) } else { self.length };
            window.opened.elapsed().is_ok_and(|age| age < length)
        })
    }

    fn open(&self, context: &Context, awaited: Option<String>) {
        self.windows().insert(context.caller.name.clone(), Window { opened: SystemTime::now(), awaited });
    }

    fn consequence(&self) -> String {
        match self.length.is_zero() {
            true => "It allows this one change.".to_owned(),
            false => format!(
                "It also allows the agent's changes for the next {}.",
                tillgate::humantime::format_duration(self.length)
            ),
        }
    }

    fn windows(&self) -> MutexGuard<'_, HashMap<String, Window>> {
        self.windows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
