use serde_json::{Value, json};
use tillgate_core::FieldPath;

use super::{ACCESS_TOKEN, Mexar};
use crate::{Request, Response, StandIn};

impl Mexar {
    fn send(&mut self, request: Request) -> Response {
        self.handle(&request.with_header("authorization", &format!("Bearer {ACCESS_TOKEN}")))
    }

    fn get(&mut self, target: &str) -> Value {
        self.send(Request::new(&format!("GET /api/v1{target}"))).value()
    }

    fn post(&mut self, path: &str, body: &Value) -> Response {
        self.send(Request::new(&format!("POST /api/v1{path}")).with_json(body))
    }

    fn ids(&mut self, target: &str) -> Vec<Value> {
        FieldPath::from("data[].id").all(&self.get(target)).into_iter().cloned().collect()
    }
}

fn exchange() -> Value {
    let item = json!({
        "side": "buy", "source_currency_id": 2, "amount": 1000, "exchange_rate": 32, "calculation_amount": 32000,
    });
    json!({"department_id": 1, "entity_id": 1, "process_fee": {"enable": 0, "fee": []}, "items": [item]})
}

fn remittance() -> Value {
    let item = json!({
        "source_currency_id": 2, "target_currency_id": 5, "amount": 100, "exchange_rate": 150,
        "calculation_amount": 15000,
    });
    json!({
        "department_id": 1, "entity_id": 2, "destination_country_id": 5, "kyc_screen": 0,
        "purpose_of_transfer": "others", "trade_date": "2026-02-28", "items": [item],
    })
}

#[test]
fn only_its_token_and_the_employees_departments_are_let_in() {
    let mut mexar = Mexar::default();
    let me = Request::new("/api/v1/me");
    assert_eq!(mexar.handle(&me).status, 401);
    assert_eq!(mexar.handle(&me.with_header("authorization", "Bearer other")).status, 401);
    assert_eq!(mexar.send(Request::new("/api/v1/departments/3/currencies")).status, 403);
    assert_eq!(mexar.send(Request::new("/me")).status, 404);
}

#[test]
fn a_departments_base_currency_has_the_same_id_everywhere() {
    let mut mexar = Mexar::default();
    let base = mexar.get("/me")["data"]["departments"][1]["base_currency_id"].clone();
    assert_eq!(mexar.get("/departments/2/currencies")["base_currency_id"], base);
    let currencies = mexar.get("/stock/currencies");
    assert!(currencies["data"].as_array().unwrap().contains(&json!({"id": base, "code": "SGD"})));
}

#[test]
fn a_new_customer_is_found_beside_a_namesake() {
    let mut mexar = Mexar::default();
    assert_eq!(mexar.ids("/crm/entities?condition=name&q=luke+h"), [1]);
    let luke = json!({"department_id": 2, "entity_type": "individual", "first_name": "Luke"});
    assert_eq!(mexar.post("/crm/entities", &luke).value(), mexar.get("/crm/entities/6"));
    assert_eq!(mexar.ids("/crm/entities?q=LUKE"), [1, 6]);
    assert_eq!(mexar.ids("/crm/entities?q=Luke&department_id=2"), [6]);
}

#[test]
fn a_refusal_lists_each_faulty_field() {
    let company = json!({"department_id": 1, "entity_type": "corporate", "first_name": "Luke"});
    let response = Mexar::default().post("/crm/entities", &company);
    let errors = json!({"name": ["The name field is required."], "first_name": ["The first_name field is not known."]});
    assert_eq!(response.status, 422);
    assert_eq!(response.value(), json!({"message": "The name field is required.", "errors": errors}));
}

#[test]
fn a_quote_follows_the_side_and_rounds_to_the_currency_paid_out() {
    for (body, rate, total) in [
        (r#"{"source_currency_id": 2, "amount": 1000}"#, "32.1", "32100.00"),
        (r#"{"source_currency_id": 2, "amount": 0.01, "side": "sell"}"#, "32.5", "0.33"),
        (r#"{"source_currency_id": 3, "target_currency_id": 5, "amount": 10}"#, "174.766355", "1748"),
    ] {
        let reply = Mexar::default().post("/departments/1/calc/exchange", &body.parse().unwrap()).value();
        assert_eq!(
            ["exchange_rate", "calculation_amount"].map(|name| reply["data"][name].to_string()),
            [rate, total]
        );
    }
}

#[test]
fn each_trade_is_recorded_open_at_its_own_rate_even_when_repeated() {
    let mut mexar = Mexar::default();
    let created = mexar.post("/mc/create", &exchange()).value()["transaction"].clone();
    assert_eq!((&created["status"], &created["items"][0]["exchange_rate"]), (&json!("open"), &json!(32)));
    assert_eq!(mexar.get("/transactions/1")["data"], created);
    mexar.post("/remittance/create", &remittance());
    mexar.post("/mc/create", &exchange());
    assert_eq!(mexar.ids("/transactions"), [3, 2, 1]);
    assert_eq!(mexar.ids("/transactions?entity_id=2"), [2]);
}

#[test]
fn a_faulty_trade_is_refused_by_its_field_and_not_recorded() {
    let mut mexar = Mexar::default();
    let (exchange, remittance) = (("/mc/create", exchange()), ("/remittance/create", remittance()));
    for ((path, body), place, value, field) in [
        (&exchange, "items[0].target_currency_id", "1", "items.0.target_currency_id"),
        (&exchange, "items[0].source_currency_id", "1", "items.0.source_currency_id"),
        (&exchange, "items[0].source_currency_id", "6", "items.0.source_currency_id"),
        (&exchange, "items[0].source_currency_id", "\"USD\"", "items.0.source_currency_id"),
        (&exchange, "items[0].amount", "1000.001", "items.0.amount"),
        (&exchange, "items[0].calculation_amount", "32001", "items.0.calculation_amount"),
        (&exchange, "items[1].amount", "1", "items.1.amount"),
        (&exchange, "entity_id", "4", "entity_id"),
        (&exchange, "entity_id", "99", "entity_id"),
        (&remittance, "kyc_screen", "null", "kyc_screen"),
        (&remittance, "trade_date", "\"2026-02-30\"", "trade_date"),
        (&remittance, "items[0].calculation_amount", "15000.5", "items.0.calculation_amount"),
    ] {
        let mut body = body.clone();
        FieldPath::from(place).set(&mut body, value.parse().unwrap());
        let reply = mexar.post(path, &body).value();
        assert!(reply["errors"][field].is_array(), "{place} = {value}: {reply}");
    }
    assert_eq!(mexar.get("/transactions"), json!({"data": []}));
}
