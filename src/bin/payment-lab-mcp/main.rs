//! The payment lab: a ledger of synthetic money to try an agent on.

mod prompts;
mod resources;

use tillgate::Demo;
use tillgate::serde_json::json;

tillgate::include_server!("payment_lab");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::PaymentLab::default)
        .extension(resources::Resources)
        .extension(prompts::Prompts)
        .demo(demo)
        .run()
}

fn demo() -> Demo {
    let royalty = |(payee, amount, title)| {
        let body = json!({"fromAccountId": "acc_004", "toAccountId": payee, "amount": amount, "type": "payment", "description": title});
        json!({"operation_id": "POST /transactions", "body": body})
    };
    let royalties = [
        ("acc_001", "1240.00", "Royalties: A Field Guide to Mosses"),
        ("acc_002", "385.50", "Royalties: Night Trains"),
        ("acc_003", "92.25", "Royalties: Salt and Citrus"),
    ];
    Demo::default()
        .with("DAILY_LIMIT", "5000.00 USD")
        .call(
            "refund_transaction",
            "Alice says that she had paid this rent in cash already.",
            json!({"id": "txn_002"}),
        )
        .batch("This quarter's royalties, from the statement that you sent me.", royalties.map(royalty))
}
