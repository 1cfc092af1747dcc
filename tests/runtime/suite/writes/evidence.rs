//! A lost reply is settled by the write's own stamp, and by nothing less.

use super::*;

fn with_list() -> (Launch, Bank) {
    let (launch, bank) = server(Keys::Ignored);
    bank.list_after(Duration::ZERO);
    (launch, bank)
}

fn to_payer(metadata: Value) -> Value {
    with(on("chargePayer", "ada"), "body", json!({"amount": 100, "currency": "eur", "metadata": metadata}))
}

#[test]
fn a_dropped_reply_ends_ok_at_once_from_any_page() {
    let (launch, bank) = with_list();
    let mut client = launch.start();
    bank.suffer(Fault::DropReply);
    let result = client.expect("ok", CHARGE, charge(100));
    assert_eq!((&result["settled_by"], &result["data"]["id"]), (&json!("evidence"), &json!("obj_1")));
    assert_eq!(client.expect("already_done", CHARGE, charge(100))["data"]["id"], "obj_1");

    bank.list_after(HOUR);
    lose_reply(&mut client, &bank, CHARGE, charge(200));
    let others =
        (0..50).map(|id| (std::time::Instant::now(), json!({"id": id, "amount": 200, "currency": "eur"})));
    bank.amend(|booked| {
        booked[1].0 = std::time::Instant::now();
        booked.extend(others);
    });
    assert!(matches!(text(&client.call(CHARGE, charge(200))["outcome"]), "ok" | "already_done"));
    assert_eq!((bank.tally(), states(&launch)), ((2, 2), vec!["ok".to_owned(); 2]));
}

#[test]
fn the_stamp_shows_in_the_preview_is_new_for_each_write_and_never_replaces_the_callers_value() {
    let (launch, bank) = with_list();
    let mut client = launch.start();
    let preview = client.expect("preview", CALL, with(to_payer(json!({"a": 1})), "confirm", false));
    assert!(preview["request"]["body"]["metadata"]["stamp"].is_string(), "{preview}");
    let first = client.expect("ok", CALL, to_payer(json!({"a": 1})));
    let second = client.expect("ok", CALL, repeat_of(to_payer(json!({"a": 1})), &first));
    client.expect("ok", CALL, repeat_of(to_payer(json!({"stamp": "mine"})), &second));
    let sent: Vec<Value> = bank.landed().iter().map(|request| request.json()["metadata"].clone()).collect();
    assert!(sent[0]["a"] == 1 && text(&sent[0]["stamp"]).len() == 24 && sent[0] != sent[1], "{sent:?}");
    assert_eq!(sent[2], json!({"stamp": "mine"}));
}

#[test]
fn a_late_arrival_is_found_on_the_schedule_and_finding_nothing_settles_nothing() {
    let (launch, bank) = with_list();
    let mut client = launch.start();
    bank.answer(Response::dropped());
    client.expect("unknown", CHARGE, charge(1));
    bank.then(bank.late(Duration::from_millis(1_500)));
    client.expect("unknown", CHARGE, charge(2));
    eventually(|| (states(&launch) == ["ok", "unknown"]).then_some(()));
    assert_says(&client.expect("unknown", CHARGE, charge(1)), "proves nothing");
    assert_eq!(bank.tally(), (2, 1));
}

#[test]
fn the_callers_reference_another_amount_or_two_matches_are_left_to_a_person() {
    type Amendment = fn(&mut Vec<(std::time::Instant, Value)>);
    let cases: [(Value, Amendment, &str); 4] = [
        (json!({"stamp": "mine"}), |_| {}, "lookalikes"),
        (json!({}), |booked| booked[0].1["amount"] = 101.into(), "unclear"),
        (json!({}), |booked| booked[0].1["currency"] = "usd".into(), "unclear"),
        (json!({}), |booked| booked.push((booked[0].0, with(booked[0].1.clone(), "id", "twin"))), "unclear"),
    ];
    for (metadata, amend, finding) in cases {
        let (launch, bank) = server(Keys::Ignored);
        let mut client = launch.start();
        lose_reply(&mut client, &bank, CALL, to_payer(metadata.clone()));
        bank.amend(amend);
        bank.list_after(Duration::ZERO);
        client.expect("unknown", CALL, to_payer(metadata));
        let evidence = entries(&launch)[0]["evidence"].clone();
        assert_eq!(
            (&evidence["finding"], evidence["items"][0]["customer"].as_str()),
            (&json!(finding), Some("ada"))
        );
    }
}

#[test]
fn it_is_settled_in_the_state_that_the_platform_shows_and_a_failure_frees_the_cap() {
    let (launch, bank) = server(Keys::Ignored);
    let launch = launch.env("ACME_DAILY_LIMIT", "1.00 EUR");
    let call = |outcome: &str, amount| {
        let ran = launch.run(&["call", CHARGE, &charge(amount).to_string()]).json();
        assert_eq!(ran["outcome"], outcome, "{ran}");
    };
    bank.suffer(Fault::DropReply);
    call("unknown", 100);
    call("refused", 99);
    bank.amend(|booked| booked[0].1["status"] = "failed".into());
    bank.list_after(Duration::ZERO);
    call("failed", 100);
    call("ok", 99);
}
