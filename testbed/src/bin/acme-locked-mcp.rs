//! Acme with one more tool, which asks a person for a code and then says that the tools have changed.

use tillgate::secrecy::ExposeSecret;
use tillgate::{Arguments, CodeEntry, Context, Extension, Flow, Server, ToolResult, ToolSpec};

tillgate::include_server!("acme");

struct Lock;

#[tillgate::async_trait]
impl Extension for Lock {
    fn tools(&self, _: &Server) -> Vec<ToolSpec> {
        vec![ToolSpec::new("unlock", "Asks for a code.", r#"{"type": "object"}"#)]
    }

    async fn call_tool(&self, context: &Context, _: &str, _: Arguments) -> Flow<ToolResult> {
        let code = context.ask_code("To unlock Acme.", CodeEntry::Page)?;
        context.server.announce_tools();
        Ok(serde_json::json!({"is_open": code.expose_secret() == "246810"}).into())
    }
}

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION).extension(Lock).run()
}
