//! Money moves once, and only when a person has agreed. What the platform has booked is the judge.

mod approval;
mod bank;
mod batches;
mod caps;
mod doubt;
mod evidence;
mod faults;
mod faults_settled;
mod guards;
mod hand_written;
mod interruptions;
mod keys;
mod movements;
#[cfg(unix)]
mod page;
mod release_journal;
mod retries;
mod settling;
#[cfg(unix)]
mod storage;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod waiting;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tillgate_sandbox::{Fault, Response};
use tillgate_testbed::{Client, Launch, postgres};

use self::bank::Bank;
use crate::TOKEN;

const CHARGE: &str = "create_charge";
const CALL: &str = "acme_call_operation";
const BATCH: &str = "acme_call_batch";
const LIST: &str = "acme_list_writes";
const MINUTE: Duration = Duration::from_secs(60);
const HOUR: Duration = Duration::from_secs(3_600);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Keys {
    /// In a header, for 24 hours.
    Honoured,
    /// In the body's `reference`, and the manifest has no `valid_for`.
    Ignored,
}

impl Keys {
    const BOTH: [Self; 2] = [Self::Honoured, Self::Ignored];
}

/// A server with a journal of its own: in the database that `TILLGATE_TEST_DATABASE` names, if it is set.
fn server(keys: Keys) -> (Launch, Bank) {
    let (launch, bank) = on_sqlite(keys);
    (with_any_database(launch), bank)
}

fn with_any_database(launch: Launch) -> Launch {
    match cfg!(feature = "team") && std::env::var_os(postgres::DATABASE_VARIABLE).is_some() {
        true => launch.env("ACME_DATABASE_URL", postgres::new_database()),
        false => launch,
    }
}

/// For tests that reach into the journal's file. `confirm` is enough, and nothing is retried within a call.
fn on_sqlite(keys: Keys) -> (Launch, Bank) {
    let binary = match keys {
        Keys::Honoured => env!("CARGO_BIN_EXE_acme-mcp"),
        Keys::Ignored => env!("CARGO_BIN_EXE_acme-forgetful-mcp"),
    };
    pointed_at_bank(binary, keys)
}

fn pointed_at_bank(binary: &str, keys: Keys) -> (Launch, Bank) {
    let (launch, bank) = (Launch::new(binary), Bank::open(keys));
    let state = state_folder(&launch);
    let launch = launch
        .env("ACME_API_URL", bank.url())
        .env("ACME_BEARER_TOKEN", TOKEN)
        .env("ACME_STATE_DIR", state)
        .env("ACME_APPROVAL", "client")
        .env("ACME_RETRY_COUNT", "0")
        .env("ACME_RATE", "100000")
        .eliciting(&["form"]);
    (launch, bank)
}

/// A server with the default mode of approval: a blank counts as unset.
fn asking_a_person() -> (Launch, Bank) {
    let (launch, bank) = server(Keys::Honoured);
    (launch.env("ACME_APPROVAL", ""), bank)
}

fn state_folder(launch: &Launch) -> PathBuf {
    launch.home().join("state")
}

fn journal_file(launch: &Launch) -> PathBuf {
    state_folder(launch).join("journal.sqlite3")
}

fn edit_journal(launch: &Launch, statements: &str) {
    match launch.variable("ACME_DATABASE_URL") {
        Some(url) => drop(postgres::psql(url, statements)),
        None => rusqlite::Connection::open(journal_file(launch)).unwrap().execute_batch(statements).unwrap(),
    }
}

/// Makes all that is recorded older.
fn let_pass(launch: &Launch, time: Duration) {
    shift_clock(launch, time.as_secs() as i64);
}

/// As if the clock had jumped ahead by so many seconds, or back.
fn shift_clock(launch: &Launch, seconds: i64) {
    let (micros, periods) = (format!("({})", seconds * 1_000_000), format!("({})", seconds / 300));
    // In its turn, as a server's transaction is.
    let begin = match launch.variable("ACME_DATABASE_URL") {
        Some(_) => {
            "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('tillgate'), hashtext(current_schema()))"
        }
        None => "BEGIN IMMEDIATE",
    };
    edit_journal(
        launch,
        &format!(
            "{begin}; UPDATE writes SET made = made - {micros}, settled = settled - {micros};
            UPDATE writes SET key_since = key_since - {micros} WHERE key_since <> 0;
            UPDATE movements SET made = made - {micros};
            UPDATE declines SET made = made - {micros};
            UPDATE spending SET noticed = noticed - {periods} WHERE noticed <> 0;
            UPDATE spending SET period = {periods} - period;
            UPDATE spending SET period = -period;
            UPDATE batches SET made = made - {micros};
             UPDATE approvals SET made = made - {micros}, expires = expires - {micros}; COMMIT"
        ),
    );
}

/// The journal's entries, newest first.
fn entries(launch: &Launch) -> Vec<Value> {
    launch.run(&["journal", "--limit", "1000000"]).json()["writes"].as_array().unwrap().clone()
}

fn states(launch: &Launch) -> Vec<String> {
    entries(launch).iter().map(|entry| text(&entry["state"]).to_owned()).collect()
}

/// A confirmed charge of so many euro cents.
fn charge(amount: u64) -> Value {
    json!({"amount": amount, "currency": "eur", "confirm": true})
}

/// A confirmed call of an operation on the resource with this id.
fn on(operation: &str, id: &str) -> Value {
    json!({"operation_id": operation, "path": {"id": id}, "confirm": true})
}

fn with(mut arguments: Value, name: &str, value: impl Into<Value>) -> Value {
    arguments[name] = value.into();
    arguments
}

fn repeat_of(arguments: Value, earlier: &Value) -> Value {
    with(arguments, "repeat_of", earlier["write_id"].clone())
}

/// A confirmed batch of charges, each of so many euro cents to a payer of its own.
fn charges(amounts: impl IntoIterator<Item = u64>) -> Value {
    let row = |(payer, amount)| json!({"operation_id": "createCharge", "body": {"amount": amount, "currency": "eur", "customer": format!("c_{payer}")}});
    json!({"calls": amounts.into_iter().enumerate().map(row).collect::<Value>(), "confirm": true})
}

/// The parameters of a request, for tests that don't wait for its answer.
fn charging(amount: u64) -> Value {
    json!({"name": CHARGE, "arguments": charge(amount)})
}

/// Makes a write that lands unseen, and returns its result.
#[track_caller]
fn lose_reply(client: &mut Client, bank: &Bank, tool: &str, arguments: Value) -> Value {
    bank.suffer(Fault::DropReply);
    client.expect("unknown", tool, arguments)
}

fn error(status: u16, message: &str) -> Response {
    Response::json(status, &json!({"error": {"message": message}}))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// Asserts on the message of a result, or of a question.
#[track_caller]
fn assert_says(result: &Value, words: &str) {
    assert!(text(&result["message"]).contains(words), "no `{words}` in {result}");
}

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..6_000).find_map(|_| {
        look().or_else(|| {
            std::thread::sleep(Duration::from_millis(10));
            None
        })
    });
    found.expect("it never happened")
}
