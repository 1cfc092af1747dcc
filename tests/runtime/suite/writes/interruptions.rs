//! A write that is in flight while its call or its process ends, or while its twin arrives.

use super::*;

/// Starts a charge, and returns once it has landed and before it is answered.
fn mid_write(launch: &Launch, bank: &Bank) -> (Client, u64, bank::Held) {
    let (mut client, held) = (launch.start(), bank.hold());
    let id = client.send("tools/call", charging(100));
    held.wait_for_landing();
    (client, id, held)
}

fn result(client: &mut Client, id: u64) -> Value {
    Client::content(&client.reply(id).unwrap())
}

/// Time for the server to act on what it was just sent. If that isn't enough, a test proves less but passes.
fn pause() {
    std::thread::sleep(Duration::from_millis(200));
}

#[test]
fn a_write_is_recorded_before_it_arrives_and_its_twins_wait_for_it() {
    let (launch, bank) = server(Keys::Ignored);
    let (mut client, first, held) = mid_write(&launch, &bank);
    assert_eq!(states(&launch), ["in_flight"]);
    let id = entries(&launch)[0]["write_id"].clone();
    assert_eq!(launch.run(&["journal", "settle", text(&id), "not-done"]).code, Some(1));

    let mut other = launch.start();
    let (here, there) = (client.send("tools/call", charging(100)), other.send("tools/call", charging(100)));
    pause();
    drop(held);
    assert_eq!(result(&mut client, first)["outcome"], "ok");
    for twin in [result(&mut client, here), result(&mut other, there)] {
        assert_eq!((&twin["outcome"], &twin["write_id"]), (&json!("already_done"), &id));
    }
    assert_eq!(bank.tally(), (1, 1));
}

#[test]
fn a_cancelled_call_keeps_its_outcome() {
    let (launch, bank) = server(Keys::Ignored);
    let (mut client, id, held) = mid_write(&launch, &bank);
    client.notify("notifications/cancelled", json!({"requestId": id}));
    pause();
    drop(held);
    assert_eq!(client.expect("already_done", CHARGE, charge(100))["data"]["id"], "obj_1");
}

#[test]
fn a_closed_input_keeps_the_outcome() {
    let (launch, bank) = server(Keys::Ignored);
    let (mut client, _, held) = mid_write(&launch, &bank);
    drop(client.child.stdin.take());
    pause();
    drop(held);
    assert!(client.close().success());
    assert_eq!(launch.start().expect("already_done", CHARGE, charge(100))["data"]["id"], "obj_1");
}

#[cfg(unix)]
#[test]
fn a_signal_to_stop_keeps_the_outcome() {
    use rustix::process::{Pid, Signal, kill_process};
    for signal in [Signal::TERM, Signal::INT] {
        let (launch, bank) = server(Keys::Ignored);
        let (mut client, _, held) = mid_write(&launch, &bank);
        kill_process(Pid::from_child(&client.child), signal).unwrap();
        pause();
        drop(held);
        assert!(eventually(|| client.child.try_wait().unwrap()).success(), "{signal:?}");
        assert_eq!(states(&launch), ["ok"]);
    }
}

#[test]
fn a_write_whose_process_is_killed_is_unknown_also_to_one_that_was_waiting() {
    for (keys, outcome, tally) in [(Keys::Honoured, "ok", (2, 1)), (Keys::Ignored, "unknown", (1, 1))] {
        let (launch, bank) = server(keys);
        let (doomed, _, held) = mid_write(&launch, &bank);
        let mut other = launch.start();
        let waiting = other.send("tools/call", charging(100));
        pause();
        drop((doomed, held));
        assert_eq!(result(&mut other, waiting)["outcome"], outcome);
        assert_eq!((bank.tally(), states(&launch)), (tally, vec![outcome.to_owned()]));
    }
}

#[test]
fn a_write_whose_server_was_killed_gets_one_event_that_says_so() {
    let (launch, bank) = server(Keys::Ignored);
    let (mut client, held) = (launch.start(), bank.hold());
    client.send("tools/call", charging(100));
    held.wait_for_landing();
    client.child.kill().unwrap();
    drop(held);
    let _others = [launch.start(), launch.start()];
    let told = || launch.run(&["journal", "export"]).stdout.matches("The server stopped before").count();
    eventually(|| (told() > 0).then_some(()));
    assert_eq!((told(), states(&launch)), (1, vec!["unknown".to_owned()]));
}
