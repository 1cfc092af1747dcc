//! Surelle, for a merchant: payments, payouts, refunds, payment links and saved cards.

use tillgate::Demo;
use tillgate::serde_json::{Value, json};

tillgate::include_server!("surelle_payments");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::SurelleMerchant::default)
        .demo(demo)
        .run()
}

fn demo() -> Demo {
    let refund = json!({"id": "00000000-0000-4000-a000-a00000000001", "amount": "5000"});
    Demo::default()
        .with("DAILY_LIMIT", "2000.00 USD")
        .call("refund_transaction", "The customer sent back one item of three.", refund)
        .batch(
            "This week's payouts to sellers.",
            [("DE89370400440532013000", "48000"), ("NL91ABNA0417164300", "12550")].map(payout),
        )
}

fn payout((account, amount): (&str, &str)) -> Value {
    let params = json!({"type": "payout", "amount": amount, "currency": "USD", "env": "test", "money_storage": {"bank_account": account}});
    json!({"operation_id": "POST /api/v1/transactions", "body": {"params": params}})
}
