//! An MCP client that holds every tool result to the contract.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{Era, Launch};

/// Only so that a broken server fails a test instead of hanging it.
pub(crate) const PATIENCE: Duration = Duration::from_secs(120);
const MAX_ROUNDS: usize = 10;
const MAX_RESULT_CHARACTERS: usize = 25_000;
const ERRORS: [&str; 4] = ["needs_approval", "refused", "failed", "unknown"];

type Person = Box<dyn FnMut(&Value) -> Option<Value> + Send>;

/// What carries a client's messages to the server.
pub trait Wire {
    /// A server that has died shows as the end of its output.
    fn write(&mut self, message: Value);

    fn hang_up(&mut self) {}
}

impl Wire for Child {
    fn write(&mut self, message: Value) {
        let _ = self.stdin.as_mut().map(|stdin| stdin.write_all(format!("{message}\n").as_bytes()));
    }

    fn hang_up(&mut self) {
        let _ = self.kill();
        let _ = self.wait();
    }
}

pub struct Client<W: Wire = Child> {
    launch: Launch,
    /// The server's process, or the way to one that serves HTTP.
    pub child: W,
    incoming: Receiver<String>,
    stderr: Arc<NamedTempFile>,
    last_id: u64,
    early_replies: HashMap<u64, Value>,
    person: Person,
    /// What `initialize` answered, in the era that has it.
    pub greeting: Value,
    /// The parameters of every elicitation so far.
    pub questions: Vec<Value>,
    /// The method of every notification so far.
    pub notifications: Vec<String>,
}

/// A person's yes to an approval.
pub fn approve(_question: &Value) -> Option<Value> {
    Some(json!({"action": "accept", "content": {"approve": true}}))
}

pub fn decline(_question: &Value) -> Option<Value> {
    Some(json!({"action": "decline"}))
}

impl Client {
    pub(crate) fn connect(launch: Launch) -> Self {
        let stderr = NamedTempFile::new().expect("a temporary file");
        let log = stderr.reopen().expect("a temporary file");
        let mut child = launch
            .command()
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .expect("the server's binary");
        let (sender, incoming) = channel();
        let lines = BufReader::new(child.stdout.take().expect("a piped output")).lines();
        std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self::greet(launch, child, incoming, Arc::new(stderr))
    }

    /// Closes the server's input, and waits for it to end.
    pub fn close(&mut self) -> std::process::ExitStatus {
        self.child.wait().expect("a child process")
    }

    #[track_caller]
    pub fn content(result: &Value) -> Value {
        let content = &result["structuredContent"];
        assert_eq!(result["content"], json!([{"type": "text", "text": content.to_string()}]));
        assert!(content.to_string().chars().count() < MAX_RESULT_CHARACTERS);
        assert_eq!(
            result["isError"] == true,
            ERRORS.iter().any(|outcome| content["outcome"] == *outcome),
            "{content}"
        );
        content.clone()
    }
}

impl<W: Wire> Client<W> {
    pub(crate) fn greet(
        launch: Launch,
        child: W,
        incoming: Receiver<String>,
        stderr: Arc<NamedTempFile>,
    ) -> Self {
        let mut client = Self {
            launch,
            child,
            incoming,
            stderr,
            last_id: 0,
            early_replies: HashMap::new(),
            person: Box::new(|question| panic!("nobody expected the question {question}")),
            greeting: Value::Null,
            questions: Vec::new(),
            notifications: Vec::new(),
        };
        if client.launch.era == Era::Sessions {
            let params = json!({"protocolVersion": "2025-11-25", "capabilities": client.launch.capabilities, "clientInfo": info()});
            client.greeting = client.request("initialize", params).expect("a session");
            client.notify("notifications/initialized", json!({}));
        }
        client
    }

    /// Who answers elicitations, given their parameters. `None` is silence.
    pub fn answer_with(&mut self, person: impl FnMut(&Value) -> Option<Value> + Send + 'static) -> &mut Self {
        self.person = Box::new(person);
        self
    }

