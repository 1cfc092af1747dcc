//! The sessions of the older protocol era. Each belongs to the caller who opened it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, Method, StatusCode};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{SessionId, SessionManager};

use super::Rejection;
use crate::model::{Caller, lock};

const HEADER: &str = "mcp-session-id";
/// Long, since not every client starts a new session by itself. The limit on their number bounds memory.
const IDLE_TIMEOUT: Duration = Duration::from_secs(12 * 3_600);

pub struct Sessions {
    manager: Arc<LocalSessionManager>,
    uses: Mutex<HashMap<SessionId, Use>>,
    limit: usize,
}

struct Use {
    /// `None` until the client has been given the session's id.
    owner: Option<String>,
    last: Instant,
}

impl Sessions {
    pub fn new(limit: usize) -> Self {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(IDLE_TIMEOUT);
        manager.session_config.sse_retry = None;
        // Kept for replay, replies would pile up with the rate of calls. The journal replays a write's.
        manager.session_config.completed_cache_ttl = Duration::ZERO;
        Self { manager: Arc::new(manager), uses: Mutex::default(), limit }
    }

    pub fn manager(&self) -> Arc<LocalSessionManager> {
        self.manager.clone()
    }

    /// To anyone else, a session doesn't exist.
    pub fn check_owner(&self, request: &HeaderMap, caller: &Caller) -> Result<(), Rejection> {
        let Some(id) = session_id(request) else { return Ok(()) };
        let mut uses = lock(&self.uses);
        let own = uses.get_mut(id).filter(|used| used.owner.as_ref() == Some(&caller.name));
        own.map(|used| used.last = Instant::now()).ok_or_else(|| {
            Rejection::new(StatusCode::NOT_FOUND, "There is no such session. Start a new one.")
        })
    }

    /// Clients often leave without closing theirs, so past the limit a new session ends an old one.
    pub async fn note_opened(&self, response: &HeaderMap, caller: Caller) {
        let Some(id) = session_id(response) else { return };
        let surplus = {
            let open = self.manager.sessions.read().await;
            let mut uses = lock(&self.uses);
            uses.retain(|id, _| open.contains_key(id));
            for id in open.keys() {
                uses.entry(id.clone()).or_insert_with(|| Use { owner: None, last: Instant::now() });
            }
            uses.insert(id.into(), Use { owner: Some(caller.name), last: Instant::now() });
            let over = uses.len().saturating_sub(self.limit);
            (0..over).filter_map(|_| take_least_missed(&mut uses)).collect::<Vec<_>>()
        };
        for id in surplus {
            let _ = self.manager.close_session(&id).await;
        }
    }
}

/// rmcp answers a DELETE with 202, which the Python client takes for a failure. The session has ended by then.
pub fn confirm_end(method: &Method, status: &mut StatusCode) {
    if method == Method::DELETE && *status == StatusCode::ACCEPTED {
        *status = StatusCode::OK;
    }
}

/// The longest unused session of whoever has the most, so that one caller can't push out the others.
fn take_least_missed(uses: &mut HashMap<SessionId, Use>) -> Option<SessionId> {
    let mut counts: HashMap<&Option<String>, usize> = HashMap::new();
    uses.values().for_each(|used| *counts.entry(&used.owner).or_default() += 1);
    let (id, _) = uses.iter().max_by_key(|(_, used)| (counts[&used.owner], std::cmp::Reverse(used.last)))?;
    uses.remove_entry(&id.clone()).map(|(id, _)| id)
}

fn session_id(headers: &HeaderMap) -> Option<&str> {
    headers.get(HEADER).map(|value| value.to_str().unwrap_or_default())
}
