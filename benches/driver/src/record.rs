//! Exports and checks a record of a million events, while another process goes on writing.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use tillgate_sandbox::Request;

use crate::cluster::Cluster;
use crate::paced::{Pace, Paced};
use crate::session::{Session, memory_mib_if_running};
use crate::{Bench, batch, ms};

const EVENTS: usize = 1_000_000;
const BETWEEN_WRITES: Duration = Duration::from_millis(50);

/// A row of `events`, and its terms in `mentions`.
type Row = (i64, String, String, Vec<String>);

pub fn run(bench: &Bench) {
    let (record, _landed) = channel();
    let platform = Paced::start(Pace::default(), move |request: &Request| batch::answer(request, &record));
    let (cluster, state) = (Cluster::start(), tempfile::tempdir_in(&bench.work).unwrap());
    let file = state.path().join("journal.sqlite3");
    println!(
        "\n### A million events\n\n| Journal | Command | Seconds | Peak MiB | Writes meanwhile: median, ms | Slowest, ms |\n|---|---|---|---|---|---|"
    );
    for (journal, url) in [("SQLite", ""), ("PostgreSQL", &cluster.url)] {
        let server = || {
            let mut command = bench.server("stripe-team");
            command.env("STRIPE_API_URL", &platform.url).env("STRIPE_APPROVAL", "client");
            command.env("STRIPE_STATE_DIR", state.path()).env("STRIPE_DATABASE_URL", url);
            command
        };
        let (mut session, mut charges) = (Session::start(server()), 0..);
        let mut refund = || {
            let body = json!({"charge": format!("ch_{:08}", charges.next().unwrap()), "amount": 1_000});
            let started = Instant::now();
            session.finish(
                "stripe_call_operation",
                json!({"operation_id": "POST /v1/refunds", "body": body, "confirm": true}),
            );
            started.elapsed()
        };
        refund();
        let rows = copies(
            &String::from_utf8(server().args(["journal", "export"]).output().unwrap().stdout).unwrap(),
        );
        if url.is_empty() {
            fill_sqlite(&file, rows)
        } else {
            fill_postgres(url, state.path(), rows)
        }
        for arguments in [&["export"][..], &["export", "--csv"], &["verify"]] {
            let started = Instant::now();
            let mut child = server().arg("journal").args(arguments).stdout(Stdio::null()).spawn().unwrap();
            let (mut writes, mut peak) = (Vec::new(), 0.0);
            while child.try_wait().unwrap().is_none() {
                peak = memory_mib_if_running(child.id(), "VmHWM").unwrap_or(peak);
                writes.push(refund());
                std::thread::sleep(BETWEEN_WRITES);
            }
            assert!(child.wait().unwrap().success());
            writes.sort();
            let (median, slowest) = (ms(writes[writes.len() / 2]), ms(writes[writes.len() - 1]));
            let (command, seconds) = (arguments.join(" "), started.elapsed().as_secs_f64());
            println!("| {journal} | `{command}` | {seconds:.1} | {peak:.0} | {median} | {slowest} |");
        }
    }
}

/// The events of one refund over and over, each time with other ids, chained as docs/record.md says.
fn copies(export: &str) -> impl Iterator<Item = Row> + use<> {
    let mut models: Vec<Value> = export.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let hashes = models.iter_mut().filter_map(|event| event.as_object_mut()?.shift_remove("hash"));
    let mut hash = hashes.last().unwrap().as_str().unwrap().to_owned();
    (models.len()..EVENTS).map(move |at| {
        let (write, count) = (at / models.len(), models.len());
        let event = &mut models[at % count];
        (event["seq"], event["write_id"], event["about"]) =
            (json!(at + 1), json!(format!("w_{write:x}")), json!([format!("ch_old{write}")]));
        if let Some(id) = event.get_mut("platform_id") {
            *id = json!(format!("re_old{write}"));
        }
        let line = event.to_string();
        let parts = [&hash, &line].map(|part| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat());
        hash = digest(&SHA256, &parts.concat()).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
        let named = [&event["write_id"], &event["about"][0], &event["platform_id"]]
            .into_iter()
            .filter_map(Value::as_str);
        let terms = named.chain(["10.00", ""]).map(|word| format!("stripe {word}")).collect();
        (at as i64 + 1, line, hash.clone(), terms)
    })
}

fn fill_sqlite(file: &Path, rows: impl Iterator<Item = Row>) {
    let database = rusqlite::Connection::open(file).unwrap();
    database.execute_batch("PRAGMA cache_size = -500000; BEGIN IMMEDIATE").unwrap();
    let mut event = database.prepare("INSERT INTO events VALUES (?, ?, ?)").unwrap();
    let mut mention = database.prepare("INSERT INTO mentions VALUES (?, ?)").unwrap();
    for (seq, line, hash, terms) in rows {
        event.execute((seq, line, hash)).unwrap();
        terms.iter().for_each(|term| _ = mention.execute((term, seq)).unwrap());
    }
    database.execute_batch("COMMIT; PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
}

fn fill_postgres(url: &str, folder: &Path, rows: impl Iterator<Item = Row>) {
    let tables = ["events", "mentions"];
    let [mut events, mut mentions] =
        tables.map(|table| BufWriter::new(std::fs::File::create(folder.join(table)).unwrap()));
    for (seq, line, hash, terms) in rows {
        writeln!(events, "{seq}\t{}\t{hash}", line.replace('\\', "\\\\")).unwrap();
        terms.iter().for_each(|term| writeln!(mentions, "{term}\t{seq}").unwrap());
    }
    drop((events, mentions));
    let copying = tables.map(|table| format!("--command=\\copy {table} from {table}"));
    let mut psql = Command::new("psql");
    assert!(
        psql.args(["-Xq", url])
            .args(copying)
            .arg("--command=VACUUM ANALYZE")
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
}
