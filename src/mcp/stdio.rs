//! MCP on standard input and output.

use std::sync::Arc;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use super::Handler;
use crate::Server;

/// Until the client closes the input.
pub async fn serve_stdio(server: Arc<Server>) -> Result<(), String> {
    match Handler::local(server).serve(rmcp::transport::io::stdio_pipes()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| error.to_string()),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(format!("The client did not start an MCP session: {error}.")),
    }
}
