tillgate::include_server!("ledger");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION).run()
}
