//! MCP on standard input and output.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::Handler;
use super::masked::Masked;
use crate::Server;

/// Above the limit on arguments, whose refusal says what is wrong.
const MAX_LINE_BYTES: usize = 32 << 20;

/// Until the client closes the input.
pub async fn serve_stdio(server: Arc<Server>) -> Result<(), String> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let lines = AsyncRwTransport::new_server(input, output).with_max_line_length(MAX_LINE_BYTES);
    let transport = Masked(lines, server.clone());
    match Handler::local(server).serve(transport).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("The client did not start an MCP session: {error}.")),
    }
}
