//! The payment lab: a ledger of synthetic money to try an agent on.

mod prompts;
mod resources;

tillgate::include_server!("payment_lab");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::PaymentLab::default)
        .extension(resources::Resources)
        .extension(prompts::Prompts)
        .run()
}
