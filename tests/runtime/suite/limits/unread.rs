//! A client that sends more than it reads.

use std::collections::HashSet;
use std::io::Read;

use super::*;

const CHARGE: &str = r#"{"amount":5,"currency":"eur","confirm":true}"#;
/// Their audit lines are more than a pipe and the server's queue hold together.
const CALLS_TO_FILL_STDERR: usize = 5_000;

fn in_session(id: usize, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

fn cancel(id: usize) -> String {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}}).to_string()
}

/// With every write waiting for a person.
fn asking(launch: Launch) -> Piped {
    let launch = launch.env("TILL_APPROVAL", "person").env("TILL_APPROVAL_TIMEOUT", "600000");
    let mut server = Piped::start(&launch, Stdio::null());
    let client = json!({"name": "test", "version": "0"});
    let params =
        json!({"protocolVersion": "2025-11-25", "capabilities": {"elicitation": {}}, "clientInfo": client});
    server.send(in_session(0, "initialize", params)).next();
    server.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
    server
}

fn charge(id: usize) -> String {
    let arguments = json!({"amount": id, "currency": "eur", "confirm": true});
    in_session(id, "tools/call", json!({"name": "create_charge", "arguments": arguments}))
}

fn approval(question: &Value) -> String {
    let result = tillgate_testbed::approve(question);
    json!({"jsonrpc": "2.0", "id": question["id"], "result": result}).to_string()
}

fn fill_stderr(server: &mut Piped) {
    for id in 0..CALLS_TO_FILL_STDERR {
        server.send(call(id, "list_charges", r#"{"unknown":1}"#));
    }
    (0..CALLS_TO_FILL_STDERR).for_each(|_| assert_eq!(outcome(&server.next()), "refused"));
}

#[test]
fn requests_wait_while_stdout_is_unread_and_each_is_answered_later() {
    let (launch, _platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    let listing = |id| call(id, "", "{}").replace("tools/call", "tools/list");
    (0..16_000).for_each(|id| _ = server.send(if id % 16 == 0 { read(id) } else { listing(id) }));
    server.input = None;
    let mut ids = HashSet::new();
    for count in 0..16_000 {
        if count == 15_000 {
            assert_small(&server.child);
        }
        let reply = server.next();
        assert!(reply["result"].is_object() && ids.insert(reply["id"].as_u64()), "{reply}");
    }
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn requests_past_those_that_may_wait_are_refused_by_their_ids() {
    let (launch, _platform) = capped(paid);
    let mut server = asking(launch);
    (1..=128).for_each(|id| _ = server.send(charge(id)).next());
    let padded = |id| in_session(id, "ping", json!({"padding": "x"})).replace('x', &"x".repeat(10_000_000));
    (1_001..=1_006).for_each(|id| _ = server.send(padded(id)));
    for id in 1_004..=1_006 {
        let reply = server.next();
        assert!(reply["id"] == id && reply["error"]["message"].to_string().contains("Try again"), "{reply}");
    }
    assert_small(&server.child);
    assert!(server.terminate().success());
}

#[test]
fn an_approval_and_a_cancellation_pass_the_requests_that_wait() {
    let (launch, platform) = capped(paid);
    let mut server = asking(launch);
    let questions: Vec<Value> = (1..=128).map(|id| server.send(charge(id)).next()).collect();
    server.send(charge(129)).send(in_session(130, "ping", json!({}))).send(cancel(129));
    let (withdrawal, pong) = (server.send(cancel(1)).next(), server.next());
    assert_eq!(withdrawal["params"]["requestId"], questions[0]["id"]);
    assert_eq!(pong, json!({"jsonrpc": "2.0", "id": 130, "result": {}}));

    (1_000..17_000).for_each(|id| _ = server.send(in_session(id, "tools/list", json!({}))));
    server.send(approval(&questions[0])).send(approval(&questions[1]));
    let mut sent = Vec::new();
    for _ in 0..PATIENCE.as_millis() / 50 {
        sent.extend(platform.take_received());
        if !sent.is_empty() {
            break;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    assert_small(&server.child);
    assert!(server.terminate().success());
    sent.extend(platform.take_received());
    assert_eq!(sent.iter().map(|request| request.json()["amount"].take()).collect::<Value>(), json!([2]));
}

#[test]
fn an_answer_that_cannot_be_read_ends_the_call_that_asked() {
    let (launch, platform) = capped(paid);
    let mut server = asking(launch);
    let question = server.send(charge(7)).next();
    let reply = server.send(approval(&question).replace("true", "NaN")).next();
    assert_eq!((&reply["id"], outcome(&reply)), (&json!(7), "refused"));
    assert!(platform.take_received().is_empty());
}

#[test]
fn with_stderr_unread_reads_go_on_writes_stop_and_a_signal_ends_the_server() {
    let (launch, platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::piped());
    fill_stderr(&mut server);
    let refused = server.send(call(0, "create_charge", CHARGE)).next();
    assert!(outcome(&refused) == "refused" && message(&refused).contains("TILL_AUDIT_LOG"), "{refused}");
    assert!(platform.take_received().is_empty());
    // It writes a diagnostic too.
    assert_eq!(server.send(call(1, "whole_reply", "{}")).next()["result"]["isError"], false);
    assert!(server.terminate().success());
}

#[test]
fn once_stderr_is_read_the_dropped_lines_are_counted_and_writes_go_on() {
    let (launch, _platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::piped());
    fill_stderr(&mut server);
    let mut lines = BufReader::new(server.child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let (kept, notice) = lines.by_ref().enumerate().find(|(_, line)| !line.starts_with('{')).unwrap();
    let dropped = CALLS_TO_FILL_STDERR - kept;
    assert_eq!(notice, format!("till-mcp: dropped {dropped} lines while stderr was not being read."));
    assert_eq!(outcome(&server.send(call(0, "create_charge", CHARGE)).next()), "ok");
    assert!(lines.next().unwrap().contains("createCharge"));
}

#[test]
fn with_an_audit_file_writes_do_not_depend_on_stderr() {
    let (launch, _platform) = capped(|_: &Request| {
        Response::json(200, &json!({"status": "paid", "description": "x".repeat(100_000)}))
    });
    let launch = launch.clone().env("TILL_AUDIT_LOG", launch.home().join("audit.jsonl"));
    let mut server = Piped::start(&launch, Stdio::piped());
    (0..15).for_each(|id| _ = server.send(call(id, "whole_reply", "{}")).next());
    assert_eq!(outcome(&server.send(call(0, "create_charge", CHARGE)).next()), "ok");
}

#[test]
fn lines_that_are_being_read_are_all_written_before_the_server_ends() {
    let (launch, _platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::piped());
    let mut stderr = server.child.stderr.take().unwrap();
    let slow_reader = std::thread::spawn(move || {
        let mut text = String::new();
        while stderr.by_ref().take(4_096).read_to_string(&mut text).unwrap() > 0 {
            std::thread::sleep(Duration::from_millis(30));
        }
        text
    });
    (0..1_000).for_each(|id| _ = server.send(call(id, "list_charges", r#"{"unknown":1}"#)).next());
    assert!(server.terminate().success());
    assert_eq!(slow_reader.join().unwrap().lines().filter(|line| line.ends_with('}')).count(), 1_000);
}
