//! Requests that are broken, too large, or as large as they may be.

use tillgate_testbed::Served;

use super::*;

fn charge(id: usize, body: &str) -> String {
    let arguments = format!(r#"{{"operation_id":"createCharge","body":{body},"confirm":true}}"#);
    call(id, "till_call_operation", &arguments)
}

fn holding(id: usize, value: &str) -> String {
    charge(id, &format!(r#"{{"amount":{id},"currency":"eur","lines":{value}}}"#))
}

fn nested(open: &str, close: &str, depth: usize) -> String {
    format!("{}0{}", open.repeat(depth), close.repeat(depth))
}

/// JSON of about this many bytes, in the shapes that grow most when parsed.
fn too_heavy(bytes: usize) -> [String; 4] {
    [list_of("0", bytes / 2), wide(bytes / 12), nested("[", "]", bytes / 2), list_of(r#"{"":{}}"#, bytes / 8)]
}

/// Just within the limit on arguments.
fn heaviest() -> [String; 5] {
    [
        list_of("0", 150_000),
        wide(98_000),
        list_of(&nested("[", "]", 20), 9_800),
        list_of(&nested(r#"{"a":"#, "}", 20), 5_000),
        list_of(r#"{"amount":1}"#, 66_000),
    ]
}

fn post(server: &Served, tool: &str, body: &str) -> (u16, Value) {
    let authorization = format!("Bearer {HTTP_TOKEN}");
    let headers = [
        ("authorization", authorization.as_str()),
        ("mcp-protocol-version", "2026-07-28"),
        ("mcp-method", "tools/call"),
        ("mcp-name", tool),
    ];
    let reply = server.fetch("POST /mcp", &headers, body);
    (reply.status, reply.messages().last().unwrap_or_default())
}

#[test]
fn a_line_that_is_not_json_gets_a_parse_error_with_its_id() {
    let (launch, platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    let not_utf8 =
        holding(5, r#""caf?""#).bytes().map(|byte| if byte == b'?' { 0xE9 } else { byte }).collect();
    for (line, id) in [
        (holding(1, "NaN").into_bytes(), json!(1)),
        (holding(2, "[-Infinity]").into(), json!(2)),
        (holding(3, "[1,]").into(), json!(3)),
        (holding(4, "\"a\tb\"").into(), json!(4)),
        (not_utf8, json!(5)),
        (br#"{"jsonrpc":"2.0","id":"six","method":"ping","params":{"a":"#.into(), json!("six")),
        (b"\xFF\xFE".into(), Value::Null),
        (b"hello".into(), Value::Null),
    ] {
        let reply = server.send(line).next();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(-32700)), "{reply}");
    }
    let reply = server.send("").send(" \r").send(r#"{"id":7,"method":"ping"}"#).next();
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!(7), &json!(-32600)));
    assert!(platform.take_received().is_empty());
    assert_eq!(outcome(&server.send(format!("\u{FEFF}{}\r", read(8))).next()), "ok");
}

#[test]
fn on_stdio_a_request_past_a_limit_is_refused_by_its_id() {
    let (launch, platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    assert_eq!(outcome(&server.send(call(0, "list_charges", r#"{"unknown":1}"#)).next()), "refused");
    let long = format!(r#""{}""#, "x".repeat(40 << 20));
    for (id, value) in too_heavy(14_000_000).iter().chain([&long]).enumerate() {
        let reply = server.send(holding(id, value)).next();
        assert_eq!((&reply["id"], outcome(&reply)), (&json!(id), "refused"));
        assert!(message(&reply).contains("limit of 16 MiB"), "{reply}");
    }
    let zeros = list_of("0", 1_000_000);
    let reply =
        server.send(format!(r#"{{"jsonrpc":"2.0","method":"ping","params":{{"a":{zeros}}},"id":9}}"#)).next();
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!(9), &json!(-32600)));
    assert_eq!(server.send(&zeros).next()["error"]["code"], -32600);
    server.send(format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{{"a":{zeros}}}}}"#));
    server.send(format!(r#"{{"jsonrpc":"2.0","id":10,"result":{{"a":{zeros}}}}}"#));
    assert!(platform.take_received().is_empty());
    assert_eq!(outcome(&server.send(read(11)).next()), "ok");
    assert_small(&server.child);
}

#[test]
fn json_that_is_sent_as_text_is_under_the_same_limit() {
    let (launch, platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    let text = Value::from(format!(r#"{{"lines":{}}}"#, list_of("0", 7_000_000)));
    let names = Value::from(list_of(r#""a""#, 2_500_000));
    for line in [
        charge(1, &text.to_string()),
        call(2, "create_charge", &format!(r#"{{"amount":{text},"confirm":true}}"#)),
        call(3, "list_charges", &format!(r#"{{"fields":{names}}}"#)),
    ] {
        assert_eq!(outcome(&server.send(line).next()), "refused");
    }
    assert!(platform.take_received().is_empty());
    assert_small(&server.child);
}

#[test]
fn many_values_under_long_names_are_refused() {
    let (launch, _platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    let amounts = list_of(r#"{"amount":"1.5"}"#, 60_000);
    let deep = format!("{}{amounts}{}", r#"{"a_long_name":"#.repeat(100), "}".repeat(100));
    assert_eq!(outcome(&server.send(holding(1, &deep)).next()), "refused");
    assert_small(&server.child);
}

#[test]
fn on_stdio_the_heaviest_writes_are_made_one_after_another() {
    let (launch, platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    let text = format!(r#""{}""#, "word ".repeat(3_300_000));
    let values = [&heaviest()[..], &[text]].concat();
    for (id, value) in values.iter().enumerate() {
        server.send(holding(id + 1, value));
    }
    for _ in &values {
        let mut reply = server.next();
        // On a busy machine, one may outlast its call.
        while outcome(&reply) == "running" {
            let id = reply["id"].as_u64().unwrap() as usize;
            reply = server.send(holding(id, &values[id - 1])).next();
        }
        assert_eq!(outcome(&reply), "ok", "{reply}");
        assert_small(&server.child);
    }
    let sent = platform.take_received();
    assert!(values.iter().all(|value| sent.iter().any(|request| request.text().contains(value))));
}

#[test]
fn a_file_as_large_as_arguments_may_be_is_uploaded() {
    let platform = Sandbox::start(paid).unwrap();
    let launch = under_cap(env!("CARGO_BIN_EXE_wire-mcp")).env("WIRE_API_URL", platform.url());
    let mut client = launch.env("WIRE_BEARER_TOKEN", crate::TOKEN).env("WIRE_APPROVAL", "client").start();
    // As a file's content, JSON is only text.
    let (encoded, json) = ("UE5H".repeat((4 << 20) - 1_000), list_of("0", 2_000_000));
    for (file, bytes) in [
        (json!({"content_base64": encoded}), "PNG".repeat(encoded.len() / 4)),
        (json!({"content": json}), json),
    ] {
        client.expect(
            "ok",
            "wire_call_operation",
            json!({"operation_id": "putBinary", "body": file, "confirm": true}),
        );
        assert!(platform.take_received()[0].body == bytes.as_bytes());
    }
    assert_small(&client.child);
}

#[test]
fn over_http_bodies_that_are_still_arriving_share_a_limit() {
    let (launch, _platform) = capped(paid);
    let server = launch.serve();
    let head = format!(
        "POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {HTTP_TOKEN}\r\ncontent-length: 4000000\r\n\r\n"
    );
    let unfinished = format!(r#"{head}{{"params":{{"a":"{}"#, "x".repeat(3_900_000));
    let send = || {
        let mut stream = std::net::TcpStream::connect(server.address).unwrap();
        stream.set_write_timeout(Some(Duration::from_secs(3))).unwrap();
        // Most are not read for now.
        let _ = stream.write_all(unfinished.as_bytes());
        stream
    };
    let _held = std::thread::scope(|scope| {
        [(); 100].map(|()| scope.spawn(send)).map(|sender| sender.join().unwrap())
    });
    assert_eq!(outcome(&post(&server, "list_charges", &read(0)).1), "ok");
    assert_small(&server.child);
}

#[test]
fn a_thousand_ordinary_writes_fit_in_one_call() {
    let (launch, _platform) = capped(paid);
    let mut server = Piped::start(&launch, Stdio::null());
    assert_eq!(outcome(&server.send(holding(1, &list_of(&wide(80), 1_000))).next()), "ok");
}

#[test]
fn over_http_a_request_past_a_limit_is_refused_by_its_id() {
    let (launch, platform) = capped(paid);
    let server = launch.serve();
    for (bytes, status) in [(3_800_000, 200), (4_400_000, 413)] {
        for (id, value) in too_heavy(bytes).iter().enumerate() {
            let (given, reply) = post(&server, "till_call_operation", &holding(id, value));
            assert_eq!((given, &reply["id"], outcome(&reply)), (status, &json!(id), "refused"));
        }
    }
    assert!(platform.take_received().is_empty());
    assert_small(&server.child);
}

#[test]
fn over_http_many_large_requests_at_once_take_turns_and_a_read_is_served() {
    let (launch, platform) = capped(paid);
    let server = &launch.serve();
    let (zeros, heavy) = (&list_of("0", 1_900_000), &heaviest()[2..4]);
    std::thread::scope(|scope| {
        let expect = |wanted, id, value| {
            scope.spawn(move || {
                assert_eq!(outcome(&post(server, "till_call_operation", &holding(id, value)).1), wanted)
            })
        };
        heavy.iter().enumerate().for_each(|(id, value)| drop(expect("ok", id + 1, value)));
        (0..12).for_each(|id| drop(expect("refused", id, zeros)));
        assert_eq!(outcome(&post(server, "list_charges", &read(0)).1), "ok");
    });
    assert_eq!(platform.take_received().len(), heavy.len() + 1);
    assert_small(&server.child);
}

#[test]
fn a_session_keeps_no_large_greeting() {
    let (launch, _platform) = capped(paid);
    let client = json!({"name": "x".repeat(100_000), "version": "0"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let greeting = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).to_string();
    let server = launch.serve();
    let reply = server.fetch("POST /mcp", &[("authorization", &format!("Bearer {HTTP_TOKEN}"))], &greeting);
    assert_eq!(reply.header("mcp-session-id"), None);
    assert!(reply.text().contains("limit of 64 KiB"));
}
