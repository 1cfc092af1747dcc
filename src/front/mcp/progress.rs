//! Progress, for a client that has asked for it.

use async_trait::async_trait;
use rmcp::model::{ProgressNotificationParam, ProgressToken};
use rmcp::service::RequestContext;
use rmcp::{Peer, RoleServer};

use crate::model::Progress;
use crate::pipeline::Reporter;

struct Notifier {
    peer: Peer<RoleServer>,
    token: ProgressToken,
}

pub fn reporter(request: &RequestContext<RoleServer>) -> Option<Box<dyn Reporter>> {
    Some(Box::new(Notifier { token: request.meta.get_progress_token()?, peer: request.peer.clone() }))
}

#[async_trait]
impl Reporter for Notifier {
    async fn report(&self, Progress { done, total, message }: Progress) {
        let mut notice =
            ProgressNotificationParam::new(self.token.clone(), done as f64).with_message(message);
        notice.total = total.map(|total| total.max(done) as f64);
        // A client that has gone loses nothing by it.
        let _ = self.peer.notify_progress(notice).await;
    }
}
