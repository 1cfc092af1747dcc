//! Spreedly's payments API.

use tillgate::{App, ConfigError, Variables};

tillgate::include_server!("spreedly");

fn main() -> std::process::ExitCode {
    App::new(&generated::DEFINITION).stand_in(tillgate_sandbox::Spreedly::default).configure(log_level).run()
}

/// The switch that Spreedly's own server has for its audit log.
fn log_level(variables: &mut Variables) -> Result<(), ConfigError> {
    if variables.text("MCP_LOG_LEVEL")?.is_some_and(|level| level.eq_ignore_ascii_case("silent")) {
        variables.set_default("AUDIT_LOG", "off");
    }
    Ok(())
}
