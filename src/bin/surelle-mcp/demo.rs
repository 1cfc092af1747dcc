//! The writes that both Surelle servers show in their demos.

use tillgate::Demo;
use tillgate::serde_json::{Value, json};

pub fn writes() -> Demo {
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
