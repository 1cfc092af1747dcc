//! `<p>_call_batch`: its arguments, as a [`BatchCall`].

use serde_json::Value;

use super::catalog::call_from;
use crate::model::{Arguments, BatchId, Controls, Flow, Halt, Outcome};
use crate::pipeline::present::batch::invalid;
use crate::pipeline::{BatchCall, Context, MAX_BATCH_ROWS};

pub const DESCRIPTION: &str =
    "Makes up to 1,000 writes under one approval. Repeating it sends only the rows never tried.";
pub const SCHEMA: &str = r#"{"properties":{
"calls":{"type":"array","items":{"type":"object"},"description":"Each has operation_id, path, query, headers, body."}},
"required":["calls"]}"#;

pub async fn call(context: &Context, mut arguments: Arguments) -> Flow<Outcome> {
    let server = &context.server;
    let Controls { confirm, repeat_of, organization_id, agent_note, .. } =
        Controls::take(server, &mut arguments)?;
    let rows = match arguments.shift_remove("calls") {
        Some(Value::Array(rows)) if (1..=MAX_BATCH_ROWS).contains(&rows.len()) => rows,
        _ => return Err(Halt::refused(format!("`calls` takes from 1 to {MAX_BATCH_ROWS} writes."))),
    };
    let (mut calls, mut problems) = (Vec::new(), Vec::new());
    for (number, row) in (1..).zip(rows) {
        let mut row = if let Value::Object(row) = row { row } else { Arguments::new() };
        if let Some(tenant) = &organization_id {
            row.entry("organization_id").or_insert_with(|| tenant.clone().into());
        }
        match call_from(server, row) {
            Ok(call) => calls.push(call),
            Err(halt) => problems.push((number, halt.reason())),
        }
    }
    if !problems.is_empty() {
        return Err(invalid(server, problems));
    }
    context
        .call_batch(BatchCall {
            calls,
            is_confirmed: confirm,
            repeat_of: repeat_of.map(BatchId),
            note: agent_note,
        })
        .await
}
