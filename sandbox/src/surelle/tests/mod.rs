mod merchant;
mod operator;

use serde_json::Value;

use crate::{Request, Response, StandIn};

/// A stand-in, and the headers that go with each request to it.
struct Caller<S> {
    platform: S,
    headers: Vec<(String, String)>,
}

impl<S: StandIn + Default> Caller<S> {
    fn new() -> Self {
        Self { platform: S::default(), headers: Vec::new() }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.headers.retain(|(other, _)| other != name);
        self.headers.push((name.to_owned(), value.to_owned()));
    }

    /// `line` leaves out `/api/v1`.
    fn send(&mut self, line: &str, body: Value) -> Response {
        let request =
            Request { headers: self.headers.clone(), ..Request::new(&line.replacen(' ', " /api/v1", 1)) };
        self.platform.handle(&request.with_json(&body))
    }

    fn get(&mut self, path: &str) -> Response {
        self.send(&format!("GET {path}"), Value::Null)
    }
}

/// The status and the first error's code, as in `403 admin_only`.
fn refusal(response: &Response) -> String {
    format!("{} {}", response.status, response.value()["errors"][0]["code"].as_str().unwrap_or("bare"))
}
