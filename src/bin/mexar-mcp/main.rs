//! MEXAR's money-changing and remittance API.

tillgate::include_server!("mexar");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION).stand_in(tillgate_sandbox::Mexar::default).run()
}
