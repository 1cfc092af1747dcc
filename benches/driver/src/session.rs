//! A client that adds as little as it can to what it measures.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// A call waits most of a minute before it answers `running`.
const MAX_REPEATS: usize = 60;

pub struct Session {
    child: Child,
    output: BufReader<ChildStdout>,
    last_id: u64,
    /// From spawn to the answer to the first `tools/list`.
    pub start: Duration,
    pub list_bytes: usize,
}

/// A request, and text that its answer must have: a fast error is no result.
pub struct Probe {
    pub method: &'static str,
    pub params: Value,
    pub expected: &'static str,
}

impl Probe {
    pub fn call(tool: &str, arguments: Value, expected: &'static str) -> Self {
        Self { method: "tools/call", params: json!({"name": tool, "arguments": arguments}), expected }
    }
}

impl Session {
    pub fn start(mut command: Command) -> Self {
        let log = tempfile::tempfile().unwrap();
        let spawned = Instant::now();
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let output = BufReader::with_capacity(1 << 16, child.stdout.take().unwrap());
        let mut session = Self { child, output, last_id: 0, start: Duration::ZERO, list_bytes: 0 };
        let params = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "0"}});
        session.time(&Probe { method: "initialize", params, expected: "serverInfo" });
        session.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n");
        let request = session.line(&Probe { method: "tools/list", params: json!({}), expected: "" });
        session.write(&request);
        session.list_bytes = session.read("inputSchema").len();
        session.start = spawned.elapsed();
        session
    }

    pub fn time(&mut self, probe: &Probe) -> Duration {
        self.time_together(probe, 1)
    }

    /// Sends the request `count` times at once, and waits for every answer.
    pub fn time_together(&mut self, probe: &Probe, count: usize) -> Duration {
        let requests: String = (0..count).map(|_| self.line(probe)).collect();
        let sent = Instant::now();
        self.write(&requests);
        (0..count).for_each(|_| _ = self.read(probe.expected));
        sent.elapsed()
    }

    pub fn result(&mut self, probe: &Probe) -> Value {
        let request = self.line(probe);
        self.write(&request);
        serde_json::from_str::<Value>(&self.read(probe.expected)).unwrap()["result"].take()
    }

    /// Repeats a call to one of our tools while it is `running`. It must end `ok`.
    pub fn finish(&mut self, tool: &str, arguments: Value) -> Value {
        let probe = Probe::call(tool, arguments, "outcome");
        let answer = (0..MAX_REPEATS)
            .map(|_| self.result(&probe)["structuredContent"].take())
            .find(|answer| answer["outcome"] != "running")
            .expect("the call to end");
        assert_eq!(answer["outcome"], "ok", "{answer}");
        answer
    }

    pub fn median(&mut self, runs: usize, probe: impl Fn(usize) -> Probe) -> Duration {
        median((0..runs).map(|run| self.time(&probe(run))))
    }

    pub fn peak_mib(&self) -> f64 {
        memory_mib(self.child.id(), "VmHWM")
    }

    pub fn resident_mib(&self) -> f64 {
        memory_mib(self.child.id(), "VmRSS")
    }

    fn line(&mut self, probe: &Probe) -> String {
        self.last_id += 1;
        json!({"jsonrpc": "2.0", "id": self.last_id, "method": probe.method, "params": probe.params})
            .to_string()
            + "\n"
    }

    fn write(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    fn read(&mut self, expected: &str) -> String {
        let mut line = String::new();
        while line.is_empty() || line.contains("\"method\":\"notifications/") {
            line.clear();
            assert_ne!(self.output.read_line(&mut line).unwrap(), 0, "the server stopped");
        }
        assert!(line.contains(expected), "no `{expected}` in {line:.600}");
        line
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn median(times: impl Iterator<Item = Duration>) -> Duration {
    let mut times: Vec<Duration> = times.collect();
    times.sort();
    times[times.len() / 2]
}

pub fn memory_mib(process: u32, field: &str) -> f64 {
    memory_mib_if_running(process, field).expect("a running process")
}

pub fn memory_mib_if_running(process: u32, field: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}
