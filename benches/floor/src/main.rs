//! Bare rmcp, reqwest and a static table. It validates, masks and records nothing.

use std::sync::OnceLock;

use rmcp::model::*;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

const PATHS: [(&str, &str); 2] = [("gists/get", "/gists/{id}"), ("GetChargesCharge", "/v1/charges/{id}")];

#[derive(Default)]
struct Floor {
    client: OnceLock<reqwest::Client>,
}

impl ServerHandler for Floor {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let schema = JsonObject::from_iter([("type".to_owned(), "object".into())]);
        Ok(ListToolsResult::with_all_items(vec![Tool::new("get", "Reads one thing.", schema)]))
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = params.arguments.unwrap_or_default();
        let text = |name| arguments.get(name).and_then(|value| value.as_str()).unwrap_or_default();
        let path = PATHS.iter().find(|(id, _)| *id == text("operation")).map_or("", |(_, path)| path);
        let url = std::env::var("API_BASE_URL").unwrap_or_default() + &path.replace("{id}", text("id"));
        let reply =
            async { self.client.get_or_init(reqwest::Client::new).get(url).send().await?.text().await };
        let reply = reply.await.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(CallToolResult::success(vec![ContentBlock::text(reply)]).into())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    Floor::default().serve(rmcp::transport::io::stdio_pipes()).await?.waiting().await?;
    Ok(())
}
