//! `<p>_query`, against a platform that pages in every way.

mod export;
mod paging;
mod platform;
mod slow;
mod sql;
mod tables;

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response, Sandbox};
use tillgate_testbed::{Client, Launch};

fn launch(platform: &Sandbox) -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_ledger-mcp"))
        .env("LEDGER_API_URL", platform.url())
        .env("LEDGER_RATE", "1000000")
}

/// A server whose tables `c` and `r` have the rows that the test gives.
struct Books {
    client: Client,
    launch: Launch,
    platform: Sandbox,
    rows: Arc<Mutex<[Value; 2]>>,
}

impl Books {
    fn with(c: Value, r: Value) -> Self {
        let rows = Arc::new(Mutex::new([c, r]));
        let current = rows.clone();
        let platform = Sandbox::start(move |request: &Request| {
            Response::json(
                200,
                &json!({"data": current.lock().unwrap()[usize::from(request.path == "/other")]}),
            )
        });
        let platform = platform.unwrap();
        let launch = launch(&platform);
        Self { client: launch.start(), launch, platform, rows }
    }

    fn of(c: Value) -> Self {
        Self::with(c, json!([]))
    }

    fn ask(&mut self, mut arguments: Value) -> Value {
        arguments["tables"] =
            json!({"c": {"operation_id": "GET /whole"}, "r": {"operation_id": "GET /other"}});
        self.client.call("ledger_query", arguments)
    }

    #[track_caller]
    fn rows(&mut self, sql: &str) -> Value {
        let answer = self.ask(json!({"sql": sql}));
        assert_eq!(
            (&answer["outcome"], &answer["complete"]),
            (&json!("ok"), &json!(true)),
            "{sql}: {answer}"
        );
        answer["rows"].clone()
    }

    #[track_caller]
    fn refuses(&mut self, sql: &str, reason: &str) {
        let answer = self.ask(json!({"sql": sql}));
        assert_eq!(answer["outcome"], "refused", "{sql}: {answer}");
        assert!(answer["message"].as_str().unwrap().contains(reason), "{sql}: {answer}");
    }
}

fn charges() -> Value {
    json!([
        {"id": "a", "amount": 900, "fee": 30, "currency": "usd", "customer": "ann", "rate": 1.5},
        {"id": "b", "amount": 10050, "fee": 0, "currency": "usd", "customer": "ann"},
        {"id": "c", "amount": 500, "fee": 0, "currency": "jpy", "customer": "ken"},
        {"id": "d", "amount": 2000, "fee": 0, "currency": "usd", "customer": "bob"},
    ])
}
