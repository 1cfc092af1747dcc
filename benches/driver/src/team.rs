//! Refunds through replicas whose PostgreSQL is 2 ms away, under a daily limit.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use serde_json::json;
use tillgate_sandbox::Request;

use crate::cluster::Cluster;
use crate::http::{Client, Replica};
use crate::link::Link;
use crate::paced::{Pace, Paced};
use crate::{Bench, batch, ms};

const ROUND_TRIP: Duration = Duration::from_millis(2);
const WARM_UP: Duration = Duration::from_millis(500);
const DURATION: Duration = Duration::from_secs(5);

pub fn run(bench: &Bench) {
    let cluster = Cluster::start();
    let link = Link::to(cluster.port, ROUND_TRIP);
    let (record, landed) = channel();
    let platform = Paced::start(Pace::default(), move |request: &Request| batch::answer(request, &record));
    let replicas = [(); 2].map(|()| {
        let mut command = bench.server("stripe-team");
        command
            .env("STRIPE_API_URL", &platform.url)
            .env(
                "STRIPE_DATABASE_URL",
                cluster.url.replace(&format!(":{}/", cluster.port), &format!(":{}/", link.port)),
            )
            .env("STRIPE_DAILY_LIMIT", "100000000 EUR")
            .env("STRIPE_APPROVAL", "client");
        Replica::start(command)
    });
    println!(
        "\n### Writes with the database 2 ms away\n\n| Clients | Replicas | Writes a second | Median, ms | 99th percentile, ms | Round trips a write |\n|---|---|---|---|---|---|"
    );
    let made = AtomicU64::new(0);
    for (clients, count) in [(1, 1), (32, 1), (32, 2)] {
        refund_for(WARM_UP, clients, &replicas[..count], &made);
        let (started, round_trips) = (Instant::now(), link.round_trips());
        let times = refund_for(DURATION, clients, &replicas[..count], &made);
        println!(
            "| {clients} | {count} | {:.0} | {} | {} | {:.2} |",
            times.len() as f64 / started.elapsed().as_secs_f64(),
            ms(times[times.len() / 2]),
            ms(times[times.len() * 99 / 100]),
            (link.round_trips() - round_trips) as f64 / times.len() as f64,
        );
    }
    let mut landed: Vec<String> = landed.try_iter().map(|(charge, _)| charge).collect();
    landed.sort();
    assert!(landed.into_iter().eq((0..made.into_inner()).map(charge)), "each refund must land once");
}

fn charge(number: u64) -> String {
    format!("ch_{number:08}")
}

/// The time of each, sorted. Each is of another charge.
fn refund_for(duration: Duration, clients: usize, replicas: &[Replica], made: &AtomicU64) -> Vec<Duration> {
    let began = Instant::now();
    let refund = |replica: &Replica| {
        let (mut client, mut times) = (Client::connect(replica), Vec::new());
        while began.elapsed() < duration {
            let body = json!({"charge": charge(made.fetch_add(1, Ordering::SeqCst)), "amount": 1_000});
            let arguments = json!({"operation_id": "POST /v1/refunds", "body": body, "confirm": true});
            let (time, reply) = client.time(&client.request("stripe_call_operation", arguments));
            assert!(reply.contains(r#""outcome":"ok""#), "{reply}");
            times.push(time);
        }
        times
    };
    let mut times: Vec<Duration> = std::thread::scope(|scope| {
        let clients: Vec<_> = replicas
            .iter()
            .cycle()
            .take(clients)
            .map(|replica| scope.spawn(move || refund(replica)))
            .collect();
        clients.into_iter().flat_map(|client| client.join().unwrap()).collect()
    });
    times.sort();
    times
}
