//! "Sum the successful charges by currency", over a whole account. Every answer is checked.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::account::{Account, CHARGES, Sums, Trade, UNFILTERED, growing, launches, subscriptions};
use crate::paced::{Pace, Paced};
use crate::session::{Probe, Session, median, memory_mib};
use crate::{Bench, ms};

/// A `STRIPE_RATE` that never holds a request back.
const UNLIMITED: &str = "100000";

/// Takes the platform's URL, and the pace at which it answers.
type Contender = (&'static str, fn(&Bench, &str, Pace) -> Answer);

const OURS: Contender = ("Tillgate", ours);
const PEERS: [Contender; 3] = [
    ("fastmcp, code mode without its limits", code_mode),
    ("dlt with DuckDB", |bench, url, _| script(bench, "dlt_duckdb.py", url)),
    ("A bare Python loop that only adds", |bench, url, _| script(bench, "bare_loop.py", url)),
];

struct Answer {
    sums: Sums,
    /// From the question to the answer, so without a server's start or Python's imports.
    time: Duration,
    peak_mib: f64,
}

pub fn run(bench: &Bench, with_peers: bool) {
    let peers: &[Contender] = if with_peers { &PEERS } else { &[] };
    let large = Account::of(100_000, growing);
    println!("\n### A question on 100,000 rows, with no delay");
    side_by_side(bench, peers, &large, Pace::default());
    println!("\n### A question on 20,000 rows, at 200 ms a page with 25 requests a second allowed");
    let distant = Pace { read: Duration::from_millis(200), rate: Some(25), ..Pace::default() };
    side_by_side(bench, peers, &Account::of(20_000, growing), distant);
    println!("\n### The same in Tillgate alone, on other lists\n");
    other_lists(bench, distant);
    println!("\n### Queries in Tillgate alone, with no delay\n");
    println!("| Call | ms | Peak MiB | Requests |\n|---|---|---|---|");
    on_fetched_rows(bench, &large);
    a_million_rows(bench);
}

fn side_by_side(bench: &Bench, peers: &[Contender], account: &Account, pace: Pace) {
    println!("\n| Contender | Seconds | Times Tillgate's | Peak MiB | Requests | Answered 429 |");
    println!("|---|---|---|---|---|---|");
    let mut our_time = None;
    for (name, ask) in [OURS].iter().chain(peers) {
        let platform = Paced::start(pace, account.clone());
        let Answer { sums, time, peak_mib } = ask(bench, &platform.url, pace);
        assert_eq!(sums, account.sums("succeeded"), "{name} gave the wrong sums");
        let counts = platform.counts();
        println!(
            "| {name} | {:.2} | {:.2} | {peak_mib:.0} | {} | {} |",
            time.as_secs_f64(),
            time.div_duration_f64(*our_time.get_or_insert(time)),
            counts.requests,
            counts.refused
        );
    }
}

fn other_lists(bench: &Bench, pace: Pace) {
    println!("| List | Seconds | Requests | Answered 429 |\n|---|---|---|---|");
    let lists: [(&str, Trade, &str); 3] = [
        ("Most charges follow six launches", launches, CHARGES),
        ("Half are in two hours of each month", subscriptions, CHARGES),
        ("No time filter", growing, UNFILTERED),
    ];
    for (name, trade, path) in lists {
        let account = Account::of(20_000, trade);
        let platform = Paced::start(pace, account.clone());
        let answer = ask(&mut Session::start(server(bench, &platform.url, pace)), path, "succeeded");
        assert_eq!(answer.sums, account.sums("succeeded"));
        let counts = platform.counts();
        println!("| {name} | {:.2} | {} | {} |", answer.time.as_secs_f64(), counts.requests, counts.refused);
    }
}

fn on_fetched_rows(bench: &Bench, account: &Account) {
    let platform = Paced::start(Pace::default(), account.clone());
    let exports = tempfile::tempdir_in(&bench.work).unwrap();
    let mut command = server(bench, &platform.url, Pace::default());
    command.env("STRIPE_EXPORT_DIR", exports.path());
    let mut session = Session::start(command);
    ask(&mut session, CHARGES, "succeeded");
    let fetched = platform.counts().requests;

    // Each differs from the one before, so that no answer can be a remembered one.
    let follow_ups = ["failed", "pending", "succeeded"].into_iter().map(|status| {
        let answer = ask(&mut session, CHARGES, status);
        assert_eq!(answer.sums, account.sums(status));
        answer.time
    });
    let time = median(follow_ups);
    let followed = platform.counts().requests;
    row("A follow-up question on 100,000 rows", time, session.peak_mib(), followed - fetched);

    let mut arguments =
        over(CHARGES, "SELECT id, created, amount, currency, status, customer, description FROM c");
    arguments["export"] = json!("charges.csv");
    let (answer, time) = query(&mut session, arguments);
    let csv = std::fs::read_to_string(answer["path"].as_str().expect("the export's path")).unwrap();
    assert_eq!(csv.lines().count(), 1 + account.size());
    let name = format!("A CSV of those rows ({:.1} MB)", csv.len() as f64 / 1e6);
    row(&name, time, session.peak_mib(), platform.counts().requests - followed);
}

fn a_million_rows(bench: &Bench) {
    let account = Account::of(1_000_000, growing);
    let platform = Paced::start(Pace::default(), account.clone());
    let answer = ours(bench, &platform.url, Pace::default());
    assert_eq!(answer.sums, account.sums("succeeded"));
    row("A question on a million rows", answer.time, answer.peak_mib, platform.counts().requests);
}

fn row(name: &str, time: Duration, peak_mib: f64, requests: usize) {
    println!("| {name} | {} | {peak_mib:.1} | {requests} |", ms(time));
}

fn ours(bench: &Bench, url: &str, pace: Pace) -> Answer {
    ask(&mut Session::start(server(bench, url, pace)), CHARGES, "succeeded")
}

/// It keeps its default rate where the platform has a limit.
fn server(bench: &Bench, url: &str, pace: Pace) -> Command {
    let mut command = bench.server("stripe");
    command.env("STRIPE_API_URL", url).envs(pace.rate.is_none().then_some(("STRIPE_RATE", UNLIMITED)));
    command
}

fn ask(session: &mut Session, path: &str, status: &str) -> Answer {
    let sql = format!("SELECT currency, sum(amount) FROM c WHERE status = '{status}' GROUP BY currency");
    let (answer, time) = query(session, over(path, &sql));
    let rows: Vec<(String, i64)> = serde_json::from_str(&answer["rows"].to_string()).unwrap();
    Answer { sums: rows.into_iter().collect(), time, peak_mib: session.peak_mib() }
}

fn over(path: &str, sql: &str) -> Value {
    json!({"tables": {"c": {"operation_id": format!("GET {path}")}}, "sql": sql})
}

fn query(session: &mut Session, arguments: Value) -> (Value, Duration) {
    let asked = Instant::now();
    let answer = session.finish("stripe_query", arguments);
    assert_eq!(answer["complete"], true, "{answer}");
    (answer, asked.elapsed())
}

fn code_mode(bench: &Bench, url: &str, _: Pace) -> Answer {
    const CODE: &str = r#"
import json
sums = {}
query = {"limit": 100}
while True:
    page = await call_tool("GetCharges", query)
    for charge in page["data"]:
        if charge["status"] == "succeeded":
            sums[charge["currency"]] = sums.get(charge["currency"], 0) + charge["amount"]
    if not page["has_more"]:
        break
    query["starting_after"] = page["data"][-1]["id"]
return json.dumps(sums)
"#;
    let mut command = python(bench, "code_mode.py", url);
    command.arg(bench.work.join("stripe.json"));
    let mut session = Session::start(command);
    let asked = Instant::now();
    let result = session.result(&Probe::call("execute", json!({"code": CODE}), "usd"));
    let time = asked.elapsed();
    let sums = serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap();
    Answer { sums, time, peak_mib: session.peak_mib() }
}

/// A script prints an empty line once its imports are done, then the sums, and stays until its input ends.
fn script(bench: &Bench, file: &str, url: &str) -> Answer {
    let mut child = python(bench, file, url).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut line = || lines.next().expect("the script stopped").unwrap();
    line();
    let asked = Instant::now();
    let sums = serde_json::from_str(&line()).unwrap();
    let answer = Answer { sums, time: asked.elapsed(), peak_mib: memory_mib(child.id(), "VmHWM") };
    assert!(child.wait().unwrap().success());
    answer
}

fn python(bench: &Bench, file: &str, url: &str) -> Command {
    let mut command = Command::new(bench.work.join("venv/bin/python"));
    command.arg(format!("benches/query/{file}")).envs([
        ("API_BASE_URL", url),
        ("FASTMCP_CHECK_FOR_UPDATES", "off"),
        ("FASTMCP_TELEMETRY_MODE", "off"),
        ("NO_PROXY", "127.0.0.1"),
        ("RUNTIME__DLTHUB_TELEMETRY", "false"),
    ]);
    command
}
