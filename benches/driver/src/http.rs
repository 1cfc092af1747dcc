//! One replica under 64 clients that read as fast as they are answered.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::platform::MARK;
use crate::session::memory_mib;
use crate::{Bench, ms};

const CLIENTS: usize = 64;
const DURATION: Duration = Duration::from_secs(60);
const TOKEN: &str = "a-token-for-the-benchmark-alone-0123456789";

pub fn run(bench: &Bench) {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let mut server = bench
        .server("stripe")
        .args(["--http", &address])
        .env("STRIPE_HTTP_TOKEN", TOKEN)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(500));
    let (mut times, errors, early_mib) = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|_| scope.spawn(|| client(&address))).collect();
        std::thread::sleep(DURATION / 6);
        let early_mib = memory_mib(server.id(), "VmRSS");
        let results: Vec<(Vec<Duration>, usize)> =
            clients.into_iter().map(|client| client.join().unwrap()).collect();
        let errors: usize = results.iter().map(|(_, errors)| errors).sum();
        (results.into_iter().flat_map(|(times, _)| times).collect::<Vec<_>>(), errors, early_mib)
    });
    times.sort();
    println!(
        "\n### Over HTTP\n\n{} reads a second from {CLIENTS} clients for {} s, with {errors} errors; p50 {} ms, p99 {} ms. \
        Memory: {early_mib:.1} MiB after 10 s and {:.1} MiB at the end.",
        times.len() as u64 / DURATION.as_secs(),
        DURATION.as_secs(),
        ms(times[times.len() / 2]),
        ms(times[times.len() * 99 / 100]),
        memory_mib(server.id(), "VmRSS"),
    );
    server.kill().and_then(|()| server.wait()).unwrap();
}

/// The time of each read, and how many failed.
fn client(address: &str) -> (Vec<Duration>, usize) {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let arguments = json!({"operation_id": "GetChargesCharge", "path": {"charge": "ch_1"}});
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "stripe_read_operation", "arguments": arguments, "_meta": meta}}).to_string();
    let request = format!(
        "POST /mcp HTTP/1.1\r\nHost: {address}\r\nAuthorization: Bearer {TOKEN}\r\nContent-Type: application/json\r\n\
        Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\n\
        Mcp-Name: stripe_read_operation\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut connection = BufReader::new(TcpStream::connect(address).unwrap());
    let (mut times, mut errors, began) = (Vec::new(), 0, Instant::now());
    while began.elapsed() < DURATION {
        let sent = Instant::now();
        connection.get_mut().write_all(request.as_bytes()).unwrap();
        let head = connection.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
        let length = head.filter_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).last();
        let mut reply = vec![0; length.expect("a reply of known length")];
        connection.read_exact(&mut reply).unwrap();
        times.push(sent.elapsed());
        errors += usize::from(!String::from_utf8_lossy(&reply).contains(MARK));
    }
    (times, errors)
}
