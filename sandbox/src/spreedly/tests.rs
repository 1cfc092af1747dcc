use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::*;

const PURCHASE: &str = "POST /gateways/gw_test/purchase.json";

impl Spreedly {
    /// A null body is none.
    fn send(&mut self, line: &str, body: Value) -> Response {
        let pair = BASE64_STANDARD.encode(format!("{ENVIRONMENT_KEY}:{ACCESS_SECRET}"));
        let request = Request::new(&line.replacen(" /", " /v1/", 1))
            .with_header("authorization", &format!("Basic {pair}"));
        self.handle(&if body.is_null() { request } else { request.with_json(&body) })
    }

    /// The status, and the transaction's state.
    fn attempt(&mut self, line: &str, body: Value) -> String {
        let response = self.send(line, body);
        format!("{} {}", response.status, store::text(&response.value()["transaction"], "state"))
    }

    fn get(&mut self, target: &str) -> Value {
        self.send(&format!("GET {target}"), Value::Null).value()
    }

    /// One field of each item in a list.
    fn column(&mut self, target: &str, field: &str) -> Vec<Value> {
        let reply = self.get(target);
        let items = reply.as_object().unwrap().values().next().unwrap().as_array().unwrap();
        items.iter().map(|item| item[field].clone()).collect()
    }

