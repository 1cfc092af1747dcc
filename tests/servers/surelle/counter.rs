//! Transactions, amounts, and what the hand-written tools add.

use super::*;

#[test]
fn scales_come_from_the_platform_by_environment_and_are_asked_for_once() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    let amounts = [
        (1, "150.00 USD"),
        (6, "250000 IDR"),
        (7, "1.500000000000000001 ETH"),
        (8, "25.000000000000000000 USDT"),
        (9, "25.000000 USDT"),
        (10, "5000 JPY"),
    ];
    for (number, amount) in amounts {
        assert_eq!(
            client.expect("ok", "get_transaction", json!({"id": transaction(number)}))["amounts"]["amount"],
            amount
        );
    }
    let lookups: Vec<String> = platform.received("GET /api/v1/c").iter().map(Request::line).collect();
    assert_eq!(
        lookups,
        ["currencies", "crypto/currencies?env=test", "crypto/currencies?env=prod"]
            .map(|path| format!("GET /api/v1/{path}"))
    );
}

#[test]
fn under_a_partner_key_alone_amounts_stay_in_minor_units() {
    let platform = Platform::start();
    let result = platform.with_key().start().expect("ok", "get_transaction", json!({"id": transaction(1)}));
    assert_eq!(result["amounts"]["amount"], "15000 USD minor units");
}

#[test]
fn a_payment_is_pending_with_its_whole_link_until_the_payer_pays() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    let without_env = json!({"amount": "1050", "currency": "USD", "confirm": true});
    assert_says(&client.expect("refused", "create_payment", without_env), "`env`");
    let created = client.expect("pending", "create_payment", payout("1050"));
    let params = platform.received("POST /api/v1/transactions").remove(0).json()["params"].take();
    assert!(params["env"] == "test" && params["hosted"] == true && params["txid"].is_string());
    let link = created["pay_url"].as_str().unwrap();
    assert!(link.split_once("token=eyJ").is_some_and(|(_, jwt)| jwt.split('.').count() == 3), "{link}");

    let id = created["data"]["id"].as_str().unwrap();
    platform.control(&format!("pay/{id}"), json!({}));
    assert_eq!(client.expect("ok", "get_transaction", json!({"id": id}))["meaning"], "The money has moved.");
}

#[test]
fn a_refusal_inside_a_201_is_a_failure() {
    let platform = Platform::start();
    let result = platform.unattended().start().expect("failed", "create_payout", payout("100000001"));
    assert_eq!(
        (&result["status"], &result["meaning"]),
        (&json!(201), &json!("It was refused, and no money moved."))
    );
    assert_says(&result, "limit exceeded");
}

#[test]
fn a_txid_in_place_of_an_id_is_explained() {
    let platform = Platform::start();
    assert_says(
        &platform.unattended().start().expect("failed", "get_transaction", json!({"id": "order-1001"})),
        "not the txid",
    );
}

#[test]
fn following_next_cursor_reaches_every_row_once() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    let (mut arguments, mut ids) = (json!({"limit": 4}), Vec::new());
    for is_last in [false, false, true] {
        let page = client.expect("ok", "list_transactions", arguments.clone());
        ids.extend(page["data"]["data"].as_array().unwrap().iter().map(|row| row["id"].clone()));
        assert_says(&page, if is_last { "last page" } else { "next_cursor" });
        arguments["cursor"] = page["next_cursor"].clone();
    }
    assert_eq!(ids, (1..=10).rev().map(transaction).collect::<Vec<_>>());
}

#[test]
fn a_page_that_was_cut_gives_no_cursor_and_no_counts() {
    let rows: Vec<Value> = (0..100)
        .map(|id| json!({"id": id, "status": "charged", "description": "word ".repeat(80)}))
        .collect();
    let platform = Platform::altered(move |request, usual| match request.path.ends_with("/transactions") {
        true => Response::json(200, &json!({"data": rows, "cursor": {"cursor_value": "99"}})),
        false => usual(),
    });
    let page = platform.unattended().start().expect("ok", "list_transactions", json!({"limit": 100}));
    assert_says(&page, "lower `limit`");
    assert_eq!((page.get("next_cursor"), page.get("statuses_on_page")), (None, None));
}

#[test]
fn sums_are_exact_and_never_mix_currencies_or_environments() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    let total = |env, balance| json!({"env": env, "balance": balance});
    assert_eq!(
        client.expect("ok", "list_wallets", json!({}))["totals"],
        json!([
            total("prod", "250000 IDR"),
            total("prod", "25.000000 USDT"),
            total("test", "1.500000000000000001 ETH"),
            total("test", "13000.00 USD")
        ])
    );
    assert_eq!(client.expect("ok", "list_wallets", json!({"fields": ["data[].name"]})).get("totals"), None);

    let transfer =
        json!({"from_wallet_id": 1, "to_wallet_id": 2, "amount": "1", "currency": "USD", "env": "test"});
    client.expect(
        "ok",
        "surelle_call_operation",
        json!({"operation_id": "create_wallet_transfer", "body": transfer, "confirm": true}),
    );
    let entries = client.expect("ok", "get_ledger_entries", json!({"wallet_id": 1}));
    assert_eq!(entries["net_on_page"], json!([{"wallet_id": "1", "amount": "12499.99 USD"}]));
    assert_says(
        &client.expect("ok", "get_wallet_balance", json!({"id": 4})),
        "25.000000 USDT, in real money",
    );
}

#[test]
fn blocked_cards_and_overdue_invoices_are_pointed_out() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    client.expect(
        "ok",
        "surelle_call_operation",
        json!({"operation_id": "block_card", "path": {"id": 1}, "confirm": true}),
    );
    assert_says(&client.expect("ok", "list_cards", json!({})), "declining every purchase: id 1");
    for (due_on, is_overdue) in [("2001-01-01", true), ("2999-01-01", false)] {
        let invoice = json!({"partner_id": 1, "amount": "100", "currency": "USD", "env": "test", "due_on": due_on, "confirm": true});
        let created = client.expect("ok", "create_invoice", invoice);
        assert_eq!(created["message"].as_str().unwrap().contains("past due"), is_overdue);
    }
}

#[test]
fn a_server_error_on_a_read_is_retried_as_often_as_configured() {
    let platform = Platform::altered(|request, usual| match request.path.ends_with("/terminal") {
        true => Response::empty(503),
        false => usual(),
    });
    for (setting, tries) in [("", 3), ("0", 1)] {
        platform.unattended().env("SURELLE_RETRY_COUNT", setting).start().expect(
            "failed",
            "list_terminals",
            json!({}),
        );
        assert_eq!(platform.received("GET /api/v1/terminal").len(), tries);
    }
}

#[test]
fn a_query_gives_the_net_of_the_whole_ledger() {
    let platform = Platform::start();
    let sql =
        "SELECT money(sum(iif(direction = 'credit', amount, -amount)), currency) FROM e WHERE wallet_id = 1";
    let query = json!({"tables": {"e": {"operation_id": "GET /api/v1/ledger/entries", "query": {"limit": 2}}}, "sql": sql});
    let answer = platform.unattended().start().expect("ok", "surelle_query", query);
    assert_eq!(
        (&answer["complete"], &answer["rows"]),
        (&json!(true), &json!([["12500.00 USD"]])),
        "{answer}"
    );
    assert!(answer["tables"]["e"]["pages"].as_u64() > Some(1));
}
