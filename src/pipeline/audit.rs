//! One line of JSON for each call. It holds no argument, and nothing of a reply but its ids.

use std::time::SystemTime;

use serde::Serialize;
use tillgate_core::catalog::Effect;
use tillgate_core::text::prefix;

use super::execute::Delivery;
use super::present::request_id;
use super::{Context, Server};
use crate::model::{ApprovedBy, Call, Operation, Outcome, OutcomeKind};

/// A caller chooses some of this text, so it needs a bound.
const MAX_TEXT_BYTES: usize = 200;

/// What one run of the pipeline adds to its line.
#[derive(Clone, Default)]
pub struct Trace {
    operation: Option<Operation>,
    is_write: bool,
    /// Each of a query's reads has a line of its own.
    is_table: bool,
    pub tenant: Option<String>,
    pub approval: Option<ApprovedBy>,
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
    approval: Option<ApprovedBy>,
    write_id: Option<&'a str>,
    duration_ms: u128,
    status: Option<u16>,
    request_id: Option<&'a str>,
}

impl Trace {
    pub fn of(call: &Call) -> Self {
        Self { is_write: call.effect != Effect::Read, ..Self::attempt(&call.operation) }
    }

    /// Names the operation in the line of a call that is refused before it gets to the pipeline.
    pub fn attempt(operation: &Operation) -> Self {
        Self { operation: Some(operation.clone()), ..Self::default() }
    }

    pub(super) fn of_table(&self) -> Self {
        Self { is_table: true, ..self.clone() }
    }

    pub(super) fn note(&mut self, server: &Server, delivery: &Delivery) {
        if let Some(reply) = delivery.reply() {
            (self.status, self.request_id) = (Some(reply.status), request_id(server, reply));
        }
    }

    pub fn ended(self, outcome: &Outcome) -> Self {
        let text = |name| outcome.get(name).as_str().map(str::to_owned);
        let request_id = self.request_id.or_else(|| text("request_id"));
        Self { outcome: Some(outcome.kind), write_id: text("write_id"), request_id, ..self }
    }
}

/// A hand-written tool may make several calls: each write gets a line, and reads share one.
pub fn log(context: &Context, tool: &str, ended: OutcomeKind, traces: Vec<Trace>) {
    let server = &context.server;
    if server.store.audit.is_off() {
        return;
    }
    let (mut writes, mut reads): (Vec<Trace>, Vec<Trace>) =
        traces.into_iter().partition(|trace| trace.is_write || trace.is_table);
    if writes.is_empty() {
        writes.push(Trace { outcome: None, ..reads.pop().unwrap_or_default() });
    }
    for trace in &writes {
        let tenant = trace.tenant.as_deref().map(|tenant| server.guards.masker.text_for_record(tenant));
        let request_id = trace.request_id.as_deref().map(|id| server.guards.masker.text_for_record(id));
        let line = Line {
            time: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
            event_id: uuid::Uuid::new_v4().to_string(),
            server: &server.definition.binary,
            tool,
            operation: trace.operation.as_ref().map(|operation| &*operation.id),
            account: server.upstream.credentials.account.as_deref(),
            caller: Some(context.caller.name.as_str()).filter(|name| !name.is_empty()),
            tenant: tenant.as_deref().map(|tenant| prefix(tenant, MAX_TEXT_BYTES)),
            outcome: trace.outcome.unwrap_or(ended).name(),
            approval: trace.approval,
            write_id: trace.write_id.as_deref(),
            duration_ms: context.started.elapsed().as_millis(),
            status: trace.status,
            request_id: request_id.as_deref().map(|id| prefix(id, MAX_TEXT_BYTES)),
        };
        server.store.audit.append(&line, trace.is_write && trace.approval.is_some());
    }
}
