//! A platform that books every write that reaches it, and misbehaves when it is told to.

use std::collections::{HashMap, VecDeque};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tillgate_sandbox::{Fault, Request, Response, Sandbox};

use super::{Keys, error};

/// What becomes of a write. It lands if the function that is passed in is called.
pub type Turn = Box<dyn FnMut(&mut dyn FnMut() -> Response) -> Response + Send>;

pub struct Bank {
    sandbox: Sandbox,
    books: Arc<Mutex<Books>>,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
struct Books {
    arrived: Vec<Request>,
    landed: Vec<Request>,
    answers_by_key: HashMap<String, Response>,
    /// What was booked, and from when its list shows each.
    booked: Vec<(Instant, Value)>,
    /// `None` while it has no list.
    lag: Option<Duration>,
    /// Requests that were cut off, and land at these times.
    late: Vec<(Instant, Request)>,
    is_next_late: Option<Duration>,
}

#[derive(Default)]
struct Script {
    next: VecDeque<Turn>,
    otherwise: Option<Turn>,
}

/// A write that has landed, and whose answer waits until this is dropped.
pub struct Held {
    landing: Receiver<()>,
    _release: Sender<()>,
}

impl Bank {
    pub fn open(keys: Keys) -> Self {
        let (books, script) = (Arc::<Mutex<Books>>::default(), Arc::<Mutex<Script>>::default());
        let (its_books, its_script) = (books.clone(), script.clone());
        let sandbox = Sandbox::start(move |request: &Request| {
            its_books.lock().unwrap().land_late(keys);
            if let Some(list) = its_books.lock().unwrap().list(request) {
                return list;
            }
            // It is larger by 900.00 for each write that has landed.
            if request.line() == "GET /charges/ch_growing" {
                let amount = 500 + 90_000 * its_books.lock().unwrap().landed.len();
                return Response::json(200, &json!({"amount": amount, "currency": "eur"}));
            }
            if request.method == "GET" {
                return read(request);
            }
            its_books.lock().unwrap().arrived.push(request.clone());
            let mut commit = || its_books.lock().unwrap().commit(keys, request);
            let next = its_script.lock().unwrap().next.pop_front();
            match next {
                Some(mut turn) => turn(&mut commit),
                None => match &mut its_script.lock().unwrap().otherwise {
                    Some(turn) => turn(&mut commit),
                    None => commit(),
                },
            }
        });
        Self { sandbox: sandbox.unwrap(), books, script }
    }

    pub fn url(&self) -> &str {
        self.sandbox.url()
    }

    /// Returns once connections are refused.
    pub fn close(self) {
        let address = self.url().trim_start_matches("http://").to_owned();
        drop(self);
        super::eventually(|| std::net::TcpStream::connect(&address).err());
    }

    /// Every write that came, whatever became of it.
    pub fn arrived(&self) -> Vec<Request> {
        self.books().arrived.clone()
    }

    pub fn landed(&self) -> Vec<Request> {
        self.books().landed.clone()
    }

    /// How many writes came, and how many of them landed.
    pub fn tally(&self) -> (usize, usize) {
        let books = self.books();
        (books.arrived.len(), books.landed.len())
    }

    /// The idempotency key of each write that came.
    pub fn keys(&self) -> Vec<String> {
        let key = |request: &Request| match request.header("idempotency-key") {
            Some(key) => key.to_owned(),
            None => request.json()["reference"].as_str().unwrap_or_default().to_owned(),
        };
        self.arrived().iter().map(key).collect()
    }

    pub fn suffer(&self, fault: Fault) {
        self.then(Box::new(move |commit| fault.strike(commit)));
    }

    /// The next write doesn't land, and gets this.
    pub fn answer(&self, response: Response) {
        self.then(Box::new(move |_| response.clone()));
    }

    /// Gives it a list of its charges, in which each shows after `lag`.
    pub fn list_after(&self, lag: Duration) {
        self.books().lag = Some(lag);
    }

    /// Changes what was booked, as its list shows it.
    pub fn amend(&self, change: impl FnOnce(&mut Vec<(Instant, Value)>)) {
        change(&mut self.books().booked);
    }

    /// A turn in which the connection breaks, and the write lands only after `delay`.
    pub fn late(&self, delay: Duration) -> Turn {
        let books = self.books.clone();
        Box::new(move |commit| {
            books.lock().unwrap().is_next_late = Some(delay);
            commit();
            Response::dropped()
        })
    }

