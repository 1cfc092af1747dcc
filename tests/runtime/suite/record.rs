//! The record: stories, exports, pruning, and what `verify` catches. In PostgreSQL, if `TILLGATE_TEST_DATABASE` is set.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tillgate_sandbox::{Fault, Request, Response, Sandbox};
use tillgate_testbed::{Era, Launch, approve, decline, postgres};

const CHARGE: &str = "create_charge";
const DAY: Duration = Duration::from_secs(86_400);

fn server() -> (Launch, Sandbox) {
    let mut made = 0;
    let (launch, platform) = crate::acme(move |request: &Request| {
        made += 1;
        let amount = if request.method == "POST" { request.json()["amount"].clone() } else { json!(1) };
        Response::json(200, &json!({"id": format!("ch_{made}"), "amount": amount, "currency": "eur"}))
    });
    let is_remote = cfg!(feature = "team") && std::env::var_os(postgres::DATABASE_VARIABLE).is_some();
    let (state, url) = (launch.home().join("state"), is_remote.then(postgres::new_database));
    let launch = launch.env("ACME_STATE_DIR", state).env("ACME_DATABASE_URL", url.unwrap_or_default());
    (launch.env("ACME_APPROVAL", "client").env("ACME_RETRY_COUNT", "0").eliciting(&["form"]), platform)
}

fn charge(amount: u64) -> Value {
    json!({"amount": amount, "currency": "eur", "customer": format!("cus_{amount}"), "confirm": true})
}

/// Three events for each. Gives the head of the last audit line.
fn make_charges(launch: &Launch, amounts: std::ops::Range<u64>) -> String {
    let mut client = launch.start();
    amounts.for_each(|amount| drop(client.expect("ok", CHARGE, charge(amount))));
    client.close();
    text(&client.audit_lines().pop().unwrap()["head"]).to_owned()
}

fn edit(launch: &Launch, statements: &str) {
    match launch.variable("ACME_DATABASE_URL").filter(|url| !url.is_empty()) {
        Some(url) => drop(postgres::psql(url, statements)),
        None => {
            let file = launch.home().join("state/journal.sqlite3");
            rusqlite::Connection::open(file).unwrap().execute_batch(statements).unwrap()
        }
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

fn story(launch: &Launch, id: &Value) -> Vec<Value> {
    launch.run(&["journal", "show", text(id)]).json()["events"].as_array().unwrap().clone()
}

fn each<'a>(events: &'a [Value], field: &str) -> Vec<&'a str> {
    events.iter().map(|event| text(&event[field])).collect()
}

