//! What a table holds, for whom and for how long.

use serde_json::json;

use super::{Books, charges};

#[test]
fn without_sql_the_answer_is_the_columns_and_a_few_rows() {
    let table = Books::of(charges()).ask(json!({}))["tables"]["c"].clone();
    assert_eq!(table["columns"], json!(["id", "amount", "fee", "currency", "customer", "rate"]));
    assert_eq!((&table["rows"], &table["in_minor_units"]), (&json!(4), &json!(["amount", "fee"])));
    assert_eq!(table["sample"][2], json!(["c", 500, 0, "jpy", "ken", null]));
}

#[test]
fn sql_sees_only_masked_rows() {
    let mut books =
        Books::of(json!([{"note": "card 4242424242424242", "card": {"cvc": "123"}, "api_key": "k-1"}]));
    let rows = books.rows("SELECT substr(note, 6, 6), card ->> 'cvc', api_key LIKE 'k%' FROM c");
    assert_eq!(rows, json!([["******", "[removed]", 0]]));
}

#[test]
fn a_table_is_reused_until_a_write_or_fresh_and_never_for_another_tenant() {
    let mut books = Books::of(charges());
    let count = |books: &mut Books, mut arguments: serde_json::Value, rows: usize| {
        books.rows.lock().unwrap()[0] = vec![json!({"id": 1}); rows].into();
        arguments["sql"] = "SELECT count(*) FROM c".into();
        books.ask(arguments)["rows"][0][0].clone()
    };
    assert_eq!(count(&mut books, json!({}), 1), 1);
    assert_eq!(count(&mut books, json!({}), 2), 1);
    assert_eq!(count(&mut books, json!({"fresh": true}), 3), 3);
    assert_eq!(count(&mut books, json!({"organization_id": "other"}), 4), 4);
    assert_eq!(books.platform.take_received().last().unwrap().header("X-Account"), Some("other"));
    books.client.expect(
        "ok",
        "ledger_call_operation",
        json!({"operation_id": "POST /notes", "confirm": true}),
    );
    assert_eq!(count(&mut books, json!({}), 5), 5);
}

#[test]
fn policy_applies_and_each_read_has_its_audit_line() {
    let mut books = Books::of(charges());
    books.rows("SELECT 1");
    let write = json!({"tables": {"c": {"operation_id": "POST /notes", "confirm": true}}});
    books.client.expect("refused", "ledger_query", write);
    books.client.close();
    let lines = books.client.audit_lines();
    assert_eq!(
        lines.iter().map(|line| line["outcome"].as_str().unwrap()).collect::<Vec<_>>(),
        ["ok", "ok", "refused"]
    );
    assert!(lines[0]["operation"] != lines[1]["operation"] && lines[0]["status"] == 200, "{lines:?}");
    assert_eq!(books.platform.take_received().len(), 2);

    let mut denied = books.launch.env("LEDGER_DENY", "/whole").start();
    denied.expect("refused", "ledger_query", json!({"tables": {"c": "GET /whole"}}));
    assert!(books.platform.take_received().is_empty());
}

#[cfg(feature = "team")]
#[test]
fn callers_share_no_table_and_no_folder_of_exports() {
    use crate::http::issuer::{Issuer, Key};

    let (books, key) = (Books::of(charges()), Key::new("ES256", "first"));
    let issuer = Issuer::publishing(&[&key]);
    let launch = books.launch.clone().env("LEDGER_OAUTH_ISSUER", &issuer.name);
    let server = launch.env("LEDGER_PUBLIC_URL", "https://mcp.acme.example").serve();
    let mut paths = Vec::new();
    for (caller, rows) in [("ann", 4), ("bob", 1)] {
        let claims = issuer.claims(json!({"sub": caller, "scope": "ledger:read"}));
        let export = json!({"tables": {"c": "GET /whole"}, "export": "all.csv"});
        let answer = server.client(&key.token(&claims)).expect("ok", "ledger_query", export);
        assert_eq!(answer["exported_rows"], rows, "{caller}");
        paths.push(answer["path"].as_str().unwrap().to_owned());
        books.rows.lock().unwrap()[0] = json!([{"id": "new"}]);
    }
    assert!(paths[0] != paths[1] && paths.iter().all(|path| path.ends_with("all.csv")), "{paths:?}");
}