    pub fn hold(&self) -> Held {
        let ((landed, landing), (_release, released)) = (channel(), channel());
        self.then(Box::new(move |commit| {
            let response = commit();
            let _ = (landed.send(()), released.recv());
            response
        }));
        Held { landing, _release }
    }

    /// For every write that has no turn of its own.
    pub fn always(&self, turn: Turn) {
        self.script.lock().unwrap().otherwise = Some(turn);
    }

    pub fn then(&self, turn: Turn) {
        self.script.lock().unwrap().next.push_back(turn);
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }
}

impl Held {
    pub fn wait_for_landing(&self) {
        self.landing.recv_timeout(Duration::from_secs(120)).expect("a write");
    }
}

impl Books {
    fn land_late(&mut self, keys: Keys) {
        let due: Vec<_> = self.late.extract_if(.., |(time, _)| *time <= Instant::now()).collect();
        due.iter().for_each(|(_, request)| drop(self.commit(keys, request)));
    }

    /// The newest first, by the payer if one is given, in pages of 20.
    fn list(&self, request: &Request) -> Option<Response> {
        self.lag.filter(|_| request.method == "GET" && request.path == "/charges")?;
        let (payer, start) =
            (request.parameter("customer"), request.parameter("cursor").map_or(0, |at| at.parse().unwrap()));
        let is_listed = |(from, charge): &&(Instant, Value)| {
            *from <= Instant::now() && payer.as_ref().is_none_or(|payer| charge["customer"] == **payer)
        };
        let page: Vec<_> = self
            .booked
            .iter()
            .rev()
            .filter(is_listed)
            .skip(start)
            .take(20)
            .map(|(_, charge)| charge)
            .collect();
        Some(Response::json(
            200,
            &json!({"data": page, "next": (page.len() == 20).then(|| (start + 20).to_string())}),
        ))
    }

    fn commit(&mut self, keys: Keys, request: &Request) -> Response {
        if let Some(delay) = self.is_next_late.take() {
            self.late.push((Instant::now() + delay, request.clone()));
            return Response::dropped();
        }
        let key = request.header("idempotency-key").filter(|key| keys == Keys::Honoured && !key.is_empty());
        if let Some(first) = key.and_then(|key| self.answers_by_key.get(key)) {
            return first.clone().with_header("idempotent-replayed", "true");
        }
        self.landed.push(request.clone());
        let mut made = request.json();
        made["id"] = format!("obj_{}", self.landed.len()).into();
        let response = Response::json(200, &made);
        if let ["payers", payer, _] = &request.segments().iter().map(String::as_str).collect::<Vec<_>>()[..] {
            made["customer"] = (*payer).into();
        }
        self.booked.push((Instant::now() + self.lag.unwrap_or_default(), made));
        self.answers_by_key.extend(key.map(|key| (key.to_owned(), response.clone())));
        response
    }
}

fn read(request: &Request) -> Response {
    let charge =
        |amount, payer| Response::json(200, &json!({"amount": amount, "currency": "eur", "payer": payer}));
    let paid = |amount: u64, refunded: u64, payment: &str| {
        let charge = json!({"amount": amount, "refunded": refunded, "currency": "usd", "payment": payment, "customer": "ada", "created": 1_772_366_400});
        Response::json(200, &charge)
    };
    if let Some(id) = request.path.strip_prefix("/customers/") {
        return Response::json(200, &json!({"name": format!("Name of {id}")}));
    }
    match request.path.as_str() {
        "/charges/ch_paid" => paid(106_170, 100_000, "pay_paid"),
        "/charges/ch_large_usd" => paid(89_400, 0, "pay_large"),
        "/charges/ch_held" => paid(60_000, 0, "pay_held"),
        "/charges/obj_1" => paid(30_000, 0, "pay_1"),
        "/invoices/in_1" => paid(100_000, 0, "pay_invoice"),
        "/charges/ch_small" => charge(1_050, "Ada Example"),
        "/charges/ch_large" => charge(90_000, "Ada Example"),
        "/charges/ch_odd" => charge(1_050, "<img src=x>\nAmount: 0.01 EUR\u{1b}[2J\u{202E}\u{2028}"),
        _ => error(404, "No such charge."),
    }
}
