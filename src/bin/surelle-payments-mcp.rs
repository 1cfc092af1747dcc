//! Surelle, for a merchant: payments, payouts, refunds, payment links and saved cards.

tillgate::include_server!("surelle_payments");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION).stand_in(tillgate_sandbox::SurelleMerchant::default).run()
}
