//! Progress, for a client that has asked for it.

use std::sync::atomic::{AtomicU64, Ordering};

use async_trait::async_trait;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

use crate::model::Progress;
use crate::pipeline::Reporter;

struct Notifier {
    peer: Peer<RoleServer>,
    token: ProgressToken,
    /// The protocol wants each figure to be higher than the last.
    least: AtomicU64,
}

pub fn reporter(request: &RequestContext<RoleServer>) -> Option<Box<dyn Reporter>> {
    Some(Box::new(Notifier {
        token: request.meta.get_progress_token()?,
        peer: request.peer.clone(),
        least: 0.into(),
    }))
}

#[async_trait]
impl Reporter for Notifier {
    async fn report(&self, Progress { done, total, message }: Progress) {
        let done = done.max(self.least.load(Ordering::Relaxed));
        self.least.store(done + 1, Ordering::Relaxed);
        let mut notice =
            ProgressNotificationParam::new(self.token.clone(), done as f64).with_message(message);
        notice.total = total.map(|total| total.max(done) as f64);
        // A client that has gone loses nothing by it.
        let _ = self.peer.notify_progress(notice).await;
    }
}
