//! The server's own pages, for a person whom the MCP client can't reach.

mod browser;
mod page;

use std::collections::HashSet;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio::sync::OnceCell;

pub use browser::{has_browser, open_browser};

use super::connection::Connections;
use crate::model::{ApprovalId, Caller, Flow, Halt, Question, StoredQuestion, lock};
use crate::pipeline::Server;
use crate::pipeline::present::no_journal;
use crate::store::journal::Durability;

const MAX_CONNECTIONS: usize = 64;
/// An agent in a loop must not be able to bury a person in pages.
const MAX_PAGES: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Console {
    server: Arc<Server>,
    home: OnceCell<Home>,
    /// The approvals whose pages this process has put before a person.
    opened: Mutex<HashSet<ApprovalId>>,
}

/// Where the pages are served.
struct Home {
    url: String,
    /// If so, that listener checks the `Host`, which a proxy may have changed.
    is_on_mcp_listener: bool,
}

pub struct Link {
    pub url: String,
    /// False if this same question was open already.
    pub is_new: bool,
}

impl Console {
    pub fn new(server: Arc<Server>) -> Arc<Self> {
        Arc::new(Self { server, home: OnceCell::new(), opened: Mutex::default() })
    }

    /// Under `--http`, the pages are on the server's own listener, which people reach at this URL.
    pub fn routes_under(self: &Arc<Self>, url: &str, patience: Duration) -> Router {
        let _ = self.home.set(Home { url: url.to_owned(), is_on_mcp_listener: true });
        page::routes(self.clone(), patience)
    }

    /// Puts a question on a page of its own. The listener starts with the first.
    pub async fn publish(self: &Arc<Self>, question: &Question, _caller: &Caller) -> Flow<Link> {
        let home = self.home.get_or_try_init(|| self.listen()).await;
        let home = home.map_err(|error| Halt::refused(format!("The page could not be served: {error}.")))?;
        let link = |token: &str, is_new| Link { url: format!("{}{}{token}", home.url, page::PATH), is_new };
        let Some(StoredQuestion { id, .. }) = question.stored.clone() else {
            let opened = self.server.store.codes.open(question, self.server.guards.code_timeout());
            return opened
                .map(|opened| link(&opened.token, opened.is_new))
                .map_err(|crowded| Halt::refused(crowded.to_string()));
        };
        let (account, own) = (self.server.account(), id.clone());
        let looking = self.server.store.journal.transact(Durability::Written, move |ledger| {
            Ok((ledger.secret_for("page", &own.0), ledger.open_approvals(&account)?))
        });
        let (secret, open) = looking.await.map_err(no_journal)?;
        let mut opened = lock(&self.opened);
        opened.retain(|id| open.iter().any(|open| open.id == *id));
        if !opened.contains(&id) && opened.len() >= MAX_PAGES {
            return Err(Halt::refused(format!("{MAX_PAGES} questions are waiting for a person already.")));
        }
        Ok(link(&format!("{}.{secret}", id.0), opened.insert(id)))
    }

    /// Its page is no longer in front of anyone.
    pub fn retract(&self, question: &Question) {
        match &question.stored {
            Some(stored) => drop(lock(&self.opened).remove(&stored.id)),
            None => self.server.store.codes.withdraw(&question.binding),
        }
    }

    fn origin(&self) -> String {
        let url = self.home.get().and_then(|home| url::Url::parse(&home.url).ok());
        url.map(|url| url.origin().ascii_serialization()).unwrap_or_default()
    }

    fn answers_to(&self, host: Option<&str>) -> bool {
        self.home
            .get()
            .is_some_and(|home| home.is_on_mcp_listener || home.url.strip_prefix("http://") == host)
    }

    async fn listen(self: &Arc<Self>) -> std::io::Result<Home> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}", socket.local_addr()?);
        let router = page::routes(self.clone(), PATIENCE).fallback(async || page::refusal(page::GONE));
        tokio::spawn(Connections::new(router, MAX_CONNECTIONS, PATIENCE).accept(socket));
        Ok(Home { url, is_on_mcp_listener: false })
    }
}
