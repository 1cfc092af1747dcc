//! CSV files, as a spreadsheet reads them.

use serde_json::{Value, json};

use super::{Books, charges};

#[track_caller]
fn exported(books: &mut Books, sql: &str) -> String {
    let answer = books.ask(json!({"sql": sql, "export": "out.csv"}));
    let text =
        std::fs::read_to_string(answer["path"].as_str().unwrap_or_else(|| panic!("{answer}"))).unwrap();
    text.strip_prefix('\u{FEFF}').unwrap().replace("\r\n", "|")
}

#[test]
fn amounts_are_in_major_units_beside_their_currency() {
    let mut books = Books::with(charges(), json!([{"id": "x", "price": {"amount": -5, "currency": "eur"}}]));
    for (sql, file) in [
        (
            "SELECT id, amount, currency FROM c WHERE id IN ('b', 'c')",
            "id,amount,currency|b,100.50,usd|c,500,jpy|",
        ),
        ("SELECT * FROM c LIMIT 1", "id,amount,fee,currency,customer,rate|a,9.00,0.30,usd,ann,1.5|"),
        ("SELECT money(-amount, currency) paid FROM c LIMIT 1", "paid,paid currency|-9.00,USD|"),
        (
            "SELECT upper(currency) k, sum(amount - fee) net, count(*) n FROM c GROUP BY 1",
            "k,net,n|JPY,500,1|USD,129.20,3|",
        ),
        ("SELECT * FROM r", "id,price,price currency|x,-0.05,EUR|"),
        ("SELECT price ->> 'amount' a FROM r", "a,a currency|-0.05,EUR|"),
        ("SELECT 1.0 / 3 third", "third|0.3333333333333333|"),
        ("SELECT price p FROM r", "p,p currency|-0.05,EUR|"),
        ("SELECT sum(amount) n FROM c WHERE currency = 'usd'", "n,n currency|129.50,USD|"),
        (
            "SELECT currency, sum(amount) * -1 a, sum(amount) / count(*) b, avg(amount) c FROM c WHERE currency = 'usd'",
            "currency,a,b,c|usd,-129.50,43.16,43.1667|",
        ),
        (
            "SELECT * FROM (SELECT currency, count(*) amount FROM c GROUP BY 1)",
            "currency,amount|jpy,1|usd,3|",
        ),
        (
            "SELECT currency, money(price ->> 'amount', price ->> 'currency') p FROM c, r LIMIT 1",
            "currency,p,p currency|usd,-0.05,EUR|",
        ),
        (
            "SELECT a.amount, a.currency, b.amount, b.currency FROM c a, c b WHERE a.id = 'a' AND b.id = 'c'",
            "amount,currency,amount,currency|9.00,usd,500,jpy|",
        ),
        ("SELECT id, currency FROM c WHERE 0", "id,currency|"),
    ] {
        assert_eq!(exported(&mut books, sql), file, "{sql}");
    }
    let unlabelled = books.ask(json!({"sql": "SELECT amount FROM c", "export": "out.csv"}));
    assert!(unlabelled["message"].as_str().unwrap().contains("Select its currency too"), "{unlabelled}");
}

#[test]
fn text_stays_text() {
    let notes = ["=1+1", " @SUM(A1)", "-2", "00123", "12345678901234567", "1E5", "Zoë, \"Z\"", "42", "3/4"];
    let mut books = Books::of(notes.map(|note| json!({"id": note})).into_iter().collect::<Value>());
    let file = "'=id|'=1+1|' @SUM(A1)|'-2|'00123|'12345678901234567|'1E5|\"Zoë, \"\"Z\"\"\"|42|'3/4|";
    assert_eq!(exported(&mut books, "SELECT id AS \"=id\" FROM c"), file);
}

#[test]
fn an_export_stays_in_its_folder_and_replaces_nothing() {
    let mut books = Books::of(charges());
    for name in ["../out.csv", "/tmp/out.csv", "a/b.csv", "a\\b.csv", ".csv", "..", "c:out.csv"] {
        assert_eq!(books.ask(json!({"sql": "SELECT 1", "export": name}))["outcome"], "refused", "{name}");
    }
    assert!(books.platform.take_received().is_empty());
    let folder = books.launch.home().join(".local/state/tillgate/exports");
    for (sql, name) in [("SELECT 1 n", "out.csv"), ("SELECT 2 n", "out-2.csv")] {
        let path = books.ask(json!({"sql": sql, "export": "out.csv"}))["path"].clone();
        assert!(!cfg!(target_os = "linux") || path == folder.join(name).to_str().unwrap(), "{path}");
    }
    assert_eq!(exported(&mut books, "SELECT 3 n"), "n|3|");
    let partial =
        books.client.call("ledger_query", json!({"tables": {"c": "GET /undescribed"}, "export": "out"}));
    assert!(partial["path"].as_str().unwrap().ends_with("out.incomplete.csv"), "{partial}");
}
