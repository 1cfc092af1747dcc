//! The runtime as any generated server has it, tested through small servers of our own.

mod command_line;
mod console;
mod http;
#[cfg(target_os = "linux")]
mod limits;
mod query;
mod record;
mod replies;
mod requests;
mod serving;
mod writes;

use tillgate_sandbox::{Sandbox, StandIn};
use tillgate_testbed::Launch;

const TOKEN: &str = "acme-secret-token";

/// The Acme server, and the platform that it calls.
fn acme(platform: impl StandIn) -> (Launch, Sandbox) {
    let sandbox = Sandbox::start(platform).unwrap();
    let launch = Launch::new(env!("CARGO_BIN_EXE_acme-mcp"))
        .env("ACME_API_URL", sandbox.url())
        .env("ACME_BEARER_TOKEN", TOKEN);
    (launch, sandbox)
}
