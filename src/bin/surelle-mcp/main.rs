//! Surelle, for the operator of an organization.

tillgate::include_server!("surelle");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION).stand_in(tillgate_sandbox::SurelleOperator::default).run()
}
