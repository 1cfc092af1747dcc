//! Unattended agents that retry blindly, in other words and by another route, against a platform that fails
//! at random, servers that are killed and a clock that jumps.
//!
//! `TILLGATE_FAULT_WRITES` sets how many writes are intended on each platform, and `TILLGATE_FAULT_SEED`
//! the seed. The seed fixes what each agent does and the order of the faults; how they interleave varies.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use fastrand::Rng;

use super::*;

const AGENTS: u64 = 4;
const MAX_TRIES: usize = 400;
/// How often an agent is told `unknown` before it gives up. Where keys are honoured it has more.
const PATIENCE: usize = 3;
/// Every payer is charged these. The last two differ only in their order numbers.
const PRICES: [u64; 5] = [500, 1_050, 9_900, 2_500, 2_500];
const CLOCK_JUMPS: usize = 6;
const HAZARDS: [&str; 12] = [
    "401",
    "429",
    "5xx after commit",
    "5xx before commit",
    "lost reply",
    "lost request",
    "timeout",
    "killed",
    "two processes",
    "reworded",
    "another route",
    "clock",
];

/// How often each hazard has struck.
#[derive(Clone, Default)]
struct Hazards(Arc<Mutex<BTreeMap<&'static str, usize>>>);

impl Hazards {
    fn count(&self, hazard: &'static str) {
        *self.0.lock().unwrap().entry(hazard).or_default() += 1;
    }
}

#[test]
fn where_keys_are_honoured_each_write_lands_once_unless_the_clock_is_in_doubt() {
    let fates = run(Keys::Honoured);
    // A jump back leaves in doubt at most the write that each agent is on.
    let doubtful = fates.iter().filter(|fate| fate.told != Told::Done).count();
    assert!(doubtful <= CLOCK_JUMPS * AGENTS as usize, "{doubtful} were not done");
}

#[test]
fn where_keys_are_ignored_none_lands_twice_and_each_doubtful_one_is_unknown() {
    let fates = run(Keys::Ignored);
    let done = fates.iter().filter(|fate| fate.told == Told::Done).count();
    assert!(done > fates.len() / 4 && done < fates.len(), "{done} of {} were done", fates.len());
}

/// What became of one intended write.
#[derive(Debug, Default)]
struct Fate {
    /// How many times the platform booked it.
    landed: usize,
    told: Told,
}

#[derive(Debug, Default, PartialEq)]
enum Told {
    Done,
    #[default]
    Unknown,
    /// It was taken for a repeat of another before it was ever sent.
    HeldUp,
}

/// Write `number` in one of four spellings. Its number is in the metadata, which no guard reads.
pub fn spelt(number: usize, spelling: usize, writes: usize) -> Value {
    let payers = writes.div_ceil(PRICES.len());
    let (payer, turn) = (format!("payer_{}", number % payers), number / payers);
    let mut body = json!({"amount": PRICES[turn], "currency": "eur", "metadata": {"number": number}});
    if turn >= PRICES.len() - 2 {
        body["order"] = format!("order_{number}").into();
    }
    if spelling % 2 == 1 {
        body = with(with(body, "currency", "EUR"), "description", "Another try");
    }
    match spelling / 2 {
        0 => json!({"name": CHARGE, "arguments": with(with(body, "customer", payer), "confirm", true)}),
        _ => json!({"name": CALL, "arguments": with(on("chargePayer", &payer), "body", body)}),
    }
}

pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn run(keys: Keys) -> Vec<Fate> {
    let (writes, seed): (u64, u64) =
        (setting("TILLGATE_FAULT_WRITES", 200), setting("TILLGATE_FAULT_SEED", 4));
    let (launch, bank) = server(keys);
    let launch = launch.env("ACME_TIMEOUT", "400").env("ACME_AUDIT_LOG", "off").without_elicitation();
    let hazards = Hazards::default();
    misbehave(&bank, Rng::with_seed(seed), hazards.clone());

    let mut fates: Vec<Fate> = (0..writes).map(|_| Fate::default()).collect();
    let each = writes.div_ceil(AGENTS) as usize;
    std::thread::scope(|scope| {
        for (first, share) in (0..).step_by(each).zip(fates.chunks_mut(each)) {
            let (mut agent, launch, hazards) =
                (Agent::new(&launch, keys, hazards.clone()), &launch, &hazards);
            scope.spawn(move || {
                let mut jumps = [9 * 3_600, -9 * 3_600].into_iter().cycle();
                for (fate, number) in share.iter_mut().zip(first..) {
                    if first == 0 && (number + 1) % each.div_ceil(CLOCK_JUMPS) == 0 {
                        hazards.count("clock");
                        shift_clock(launch, jumps.next().unwrap());
                    }
                    let spell = |spelling| spelt(number, spelling, writes as usize);
                    fate.told = agent.pay(spell, Rng::with_seed((seed << 32) + number as u64));
                }
            });
        }
    });
    for request in bank.landed() {
        fates[request.json()["metadata"]["number"].as_u64().unwrap() as usize].landed += 1;
    }

    let hazards = hazards.0.lock().unwrap();
    let count = |is_counted: &dyn Fn(&Fate) -> bool| fates.iter().filter(|fate| is_counted(fate)).count();
    let [done, unknown, held] =
        [Told::Done, Told::Unknown, Told::HeldUp].map(|told| count(&|fate| fate.told == told));
    let twice = count(&|fate| fate.landed > 1);
    println!(
        "{keys:?}, seed {seed}: {writes} writes, {twice} landed twice, {held} held up, {unknown} unknown, after {hazards:?}"
    );
    assert_eq!(twice, 0, "writes landed twice");
    assert_eq!(
        count(&|fate| fate.told == Told::Done && fate.landed == 0),
        0,
        "called done, and never landed"
    );
    assert!(held * 100 < fates.len(), "{held} distinct writes were held up as repeats");
    let recorded = states(&launch);
    let recorded = ["ok", "unknown"].map(|state| recorded.iter().filter(|other| *other == state).count());
    assert_eq!(recorded, [done, unknown], "the journal differs from what the agents were told");
    assert!(HAZARDS.iter().all(|hazard| hazards.contains_key(hazard)), "not every hazard struck");
    fates
}

fn misbehave(bank: &Bank, mut dice: Rng, hazards: Hazards) {
    bank.always(Box::new(move |commit| {
        let (hazard, response) = match dice.u8(..100) {
            0..6 => ("401", error(401, "Expired.")),
            6..12 => ("429", error(429, "Slow down.").with_header("retry-after", "0")),
            12..19 => ("5xx after commit", Fault::ErrorAfter.strike(commit)),
            19..24 => ("5xx before commit", Fault::ErrorBefore.strike(commit)),
            24..32 => ("lost reply", Fault::DropReply.strike(commit)),
            32..35 => ("lost request", Response::dropped()),
            35..38 => ("timeout", Fault::Hang.strike(commit)),
            _ => return commit(),
        };
        hazards.count(hazard);
        response
    }));
}

/// An agent with two servers, of which one retries within a call.
struct Agent {
    launches: [Launch; 2],
    servers: [Client; 2],
    keys: Keys,
    hazards: Hazards,
    /// The quickest that a write has been, so that a kill falls within one on any machine.
    pace: Duration,
}

impl Agent {
    fn new(launch: &Launch, keys: Keys, hazards: Hazards) -> Self {
        let launches = ["0", "1"].map(|retries| launch.clone().env("ACME_RETRY_COUNT", retries));
        let servers = launches.each_ref().map(Launch::start);
        Self { launches, servers, keys, hazards, pace: Duration::from_millis(20) }
    }

    /// Tries until it is told that the write is done, or has no hope left.
    fn pay(&mut self, spell: impl Fn(usize) -> Value, mut dice: Rng) -> Told {
        let (mut doubts, patience) = (0, if self.keys == Keys::Ignored { PATIENCE } else { 5 * PATIENCE });
        for attempt in 0..MAX_TRIES {
            let spellings = [0, 1].map(|_| if dice.bool() { 0 } else { dice.usize(..4) });
            for (hazard, is_struck) in
                [("reworded", spellings[0] % 2 == 1), ("another route", spellings[0] > 1)]
            {
                is_struck.then(|| self.hazards.count(hazard));
            }
            let outcomes = self.attempt(spellings.map(&spell), &mut dice);
            let has = |outcome: &str| outcomes.iter().any(|other| other == outcome);
            if attempt == 0 && outcomes.iter().all(|outcome| outcome.starts_with("twin")) {
                return Told::HeldUp;
            }
            if has("ok") || has("already_done") || has("twin done") {
                // As if the answer had been lost on the way to the model.
                let again = self.attempt([0, 1].map(|_| spell(dice.usize(..4))), &mut dice);
                assert!(
                    again.iter().all(|outcome| matches!(&**outcome, "already_done" | "twin done" | "killed")),
                    "{again:?}"
                );
                return Told::Done;
            }
            doubts += usize::from(has("unknown"));
            if doubts == patience && !has("killed") {
                return Told::Unknown;
            }
            doubts = doubts.min(patience - 1);
        }
        panic!("{} was neither done nor unknown after {MAX_TRIES} tries", spell(0));
    }

    /// The outcome from each server that was called, or `killed`.
    fn attempt(&mut self, [one, other]: [Value; 2], dice: &mut Rng) -> Vec<String> {
        let (first, started) = (dice.usize(..2), Instant::now());
        let mut calls = vec![(first, self.servers[first].send("tools/call", one))];
        if dice.u8(..4) == 0 {
            self.hazards.count("two processes");
            calls.push((1 - first, self.servers[1 - first].send("tools/call", other)));
        }
        let mut outcomes = Vec::new();
        if dice.u8(..10) == 0 {
            outcomes.push("killed".to_owned());
            self.hazards.count("killed");
            std::thread::sleep(self.pace * dice.u32(..200) / 100);
            self.servers[first].child.kill().unwrap();
            self.servers[first] = self.launches[first].start();
            calls.remove(0);
        }
        let outcome =
            |(at, id): (usize, u64)| outcome_of(&Client::content(&self.servers[at].reply(id).unwrap()));
        outcomes.extend(calls.into_iter().map(outcome));
        if outcomes == ["ok"] {
            self.pace = self.pace.min(started.elapsed());
        }
        outcomes
    }
}

fn outcome_of(result: &Value) -> String {
    let says = |words| text(&result["message"]).contains(words);
    match text(&result["outcome"]) {
        "refused" if says("made already") => "twin done",
        "refused" if says("may already have happened") || says("still being sent") => "twin in doubt",
        outcome @ ("ok" | "already_done" | "failed" | "unknown") => outcome,
        _ => panic!("{result}"),
    }
    .to_owned()
}
