//! The console, as a browser with no script would use it.

mod approving;
mod local;
#[cfg(feature = "team")]
mod openid;
mod overseeing;
mod signing_in;

use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response, Sandbox};
use tillgate_testbed::{Client, HttpReply, HttpWire, Launch, Served};

const TEAM_TOKEN: &str = "the-whole-team-token";
const CHARGE: &str = "create_charge";
/// The platform books a charge of this amount, and drops its reply.
const UNLUCKY: u64 = 1_313;

/// A platform, and the amounts that it has been sent.
struct Books {
    _platform: Sandbox,
    amounts: Arc<Mutex<Vec<u64>>>,
}

impl Books {
    fn amounts(&self) -> Vec<u64> {
        let mut amounts = self.amounts.lock().unwrap().clone();
        amounts.sort();
        amounts
    }
}

fn acme() -> (Launch, Books) {
    let amounts = Arc::<Mutex<Vec<u64>>>::default();
    let booked = amounts.clone();
    let (launch, _platform) = crate::acme(move |request: &Request| {
        if request.path == "/charges/ch_1" {
            let payer = format!("Payer of {}", booked.lock().unwrap().len());
            return Response::json(
                200,
                &json!({"id": "ch_1", "amount": 900, "currency": "eur", "payer": payer}),
            );
        }
        if request.method == "GET" {
            return Response::json(200, &json!({"data": [{"id": "ch_1", "amount": 900, "currency": "eur"}]}));
        }
        let amount = request.json()["amount"].as_u64().unwrap();
        booked.lock().unwrap().push(amount);
        match amount {
            UNLUCKY => Response::dropped(),
            _ => Response::json(
                200,
                &json!({"id": format!("ch_{amount}"), "amount": amount, "currency": "eur"}),
            ),
        }
    });
    (launch.env("ACME_RETRY_COUNT", "0"), Books { _platform, amounts })
}

/// A server under `--http` whose approvers are ann, bob and cho.
struct Team {
    launch: Launch,
    server: Served,
    agent: Client<HttpWire>,
    books: Books,
}

impl Team {
    fn with(variables: &[(&str, &str)]) -> Self {
        let (launch, books) = acme();
        let approvers = launch.home().join("approvers");
        std::fs::write(&approvers, "ann\nbob\ncho\n").unwrap();
        let launch = launch.env("ACME_HTTP_TOKEN", TEAM_TOKEN).env("ACME_APPROVERS_FILE", approvers);
        let launch = variables.iter().fold(launch, |launch, (name, value)| launch.env(name, value));
        let server = launch.serve();
        Self { agent: server.client(TEAM_TOKEN), launch, server, books }
    }

    /// One yes is enough.
    fn small() -> Self {
        Self::with(&[("ACME_APPROVERS_NEEDED", "1")])
    }

    fn sign_in(&self, name: &str) -> Browser {
        invited(&self.launch, &self.server, name)
    }

    /// The path of the question's page.
    fn ask(&mut self, tool: &str, arguments: Value) -> String {
        page_of(&self.agent.expect("needs_approval", tool, arguments))
    }
}

fn page_of(waiting: &Value) -> String {
    format!("/console/approvals/{}", waiting["approval_id"].as_str().unwrap())
}

/// The path of a new invitation.
fn invite(launch: &Launch, name: &str) -> String {
    let ran = launch.run(&["invite", name]);
    ran.stdout.trim()[ran.stdout.find("/console/").unwrap_or_else(|| panic!("{ran:?}"))..].to_owned()
}

fn invited(launch: &Launch, server: &Served, name: &str) -> Browser {
    let mut browser = Browser::at(server.address);
    assert_eq!(browser.send("POST", &invite(launch, name), &[], "").status, 303);
    browser
}

fn charge(amount: u64) -> Value {
    json!({"amount": amount, "currency": "eur", "customer": format!("cus_{amount}"), "confirm": true})
}

fn batch(amounts: &[u64]) -> Value {
    let row = |amount| json!({"operation_id": "createCharge", "body": {"amount": amount, "currency": "eur", "customer": format!("cus_{amount}")}});
    json!({"calls": amounts.iter().map(row).collect::<Vec<_>>(), "confirm": true})
}

/// It keeps the last cookie that it was given.
#[derive(Clone)]
struct Browser {
    address: SocketAddr,
    cookie: String,
}

struct Page {
    status: u16,
    location: String,
    cookie: String,
    text: String,
}

impl Browser {
    fn at(address: SocketAddr) -> Self {
        Self { address, cookie: String::new() }
    }

    /// With the link's path.
    fn following(link: &str) -> (Self, String) {
        let (address, path) = link.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        (Self::at(address.parse().unwrap()), format!("/{path}"))
    }

    fn send(&mut self, method: &str, path: &str, headers: &[&str], body: &str) -> Page {
        let (mut stream, Self { address, cookie }) = (TcpStream::connect(self.address).unwrap(), &*self);
        let more: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        // HTTP/1.0, so that a download comes without chunks.
        let head = format!("{method} {path} HTTP/1.0\r\nhost: {address}\r\ncookie: {cookie}\r\n{more}");
        stream.write_all(format!("{head}content-length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
        let reply = HttpReply::read(stream).unwrap();
        let [location, cookie] =
            ["location", "set-cookie"].map(|name| reply.header(name).unwrap_or_default().to_owned());
        if let Some((pair, _)) = cookie.split_once(';') {
            self.cookie = pair.to_owned();
        }
        Page { status: reply.status, location, cookie, text: reply.text() }
    }

    fn get(&mut self, path: &str) -> Page {
        self.send("GET", path, &[], "")
    }

    /// Posts a form of the page at `from`, and follows where that leads.
    fn submit(&mut self, from: &str, to: &str, fields: &str) -> Page {
        let form = format!("token={}&{fields}", self.get(from).token());
        match self.send("POST", to, &[&format!("origin: http://{}", self.address)], &form) {
            Page { status: 303, location, .. } => self.get(&location),
            page => page,
        }
    }

    fn press(&mut self, path: &str, fields: &str) -> Page {
        self.submit(path, path, fields)
    }
}

impl Page {
    fn token(&self) -> &str {
        self.after(r#"name="token" value=""#).next().unwrap_or_else(|| panic!("no form in {}", self.main()))
    }

    /// Each attribute's value that starts so, without that start.
    fn after<'a>(&'a self, start: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.split(start).skip(1).filter_map(|rest| rest.split('"').next())
    }

    fn main(&self) -> &str {
        self.text.split_once("<main").map_or(&self.text, |(_, main)| main)
    }

    #[track_caller]
    fn says(&self, status: u16, words: &str) -> &Self {
        assert!(
            self.status == status && self.main().contains(words),
            "no {status} `{words}` in {} {}",
            self.status,
            self.main()
        );
        self
    }

    #[track_caller]
    fn lacks(&self, words: &str) -> &Self {
        assert!(!self.main().contains(words), "`{words}` in {}", self.main());
        self
    }
}
