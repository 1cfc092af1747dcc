//! Surelle, for a merchant: payments, payouts, refunds, payment links and saved cards.

#[path = "surelle-mcp/demo.rs"]
mod demo;

tillgate::include_server!("surelle_payments");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::SurelleMerchant::default)
        .demo(demo::writes)
        .run()
}
