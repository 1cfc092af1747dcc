//! Spreedly's payments API.

tillgate::include_server!("spreedly");

fn main() -> std::process::ExitCode {
    let app = tillgate::App::new(&generated::DEFINITION).stand_in(tillgate_sandbox::Spreedly::default);
    // The switch that Spreedly's own server has for its audit log.
    let is_silent = std::env::var("SPREEDLY_MCP_LOG_LEVEL")
        .is_ok_and(|level| level.trim().eq_ignore_ascii_case("silent"));
    if is_silent { app.default_value("AUDIT_LOG", "off") } else { app }.run()
}