    /// The attributes that a 422 names.
    fn faults(&mut self, line: &str, body: Value) -> Vec<Value> {
        let response = self.send(line, body);
        assert_eq!(response.status, 422);
        response.value()["errors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|error| error["attribute"].clone())
            .collect()
    }
}

fn payment(method: &str) -> Value {
    json!({"transaction": {"payment_method_token": method, "amount": 1000, "currency_code": "USD"}})
}

fn dollars(amount: u64) -> Value {
    json!({"transaction": {"amount": amount, "currency_code": "USD"}})
}

fn card(number: &str, year: &str) -> Value {
    json!({"payment_method": {"credit_card": {"full_name": "Ada Moreno", "number": number, "month": "1", "year": year}}})
}

#[test]
fn every_read_has_something_to_show_from_the_start() {
    let paths = "gateways gateways/gw_test gateways_options gateways/gw_test/transactions transactions \
        transactions/txn_purchase payment_methods payment_methods/pm_visa payment_methods/pm_visa/transactions \
        payment_methods/pm_visa/events payment_methods/events payment_methods/events/pme_1 certificates \
        environments environments/env_sandbox merchant_profiles merchant_profiles/mp_books sub_merchants \
        sub_merchants/sub_maps events events/evt_1 protection/events protection/events/check_1 \
        protection/providers/protect_books sca/providers/sca_books card_refresher/inquiries \
        card_refresher/inquiry/inq_1";
    let mut spreedly = Spreedly::default();
    for path in paths.split(' ') {
        let response = spreedly.send(&format!("GET /{path}.json"), Value::Null);
        assert_eq!(response.status, 200, "{path}");
        assert_ne!(response.value().as_object().unwrap().values().next(), Some(&json!([])), "{path}");
    }
}

#[test]
fn wrong_credentials_paths_and_tokens_are_refused() {
    let mut spreedly = Spreedly::default();
    assert_eq!(spreedly.handle(&Request::new("GET /v1/gateways.json")).status, 401);
    assert_eq!(spreedly.get("/gateways")["errors"][0]["key"], "errors.not_found");
    assert_eq!(spreedly.get("/gateways/pm_visa.json")["errors"][0]["key"], "errors.gateway_not_found");
    assert_eq!(spreedly.send(PURCHASE, payment("pm_none")).status, 404);
}

#[test]
fn the_card_decides_how_a_charge_ends() {
    let mut spreedly = Spreedly::default();
    assert_eq!(spreedly.attempt(PURCHASE, payment("pm_visa")), "200 succeeded");
    assert_eq!(spreedly.attempt(PURCHASE, payment("pm_declined")), "422 gateway_processing_failed");
    assert_eq!(spreedly.attempt(PURCHASE, payment("pm_declined_402")), "402 gateway_processing_failed");
    assert_eq!(spreedly.attempt(PURCHASE, payment("pm_3ds")), "202 pending");
    assert_eq!(spreedly.attempt(PURCHASE, payment("pm_timeout")), "422 gateway_processing_result_unknown");
}

#[test]
fn the_same_charge_twice_is_two_charges() {
    let mut spreedly = Spreedly::default();
    spreedly.send(PURCHASE, payment("pm_cached"));
    spreedly.send(PURCHASE, payment("pm_cached"));
    let types = spreedly.column("/payment_methods/pm_cached/transactions.json", "transaction_type");
    assert_eq!(types, ["AddPaymentMethod", "Purchase", "Purchase"]);
}

#[test]
fn field_errors_name_each_field() {
    let mut spreedly = Spreedly::default();
    assert_eq!(
        spreedly.faults(PURCHASE, json!({"transaction": {"amout": 1}})),
        ["amount", "currency_code", "amout"]
    );
    assert_eq!(spreedly.faults(PURCHASE, json!({"amount": 1})), ["transaction", "amount"]);
    let fraction = json!({"transaction": {"amount": 10.5, "currency_code": "USD"}});
    assert_eq!(spreedly.faults(PURCHASE, fraction), ["amount"]);
    assert_eq!(spreedly.faults("POST /payment_methods.json", card("4242424242424242", "2049")), ["number"]);
    assert_eq!(spreedly.faults("POST /payment_methods.json", card("4111111111111111", "2020")), ["year"]);
    assert_eq!(spreedly.faults("POST /merchant_profiles.json", json!({"merchant_profile": {}})), ["visa"]);
    assert_eq!(spreedly.faults("GET /gateways.json?page=2", Value::Null), ["page"]);
}

#[test]
fn refunds_stop_at_the_amount_paid() {
    let mut spreedly = Spreedly::default();
    let credit = "POST /transactions/txn_purchase/credit.json";
    assert_eq!(spreedly.attempt(credit, dollars(3000)), "200 succeeded");
    assert_eq!(spreedly.attempt(credit, dollars(2001)), "422 failed");
    assert_eq!(spreedly.attempt(credit, Value::Null), "422 failed");
    assert_eq!(spreedly.attempt("POST /transactions/txn_purchase/void.json", Value::Null), "422 failed");
    assert_eq!(spreedly.attempt(credit, dollars(2000)), "200 succeeded");
    assert_eq!(spreedly.attempt(credit, dollars(1)), "422 failed");
    assert_eq!(spreedly.faults("POST /transactions/txn_yen/credit.json", dollars(1)), ["currency_code"]);
    assert_eq!(spreedly.attempt("POST /transactions/txn_declined/credit.json", Value::Null), "422 failed");
}

#[test]
fn an_authorization_is_captured_once_and_refunded_through_its_capture() {
    let mut spreedly = Spreedly::default();
    let capture = "POST /transactions/txn_authorization/capture.json";
    assert_eq!(spreedly.attempt(capture, dollars(12_001)), "422 failed");
    let captured = spreedly.send(capture, dollars(9000)).value()["transaction"].take();
    assert_eq!(spreedly.attempt(capture, dollars(1)), "422 failed");
    assert_eq!(
        spreedly.attempt("POST /transactions/txn_authorization/credit.json", Value::Null),
        "422 failed"
    );
    let credit = format!("POST /transactions/{}/credit.json", store::text(&captured, "token"));
    let refund = spreedly.send(&credit, Value::Null).value()["transaction"].take();
    assert_eq!((&refund["succeeded"], &refund["amount"]), (&json!(true), &json!(9000)));
}

#[test]
fn a_voided_authorization_cannot_be_captured() {
    let mut spreedly = Spreedly::default();
    assert_eq!(
        spreedly.attempt("POST /transactions/txn_authorization/void.json", Value::Null),
        "200 succeeded"
    );
    assert_eq!(
        spreedly.attempt("POST /transactions/txn_authorization/capture.json", Value::Null),
        "422 failed"
    );
}

#[test]
fn a_pending_transaction_is_finished_once_by_its_own_step() {
    let mut spreedly = Spreedly::default();
    assert_eq!(spreedly.get("/transactions/txn_3ds.json")["transaction"]["succeeded"], false);
    assert_eq!(spreedly.attempt("POST /transactions/txn_3ds/complete.json", Value::Null), "200 succeeded");
    assert_eq!(spreedly.send("POST /transactions/txn_3ds/complete.json", Value::Null).status, 422);
    assert_eq!(spreedly.send("POST /transactions/txn_offsite/complete.json", Value::Null).status, 422);
    let confirm = "POST /transactions/txn_offsite/confirm.json";
    assert_eq!(spreedly.faults(confirm, Value::Null), ["transaction"]);
    assert_eq!(spreedly.faults(confirm, dollars(1)), ["amount"]);
    assert_eq!(spreedly.attempt(confirm, dollars(3000)), "200 succeeded");
}

#[test]
fn a_sync_settles_an_unknown_result() {
    let mut spreedly = Spreedly::default();
    let unknown = spreedly.send(PURCHASE, payment("pm_timeout")).value()["transaction"].take();
    let sync = format!("PATCH /transactions/{}.json", store::text(&unknown, "token"));
    assert_eq!(spreedly.attempt(&sync, Value::Null), "200 succeeded");
}

#[test]
fn a_finished_authentication_lets_a_3ds_card_pay_at_once() {
    let mut spreedly = Spreedly::default();
    let authenticate = "POST /sca/providers/sca_books/authenticate.json";
    let of = |method: &str| json!({"transaction": {"payment_method_token": method, "browser_info": "e30="}});
    assert_eq!(spreedly.attempt(authenticate, of("pm_declined")), "201 failed");
    let pending = spreedly.send(authenticate, of("pm_3ds")).value()["transaction"].take();
    let mut purchase = dollars(1000);
    purchase["transaction"]["sca_authentication_token"] = pending["token"].clone();
    assert_eq!(spreedly.faults(PURCHASE, purchase.clone()), ["sca_authentication_token"]);
    spreedly
        .send(&format!("POST /transactions/{}/complete.json", store::text(&pending, "token")), Value::Null);
    assert_eq!(spreedly.attempt(PURCHASE, purchase), "200 succeeded");
}

#[test]
fn pages_follow_on_without_gaps_in_either_order() {
    let mut spreedly = Spreedly::default();
    (0..10).for_each(|_| drop(spreedly.send(PURCHASE, payment("pm_visa"))));
    for order in ["asc", "desc"] {
        let list = format!("/transactions.json?order={order}");
        let first = spreedly.column(&list, "token");
        let second = spreedly.column(&format!("{list}&since_token={}", first[19].as_str().unwrap()), "token");
        assert_eq!((first.len(), second.len()), (20, 4));
        assert_eq!([first, second].concat(), spreedly.column(&format!("{list}&count=100"), "token"));
    }
    assert_eq!(
        spreedly.column("/transactions.json?state=gateway_processing_failed", "token"),
        ["txn_declined"]
    );
    assert_eq!(spreedly.faults("GET /transactions.json?since_token=txn_none", Value::Null), ["since_token"]);
}

#[test]
fn the_vault_lists_a_card_once_it_is_retained() {
    let mut spreedly = Spreedly::default();
    let of_customer = "/payment_methods.json?metadata%5Bcustomer_id%5D=c-2";
    assert!(spreedly.column(of_customer, "token").is_empty());
    spreedly.send("PUT /payment_methods/pm_cached/retain.json", Value::Null);
    assert_eq!(spreedly.column(of_customer, "token"), ["pm_cached"]);
    let events = spreedly.column("/payment_methods/pm_cached/events.json", "event_type");
    assert_eq!(events, ["AddPaymentMethod", "RetainPaymentMethod"]);
}

#[test]
fn only_the_named_metadata_is_deleted() {
    let mut spreedly = Spreedly::default();
    let change = json!({"payment_method": {"metadata": {"plan": "gold", "seat": 2}}});
    spreedly.send("PUT /payment_methods/pm_visa.json", change);
    let delete = "DELETE /payment_methods/pm_visa/metadata.json";
    assert_eq!(spreedly.faults(delete, Value::Null), ["keys"]);
    let reply = spreedly.send(delete, json!({"keys": ["plan"]})).value();
    assert_eq!(reply["payment_method"]["metadata"], json!({"customer_id": "c-1", "seat": 2}));
}

#[test]
fn card_data_shows_in_transcripts_and_nowhere_else() {
    let mut spreedly = Spreedly::default();
    let added = spreedly.send("POST /payment_methods.json", card("4111 1111 1111 1111", "2049")).value();
    assert_eq!(added["transaction"]["payment_method"]["number"], "XXXX-XXXX-XXXX-1111");
    assert!(!spreedly.get("/transactions.json").to_string().contains("4111111111111111"));
    let transcript = spreedly.send("GET /transactions/txn_purchase/transcript", Value::Null).body;
    assert!(
        String::from_utf8(transcript).unwrap().contains(r#""card_number":"4111111111111111","cvv":"737""#)
    );
}

#[test]
fn a_gateway_takes_its_credentials_flat_and_echoes_them() {
    let mut spreedly = Spreedly::default();
    let nested = json!({"gateway": {"gateway_type": "stripe", "credentials": {"login": "new"}}});
    assert_eq!(spreedly.faults("POST /gateways.json", nested), ["login", "credentials"]);
    let reply = spreedly.send("PUT /gateways/gw_stripe.json", json!({"gateway": {"login": "new"}})).value();
    assert_eq!(reply["gateway"]["login"], "new");
    assert_eq!(reply["gateway"]["credentials"], json!([{"name": "login", "value": "new"}]));
    assert_eq!(spreedly.column("/events.json?count=1", "event_type"), ["UpdateGateway"]);
}

#[test]
fn a_change_to_the_set_up_is_kept_and_checked() {
    let mut spreedly = Spreedly::default();
    let change = "PUT /sub_merchants/sub_maps.json";
    spreedly.send(change, json!({"sub_merchant": {"name": "Example Globes"}}));
    assert_eq!(spreedly.column("/sub_merchants.json", "name"), ["Example Globes"]);
    assert_eq!(
        spreedly.faults(change, json!({"sub_merchant": {"environment_key": "x"}})),
        ["environment_key"]
    );
    let orphan = json!({"sub_merchant": {"name": "Orphan", "environment_key": "env_none"}});
    assert_eq!(spreedly.send("POST /sub_merchants.json", orphan).status, 404);
}

#[test]
fn only_a_provisioned_card_has_a_network_token() {
    let mut spreedly = Spreedly::default();
    let status = "/network_tokenization/token_status.json?payment_method_token=pm_cached";
    assert_eq!(spreedly.faults(&format!("GET {status}"), Value::Null), ["payment_method_token"]);
    spreedly.send("PUT /payment_methods/pm_cached/retain.json", json!({"provision_network_token": true}));
    assert_eq!(spreedly.get(status), json!({"token_status": "ACTIVE"}));
}

#[test]
fn a_charge_is_listed_with_its_metadata_and_its_refund_has_it_under_another_name() {
    let (mut spreedly, metadata) = (Spreedly::default(), json!({"shelf": "maps"}));
    let mut purchase = payment("pm_visa");
    purchase["transaction"]["transaction_metadata"] = metadata.clone();
    let made = spreedly.send(PURCHASE, purchase).value();
    let credit = format!("POST /transactions/{}/credit.json", store::text(&made["transaction"], "token"));
    assert_eq!(spreedly.attempt(&credit, dollars(1000)), "200 succeeded");
    for owner in ["payment_methods/pm_visa", "gateways/gw_test"] {
        let list = format!("/{owner}/transactions.json?order=desc");
        assert_eq!(spreedly.column(&list, "transaction_metadata")[..2], [Value::Null, metadata.clone()]);
        assert_eq!(
            spreedly.column(&list, "reference_transaction_metadata")[..2],
            [metadata.clone(), Value::Null]
        );
    }
}
