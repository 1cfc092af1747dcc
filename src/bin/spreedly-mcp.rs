//! Spreedly's payments API.

use tillgate::serde_json::json;
use tillgate::{App, ConfigError, Demo, Variables};

tillgate::include_server!("spreedly");

fn main() -> std::process::ExitCode {
    App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::Spreedly::default)
        .configure(log_level)
        .demo(demo)
        .run()
}

/// The switch that Spreedly's own server has for its audit log.
fn log_level(variables: &mut Variables) -> Result<(), ConfigError> {
    if variables.text("MCP_LOG_LEVEL")?.is_some_and(|level| level.eq_ignore_ascii_case("silent")) {
        variables.set_default("AUDIT_LOG", "off");
    }
    Ok(())
}

fn demo() -> Demo {
    let refund = json!({"transaction_token": "txn_purchase", "amount": 1500, "currency_code": "USD"});
    let renewal = |(order, amount)| {
        let transaction = json!({"payment_method_token": "pm_visa", "amount": amount, "currency_code": "USD", "order_id": order});
        json!({"operation_id": "gateway_purchase", "path": {"gateway_token": "gw_test"}, "body": {"transaction": transaction}})
    };
    Demo::default()
        .with("TRANSACTION_INITIATION_ENABLED", "true")
        .with("DAILY_LIMIT", "2000.00 USD")
        .call("spreedly_transaction_credit", "One of the three books arrived damaged.", refund)
        .batch(
            "The invoices that fell due today.",
            [("INV-201", 4900), ("INV-202", 12000), ("INV-203", 2450)].map(renewal),
        )
}
