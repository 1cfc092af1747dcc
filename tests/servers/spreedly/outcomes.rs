//! How Spreedly's answers are told, and who must agree first.

use serde_json::json;
use tillgate_core::text::plain;
use tillgate_sandbox::{Fault, Response, Sandbox};
use tillgate_testbed::{approve, decline};

use super::{PURCHASE, TRANSACTIONS, charge, connect, launch, stand_in};
use crate::wire::{take_writes, with};

#[test]
fn a_decline_gives_its_transaction_token() {
    let (_sandbox, mut client) = connect(&[TRANSACTIONS]);
    for (method, status) in [("pm_declined_402", 402), ("pm_declined", 422)] {
        let result = client.expect("failed", PURCHASE, charge(method));
        assert_eq!(result["status"], status);
        assert!(plain(&result["message"]).contains("The card was declined."), "{result}");
        let token = json!({"transaction_token": result["transaction_token"]});
        let shown = client.expect("ok", "spreedly_transaction_show", token);
        assert_eq!(shown["data"]["transaction"]["payment_method"]["token"], method);
    }
}

#[test]
fn a_422_gives_its_field_errors() {
    let (_sandbox, mut client) = connect(&[]);
    let change =
        json!({"payment_method_token": "pm_visa", "payment_method": {"year": 2001}, "confirm": true});
    let result = client.expect("failed", "spreedly_payment_method_update", change);
    assert_eq!(result["status"], 422);
    assert_eq!(result["field_errors"], json!([{"field": "year", "message": "year has passed"}]));
}

#[test]
fn a_429_gives_its_wait() {
    let busy = |_: &_| {
        Response::json(429, &json!({"errors": [{"key": "errors.limit", "message": "Slow down."}]}))
            .with_header("retry-after", "120")
    };
    let sandbox = Sandbox::start(busy).unwrap();
    let mut client = launch(&sandbox, &[TRANSACTIONS]).start();
    client.answer_with(approve);
    for (tool, arguments) in [("spreedly_gateway_list", json!({})), (PURCHASE, charge("pm_visa"))] {
        let result = client.expect("failed", tool, arguments);
        assert_eq!((&result["status"], &result["retry_after"]), (&json!(429), &json!(120)));
    }
    assert_eq!(take_writes(&sandbox).len(), 1);
}

#[test]
fn succeeded_false_fails_a_write_and_not_a_read() {
    let (_sandbox, mut client) = connect(&[TRANSACTIONS]);
    let arguments = json!({"sca_provider_key": "sca_books", "payment_method_token": "pm_declined", "browser_info": "e30=", "confirm": true});
    let result = client.expect("failed", "spreedly_sca_authenticate", arguments);
    assert_eq!(result["status"], 201);
    assert!(plain(&result["message"]).contains("not authenticated"), "{result}");
    let read = client.expect(
        "ok",
        "spreedly_transaction_show",
        json!({"transaction_token": result["transaction_token"]}),
    );
    assert_eq!(read["data"]["transaction"]["succeeded"], false);
}

#[test]
fn a_charge_that_waits_for_3ds_is_pending_until_it_is_completed() {
    let (sandbox, mut client) = connect(&[TRANSACTIONS]);
    let transaction = client.expect("pending", PURCHASE, charge("pm_3ds"))["data"]["transaction"].clone();
    assert_eq!(transaction["succeeded"], false);
    assert_eq!(transaction["checkout_url"], "https://checkout.example.com/pay?step=1");
    client.expect("already_done", PURCHASE, charge("pm_3ds"));
    assert_eq!(take_writes(&sandbox).len(), 1);
    client.expect(
        "ok",
        "spreedly_transaction_complete",
        json!({"transaction_token": transaction["token"], "confirm": true}),
    );

    // The state decides, where the status is an ordinary 201.
    let arguments = json!({"sca_provider_key": "sca_books", "payment_method_token": "pm_3ds", "browser_info": "e30=", "confirm": true});
    assert_eq!(client.expect("pending", "spreedly_sca_authenticate", arguments)["status"], 201);
}

#[test]
fn a_charge_whose_result_is_unknown_is_never_sent_again() {
    for (method, fault) in [("pm_timeout", None), ("pm_visa", Some(Fault::ErrorBefore))] {
        let (sandbox, mut client) = connect(&[TRANSACTIONS]);
        fault.into_iter().for_each(|fault| sandbox.inject(fault));
        for _ in 0..2 {
            assert_eq!(
                client.expect("unknown", PURCHASE, charge(method))["check_with"],
                "gateway_list_transactions"
            );
        }
        assert_eq!(take_writes(&sandbox).len(), 1);
    }
}

#[test]
fn a_charge_whose_reply_is_lost_is_found_by_its_stamp() {
    for fault in [Fault::DropReply, Fault::ErrorAfter] {
        let (sandbox, mut client) = connect(&[TRANSACTIONS]);
        sandbox.inject(fault);
        assert_eq!(client.expect("ok", PURCHASE, charge("pm_visa"))["settled_by"], "evidence");
        client.expect("already_done", PURCHASE, charge("pm_visa"));
        assert_eq!(take_writes(&sandbox).len(), 1);
    }
}

#[test]
fn a_person_sees_the_amount_and_whose_card_it_is_and_can_say_no() {
    let (sandbox, mut client) = connect(&[TRANSACTIONS]);
    client.answer_with(decline);
    let cases = [
        (PURCHASE, charge("pm_visa"), "Amount: 10.50 USD"),
        (PURCHASE, with(charge("pm_visa"), json!({"currency_code": "JPY"})), "Amount: 1050 JPY"),
        (
            "spreedly_transaction_credit",
            json!({"transaction_token": "txn_purchase", "confirm": true}),
            "Amount: 50.00 USD",
        ),
    ];
    for (tool, arguments, amount) in cases {
        client.expect("refused", tool, arguments);
        let sheet = plain(&client.questions.pop().unwrap()["message"]);
        assert!(sheet.contains(amount) && sheet.contains("Ada Moreno"), "{sheet}");
    }
    assert!(take_writes(&sandbox).is_empty());
}

#[test]
fn the_originals_log_level_silences_the_audit_log() {
    let sandbox = stand_in();
    let log = |level| {
        let mut client = launch(&sandbox, &[]).env("SPREEDLY_MCP_LOG_LEVEL", level).start();
        client.expect("ok", "spreedly_gateway_list", json!({}));
        client.audit_lines()
    };
    assert_eq!(log("silent"), [json!(null); 0]);
    let line = log("info").remove(0);
    assert_eq!(
        json!([line["tool"], line["account"], line["status"]]),
        json!(["spreedly_gateway_list", "env_sandbox", 200])
    );
    assert!(line["request_id"].is_string());
}
