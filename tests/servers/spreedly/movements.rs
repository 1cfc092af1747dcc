//! Which writes move the same money, what a state means, and what the day's limit counts.

use serde_json::{Value, json};
use tillgate_core::text::plain;
use tillgate_sandbox::{Fault, Request, Response, Sandbox, Spreedly, StandIn};
use tillgate_testbed::{Client, decline};

use super::{ADMINISTRATION, PURCHASE, TRANSACTIONS, charge, connect, launch, stand_in};
use crate::wire::{last_question, take_writes, with};

/// Its person is asked only about what is unusual, and says no.
fn unattended(sandbox: &Sandbox) -> Client {
    let launch = launch(sandbox, &[TRANSACTIONS]).env("SPREEDLY_APPROVAL", "client");
    let mut client = launch.env("SPREEDLY_DAILY_LIMIT", "500 USD").start();
    client.answer_with(decline);
    client
}

/// Every write gets this status, and a transaction in this state that has not succeeded.
fn ending_in(status: u16, state: &'static str) -> Sandbox {
    let mut spreedly = Spreedly::default();
    let transaction = json!({"transaction": {"token": "txn_purchase", "succeeded": false, "state": state}});
    let answer = move |request: &Request| match request.method.as_str() {
        "GET" => spreedly.handle(request),
        _ => Response::json(status, &transaction),
    };
    Sandbox::start(answer).unwrap()
}

fn order(id: &str) -> Value {
    with(charge("pm_visa"), json!({"order_id": id}))
}

#[test]
fn an_order_in_doubt_is_the_same_movement_at_another_gateway_or_on_another_card() {
    let sandbox = stand_in();
    let mut client = unattended(&sandbox);
    sandbox.inject(Fault::ErrorBefore);
    let first = plain(&client.expect("unknown", PURCHASE, order("A-1"))["write_id"]);
    client.expect("ok", PURCHASE, order("A-2"));
    assert!(client.questions.is_empty());

    let elsewhere = json!({"gateway_token": "gw_stripe"});
    for (tool, change) in [
        (PURCHASE, elsewhere.clone()),
        ("spreedly_gateway_authorize", elsewhere),
        (PURCHASE, json!({"payment_method_token": "pm_cached"})),
    ] {
        client.expect("refused", tool, with(order("A-1"), change));
        let question = last_question(&mut client);
        assert!(question.contains("may already have happened") && question.contains(&first), "{question}");
    }
    assert_eq!(take_writes(&sandbox).len(), 2);
}

#[test]
fn only_a_state_known_as_a_refusal_is_failed() {
    for (status, state, outcome) in [
        (200, "gateway_processing_pending", "pending"),
        (202, "gateway_processing_pending", "pending"),
        (422, "gateway_processing_pending", "pending"),
        (200, "held_for_orbit", "unknown"),
        (422, "held_for_orbit", "unknown"),
        (200, "failed", "failed"),
        (200, "gateway_processing_failed", "failed"),
        (422, "gateway_setup_failed", "failed"),
    ] {
        let sandbox = ending_in(status, state);
        let mut client = unattended(&sandbox);
        client.expect(outcome, PURCHASE, charge("pm_visa"));
        client.call(PURCHASE, charge("pm_visa"));
        assert_eq!(take_writes(&sandbox).len(), if outcome == "failed" { 2 } else { 1 }, "{state}");
    }
}

#[test]
fn a_sync_is_ok_whatever_state_it_finds_and_can_be_made_again() {
    for state in ["gateway_processing_result_unknown", "gateway_processing_failed", "pending"] {
        let sandbox = ending_in(200, state);
        let mut client = unattended(&sandbox);
        for _ in 0..2 {
            let sync = json!({"transaction_token": "txn_purchase", "confirm": true});
            let result = client.expect("ok", "spreedly_transaction_update", sync);
            assert!(plain(&result["message"]).contains(state), "{result}");
        }
        assert_eq!(take_writes(&sandbox).len(), 2);
    }
}

#[test]
fn a_hold_counts_once_and_a_void_frees_it() {
    let sandbox = stand_in();
    let mut client = unattended(&sandbox);
    let of = |id: &str, amount: u32| with(order(id), json!({"amount": amount}));
    for (id, ending) in [("A-1", "spreedly_transaction_void"), ("A-2", "spreedly_transaction_capture")] {
        let hold = client.expect("ok", "spreedly_gateway_authorize", of(id, 30_000));
        client.expect("refused", PURCHASE, of("A-3", 20_001));
        let token = &hold["data"]["transaction"]["token"];
        client.expect("ok", ending, json!({"transaction_token": token, "confirm": true}));
    }
    client.expect("refused", PURCHASE, of("A-3", 20_001));
    client.expect("ok", PURCHASE, of("A-3", 20_000));
    let uncounted = json!({"transaction_token": "txn_authorization", "confirm": true});
    client.expect("refused", "spreedly_transaction_capture", uncounted.clone());
    client.expect("ok", "spreedly_transaction_void", uncounted);
    assert!(client.questions.is_empty());
}

#[test]
fn an_approval_says_who_what_and_how_much() {
    let (sandbox, mut client) = connect(&[TRANSACTIONS, ADMINISTRATION]);
    client.answer_with(decline);
    let refund = json!({"transaction_token": "txn_purchase", "amount": 500, "currency_code": "USD"});
    let credentials = json!({"gateway_token": "gw_stripe", "credentials": {"login": "another-account"}});
    for (tool, arguments, phrases) in [
        (PURCHASE, order("A-1"), ["Charge 10.50 USD to Ada Moreno, for order A-1", "Environment: test"]),
        (
            "spreedly_transaction_credit",
            refund,
            ["Refund 5.00 USD to Ada Moreno, of 50.00 USD", "Environment: test"],
        ),
        (
            "spreedly_gateway_update",
            credentials,
            ["Change the connection to the processor stripe", "later payments go to"],
        ),
    ] {
        client.expect("refused", tool, with(arguments, json!({"confirm": true})));
        let question = last_question(&mut client);
        assert!(phrases.iter().all(|phrase| question.contains(phrase)), "{question}");
        assert!(!question.contains("another-account"), "{question}");
    }
    assert!(take_writes(&sandbox).is_empty());
}
