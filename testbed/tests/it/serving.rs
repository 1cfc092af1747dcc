//! The spine: a call goes out as it should, and a mistake never stops the server.

use serde_json::json;
use tillgate_sandbox::{Request, Response};
use tillgate_testbed::{Era, approve};

use crate::{TOKEN, acme};

fn charges(_: &Request) -> Response {
    Response::json(200, &json!({"id": "ch_1", "amount": 1050, "currency": "eur"}))
}

#[test]
fn a_write_is_previewed_then_approved_then_made_once() {
    for era in Era::BOTH {
        let (launch, platform) = acme(charges);
        let mut client = launch.era(era).eliciting(&["form"]).start();
        let preview = client.expect("preview", "create_charge", json!({"amount": 1050, "currency": "eur"}));
        assert_eq!(preview["request"]["body"], json!({"amount": 1050, "currency": "eur"}));
        assert_eq!(preview["amount"], "10.50 EUR");
        assert!(platform.take_received().is_empty());

        let confirmed = json!({"amount": 1050, "currency": "eur", "confirm": true});
        let done = client.answer_with(approve).expect("ok", "create_charge", confirmed.clone());
        let again = client.expect("already_done", "create_charge", confirmed);
        assert_eq!((&again["write_id"], &again["data"]), (&done["write_id"], &done["data"]));
        assert_eq!(client.questions.len(), 1);
        let [sent] = &platform.take_received()[..] else { panic!("not one request") };
        assert_eq!(
            (sent.line(), sent.json(), sent.bearer()),
            ("POST /charges".into(), preview["request"]["body"].clone(), Some(TOKEN))
        );
    }
}

#[test]
fn each_mistake_is_named_and_the_server_goes_on() {
    let (launch, platform) = acme(charges);
    let read = json!({"operation_id": "getCharge", "path": {"id": "ch_1"}});
    let mut client = launch.start();
    let mut message =
        |outcome, tool, arguments| client.expect(outcome, tool, arguments)["message"].to_string();
    assert!(message("refused", "create_charge", json!({"ammount": 1})).contains("Did you mean `amount`?"));
    assert!(
        message("refused", "acme_read_operation", json!({"operation_id": "getCharg"}))
            .contains("Did you mean `getCharge`?")
    );
    assert!(
        message("refused", "acme_read_operation", json!({"operation_id": "createCharge"}))
            .contains("is a write")
    );
    assert_eq!(
        client.expect("ok", "acme_read_operation", read.clone())["amounts"],
        json!({"amount": "10.50 EUR"})
    );

    let without_token = launch.clone().env("ACME_BEARER_TOKEN", "${ACME_TOKEN}").start().expect(
        "refused",
        "acme_read_operation",
        read.clone(),
    );
    assert!(without_token["message"].to_string().contains("Set ACME_BEARER_TOKEN."));
    assert_eq!(platform.take_received().len(), 1);

    drop(platform);
    let down = client.expect("failed", "acme_read_operation", read);
    assert!(down["message"].to_string().contains("Could not connect to 127.0.0.1"), "{down}");
    assert_eq!(
        client.call("acme_search_operations", json!({"query": "list charges"}))["operations"][0]["id"],
        "listCharges"
    );
}
