//! `tools` and `call`.

use std::process::ExitCode;

use serde_json::json;
use tillgate_core::text::shorten;

use super::{MISUSE, print, table};
use crate::person::Terminal;
use crate::task::{Performed, Task};
use crate::{Context, OutcomeKind, Server, mcp};

pub fn list(server: &Server) -> ExitCode {
    let tools = server.tools();
    let listed: Vec<_> = tools.iter().map(|spec| mcp::listed(server, spec)).collect();
    print(&json!({"tools": listed}), || {
        let rows = tools.iter().map(|spec| {
            [spec.name.to_string(), spec.effect.name().to_owned(), shorten(&spec.description, 70)]
        });
        table(&rows.collect::<Vec<_>>())
    });
    ExitCode::SUCCESS
}

pub async fn call(context: &Context, name: String, arguments: &str) -> ExitCode {
    let misuse = |message: &str| {
        context.server.log(message);
        ExitCode::from(MISUSE)
    };
    let arguments = match serde_json::from_str(arguments) {
        Ok(arguments) => arguments,
        Err(error) => return misuse(&format!("The arguments must be a JSON object: {error}.")),
    };
    let result = match (Task::Tool { name, arguments }).perform(context, &mut Terminal).await {
        Performed::Done(result) => result,
        Performed::NotFound(message) => return misuse(&message),
    };
    let code = match result.kind() {
        OutcomeKind::Ok | OutcomeKind::Pending | OutcomeKind::Preview | OutcomeKind::AlreadyDone => 0,
        OutcomeKind::Failed => 1,
        OutcomeKind::Refused | OutcomeKind::NeedsApproval => 3,
        OutcomeKind::Unknown => 4,
    };
    let json = result.into_json();
    print(&json, || format!("{json:#}"));
    ExitCode::from(code)
}
