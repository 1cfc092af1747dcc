//! What no client can take more of than its share.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use super::*;

#[test]
fn a_body_past_the_limit_is_refused_whether_or_not_its_length_is_told() {
    let (launch, _platform) = with_token(charges);
    let server = launch.serve();
    assert_eq!(server.fetch("POST /mcp", &[AUTHORIZED, ("content-length", "4194305")], "").status, 413);
    let chunked = format!("400001\r\n{}\r\n0\r\n\r\n", " ".repeat(0x40_0001));
    assert_eq!(
        server.fetch("POST /mcp", &[AUTHORIZED, ("transfer-encoding", "chunked")], &chunked).status,
        413
    );
    let at_the_limit = INITIALIZE.to_owned() + &" ".repeat(0x40_0000 - INITIALIZE.len());
    assert_eq!(server.fetch("POST /mcp", &[AUTHORIZED], &at_the_limit).status, 200);
    assert_eq!(server.fetch("POST /mcp", &[AUTHORIZED], "{not json").status, 400);
}

#[test]
fn a_client_that_stops_halfway_is_let_go() {
    let (launch, _platform) = with_token(charges);
    let server = launch.env("ACME_HTTP_CLIENT_TIMEOUT", "1000").serve();
    let mut half_a_head = TcpStream::connect(server.address).unwrap();
    half_a_head.write_all(b"POST /mcp HTTP/1.1\r\nhost: localh").unwrap();
    assert_eq!(server.fetch("POST /mcp", &[AUTHORIZED, ("content-length", "100")], "{").status, 408);
    half_a_head.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    assert_eq!(half_a_head.read(&mut [0]).unwrap(), 0);
}

#[test]
fn only_a_caller_with_the_token_keeps_a_connection() {
    let (launch, _platform) = with_token(charges);
    let (server, staying) = (launch.serve(), ("connection", "keep-alive"));
    assert_eq!(initialize(&server, &[staying]).header("connection"), Some("close"));
    assert_eq!(initialize(&server, &[staying, AUTHORIZED]).header("connection"), None);
}

#[test]
fn a_connection_past_the_limit_is_told_to_come_back() {
    let (launch, _platform) = with_token(charges);
    let server = launch.env("ACME_HTTP_MAX_CONNECTIONS", "2").serve();
    let held = [(); 2].map(|()| TcpStream::connect(server.address).unwrap());
    let refused = initialize(&server, &[AUTHORIZED]);
    assert_eq!((refused.status, refused.header("retry-after")), (503, Some("1")));
    drop((held, refused));
    eventually(|| initialize(&server, &[AUTHORIZED]).status == 200);
}

#[test]
fn a_call_past_the_limit_is_refused_and_an_answer_to_a_question_is_not() {
    let (launch, _platform) = with_token(charges);
    let server = launch.eliciting(&["form"]).env("ACME_HTTP_MAX_CALLS", "1").serve();
    let (mut client, mut other) = (server.client(TEAM_TOKEN), server.client(TEAM_TOKEN));
    client.answer_with(move |question| {
        let busy = other.expect("refused", "get_charge", a_charge_id());
        assert!(busy["message"].to_string().contains("Try again shortly"));
        tillgate_testbed::approve(question)
    });
    client.expect("ok", "create_charge", charge(1050));
    assert_eq!(client.questions.len(), 1);
    client.expect("ok", "get_charge", a_charge_id());
}

#[test]
fn a_session_past_the_limit_ends_the_one_longest_unused() {
    let (launch, _platform) = with_token(charges);
    let server = launch.env("ACME_HTTP_MAX_SESSIONS", "2").serve();
    let ask = |line, client: &Client<HttpWire>, body| {
        server.fetch(line, &[AUTHORIZED, ("mcp-session-id", client.child.session())], body).status
    };
    let (mut used, unused) = (server.client(TEAM_TOKEN), server.client(TEAM_TOKEN));
    used.tools();
    let newest = server.client(TEAM_TOKEN);
    assert_eq!([&used, &unused, &newest].map(|client| ask("POST /mcp", client, PING)), [200, 404, 200]);

    assert_eq!(ask("DELETE /mcp", &newest, ""), 200);
    let last = server.client(TEAM_TOKEN);
    assert_eq!([&used, &newest, &last].map(|client| ask("POST /mcp", client, PING)), [200, 404, 200]);
}

#[test]
fn a_client_that_never_reads_its_replies_is_let_go() {
    let (launch, _platform) = with_token(charges);
    let server = launch.env("ACME_HTTP_CLIENT_TIMEOUT", "1000").serve();
    // The reply repeats the id.
    let body = INITIALIZE.replace(r#""id": 1"#, &format!(r#""id": "{}""#, "x".repeat(1 << 20)));
    let request = format!(
        "POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {TEAM_TOKEN}\r\ncontent-length: {}\r\n\
        content-type: application/json\r\naccept: application/json, text/event-stream\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(server.address).unwrap();
    stream.set_write_timeout(Some(Duration::from_secs(60))).unwrap();
    // Once it has given up, the server discards all that it is sent for half a second.
    let error = (0..20_000).find_map(|_| stream.write_all(request.as_bytes()).err()).unwrap();
    assert!(matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset), "{error}");
}
