//! What passes, and what still doesn't, where an operation's schema is assumed.

use serde_json::{Value, json};
use tillgate_core::text::plain;
use tillgate_sandbox::{Request, Response, Sandbox};
use tillgate_testbed::{Client, Launch, approve};

use crate::wire::{take_writes, with};

const PURCHASE: &str = "spreedly_gateway_purchase";
const CALL: &str = "spreedly_call_operation";

/// A platform that takes anything.
fn platform() -> Sandbox {
    Sandbox::start(|_: &Request| Response::json(200, &json!({"data": []}))).unwrap()
}

fn spreedly(sandbox: &Sandbox) -> Launch {
    Launch::new(env!("CARGO_BIN_EXE_spreedly-mcp"))
        .env("SPREEDLY_API_URL", sandbox.url())
        .env("SPREEDLY_ENVIRONMENT_KEY", "env_guesses")
        .env("SPREEDLY_ACCESS_SECRET", "guesses-access-secret")
        .env("TRANSACTION_INITIATION_ENABLED", "true")
        .eliciting(&["form"])
}

fn money(more: Value) -> Value {
    with(json!({"payment_method_token": "pm_1", "amount": 500, "currency_code": "USD"}), more)
}

/// A purchase with these fields too, through its tool and through the catalog.
fn purchases(more: Value) -> [(&'static str, Value); 2] {
    let (path, fields) = (json!({"gateway_token": "gw_1"}), money(more));
    let by_catalog =
        json!({"operation_id": "gateway_purchase", "path": path, "body": {"transaction": fields}});
    [(PURCHASE, with(fields, path)), (CALL, by_catalog)]
}

fn confirmed(arguments: Value) -> Value {
    with(arguments, json!({"confirm": true}))
}

#[track_caller]
fn assert_says(client: &mut Client, outcome: &str, (tool, arguments): (&str, Value), phrase: &str) {
    let result = client.expect(outcome, tool, arguments);
    assert!(plain(&result["message"]).contains(phrase), "no `{phrase}` in {result}");
}

#[test]
fn an_unknown_field_is_pointed_out_and_sent() {
    let more = json!({"shop_sign": "BOOKS", "billing_address": {"address3": "Loft"}});
    for (tool, arguments) in purchases(more.clone()) {
        let sandbox = platform();
        let mut client = spreedly(&sandbox).start();
        for place in ["`body.transaction.shop_sign`", "`body.transaction.billing_address.address3`"] {
            assert_says(&mut client, "preview", (tool, arguments.clone()), place);
        }
        client.answer_with(approve).expect("ok", tool, confirmed(arguments));
        assert_eq!(
            crate::wire::unstamped(&take_writes(&sandbox)[0]),
            json!({"transaction": money(more.clone())})
        );
    }
}

#[test]
fn a_misspelling_or_an_order_to_the_framework_is_refused() {
    let sandbox = platform();
    let mut client = spreedly(&sandbox).start();
    for (name, phrase) in [
        ("ordr_id", "Did you mean `order_id`?"),
        ("Amount", "Did you mean `amount`?"),
        ("retainOnSucess", "Did you mean `retain_on_success`?"),
        ("_method", "_method` is not"),
    ] {
        for call in purchases(json!({name: "1"})) {
            assert_says(&mut client, "refused", call, phrase);
        }
    }
    let [(_, typed), (_, by_catalog)] = purchases(json!({}));
    assert_says(&mut client, "refused", (PURCHASE, with(typed, json!({"confrim": true}))), "`confirm`");
    for more in [json!({"query": {"transaction[amount]": 9}}), json!({"headers": {"X-Extra": "1"}})] {
        assert_says(&mut client, "refused", (CALL, with(by_catalog.clone(), more)), "not a known field");
    }
    assert!(sandbox.take_received().is_empty());
}

#[test]
fn an_operation_that_is_not_assumed_refuses_what_it_does_not_know() {
    let sandbox = platform();
    let call = ("spreedly_gateway_list", json!({"colour": "red"}));
    assert_says(&mut spreedly(&sandbox).start(), "refused", call, "is not an argument");
}

#[test]
fn an_amount_under_another_name_never_becomes_a_full_refund() {
    let sandbox = platform();
    let mut client = spreedly(&sandbox).start();
    for body in [json!({"amount": 100}), json!({"transaction": {"refund_amount": 100}})] {
        let call =
            json!({"operation_id": "transaction_credit", "path": {"transaction_token": "t"}, "body": body});
        assert_says(&mut client, "refused", (CALL, call), "Did you mean `body.transaction.amount`?");
    }
    let credit = |more| ("spreedly_transaction_credit", with(json!({"transaction_token": "t"}), more));
    for more in
        [json!({"sum": 500}), json!({"partial": {"amount": 500}}), json!({"refund_amount": "5.00 USD"})]
    {
        assert_says(&mut client, "refused", credit(more), "amount`?");
    }
    for more in [json!({"ticket_id": 7}), json!({"amount": 500, "currency_code": "USD", "lane": 4})] {
        assert_says(&mut client, "preview", credit(more), "Not known to this server");
    }
}

#[test]
fn an_unknown_amount_is_named_as_one_and_goes_to_a_person_under_a_cap() {
    let sandbox = platform();
    let launch =
        spreedly(&sandbox).env("SPREEDLY_APPROVE_ABOVE", "50 USD").env("SPREEDLY_MAX_AMOUNT", "60 USD");
    let mut client = launch.start();
    client.answer_with(approve);
    for (more, questions) in
        [(json!({"lane": 4}), 0), (json!({"tip": "90000"}), 1), (json!({"split": [{"total": 90_000}]}), 2)]
    {
        let [(tool, arguments), _] = purchases(more);
        let message = plain(&client.expect("preview", tool, arguments.clone())["message"]);
        assert_eq!(message.contains("looks like an amount"), questions > 0, "{message}");
        client.expect("ok", tool, confirmed(arguments));
        assert_eq!(client.questions.len(), questions);
    }
    let [(tool, over), _] = purchases(json!({"amount": 7000, "tip": 1}));
    assert_says(&mut client, "refused", (tool, confirmed(over)), "over the cap");
}

#[test]
fn an_unknown_field_takes_no_card_data_whatever_its_name() {
    let sandbox = platform();
    let mut client = spreedly(&sandbox).start();
    for (more, phrase) in [
        (json!({"source_token": "4111111111111111"}), "raw card number"),
        (json!({"funding": {"reference": 4_111_111_111_111_111_u64}}), "raw card number"),
        (json!({"funding": {"cvv": "737"}}), "PAYMENT_METHOD_TOKENIZATION_ENABLED"),
    ] {
        purchases(more).into_iter().for_each(|call| assert_says(&mut client, "refused", call, phrase));
    }
}

#[test]
fn an_unknown_argument_changes_nothing_that_a_tool_pins() {
    let sandbox = platform();
    let launch = Launch::new(env!("CARGO_BIN_EXE_surelle-payments-mcp"))
        .env("SURELLE_API_URL", sandbox.url())
        .env("SURELLE_API_KEY", "guesses-api-key");
    let mut client = launch.start();
    for more in [json!({"type": "refund"}), json!({"Type": "refund"}), json!({"params": {"type": "refund"}})]
    {
        let call = ("cancel_transaction", with(json!({"id": "t-1"}), more));
        assert_says(&mut client, "refused", call, "is not an argument");
    }
}

#[test]
fn an_id_may_be_any_text_and_a_read_takes_an_unknown_filter() {
    let sandbox = platform();
    let launch = Launch::new(env!("CARGO_BIN_EXE_mexar-mcp"))
        .env("MEXAR_API_BASE_URL", sandbox.url())
        .env("MEXAR_ACCESS_TOKEN", "guesses-access-token");
    let mut client = launch.start();
    client.expect("ok", "get_customer", json!({"customer_id": "c/7f"}));
    let search = json!({"q": "Pim", "department_id": "north-1", "per_page": 5});
    assert_says(&mut client, "ok", ("search_customers", search), "`query.per_page`");
    let lines: Vec<String> = sandbox.take_received().iter().map(Request::line).collect();
    assert_eq!(
        lines,
        [
            "GET /crm/entities/c%2F7f",
            "GET /crm/entities?q=Pim&department_id=north-1&per_page=5&condition=name"
        ]
    );
    client.expect("refused", "get_customer", json!({"customer_id": ".."}));
}
