//! 500 refunds on a platform that takes 200 ms for each, one by one and as a batch.

use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};
use tillgate_sandbox::{Request, Response};

use crate::Bench;
use crate::paced::{Pace, Paced, error};
use crate::platform::charge;
use crate::session::Session;

const REFUNDS: u64 = 500;

/// A charge and an amount.
type Refund = (String, u64);

const DELAY: Duration = Duration::from_millis(200);

pub fn run(bench: &Bench) {
    // Each has its own server and platform, and nearly all of its time is waiting.
    let paces = [("Every request", DELAY), ("Writes only", Duration::ZERO)];
    let measured = std::thread::scope(|scope| {
        let ways: [fn(&mut Session, Vec<Value>); 2] = [together, singly];
        let runs = paces.map(|(_, read)| {
            ways.map(|way| scope.spawn(move || measure(bench, Pace { read, write: DELAY, rate: None }, way)))
        });
        runs.map(|ways| ways.map(|run| run.join().unwrap()))
    });
    println!(
        "\n### {REFUNDS} refunds\n\n| 200 ms for | One batch, s | Requests | One by one, s | Requests | Times faster |\n|---|---|---|---|---|---|"
    );
    for ((name, _), [(batch, its_requests), (single, requests)]) in paces.into_iter().zip(measured) {
        println!(
            "| {name} | {batch:.1} | {its_requests} | {single:.1} | {requests} | {:.1} |",
            single / batch
        );
    }
}

fn together(session: &mut Session, calls: Vec<Value>) {
    let answer = session.finish("stripe_call_batch", json!({"calls": calls, "confirm": true}));
    assert_eq!(answer["counts"]["ok"], REFUNDS, "{answer}");
}

fn singly(session: &mut Session, calls: Vec<Value>) {
    for mut call in calls {
        call["confirm"] = json!(true);
        session.finish("stripe_call_operation", call);
    }
}

/// The seconds and the requests that it took.
fn measure(bench: &Bench, pace: Pace, send: fn(&mut Session, Vec<Value>)) -> (f64, usize) {
    let (record, landed) = channel();
    let platform = Paced::start(pace, move |request: &Request| answer(request, &record));
    let state = tempfile::tempdir_in(&bench.work).unwrap();
    let mut command = bench.server("stripe-team");
    command
        .env("STRIPE_API_URL", &platform.url)
        .env("STRIPE_STATE_DIR", state.path())
        .env("STRIPE_APPROVAL", "client");
    let mut session = Session::start(command);

    let refunds: Vec<Refund> =
        (0..REFUNDS).map(|number| (format!("ch_{number:04}"), 1_000 + number)).collect();
    let calls = refunds.iter().map(
        |(charge, amount)| json!({"operation_id": "POST /v1/refunds", "body": {"charge": charge, "amount": amount}}),
    );
    let started = Instant::now();
    send(&mut session, calls.collect());
    let time = started.elapsed();

    let mut landed: Vec<Refund> = landed.try_iter().collect();
    landed.sort();
    assert_eq!(landed, refunds, "each refund must land once");
    (time.as_secs_f64(), platform.counts().requests)
}

/// It ignores idempotency keys, so a refund that is sent twice lands twice.
pub fn answer(request: &Request, landed: &Sender<Refund>) -> Response {
    let segments = request.segments();
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    let body = match (request.method.as_str(), &segments[..]) {
        ("POST", ["v1", "refunds"]) => refund(request, landed),
        ("GET", ["v1", "charges", id]) => {
            let mut charge = charge();
            charge["id"] = json!(id);
            charge["payment_intent"] = json!(id.replace("ch_", "pi_"));
            charge
        }
        ("GET", ["v1", "customers", id]) => json!({"id": id, "object": "customer", "name": "Sample Buyer"}),
        ("GET", ["v1", _]) => json!({"object": "list", "data": [], "has_more": false}),
        _ => return error(404, "No such route."),
    };
    Response::json(200, &body)
}

fn refund(request: &Request, landed: &Sender<Refund>) -> Value {
    let form = Request { query: request.text(), ..Request::default() };
    let charge = form.parameter("charge").unwrap();
    let amount = form.parameter("amount").unwrap().parse().unwrap();
    let metadata = form.query_pairs().into_iter().filter_map(|(name, value)| {
        Some((name.strip_prefix("metadata[")?.strip_suffix(']')?.to_owned(), Value::from(value)))
    });
    landed.send((charge.clone(), amount)).unwrap();
    json!({
        "id": charge.replace("ch_", "re_"), "object": "refund", "amount": amount, "charge": charge, "currency": "eur",
        "metadata": Map::from_iter(metadata), "payment_intent": charge.replace("ch_", "pi_"), "status": "succeeded",
    })
}
