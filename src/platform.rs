//! Where a platform's own behaviour joins the pipeline.

use async_trait::async_trait;
use serde_json::{Map, Value};

use crate::{Call, Context, Flow, Operation, Outcome, TokenSource};

/// Hooks around every call, by whichever route it came. They are listed in the order in which they run.
#[async_trait]
pub trait Platform: Send + Sync + 'static {
    /// Runs before the first request is read. An error stops the server.
    async fn start(&self, _context: &Context) -> Result<(), String> {
        Ok(())
    }

    /// What stands between this account and an operation, for search and describe.
    fn access(&self, _operation: &Operation) -> Option<Access> {
        None
    }

    /// May fill in the tenant, rewrite the input or refuse. The input is validated afterwards.
    async fn prepare(&self, _context: &Context, _call: &mut Call) -> Flow<()> {
        Ok(())
    }

    /// Where bearer tokens come from, on a platform that has its own sign-in.
    fn tokens(&self) -> Option<&dyn TokenSource> {
        None
    }

    /// What else the preview of a write and its approval should show. It may refuse the write.
    async fn advise(&self, _context: &Context, _call: &Call) -> Flow<Advice> {
        Ok(Advice::default())
    }

    /// Runs before a confirmed write is recorded. A sentence makes a person approve it, and tells them why.
    async fn admit(&self, _context: &Context, _call: &Call) -> Flow<Option<String>> {
        Ok(None)
    }

    /// Told when a person has approved a write.
    fn approved(&self, _context: &Context, _call: &Call) {}

    /// May add to the outcome of a request that was sent. Its data is masked already.
    async fn conclude(&self, _context: &Context, _call: &Call, _outcome: &mut Outcome) {}
}

/// A platform that the manifest describes in full.
pub(crate) struct Ordinary;

impl Platform for Ordinary {}

pub struct Access {
    pub label: String,
    /// Search leaves such an operation out unless it is asked for them.
    pub is_admin_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// Shown by name.
    pub facts: Map<String, Value>,
    pub warnings: Vec<String>,
}
