//! `console` and `invite`: the ways into the console.

use std::process::ExitCode;
use std::sync::Arc;

use super::{CommandError, MISUSE, note, prepare_to_serve, say};
use crate::front::console::{INVITATION_LIFETIME, invitation, open_browser};
use crate::front::{Demo, Service};
use crate::store::journal::Durability;

/// Serves until it is stopped.
pub async fn serve(service: &Arc<Service>, demo: Option<Demo>) -> Result<ExitCode, CommandError> {
    prepare_to_serve(service).await?;
    if let Some(demo) = demo {
        Box::pin(demo.run(&service.toolbox)).await;
    }
    let link = service.console.secret_link().await?;
    say(&link);
    let opening =
        if open_browser(&link).await { "The console is open in your browser" } else { "Open that link" };
    note(&format!(
        "{opening}. Whoever has the link can approve, so keep it to yourself. Press Ctrl-C to stop."
    ));
    service.server.lifecycle.closing.cancelled().await;
    Ok(ExitCode::SUCCESS)
}

pub async fn invite(service: &Service, name: &str) -> Result<ExitCode, CommandError> {
    let (server, variables) = (&service.server, &service.server.variables);
    let misuse = |message: String| {
        server.log(&message);
        Ok(ExitCode::from(MISUSE))
    };
    if variables.is_sandboxed() {
        return misuse(
            "A sandbox's journal is in its own memory, so it prints its invitations as it starts.".to_owned(),
        );
    }
    if !server.guards.approvers.has(name) {
        return misuse(format!(
            "{name} is not among {}. Add the name there first.",
            variables.name("APPROVERS")
        ));
    }
    let url = match service.http.public_url() {
        Some(url) => Some(url.to_owned()),
        None => server.store.journal.transact(Durability::Written, |ledger| ledger.console_url()).await?,
    };
    let Some(url) = url else {
        let variable = variables.name("PUBLIC_URL");
        return misuse(format!(
            "The link needs the server's address. Set {variable}, or start the server with --http first."
        ));
    };
    say(&invitation(server, &url, name).await?);
    let lifetime = INVITATION_LIFETIME.as_secs() / 60;
    note(&format!(
        "It works once, within {lifetime} minutes. Whoever opens it is {name}, so send it to nobody else."
    ));
    Ok(ExitCode::SUCCESS)
}

/// Under `--http`, leaves the server's address where `invite` finds it. No other process can reach a sandbox's journal.
pub async fn welcome_approvers(service: &Service) -> Result<(), CommandError> {
    let server = &service.server;
    let Some(url) = service.console.public_url().filter(|_| server.guards.approvers.is_set()) else {
        return Ok(());
    };
    if server.variables.is_sandboxed() {
        for name in server.guards.approvers.names() {
            note(&format!("An invitation for {name}: {}", invitation(server, url, &name).await?));
        }
    } else if service.http.public_url().is_none() {
        let url = url.to_owned();
        // A journal that is down must not keep reads from being served.
        let _ = server
            .store
            .journal
            .transact(Durability::Written, move |ledger| ledger.note_console_url(&url))
            .await;
    }
    Ok(())
}