/// Each line of the export, as the text that is hashed and its hash.
fn chain(launch: &Launch) -> Vec<(String, String)> {
    let split = |line: &str| {
        let (event, hash) = line.rsplit_once(r#","hash":""#).unwrap();
        (format!("{event}}}"), hash.trim_end_matches(['"', '}']).to_owned())
    };
    launch.run(&["journal", "export"]).stdout.lines().map(split).collect()
}

fn events(launch: &Launch) -> Vec<Value> {
    chain(launch).iter().map(|(line, _)| serde_json::from_str(line).unwrap()).collect()
}

/// As docs/record.md has it.
fn hash_after(before: &str, line: &str) -> String {
    let parts = [before, line].map(|part| [&(part.len() as u64).to_be_bytes(), part.as_bytes()].concat());
    let digest = ring::digest::digest(&ring::digest::SHA256, &parts.concat());
    digest.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Changes events, and gives each the hash that it would then have had. Gives each event's head.
fn rewrite(launch: &Launch, change: impl Fn(&mut Value)) -> Vec<String> {
    let (mut hash, mut heads) = (String::new(), Vec::new());
    for mut event in events(launch) {
        change(&mut event);
        hash = hash_after(&hash, &event.to_string());
        let (seq, line) = (&event["seq"], event.to_string().replace('\'', "''"));
        edit(launch, &format!("UPDATE events SET line = '{line}', hash = '{hash}' WHERE seq = {seq}"));
        heads.push(format!("{seq}:{hash}"));
    }
    heads
}

fn time(value: &Value) -> SystemTime {
    humantime::parse_rfc3339(text(value)).unwrap()
}

fn age_first(launch: &Launch, count: u64, days: u32) -> Vec<String> {
    rewrite(launch, |event| {
        if event["seq"].as_u64() <= Some(count) {
            for field in ["time", "keep_until"] {
                event[field] =
                    humantime::format_rfc3339_millis(time(&event[field]) - DAY * days).to_string().into();
            }
        }
    })
}

/// Runs a server until it has pruned, which it does in its first moments.
fn prune(launch: &Launch) {
    let mut client = launch.start();
    let has_pruned = |_| {
        std::thread::sleep(Duration::from_millis(50));
        events(launch).last().unwrap()["event"] == "pruned"
    };
    assert!((0..600).any(has_pruned), "{}", client.stderr());
    client.close();
}

#[track_caller]
fn verify(launch: &Launch, head: Option<&str>, code: i32) -> Value {
    let arguments =
        ["journal", "verify"].into_iter().chain(head.into_iter().flat_map(|head| ["--head", head]));
    let ran = launch.run(&Vec::from_iter(arguments));
    assert_eq!(ran.code, Some(code), "{ran:?}");
    ran.json()
}

#[test]
fn a_story_runs_from_the_request_to_the_result_by_either_id() {
    let (launch, _platform) = server();
    let mut client = launch.clone().env("ACME_APPROVAL", "person").start();
    client.answer_with(decline).expect("refused", CHARGE, charge(7));
    let mut noted = charge(1050);
    noted["agent_note"] = "Order 12\n\u{1b}[2J".into();
    let written = client.answer_with(approve).expect("ok", CHARGE, noted);

    let told = story(&launch, &written["write_id"]);
    assert_eq!(each(&told, "event"), ["requested", "asked", "approved", "sent", "result"]);
    let sentences = each(&told, "description");
    assert!(
        sentences
            .iter()
            .all(|sentence| sentence.contains("10.50 EUR") && !sentence.contains(char::is_control))
    );
    assert!(
        sentences[0].contains("noting “Order 12") && sentences[2].contains("in their MCP client"),
        "{sentences:?}"
    );
    assert!(sentences[4].ends_with("went through for 10.50 EUR, as ch_1."), "{sentences:?}");
    assert_eq!(story(&launch, &told[1]["approval_id"]), told);
    assert_eq!(
        each(&story(&launch, &events(&launch)[0]["approval_id"]), "event"),
        ["requested", "asked", "declined"]
    );
    for stranger in ["w_1", "cus_1050", ""] {
        let ran = launch.run(&["journal", "show", stranger]);
        assert!(ran.code == Some(1) && ran.stderr.contains("The record has no"), "{ran:?}");
    }
}

#[test]
fn a_story_has_the_question_that_was_replaced() {
    let (launch, _platform) = server();
    let mut client = launch.clone().env("ACME_APPROVAL", "person").era(Era::Stateless).start();
    let id = client.send("tools/call", json!({"name": CHARGE, "arguments": charge(1050)}));
    assert!(client.reply(id).unwrap()["inputRequests"].is_object());
    // The same movement in other words, which the first question did not show.
    let mut twin = charge(1050);
    twin["description"] = "Again".into();
    launch.start().expect("ok", CHARGE, twin);
    let written = client.answer_with(approve).expect("ok", CHARGE, charge(1050));

    let told = story(&launch, &written["write_id"]);
    let kinds = ["requested", "asked", "replaced", "requested", "asked", "approved", "sent", "result"];
    assert_eq!(each(&told, "event"), kinds);
    assert_eq!(story(&launch, &told[0]["approval_id"]), told);
}

#[test]
fn a_batch_has_every_row_and_a_row_has_the_approval_and_no_other_row() {
    let (launch, _platform) = server();
    let row =
        |amount| json!({"operation_id": "POST /charges", "body": {"amount": amount, "currency": "eur"}});
    let mut client = launch.clone().env("ACME_APPROVAL", "person").start();
    let batch = json!({"calls": [row(100), row(200), row(300)], "confirm": true});
    let told =
        story(&launch, &client.answer_with(approve).expect("ok", "acme_call_batch", batch)["batch_id"]);
    let count = |kind| each(&told, "event").into_iter().filter(|it| *it == kind).count();
    assert_eq!(["asked", "approved", "requested", "sent", "result"].map(count), [1, 1, 3, 3, 3]);
    let of_a_row = story(&launch, &told.last().unwrap()["write_id"]);
    assert_eq!(each(&of_a_row, "event"), ["asked", "approved", "requested", "sent", "result"]);
}

#[test]
fn a_settlement_says_who_and_where() {
    let (launch, platform) = server();
    platform.inject(Fault::DropReply);
    let lost = launch.start().expect("unknown", CHARGE, charge(5));
    let settle = || launch.run(&["journal", "settle", text(&lost["write_id"]), "not-done"]).code;
    assert_eq!([settle(), settle()], [Some(0), Some(1)]);
    let told = story(&launch, &lost["write_id"]);
    let [.., unknown, settled] = each(&told, "description")[..] else { panic!("{told:?}") };
    assert!(unknown.ends_with("may or may not have happened."), "{unknown}");
    assert!(
        settled.starts_with("The local user recorded at a terminal") && settled.ends_with("did not happen."),
        "{settled}"
    );
}

#[test]
fn an_export_of_several_pieces_can_be_checked_by_itself() {
    let (launch, _platform) = server();
    assert_eq!((chain(&launch).len(), &verify(&launch, None, 0)["events"]), (0, &json!(0)));
    let head = make_charges(&launch, 1..181);
    let last = chain(&launch).into_iter().fold(String::new(), |before, (line, hash)| {
        assert_eq!(hash_after(&before, &line), hash, "{line}");
        hash
    });
    assert_eq!(head, format!("540:{last}"));
    assert_eq!(verify(&launch, Some(&head), 0)["head"], head);
    assert_eq!(launch.run(&["journal", "export", "--csv"]).stdout.split_terminator("\r\n").count(), 541);
    edit(&launch, "DELETE FROM events WHERE seq = 501");
    assert_eq!(verify(&launch, None, 1)["seq"], 501);
}

#[test]
fn csv_has_amounts_in_major_units_and_no_formula() {
    let (launch, _platform) = server();
    let mut arguments = charge(123_450);
    arguments["customer"] = "=1+1".into();
    launch.start().expect("ok", CHARGE, arguments);
    let export = launch.run(&["journal", "export", "--csv"]).stdout;
    let mut reader = csv::Reader::from_reader(export.strip_prefix('\u{FEFF}').unwrap().as_bytes());
    let result: std::collections::HashMap<String, String> = reader.deserialize().last().unwrap().unwrap();
    let cells = ["event", "amount", "currency", "moved", "moved_currency", "about", "platform_id"]
        .map(|name| &*result[name]);
    assert_eq!(cells, ["result", "1234.50", "EUR", "1234.50", "EUR", "'=1+1", "ch_1"]);
}

#[test]
fn verify_names_the_first_place_that_was_altered() {
    let cut = |filter| format!("DELETE FROM events WHERE {filter}; DELETE FROM mentions WHERE {filter}");
    let swap =
        "UPDATE events SET seq = -seq WHERE seq IN (4, 5); UPDATE events SET seq = 9 + seq WHERE seq < 0";
    let insert = "UPDATE events SET seq = -seq WHERE seq > 3; UPDATE events SET seq = 1 - seq WHERE seq < 0; \
                  INSERT INTO events SELECT 4, line, hash FROM events WHERE seq = 3";
    for (statements, seq, words) in [
        ("UPDATE events SET line = replace(line, '0.02 EUR', '0.01 EUR')", 4, "edited"),
        ("UPDATE events SET line = 'x' WHERE seq = 9", 9, "edited"),
        ("UPDATE events SET hash = '' WHERE seq = 2", 2, "hash"),
        (&cut("seq = 5"), 5, "missing"),
        (&cut("seq < 3"), 1, "no pruning"),
        (swap, 4, "out of place"),
        (insert, 4, "out of place"),
        ("INSERT INTO events SELECT 0, line, hash FROM events WHERE seq = 1", 0, "out of place"),
        ("INSERT INTO events SELECT 10, line, hash FROM events WHERE seq = 9", 10, "out of place"),
        ("DELETE FROM events WHERE seq > 7", 8, "cut off"),
        ("DELETE FROM mentions WHERE seq = 6 AND term LIKE 'acme w%'", 6, "index"),
        ("INSERT INTO mentions VALUES ('acme w_1', 3)", 3, "index"),
    ] {
        let (launch, _platform) = server();
        make_charges(&launch, 1..4);
        edit(&launch, statements);
        let report = verify(&launch, None, 1);
        assert!(report["seq"] == seq && text(&report["message"]).contains(words), "{statements}: {report}");
        // An altered record is evidence, and no reason to stop payments.
        launch.start().expect("ok", CHARGE, charge(99));
    }
}

#[test]
fn a_head_shows_a_cut_tail_and_a_chain_that_was_made_anew() {
    let (launch, _platform) = server();
    let (earlier, head) = (make_charges(&launch, 1..2), make_charges(&launch, 2..3));
    edit(&launch, "DELETE FROM events WHERE seq > 4; DELETE FROM mentions WHERE seq > 4");
    verify(&launch, Some(&earlier), 0);
    assert_eq!(verify(&launch, Some(&head), 1)["seq"], 5);
    make_charges(&launch, 3..4);
    assert_eq!(verify(&launch, Some(&head), 1)["seq"], 6);

    rewrite(&launch, |event| event["title"] = "Nothing much".into());
    verify(&launch, None, 0);
    assert_eq!(verify(&launch, Some(&earlier), 1)["seq"], 3);
    for malformed in ["3", "3:abc", &head[1..]] {
        assert_eq!(launch.run(&["journal", "verify", "--head", malformed]).code, Some(2));
    }
}

#[test]
fn pruning_keeps_the_chain_valid_and_hides_no_later_cut() {
    let (launch, _platform) = server();
    let launch = launch.env("ACME_RECORD_DAYS", "30");
    make_charges(&launch, 1..4);
    let first = events(&launch).remove(0);
    assert_eq!(time(&first["time"]) + DAY * 30, time(&first["keep_until"]));
    let heads = age_first(&launch, 6, 31);
    prune(&launch);

    let left = events(&launch);
    assert_eq!(each(&left, "event"), ["requested", "sent", "result", "pruned"]);
    assert_eq!(left[3]["through"], heads[5]);
    assert_eq!(launch.run(&["journal", "show", text(&first["write_id"])]).code, Some(1));
    for (head, code) in [(None, 0), (Some(&heads[8]), 0), (Some(&heads[5]), 0), (Some(&heads[4]), 2)] {
        let report = verify(&launch, head.map(String::as_str), code);
        assert_eq!((&report["events"], &report["pruned"]), (&json!(4), &json!(6)));
    }
    verify(&launch, Some(&heads[4].replacen('5', "6", 1)), 1);
    edit(&launch, "DELETE FROM events WHERE seq = 7; DELETE FROM mentions WHERE seq = 7");
    assert_eq!(verify(&launch, None, 1)["seq"], 7);
}

#[test]
fn pruning_stops_at_an_event_that_was_made_to_look_old() {
    let (launch, _platform) = server();
    make_charges(&launch, 1..3);
    age_first(&launch, 2, 401);
    edit(
        &launch,
        r#"UPDATE events SET line = replace(replace(line, 'time":"2', 'time":"1'), 'until":"2', 'until":"1') WHERE seq > 2"#,
    );
    prune(&launch);
    assert_eq!(verify(&launch, None, 1)["seq"], 3);
    assert_eq!(events(&launch)[0]["seq"], 3);
}

#[test]
fn an_event_is_kept_for_the_longer_of_its_own_time_and_todays() {
    for (then, now) in [("10", "400"), ("400", "10")] {
        let (launch, _platform) = server();
        make_charges(&launch.clone().env("ACME_RECORD_DAYS", then), 1..3);
        age_first(&launch, 6, 20);
        age_first(&launch, 1, 400);
        prune(&launch.clone().env("ACME_RECORD_DAYS", now));
        assert_eq!(verify(&launch, None, 0)["pruned"], 1);
    }
}
