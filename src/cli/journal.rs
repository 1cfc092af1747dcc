//! `journal`: lists writes, and lets a person settle one whose outcome is unknown.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::json;

use super::{print, table};
use crate::journal::{Durability, Entry, State, WriteId};
use crate::{Caller, Context, Outcome, OutcomeKind, Server};

#[derive(Args)]
pub struct JournalArguments {
    /// Only writes whose outcome is not known
    #[arg(long)]
    unknown: bool,
    /// How many to list, newest first
    #[arg(long, default_value_t = 50)]
    limit: u32,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Record what became of an unknown write, once you have looked on the platform
    Settle { write_id: WriteId, finding: Finding },
}

#[derive(Clone, Copy, ValueEnum)]
enum Finding {
    /// It happened: an identical call is answered `already_done`
    #[value(alias = "ok")]
    Done,
    /// It did not happen: an identical call is sent, and the amount no longer counts towards the daily limit
    #[value(alias = "failed")]
    NotDone,
}

pub async fn run(server: &std::sync::Arc<Server>, arguments: JournalArguments) -> Result<ExitCode, String> {
    let name = server.definition.prefix;
    let entries = match arguments.action {
        Some(Action::Settle { write_id, finding }) => vec![settle(server, write_id, finding).await?],
        None => {
            let listing = server.journal.transact(Durability::Written, move |ledger| {
                ledger.list(name, arguments.unknown, arguments.limit)
            });
            listing.await.map_err(|error| error.to_string())?
        }
    };
    print(&json!({"writes": entries.iter().map(Entry::to_json).collect::<Vec<_>>()}), || {
        let row = |entry: &Entry| {
            [
                entry.id.to_string(),
                entry.time(),
                entry.state.name().to_owned(),
                entry.amount.clone(),
                entry.target.clone(),
            ]
        };
        if entries.is_empty() {
            "No such writes are recorded.".to_owned()
        } else {
            table(&entries.iter().map(row).collect::<Vec<_>>())
        }
    });
    Ok(ExitCode::SUCCESS)
}

async fn settle(server: &std::sync::Arc<Server>, id: WriteId, finding: Finding) -> Result<Entry, String> {
    let (state, kind) = match finding {
        Finding::Done => (State::Ok, OutcomeKind::Ok),
        Finding::NotDone => (State::Failed, OutcomeKind::Failed),
    };
    let name = server.definition.prefix;
    let settling = server.journal.transact(Durability::Synced, move |ledger| {
        Ok(match ledger.entry(id)?.filter(|entry| entry.server == name) {
            Some(mut entry) if entry.state == State::Unknown => {
                ledger.settle(&entry, state, "")?;
                entry.state = state;
                Ok(entry)
            }
            Some(entry) => Err(format!("Only an unknown write can be settled, and this is {entry}.")),
            None => Err(format!("The journal has no write {id}.")),
        })
    });
    let entry = settling.await.map_err(|error| error.to_string())??;
    let context = Context::new(server.clone(), Caller::local());
    let mut facts = crate::pipeline::Facts::default();
    facts.approval = Some("terminal");
    facts.leave_in(&context, &Outcome::new(kind).with("write_id", id.to_string()));
    server.audit.record(&context, "journal settle", kind);
    Ok(entry)
}
