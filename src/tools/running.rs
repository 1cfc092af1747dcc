//! Work that has outlasted its call. The same call again picks it up.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::future::BoxFuture;

use crate::model::{Digest, lock};
use crate::pipeline::Context;

/// From the last call that waited for it.
const KEPT_FOR: Duration = Duration::from_secs(300);

pub struct Work<T> {
    /// The work's own, which a call's end doesn't cancel.
    pub context: Context,
    pub result: BoxFuture<'static, T>,
}

pub struct Running<T>(Arc<Mutex<Kept<T>>>);

type Kept<T> = HashMap<Digest, (Instant, Work<T>)>;

impl<T> Default for Running<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Send + 'static> Running<T> {
    /// `key` is worked out only if anything is running.
    pub fn take(&self, key: impl FnOnce() -> Digest) -> Option<Work<T>> {
        let mut kept = lock(&self.0);
        if kept.is_empty() { None } else { kept.remove(&key()).map(|(_, work)| work) }
    }

    /// If nobody comes back for it, a read is given up. Writes go on, and get their audit lines.
    pub fn keep(&self, key: Digest, Work { context, result }: Work<T>, is_read: bool) {
        let (own, kept, since) = (context.for_work(), self.0.clone(), Instant::now());
        let going_on = context.server.lifecycle.calls.spawn(async move {
            let result = result.await;
            own.log_traces();
            result
        });
        let result = Box::pin(async { going_on.await.expect("work that is kept is never aborted") });
        lock(&kept).insert(key.clone(), (since, Work { context, result }));
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR).await;
            let mut kept = lock(&kept);
            if kept.get(&key).is_some_and(|(last, _)| *last == since)
                && let Some((_, work)) = kept.remove(&key).filter(|_| is_read)
            {
                work.context.cancelled.cancel();
            }
        });
    }
}
