//! Replicas that share one PostgreSQL, while they and it fail.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tillgate_sandbox::Fault;
use tillgate_testbed::Era;
use tillgate_testbed::cluster::Cluster;
use tillgate_testbed::postgres::{Line, Relay, new_database, psql};

use super::*;

/// Replicas that ask no person, their platform, and their database's URL.
fn replicas(platform: impl StandIn) -> (Launch, Sandbox, String) {
    let ((launch, sandbox), url) = (with_token(platform), new_database());
    (launch.era(Era::Stateless).env("ACME_APPROVAL", "client").env("ACME_DATABASE_URL", &url), sandbox, url)
}

fn behind_a_relay(launch: &Launch, url: &str) -> (Served, Relay) {
    let relay = Relay::to(url);
    (launch.clone().env("ACME_DATABASE_URL", &relay.url).serve(), relay)
}

fn outcome(client: &mut Client<HttpWire>, id: u64) -> Option<String> {
    Some(client.reply(id).ok()?["structuredContent"]["outcome"].as_str()?.to_owned())
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_write_given_to_both_at_once_lands_once_while_they_are_killed() {
    const WRITES: u64 = 1_000;
    const AT_ONCE: u64 = 10;
    // The key of each request for an amount. This platform makes a charge for each new key.
    let keys = Arc::new(Mutex::new(HashMap::<u64, Vec<String>>::new()));
    let ((arrive, arrived), seen) = (channel(), keys.clone());
    let (launch, _platform, _) = replicas(move |request: &Request| {
        let key = request.header("idempotency-key").unwrap().to_owned();
        seen.lock().unwrap().entry(request.json()["amount"].as_u64().unwrap()).or_default().push(key);
        let _ = arrive.send(());
        charges(request)
    });
    let (mut servers, mut struck) = ([launch.serve(), launch.serve()], Vec::new());
    for round in 0..WRITES / AT_ONCE {
        let amounts = round * AT_ONCE + 1..=(round + 1) * AT_ONCE;
        let mut clients = servers.each_ref().map(|server| server.client(TEAM_TOKEN));
        arrived.try_iter().for_each(drop);
        let give = |amount| clients.each_mut().map(|client| client.send("tools/call", charge_call(amount)));
        let ids: Vec<[u64; 2]> = amounts.clone().map(give).collect();
        if round % 10 == 5 {
            // As a write arrives, so that some are in flight.
            arrived.recv().unwrap();
            let victim = &mut servers[(round / 10 % 2) as usize];
            victim.child.kill().unwrap();
            *victim = launch.serve();
            // The survivor waits for the lease to lapse, while the rounds go on.
            struck.extend(amounts);
            continue;
        }
        for [first, second] in ids {
            let mut told =
                [outcome(&mut clients[0], first), outcome(&mut clients[1], second)].map(Option::unwrap);
            told.sort();
            assert_eq!(told, ["already_done", "ok"], "{}", servers[0].stderr());
        }
    }
    let mut client = servers[0].client(TEAM_TOKEN);
    for amount in &struck {
        let result = client.call("create_charge", charge(*amount));
        assert!(result["outcome"] == "ok" || result["outcome"] == "already_done", "{result}");
    }
    let keys = keys.lock().unwrap();
    assert_eq!(keys.len() as u64, WRITES);
    for (amount, keys) in keys.iter() {
        assert!(keys.iter().all(|key| *key == keys[0]), "{amount} landed twice");
        assert!(keys.len() == 1 || struck.contains(amount), "{amount} was sent twice");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_cap_holds_across_both() {
    let (launch, platform, _) = replicas(charges);
    let launch = launch.env("ACME_DAILY_LIMIT", "100.00 EUR");
    let servers = [launch.serve(), launch.serve()];
    let mut clients = servers.each_ref().map(|server| server.client(TEAM_TOKEN));
    let mut give = |order: usize| {
        let mut call = charge_call(1_000);
        call["arguments"]["customer"] = order.to_string().into();
        (order % 2, clients[order % 2].send("tools/call", call))
    };
    let sent: Vec<_> = (0..40).map(&mut give).collect();
    let told: Vec<_> =
        sent.into_iter().map(|(which, id)| outcome(&mut clients[which], id).unwrap()).collect();
    assert_eq!(["ok", "refused"].map(|kind| told.iter().filter(|told| *told == kind).count()), [10, 30]);
    assert_eq!(platform.take_received().len(), 10);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_approval_asked_by_one_is_accepted_by_the_other_once() {
    // A declined charge may be tried again, so only the used approval stands in the way.
    let (launch, platform, _) = replicas(|_: &Request| Response::json(402, &json!({"error": "declined"})));
    let launch = launch.env("ACME_APPROVAL", "person").eliciting(&["form"]);
    let servers = [launch.serve(), launch.serve()];
    let [mut asker, mut other] = servers.each_ref().map(|server| server.client(TEAM_TOKEN));
    let approved = approving(charge_call(1050), &one_round(&mut asker, charge_call(1050)));
    assert_eq!(one_round(&mut other, approved.clone())["structuredContent"]["outcome"], "failed");
    for client in [&mut asker, &mut other] {
        assert!(one_round(client, approved.clone())["inputRequests"].is_object());
    }
    assert_eq!(platform.take_received().len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_the_database_is_down_or_hangs_reads_go_on_and_writes_are_refused() {
    let (launch, platform, url) = replicas(charges);
    let (server, relay) = behind_a_relay(&launch, &url);
    let mut client = server.client(TEAM_TOKEN);
    // First before it has ever connected.
    for (amount, fault) in (1..).zip([Line::Down, Line::Down, Line::Stalled]) {
        relay.set(fault);
        let writes: Vec<u64> = (0..30).map(|_| client.send("tools/call", charge_call(amount))).collect();
        client.expect("ok", "get_charge", a_charge_id());
        for id in writes {
            let refusal = Client::content(&client.reply(id).unwrap());
            assert!(
                refusal["outcome"] == "refused" && refusal["message"].to_string().contains("database"),
                "{refusal}"
            );
        }
        assert_eq!(
            platform.take_received().iter().map(Request::line).collect::<Vec<_>>(),
            ["GET /charges/ch_1"]
        );

        relay.set(Line::Up);
        eventually(|| client.call("create_charge", charge(amount))["outcome"] == "ok");
        assert_eq!(platform.take_received().len(), 1);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_replica_that_is_cut_off_with_the_lock_does_not_stop_the_other() {
    let (launch, platform, url) = replicas(charges);
    let ((lost, relay), other) = (behind_a_relay(&launch, &url), launch.serve());
    let mut client = lost.client(TEAM_TOKEN);
    relay.set(Line::StallingAt("INSERT INTO writes"));
    let id = client.send("tools/call", charge_call(1050));
    eventually(|| relay.is_stalled());
    other.client(TEAM_TOKEN).expect("ok", "create_charge", charge(1050));
    relay.set(Line::Up);
    assert_eq!(outcome(&mut client, id).unwrap(), "refused");
    assert_eq!(platform.take_received().len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_write_outlasts_the_lease_of_a_replica_that_lives() {
    let (stand_in, arrived, release) = held_charges();
    let (launch, platform, url) = replicas(stand_in);
    let servers = [launch.serve(), launch.serve()];
    let [mut first, mut second] = servers.each_ref().map(|server| server.client(TEAM_TOKEN));
    let sent = first.send("tools/call", charge_call(1050));
    arrived.recv().unwrap();
    let (waiting, first_expiry) =
        (second.send("tools/call", charge_call(1050)), psql(&url, "SELECT min(expires) FROM leases"));
    eventually(|| psql(&url, &format!("SELECT now() - interval '1s' > '{first_expiry}'")) == "t");
    drop(release);
    assert_eq!(
        [outcome(&mut first, sent).unwrap(), outcome(&mut second, waiting).unwrap()],
        ["ok", "already_done"]
    );
    assert_eq!(platform.take_received().len(), 1);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_paused_replica_does_not_send_what_was_settled_without_it() {
    let (arrive, arrived) = channel();
    let mut is_first = true;
    let (launch, platform, _) = replicas(move |request: &Request| {
        let _ = arrive.send(());
        if std::mem::take(&mut is_first) {
            Response::empty(429).with_header("retry-after", "4")
        } else {
            charges(request)
        }
    });
    let (paused, other) = (launch.serve(), launch.serve());
    let mut client = paused.client(TEAM_TOKEN);
    let id = client.send("tools/call", charge_call(1050));
    arrived.recv().unwrap();
    paused.signal("STOP");
    let entry = || launch.run(&["journal"]).json()["writes"][0].clone();
    eventually(|| entry()["state"] == "unknown");
    assert_eq!(
        launch.run(&["journal", "settle", entry()["write_id"].as_str().unwrap(), "not-done"]).code,
        Some(0)
    );
    other.client(TEAM_TOKEN).expect("ok", "create_charge", charge(1050));

    paused.signal("CONT");
    assert_eq!(outcome(&mut client, id).unwrap(), "refused");
    assert_eq!(platform.take_received().len(), 2);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_end_that_could_not_be_recorded_is_recorded_when_the_database_is_back() {
    let (stand_in, arrived, release) = held_charges();
    let (launch, _platform, url) = replicas(stand_in);
    let (server, relay) = behind_a_relay(&launch, &url);
    let mut client = server.client(TEAM_TOKEN);
    let id = client.send("tools/call", charge_call(1050));
    arrived.recv().unwrap();
    relay.set(Line::Down);
    drop(release);
    let result = Client::content(&client.reply(id).unwrap());
    assert!(
        result["outcome"] == "ok" && result["message"].to_string().contains("will be recorded"),
        "{result}"
    );
    relay.set(Line::Up);
    eventually(|| psql(&url, "SELECT state FROM writes") == "ok");
    assert_eq!(
        launch.serve().client(TEAM_TOKEN).expect("already_done", "create_charge", charge(1050))["data"]["id"],
        "ch_1"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_write_whose_commit_went_unanswered_is_not_sent_and_ends_failed() {
    let (launch, platform, url) = replicas(charges);
    let (server, relay) = behind_a_relay(&launch.env("ACME_DAILY_LIMIT", "10.51 EUR"), &url);
    let (mut client, states) =
        (server.client(TEAM_TOKEN), || psql(&url, "SELECT state FROM writes ORDER BY seq"));
    client.expect("ok", "create_charge", charge(1));
    relay.set(Line::DeafAfter(r#""event":"sent""#));
    let id = client.send("tools/call", charge_call(1050));
    eventually(|| states() == "ok\nin_flight");
    relay.set(Line::Up);
    assert_eq!(outcome(&mut client, id).unwrap(), "refused");
    eventually(|| states() == "ok\nfailed");
    assert_eq!(platform.take_received().len(), 1);
    eventually(|| client.call("create_charge", charge(1050))["outcome"] == "ok");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn while_the_database_restarts_under_load_no_write_becomes_unknown() {
    const CLIENTS: u64 = 16;
    let (cluster, (launch, platform)) = (Cluster::start(), with_token(charges));
    let launch =
        launch.era(Era::Stateless).env("ACME_APPROVAL", "client").env("ACME_DATABASE_URL", &cluster.url);
    let (servers, is_over, made) =
        ([launch.serve(), launch.serve()], AtomicBool::new(false), Mutex::new(Vec::new()));
    let keep_charging = |first: u64| {
        let mut client = servers[first as usize % 2].client(TEAM_TOKEN);
        for amount in
            (first..200_000).step_by(CLIENTS as usize).take_while(|_| !is_over.load(Ordering::SeqCst))
        {
            let result = client.call("create_charge", charge(amount));
            match result["outcome"].as_str() {
                Some("ok") => made.lock().unwrap().push(amount),
                Some("refused") => std::thread::sleep(Duration::from_millis(50)),
                _ => panic!("{result}"),
            }
        }
    };
    let let_some_be_made = || {
        let before = made.lock().unwrap().len();
        eventually(|| made.lock().unwrap().len() > before + 40);
    };
    std::thread::scope(|scope| {
        (1..=CLIENTS).for_each(|first| drop(scope.spawn(move || keep_charging(first))));
        for mode in ["fast", "immediate", "fast"] {
            let_some_be_made();
            assert!(cluster.stop(mode));
            cluster.resume();
        }
        let_some_be_made();
        is_over.store(true, Ordering::SeqCst);
    });
    let count = |filter| psql(&cluster.url, &format!("SELECT count(*) FROM writes WHERE state {filter}"));
    eventually(|| count("NOT IN ('ok', 'failed')") == "0");
    let mut landed: Vec<u64> =
        platform.take_received().iter().map(|sent| sent.json()["amount"].as_u64().unwrap()).collect();
    let mut made = made.into_inner().unwrap();
    landed.sort();
    made.sort();
    assert_eq!((count("= 'ok'"), &landed), (made.len().to_string(), &made));
    assert_eq!(launch.run(&["journal", "verify"]).code, Some(0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_unknown_write_is_sent_again_by_the_other_with_its_key() {
    let (launch, platform, _) = replicas(charges);
    let launch = launch.env("ACME_RETRY_COUNT", "0");
    platform.inject(Fault::DropReply);
    launch.serve().client(TEAM_TOKEN).expect("unknown", "create_charge", charge(1050));
    launch.serve().client(TEAM_TOKEN).expect("ok", "create_charge", charge(1050));
    let [first, second] = &platform.take_received()[..] else { panic!("not two requests") };
    assert_eq!(first.header("idempotency-key").unwrap(), second.header("idempotency-key").unwrap());
}

/// The database's certificate is for `localhost`, from the authority in `TILLGATE_TEST_DATABASE_CA`.
#[test]
#[ignore = "needs PostgreSQL"]
fn tls_is_checked_as_sslmode_asks_and_no_error_has_the_password() {
    let (launch, _platform, by_address) = replicas(charges);
    let by_name = by_address.replace("127.0.0.1", "localhost");
    let authority = format!("&sslrootcert={}", std::env::var("TILLGATE_TEST_DATABASE_CA").unwrap());
    let password = by_address.split([':', '@']).nth(2).unwrap();
    let error = |url: String| {
        let ran = launch.clone().env("ACME_DATABASE_URL", url).run(&["journal"]);
        assert!(!ran.stderr.contains(password) && (ran.code == Some(0)) == ran.stderr.is_empty(), "{ran:?}");
        ran.stderr
    };
    assert_eq!(error(format!("{by_address}&sslmode=require")), "");
    assert_eq!(error(format!("{by_address}&sslmode=verify-ca{authority}")), "");
    assert_eq!(error(format!("{by_name}&sslmode=verify-full{authority}")), "");
    assert!(error(format!("{by_address}&sslmode=verify-full{authority}")).contains("not valid for name"));
    assert!(error(format!("{by_name}&sslmode=verify-full")).contains("UnknownIssuer"));
    assert!(error(format!("{by_name}&sslmode=verify")).contains("sslmode"));
    assert!(error(by_name.replace('@', "x@")).contains("password authentication failed"));
    assert!(error(by_name.replace('@', "@x@")).contains("percent-encoded"));
}
