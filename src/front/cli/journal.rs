//! `journal`: lists writes, settles an unknown one, and shows, exports and checks the record.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Args, Subcommand, ValueEnum};
use futures_util::TryStreamExt;
use serde_json::{Value, json};

use super::{CommandError, MISUSE, print, table};
use crate::front::record::{self, Format, ToldEvent, Verified};
use crate::model::{ApprovedBy, Entry, WriteId};
use crate::pipeline::{Context, Server, settle};
use crate::store::journal::{Durability, Head};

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
    /// Tell all that happened to a write, a batch or an approval
    Show {
        /// A write_id, batch_id or approval_id
        id: String,
    },
    /// Print every event of the record, as JSON Lines
    Export {
        /// As CSV, for a spreadsheet
        #[arg(long)]
        csv: bool,
    },
    /// Check the record's hash chain. The exit code is 1 if it has been altered
    Verify {
        /// The `head` of an audit line, which the record must still reach
        #[arg(long, value_name = "SEQ:HASH")]
        head: Option<Head>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Finding {
    /// It happened: an identical call is answered `already_done`
    #[value(alias = "ok")]
    Done,
    /// It did not happen: an identical call is sent, and the amount no longer counts towards the daily limit
    #[value(alias = "failed")]
    NotDone,
}

pub async fn run(context: &Context, arguments: JournalArguments) -> Result<ExitCode, CommandError> {
    let server = &context.server;
    match arguments.action {
        Some(Action::Show { id }) => show(server, &id).await,
        Some(Action::Export { csv }) => {
            export(server, if csv { Format::Csv } else { Format::WholeChain }).await
        }
        Some(Action::Verify { head }) => verify(server, head).await,
        Some(Action::Settle { write_id, finding }) => {
            Ok(list(&[settle(server, write_id, finding == Finding::Done, "", ApprovedBy::Terminal).await?]))
        }
        None => {
            let name = server.definition.prefix.clone();
            let listing = server.store.journal.transact(Durability::Written, move |ledger| {
                ledger.list(&name, arguments.unknown, arguments.limit)
            });
            Ok(list(&listing.await?))
        }
    }
}

fn list(entries: &[Entry]) -> ExitCode {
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
    ExitCode::SUCCESS
}

async fn show(server: &Server, id: &str) -> Result<ExitCode, CommandError> {
    let story = record::story(server, id).await?;
    if story.is_empty() {
        return Err(format!("The record has no write, batch or approval {id}.").into());
    }
    let described = |event: &ToldEvent| {
        let mut fields = event.fields.clone();
        fields["description"] = event.sentence.as_str().into();
        fields
    };
    print(&json!({"events": story.iter().map(described).collect::<Vec<_>>()}), || {
        let row = |event: &ToldEvent| [event.text("time").to_owned(), event.sentence.clone()];
        table(&story.iter().map(row).collect::<Vec<_>>())
    });
    Ok(ExitCode::SUCCESS)
}

async fn export(server: &Arc<Server>, format: Format) -> Result<ExitCode, CommandError> {
    let mut pieces = std::pin::pin!(record::export(server.clone(), format));
    while let Some(piece) = pieces.try_next().await? {
        if server.lifecycle.closing.is_cancelled() {
            return Err("The export was stopped, and is incomplete.".into());
        }
        match std::io::stdout().write_all(&piece) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            written => written.map_err(|error| format!("The export is incomplete: {error}."))?,
        }
    }
    Ok(ExitCode::SUCCESS)
}

async fn verify(server: &Server, kept: Option<Head>) -> Result<ExitCode, CommandError> {
    let verifying = server.lifecycle.closing.run_until_cancelled(record::verify(server, kept.as_ref()));
    let verified = verifying.await.ok_or("The check was stopped.")??;
    let intact = |start: &Head, head: &Head, remark: &str| {
        let (events, pruned, head) =
            (head.seq - start.seq, start.seq, (head.seq > 0).then(|| head.to_string()));
        let message =
            format!("The record is intact: {events} events, after {pruned} that were pruned. {remark}");
        json!({"intact": true, "events": events, "pruned": pruned, "head": head, "message": message})
    };
    let (code, report) = match &verified {
        Verified::Intact { start, head } if kept.is_some() => {
            (0, intact(start, head, "It has the given head."))
        }
        Verified::Intact { start, head } => {
            (0, intact(start, head, "Only --head can show that it wasn't cut short or rewritten whole."))
        }
        Verified::HeadPruned { start, head } => (
            MISUSE,
            intact(start, head, "The given head is among those, and so proves nothing. Give a later one."),
        ),
        Verified::Altered { seq, fault } => (
            1,
            json!({"intact": false, "seq": seq, "message": format!("The record has been altered. Event {seq} {fault}.")}),
        ),
    };
    print(&report, || {
        let head = report["head"].as_str().map(|head| format!("\nIts head is {head}")).unwrap_or_default();
        format!("{}{head}", report["message"].as_str().unwrap_or_default())
    });
    Ok(ExitCode::from(code))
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
