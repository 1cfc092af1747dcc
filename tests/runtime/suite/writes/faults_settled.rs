//! The fault test on a platform that ignores keys and has a list: lost replies must settle themselves.
//!
//! Requests also arrive late, the list lags, and half of the writes go in batches whose server is killed.

use std::collections::HashMap;

use fastrand::Rng;

use super::faults::{setting, spelt};
use super::*;

const AGENTS: usize = 4;
const BATCH_SIZE: usize = 10;
const LAG: Duration = Duration::from_millis(150);
const LATENESS: Duration = Duration::from_millis(300);

#[test]
fn what_landed_settles_by_itself_rightly_and_nothing_lands_twice() {
    let (writes, seed) = (setting("TILLGATE_FAULT_WRITES", 200) as usize, setting("TILLGATE_FAULT_SEED", 4));
    let (launch, bank) = server(Keys::Ignored);
    let launch = launch.env("ACME_TIMEOUT", "1000").env("ACME_AUDIT_LOG", "off").without_elicitation();
    bank.list_after(LAG);
    let (mut dice, mut late) = (Rng::with_seed(seed), bank.late(LATENESS));
    bank.always(Box::new(move |commit| match dice.u8(..100) {
        0..3 => error(429, "Slow down.").with_header("retry-after", "0"),
        3..9 => Fault::ErrorAfter.strike(commit),
        9..12 => Fault::ErrorBefore.strike(commit),
        12..19 => Fault::DropReply.strike(commit),
        19..21 => Response::dropped(),
        21..26 => late(commit),
        26 => Fault::Hang.strike(commit),
        _ => commit(),
    }));
    let numbers: Vec<usize> = (0..writes).collect();
    let kills: usize = std::thread::scope(|scope| {
        let agents = numbers.chunks(writes.div_ceil(AGENTS)).map(|share| {
            let launch = &launch;
            scope.spawn(move || work(launch, share, writes, Rng::with_seed((seed << 32) + share[0] as u64)))
        });
        agents.collect::<Vec<_>>().into_iter().map(|agent| agent.join().unwrap()).sum()
    });

    // No agent calls any more. A server that merely runs finds the rest.
    let _idle = launch.start();
    let landed_keys = || -> HashMap<String, usize> {
        let key = |request: &tillgate_sandbox::Request| text(&request.json()["reference"]).to_owned();
        bank.landed()
            .iter()
            .map(|request| (key(request), request.json()["metadata"]["number"].as_u64().unwrap() as usize))
            .collect()
    };
    let survey = || {
        let (entries, landed) = (entries(&launch), landed_keys());
        let count = |is_ok: bool, has_landed: bool| {
            let fits = |entry: &&Value| {
                (entry["state"] == "ok") == is_ok
                    && landed.contains_key(text(&entry["idempotency_key"])) == has_landed
            };
            entries.iter().filter(fits).count()
        };
        let lost = entries.iter().filter(|entry| {
            entry["state"] == "failed" && landed.contains_key(text(&entry["idempotency_key"]))
        });
        (count(true, true), count(false, true), count(true, false) + lost.count())
    };
    std::thread::sleep(LAG + LATENESS);
    let (settled, unsettled, wrong) = (0..120 + writes / 20)
        .map(|_| (std::thread::sleep(Duration::from_millis(500)), survey()).1)
        .find(|(_, unsettled, _)| *unsettled == 0)
        .unwrap_or_else(survey);
    let distinct = landed_keys().into_values().collect::<std::collections::HashSet<_>>().len();
    let twice = bank.landed().len() - distinct;
    println!(
        "seed {seed}: {writes} writes, {kills} kills, {settled} landed and settled, {unsettled} landed and not, {wrong} wrong, {twice} twice"
    );
    assert_eq!((wrong, twice), (0, 0));
    assert!(unsettled * 100 <= settled && settled > writes * 3 / 4 && kills > 0);
}

/// How often it killed its server.
fn work(launch: &Launch, numbers: &[usize], writes: usize, mut dice: Rng) -> usize {
    let (mut server, mut kills) = (launch.start(), 0);
    for (turn, group) in numbers.chunks(BATCH_SIZE).enumerate() {
        if turn % 2 == 0 {
            for number in group {
                // Blindly, and in other words.
                let tries = (0..4)
                    .map(|_| server.request("tools/call", spelt(*number, dice.usize(..4), writes)).unwrap());
                tries.into_iter().any(|result| result["structuredContent"]["outcome"] == "ok");
            }
            continue;
        }
        let row = |number: &usize| {
            let mut row = spelt(*number, 2, writes)["arguments"].clone();
            row.as_object_mut().unwrap().remove("confirm");
            row
        };
        let batch = json!({"calls": group.iter().map(row).collect::<Value>(), "confirm": true});
        let arrived = server.send("tools/call", json!({"name": BATCH, "arguments": batch}));
        if dice.u8(..3) > 0 {
            std::thread::sleep(Duration::from_millis(dice.u64(..250)));
            server.child.kill().unwrap();
            (server, kills) = (launch.start(), kills + 1);
        } else {
            server.reply(arrived).unwrap();
        }
        let is_finished =
            (0..10).any(|_| server.call(BATCH, batch.clone())["counts"].get("not_tried").is_none());
        assert!(is_finished, "a batch was never finished");
    }
    kills
}
