//! The platform that every contender calls: it answers at once, over keep-alive connections.

use serde_json::{Value, json};
use tillgate_sandbox::{Request, Response, Sandbox};

/// In every reply, so that a result can be checked for it.
pub const MARK: &str = "ch_3Nq7benchmark";

/// A `limit` of 1 or 10 gets a list of so many megabytes. Any other request gets one charge.
pub fn start() -> Sandbox {
    let one = charge().to_string();
    let list = |bytes: usize| {
        format!(
            r#"{{"object":"list","data":[{}],"has_more":true}}"#,
            vec![one.as_str(); bytes / one.len()].join(",")
        )
    };
    let (small, large) = (list(1_000_000), list(10_000_000));
    let platform = move |request: &Request| {
        let body = match request.parameter("limit").as_deref() {
            Some("1") => &small,
            Some("10") => &large,
            _ => &one,
        };
        Response::bytes(200, "application/json", body.clone())
    };
    Sandbox::start(platform).unwrap()
}

/// About 1.3 KB, with amounts to format and free text to look through.
pub fn charge() -> Value {
    let address = json!({"city": "Lisbon", "country": "PT", "line1": "Rua Augusta 24", "line2": null, "postal_code": "1100-053"});
    json!({
        "id": MARK, "object": "charge", "amount": 12950, "amount_captured": 12950, "amount_refunded": 0, "currency": "eur",
        "application_fee_amount": null, "balance_transaction": "txn_3Nq7kQ2eZvKYlo2C0xW1", "captured": true, "created": 1798761600,
        "billing_details": {"address": address, "email": "buyer@example.com", "name": "Sample Buyer", "phone": null},
        "customer": "cus_OdL4mZ8qTz1rXy", "description": "Order 48213: two notebooks and a fountain pen", "disputed": false,
        "failure_code": null, "failure_message": null, "livemode": false, "metadata": {"order": "48213", "channel": "web"},
        "outcome": {"network_status": "approved_by_network", "risk_level": "normal", "risk_score": 12, "seller_message": "Payment complete.", "type": "authorized"},
        "paid": true, "payment_intent": "pi_3Nq7kQ2eZvKYlo2C0aB9", "payment_method": "pm_1Nq7kP2eZvKYlo2CtQ3u",
        "payment_method_details": {"type": "card", "card": {
            "brand": "visa", "checks": {"address_line1_check": "pass", "cvc_check": "pass"}, "country": "PT", "exp_month": 8,
            "exp_year": 2031, "fingerprint": "Xt5EWLLDS7FJjR1c", "funding": "credit", "last4": "4242", "three_d_secure": null}},
        "receipt_url": "https://pay.example.com/receipts/CAcaFwoVYWNjdF8xMDMyRDgyZVp2S1lsbzJDKJ", "refunded": false,
        "statement_descriptor": "PAPER AND INK", "status": "succeeded",
    })
}
