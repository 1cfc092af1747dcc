//! `journal`: lists writes, and lets a person settle one whose outcome is unknown.

use std::process::ExitCode;

use clap::{Args, Subcommand, ValueEnum};
use serde_json::{Value, json};

use super::{CommandError, print, table};
use crate::model::{ApprovedBy, Entry, Event, EventKind, Outcome, OutcomeKind, State, WriteId};
use crate::pipeline::{Context, Trace};
use crate::store::journal::{Durability, Ending};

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

pub async fn run(context: &Context, arguments: JournalArguments) -> Result<ExitCode, CommandError> {
    let (journal, name) = (&context.server.store.journal, context.server.definition.prefix.clone());
    let entries = match arguments.action {
        Some(Action::Settle { write_id, finding }) => vec![settle(context, write_id, finding).await?],
        None => {
            let listing = journal.transact(Durability::Written, move |ledger| {
                ledger.list(&name, arguments.unknown, arguments.limit)
            });
            listing.await?
        }
    };
    print(&json!({"writes": entries.iter().map(to_json).collect::<Vec<_>>()}), || {
        let row = |entry: &Entry| {
            [
                entry.id.to_string(),
                entry.time(),
                entry.state.name().to_owned(),
                entry.amount.clone().unwrap_or_default(),
                if entry.title.is_empty() {
                    entry.target.clone()
                } else {
                    format!("{} ({})", entry.title, entry.about.join(", "))
                },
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

async fn settle(context: &Context, id: WriteId, finding: Finding) -> Result<Entry, CommandError> {
    let (state, kind) = match finding {
        Finding::Done => (State::Ok, OutcomeKind::Ok),
        Finding::NotDone => (State::Failed, OutcomeKind::Failed),
    };
    let (journal, name) = (&context.server.store.journal, context.server.definition.prefix.clone());
    let settling = journal.transact(Durability::Synced, move |ledger| {
        Ok(match ledger.entry(id)?.filter(|entry| entry.server == name) {
            Some(mut entry) if entry.state == State::Unknown => {
                ledger.settle(
                    id,
                    &Ending::new(
                        state,
                        Event::new(EventKind::Settled).with("via", ApprovedBy::Terminal.name()),
                    ),
                )?;
                entry.state = state;
                Ok(entry)
            }
            Some(entry) => Err(format!("Only an unknown write can be settled, and this is {entry}.")),
            None => Err(format!("The journal has no write {id}.")),
        })
    });
    let entry = settling.await??;
    let outcome = Outcome::new(kind).with("write_id", id.to_string());
    let mut trace = Trace::settled(&context.server, &entry).ended(&outcome);
    trace.approval = Some(ApprovedBy::Terminal);
    context.leave(trace);
    context.finish("journal settle", outcome.into());
    Ok(entry)
}

fn to_json(entry: &Entry) -> Value {
    json!({
        "write_id": entry.id.to_string(),
        "time": entry.time(),
        "state": entry.state.name(),
        "server": entry.server,
        "caller": Some(&entry.caller).filter(|name| !name.is_empty()),
        "operation": entry.operation,
        "request": entry.target,
        "title": entry.title,
        "about": entry.about,
        "evidence": entry.evidence,
        "amount": entry.amount,
        "idempotency_key": entry.idempotency_key,
    })
}
