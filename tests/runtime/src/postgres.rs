//! The PostgreSQL on loopback that `TILLGATE_TEST_DATABASE` names, and a way to it that can be broken.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};

pub const DATABASE_VARIABLE: &str = "TILLGATE_TEST_DATABASE";

/// The URL of an empty schema, which has a journal and a lock of its own.
pub fn new_database() -> String {
    let url =
        std::env::var(DATABASE_VARIABLE).expect("a URL such as postgres://user:password@127.0.0.1:5432/name");
    let name = format!("test_{:x}", std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()));
    psql(&url, &format!("CREATE SCHEMA {name}"));
    format!("{url}?options=-csearch_path%3D{name}")
}

/// What the statement answers, a row to a line.
pub fn psql(url: &str, statement: &str) -> String {
    let ran = Command::new("psql").args(["-XqAt", "-c", statement, url]).output().expect("psql");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8_lossy(&ran.stdout).trim().to_owned()
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Line {
    #[default]
    Up,
    /// Every connection is closed.
    Down,
    /// Connections stay open, and nothing passes.
    Stalled,
    /// Stalls in place of passing on the first message to the database that has this text.
    StallingAt(&'static str),
    /// What the database answers is lost.
    Deaf,
    /// Goes deaf at the first message to the database that has this text.
    DeafAfter(&'static str),
}

/// Passes on what a server and its database say to each other.
pub struct Relay {
    /// The database's URL, by way of the relay.
    pub url: String,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    line: Mutex<Line>,
    changed: Condvar,
}

impl Relay {
    pub fn to(url: &str) -> Self {
        let address =
            url.split(['@', '/']).find(|part| part.parse::<SocketAddr>().is_ok()).expect("an address");
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let own = listener.local_addr().expect("an address").to_string();
        let (state, target) = (Arc::<State>::default(), address.to_owned());
        // In the clear, so that the relay can tell the statements apart.
        let relay = Self { url: url.replace(address, &own) + "&sslmode=disable", state: state.clone() };
        std::thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let far = TcpStream::connect(&target).expect("the database");
                let (near, far) = (Arc::new(near), Arc::new(far));
                for (from, to, is_answer) in [(near.clone(), far.clone(), false), (far, near, true)] {
                    let state = state.clone();
                    std::thread::spawn(move || state.pass_on(&from, &to, is_answer));
                }
            }
        });
        relay
    }

    pub fn set(&self, line: Line) {
        *self.state.line.lock().expect("no panic") = line;
        self.state.changed.notify_all();
    }

    pub fn is_stalled(&self) -> bool {
        *self.state.line.lock().expect("no panic") == Line::Stalled
    }
}

impl State {
    fn pass_on(&self, mut from: &TcpStream, mut to: &TcpStream, is_answer: bool) {
        let (mut buffer, _) = ([0; 16_384], to.set_nodelay(true));
        loop {
            let length = from.read(&mut buffer).unwrap_or(0);
            let mut line = self.line.lock().expect("no panic");
            let has = |text| String::from_utf8_lossy(&buffer[..length]).contains(text);
            match *line {
                Line::StallingAt(text) if has(text) => *line = Line::Stalled,
                Line::DeafAfter(text) if has(text) => *line = Line::Deaf,
                Line::Deaf if is_answer && length > 0 => continue,
                _ => {}
            }
            let line = *self.changed.wait_while(line, |line| *line == Line::Stalled).expect("no panic");
            if length == 0 || line == Line::Down || to.write_all(&buffer[..length]).is_err() {
                let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
                return;
            }
        }
    }
}