    /// The tool's result, as its `structuredContent`.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        match self.request("tools/call", json!({"name": tool, "arguments": arguments})) {
            Ok(result) => Client::content(&result),
            Err(error) => panic!("{tool}: {error}\n{}", self.stderr()),
        }
    }

    /// As [`Self::call`], asserting the outcome.
    #[track_caller]
    pub fn expect(&mut self, outcome: &str, tool: &str, arguments: Value) -> Value {
        let result = self.call(tool, arguments);
        assert_eq!(result["outcome"], outcome, "{tool}: {result}");
        result
    }

    pub fn tools(&mut self) -> Vec<Value> {
        let listed = self.request("tools/list", json!({})).expect("a list of tools");
        listed["tools"].as_array().expect("a list of tools").clone()
    }

    pub fn tool_names(&mut self) -> Vec<String> {
        self.tools().iter().filter_map(|tool| Some(tool["name"].as_str()?.to_owned())).collect()
    }

    /// The result, once every question has been answered; or the protocol's error.
    pub fn request(&mut self, method: &str, mut params: Value) -> Result<Value, Value> {
        for _ in 0..MAX_ROUNDS {
            let id = self.send(method, params.clone());
            let result = self.reply(id)?;
            let Some(requests) = result["inputRequests"].as_object() else { return Ok(result) };
            let answer =
                |(key, request): (&String, &Value)| Some((key.clone(), self.ask(&request["params"])?));
            params["inputResponses"] = requests.iter().filter_map(answer).collect();
            params["requestState"] = result["requestState"].clone();
        }
        panic!("{method} asks without end");
    }

    /// Sends a request without waiting. [`Self::reply`] takes its id.
    pub fn send(&mut self, method: &str, mut params: Value) -> u64 {
        if self.launch.era == Era::Stateless {
            let meta = &mut params["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
            meta["io.modelcontextprotocol/clientCapabilities"] = self.launch.capabilities.clone();
            meta["io.modelcontextprotocol/clientInfo"] = info();
        }
        self.last_id += 1;
        self.write(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.write(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// One round's result. If the server has died, the error is null.
    pub fn reply(&mut self, id: u64) -> Result<Value, Value> {
        loop {
            if let Some(mut reply) = self.early_replies.remove(&id) {
                return reply.get_mut("result").map(Value::take).ok_or_else(|| reply["error"].take());
            }
            let message = self.next_message();
            if message.is_null() {
                return Err(message);
            }
            match (message["method"].as_str(), message.get("id")) {
                (Some(method), None) => self.notifications.push(method.to_owned()),
                (Some(_), Some(id)) => {
                    if let Some(answer) = self.ask(&message["params"]) {
                        self.write(json!({"jsonrpc": "2.0", "id": id, "result": answer}));
                    }
                }
                (None, _) => {
                    drop(self.early_replies.insert(message["id"].as_u64().unwrap_or_default(), message))
                }
            }
        }
    }

    /// Whatever the server writes next, unanswered. Null if it has died.
    pub fn next_message(&mut self) -> Value {
        match self.incoming.recv_timeout(PATIENCE) {
            Ok(line) => serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON on stdout: {line}")),
            Err(RecvTimeoutError::Disconnected) => Value::Null,
            Err(RecvTimeoutError::Timeout) => panic!("no reply came\n{}", self.stderr()),
        }
    }

    /// All that the server has written there so far.
    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.stderr.path()).unwrap_or_default()
    }

    pub fn audit_lines(&self) -> Vec<Value> {
        self.stderr().lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    fn ask(&mut self, question: &Value) -> Option<Value> {
        self.questions.push(question.clone());
        (self.person)(question)
    }

    pub fn write(&mut self, message: Value) {
        self.child.write(message);
    }
}

impl<W: Wire> Drop for Client<W> {
    fn drop(&mut self) {
        self.child.hang_up();
    }
}

fn info() -> Value {
    json!({"name": "testbed", "version": "0"})
}
