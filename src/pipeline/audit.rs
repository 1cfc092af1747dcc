//! One line of JSON for each call. It holds no argument, and nothing of a reply but its ids.

use std::fs::File;
use std::io::Write;
use std::time::SystemTime;

use serde::Serialize;
use tillgate_core::text::prefix;

use super::reply::request_id;
use super::send::Delivery;
use crate::config::{ConfigError, Variables};
use crate::{Call, Context, Effect, Operation, Outcome, OutcomeKind, lock};

/// A caller chooses some of this text, so it needs a bound.
const MAX_TEXT_BYTES: usize = 200;

pub enum Audit {
    Stderr,
    File(File),
    Off,
}

/// What one run of the pipeline adds to its line.
#[derive(Default)]
pub struct Facts {
    operation: Option<&'static str>,
    is_write: bool,
    pub tenant: Option<String>,
    /// How the write was agreed to.
    pub approval: Option<&'static str>,
    outcome: Option<OutcomeKind>,
    write_id: Option<String>,
    status: Option<u16>,
    request_id: Option<String>,
}

#[derive(Serialize)]
struct Line<'a> {
    time: String,
    event_id: String,
    server: &'a str,
    tool: &'a str,
    operation: Option<&'a str>,
    account: Option<&'a str>,
    caller: Option<&'a str>,
    tenant: Option<&'a str>,
    outcome: &'a str,
    approval: Option<&'a str>,
    write_id: Option<&'a str>,
    duration_ms: u128,
    status: Option<u16>,
    request_id: Option<&'a str>,
}

impl Facts {
    pub fn of(call: &Call) -> Self {
        Self { operation: Some(call.operation.id), is_write: call.effect != Effect::Read, ..Self::default() }
    }

    /// Names the operation in the line of a call that is refused before it gets to the pipeline.
    pub fn attempt(context: &Context, operation: &'static Operation) {
        lock(&context.trail).push(Self { operation: Some(operation.id), ..Self::default() });
    }

    pub fn note(&mut self, context: &Context, delivery: &Delivery) {
        if let Some(reply) = delivery.reply() {
            (self.status, self.request_id) = (Some(reply.status), request_id(&context.server, reply));
        }
    }

    pub fn leave_in(mut self, context: &Context, outcome: &Outcome) {
        let text = |name| outcome.get(name).as_str().map(str::to_owned);
        self.request_id = self.request_id.or_else(|| text("request_id"));
        lock(&context.trail).push(Self { outcome: Some(outcome.kind), write_id: text("write_id"), ..self });
    }
}

impl Audit {
    pub fn read(variables: &Variables) -> Result<Self, ConfigError> {
        let chosen = variables.parse("AUDIT_LOG", |text| match text {
            "stderr" => Ok(Self::Stderr),
            "off" => Ok(Self::Off),
            // Neither `${LOG}` nor `false` is meant as the name of a file.
            path if path.contains("${") || path.starts_with('~') || !path.contains(['/', '\\', '.']) => {
                Err("must be `stderr`, `off` or a file's path, with any `~` or `${…}` expanded.".to_owned())
            }
            path => {
                let file = crate::journal::private_file().append(true).open(path);
                file.map(Self::File).map_err(|error| format!("names a file that can't be written: {error}."))
            }
        })?;
        Ok(chosen.unwrap_or(Self::Stderr))
    }

    /// A hand-written tool may make several calls: each write gets a line, and reads share one.
    pub fn record(&self, context: &Context, tool: &str, ended: OutcomeKind) {
        if matches!(self, Self::Off) {
            return;
        }
        let (mut writes, mut reads): (Vec<Facts>, Vec<Facts>) =
            lock(&context.trail).drain(..).partition(|facts| facts.is_write);
        if writes.is_empty() {
            writes.push(Facts { outcome: Some(ended), ..reads.pop().unwrap_or_default() });
        }
        writes.iter().for_each(|facts| self.write(context, tool, facts));
    }

    fn write(&self, context: &Context, tool: &str, facts: &Facts) {
        let server = &context.server;
        let tenant = facts.tenant.as_deref().map(|tenant| server.masker.identifier(tenant));
        let line = Line {
            time: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            event_id: uuid::Uuid::new_v4().to_string(),
            server: server.definition.binary,
            tool,
            operation: facts.operation,
            account: server.auth.account.as_deref(),
            caller: Some(context.caller.name.as_str()).filter(|name| !name.is_empty()),
            tenant: tenant.as_deref().map(|tenant| prefix(tenant, MAX_TEXT_BYTES)),
            outcome: facts.outcome.map_or("", OutcomeKind::name),
            approval: facts.approval,
            write_id: facts.write_id.as_deref(),
            duration_ms: context.started.elapsed().as_millis(),
            status: facts.status,
            request_id: facts.request_id.as_deref().map(|id| prefix(id, MAX_TEXT_BYTES)),
        };
        // One write, so that the lines of several processes don't mix.
        let text = serde_json::to_string(&line).unwrap_or_default() + "\n";
        let is_filed = matches!(self, Self::File(file) if { let mut file: &File = file; file.write_all(text.as_bytes()).is_ok() });
        if !is_filed {
            let _ = std::io::stderr().write_all(text.as_bytes());
        }
    }
}
