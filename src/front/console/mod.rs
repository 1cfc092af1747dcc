//! The console: the server's own pages, for the people who approve and oversee what an agent does.

mod answer;
mod approvals;
mod browser;
mod exports;
mod history;
mod limits;
mod reply;
mod sign_in;
mod site;
mod words;
mod writes;

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;

pub use browser::{has_browser, open_browser};
#[cfg(feature = "team")]
pub use sign_in::Challenge;
pub use sign_in::{INVITATION_LIFETIME, IdentityProvider, invitation};

use self::site::{ANSWER_PATH, CONSOLE_PATH, Door, Site};
use super::connection::Connections;
use crate::model::{ApprovalId, Caller, Flow, Halt, Question, StoredQuestion, lock, random_token};
use crate::pipeline::Server;
use crate::pipeline::present::no_journal;
use crate::store::journal::Durability;

const MAX_CONNECTIONS: usize = 64;
/// An agent in a loop must not be able to bury a person in pages.
const MAX_PAGES: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);
/// Start-up has the machine to itself for so long.
const HEAD_START: Duration = Duration::from_millis(100);
const BETWEEN_TRIES: Duration = Duration::from_secs(1);

pub struct Console {
    server: Arc<Server>,
    /// Under `--http`, where people reach the server's own listener.
    public_url: OnceLock<String>,
    /// Those on loopback where this process serves the console.
    ports: tokio::sync::Mutex<Vec<u16>>,
    /// It opens the console on those ports. It is in the link, since a cookie would go to every port of loopback.
    secret: OnceLock<String>,
    /// The approvals whose pages this process has put before a person.
    opened: Mutex<HashSet<ApprovalId>>,
}

pub struct Link {
    pub url: String,
    /// False if this same question was open already.
    pub is_new: bool,
}

impl Console {
    pub fn new(server: Arc<Server>) -> Arc<Self> {
        Arc::new(Self {
            server,
            public_url: OnceLock::new(),
            ports: Default::default(),
            secret: OnceLock::new(),
            opened: Mutex::default(),
        })
    }

    /// Under `--http`, the pages are on the server's own listener, which people reach at this URL.
    pub fn routes_under(
        &self,
        url: &str,
        provider: Option<Box<dyn IdentityProvider>>,
        patience: Duration,
    ) -> Router {
        let _ = self.public_url.set(url.to_owned());
        Site::new(self.server.clone(), url, Door::SignIn(provider), patience).routes()
    }

    /// Under `--http`, where people reach the server.
    pub fn public_url(&self) -> Option<&str> {
        self.public_url.get().map(String::as_str)
    }

    /// The link that opens the console on loopback, for as long as this process runs.
    pub async fn secret_link(&self) -> std::io::Result<String> {
        Ok(format!("{}{CONSOLE_PATH}/{}", local_url(self.port(0).await?), self.secret()))
    }

    /// Puts a question on a page of its own. The listener starts with the first.
    pub async fn publish(self: &Arc<Self>, question: &Question, caller: &Caller) -> Flow<Link> {
        let unserved = |error| Halt::refused(format!("The page could not be served: {error}."));
        let Some(StoredQuestion { id, .. }) = question.stored.clone() else {
            let home = match self.public_url() {
                Some(url) => url.to_owned(),
                None => local_url(self.port(0).await.map_err(unserved)?),
            };
            let opened = self.server.store.codes.open(question, caller, self.server.guards.code_timeout());
            let opened = opened.map_err(|crowded| Halt::refused(crowded.to_string()))?;
            return Ok(Link { url: format!("{home}{ANSWER_PATH}/{}", opened.token), is_new: opened.is_new });
        };
        if let Some(home) = self.public_url() {
            // It carries no power: whoever opens it must sign in.
            let url = format!("{home}{CONSOLE_PATH}/approvals/{}", id.0);
            return Ok(Link { url, is_new: lock(&self.opened).insert(id) });
        }
        let (journal, account) = (&self.server.store.journal, self.server.account());
        let open = journal.transact(Durability::Written, move |ledger| ledger.open_approvals(&account));
        let open = open.await.map_err(no_journal)?;
        let earlier = open.iter().find(|open| open.id == id).and_then(|open| open.port.try_into().ok());
        let (port, own) = (self.port(earlier.unwrap_or(0)).await.map_err(unserved)?, id.clone());
        let noting = journal.transact(Durability::Written, move |ledger| {
            ledger.note_port(&own, port).map(|()| answer::token_for(ledger, &own))
        });
        let token = noting.await.map_err(no_journal)?;
        let mut opened = lock(&self.opened);
        opened.retain(|id| open.iter().any(|open| open.id == *id));
        if !opened.contains(&id) && opened.len() >= MAX_PAGES {
            return Err(Halt::refused(format!("{MAX_PAGES} questions are waiting for a person already.")));
        }
        Ok(Link { url: format!("{}{ANSWER_PATH}/{token}", local_url(port)), is_new: opened.insert(id) })
    }

    /// Its page is no longer in front of anyone.
    pub fn retract(&self, question: &Question) {
        match &question.stored {
            Some(stored) => drop(lock(&self.opened).remove(&stored.id)),
            None => self.server.store.codes.withdraw(&question.binding),
        }
    }

    /// Listens where the pages of waiting questions were opened, so that a tab outlives the process that opened it.
    /// That process may have yet to stop, so a port that is taken is tried for as long as its question waits.
    pub async fn reopen_pages(self: Arc<Self>) {
        tokio::time::sleep(HEAD_START).await;
        let journal = &self.server.store.journal;
        while journal.exists() {
            let account = self.server.account();
            let open = journal.transact(Durability::Written, move |ledger| ledger.open_approvals(&account));
            let Ok(open) = open.await else { return };
            let (mut ports, mut is_done) = (self.ports.lock().await, true);
            for port in open.iter().filter_map(|open| u16::try_from(open.port).ok()) {
                if port != 0 && !ports.contains(&port) {
                    is_done &= self.listen(port).await.map(|port| ports.push(port)).is_ok();
                }
            }
            drop(ports);
            if is_done {
                return;
            }
            tokio::time::sleep(BETWEEN_TRIES).await;
        }
    }

    fn secret(&self) -> &str {
        self.secret.get_or_init(random_token)
    }

    /// The one that is wanted if it can be had, and otherwise any that is served. 0 wants none.
    async fn port(&self, wanted: u16) -> std::io::Result<u16> {
        let mut ports = self.ports.lock().await;
        if let Some(port) = ports.iter().find(|port| wanted == 0 || **port == wanted) {
            return Ok(*port);
        }
        let port = match (self.listen(wanted).await, ports.first()) {
            (Ok(port), _) => port,
            (Err(_), Some(port)) => return Ok(*port),
            (Err(_), None) => self.listen(0).await?,
        };
        ports.push(port);
        Ok(port)
    }

    async fn listen(&self, port: u16) -> std::io::Result<u16> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let port = socket.local_addr()?.port();
        let door = Door::SecretLink(self.secret().to_owned());
        let router = Site::new(self.server.clone(), &local_url(port), door, PATIENCE).routes();
        let router = router.fallback(async || reply::Problem::not_found());
        tokio::spawn(Connections::new(router, MAX_CONNECTIONS, PATIENCE).accept(socket));
        Ok(port)
    }
}

fn local_url(port: u16) -> String {
    format!("http://{}:{port}", Ipv4Addr::LOCALHOST)
}
