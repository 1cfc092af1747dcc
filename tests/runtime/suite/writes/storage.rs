//! The journal's own files: who may read them, what they hold, and what happens when they are spoilt.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::*;

/// The folder, and everything under it.
fn tree(path: &Path) -> Vec<PathBuf> {
    let inside = fs::read_dir(path).into_iter().flatten().flat_map(|entry| tree(&entry.unwrap().path()));
    inside.chain([path.to_owned()]).collect()
}

#[track_caller]
fn assert_no_write_is_made(client: &mut Client, bank: &Bank, reason: &str) {
    let before = bank.tally();
    assert_says(&client.expect("refused", CHARGE, charge(777)), reason);
    assert_says(&client.expect("preview", CHARGE, with(charge(777), "confirm", false)), reason);
    client.expect("ok", CALL, on("getCharge", "ch_small"));
    assert_eq!(bank.tally(), before);
}

#[test]
fn by_default_the_journal_is_in_the_users_home_and_closed_to_others() {
    let (launch, _bank) = on_sqlite(Keys::Honoured);
    let launch = launch.env("ACME_STATE_DIR", "");
    let mut client = launch.start();
    client.expect("ok", CHARGE, charge(100));
    let file =
        tree(launch.home()).into_iter().find(|path| path.ends_with("tillgate/journal.sqlite3")).unwrap();
    let assert_closed = || {
        for path in tree(file.parent().unwrap()) {
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        }
    };
    assert_closed();

    // As after a careless restore.
    client.close();
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    let mut client = launch.start();
    client.expect("already_done", CHARGE, charge(100));
    assert_closed();
}

#[test]
fn it_holds_no_credential_and_no_card() {
    let (launch, bank) = on_sqlite(Keys::Honoured);
    let reply =
        json!({"id": "ch_kept", "card": {"number": "4242424242424242", "cvc": "9731"}, "echo": TOKEN});
    bank.answer(Response::json(200, &reply));
    let mut client = launch.start();
    client.expect("ok", CHARGE, with(charge(100), "metadata", json!({"password": "hunter2"})));
    let bytes = tree(&state_folder(&launch)).into_iter().flat_map(|path| fs::read(path).unwrap_or_default());
    let stored = String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("ch_kept"));
    for secret in [TOKEN, "4242424242424242", "\"9731\"", "hunter2"] {
        assert!(!stored.contains(secret), "{secret}");
    }
}

#[test]
fn a_folder_that_cannot_be_written_stops_writes_until_it_can() {
    let (launch, bank) = on_sqlite(Keys::Honoured);
    // A file in its place, since no mode keeps out the superuser.
    fs::write(state_folder(&launch), "").unwrap();
    let mut client = launch.start();
    assert_no_write_is_made(&mut client, &bank, state_folder(&launch).to_str().unwrap());
    fs::remove_file(state_folder(&launch)).unwrap();
    client.expect("ok", CHARGE, charge(777));
}

#[test]
fn a_corrupt_journal_stops_writes_and_is_left_as_it_is() {
    let (launch, bank) = on_sqlite(Keys::Honoured);
    let rubbish = "This is not a journal. ".repeat(500);
    fs::create_dir(state_folder(&launch)).unwrap();
    fs::write(journal_file(&launch), &rubbish).unwrap();
    assert_no_write_is_made(&mut launch.start(), &bank, "journal.sqlite3: file is not a database");
    assert_eq!(launch.run(&["journal"]).code, Some(1));
    assert_eq!(fs::read_to_string(journal_file(&launch)).unwrap(), rubbish);
}

#[test]
fn a_newer_format_stops_writes_also_in_a_server_that_is_running() {
    let (launch, bank) = on_sqlite(Keys::Honoured);
    let mut running = launch.start();
    running.expect("ok", CHARGE, charge(100));
    edit_journal(&launch, "UPDATE meta SET value = '99' WHERE name = 'format'");
    for mut client in [running, launch.start()] {
        assert_no_write_is_made(&mut client, &bank, "a newer version has upgraded it to format 99");
    }
}

#[test]
fn a_server_whose_journal_is_removed_makes_no_more_writes() {
    for is_made_anew in [false, true] {
        let (launch, bank) = on_sqlite(Keys::Ignored);
        let mut running = launch.start();
        lose_reply(&mut running, &bank, CHARGE, charge(777));
        fs::remove_dir_all(state_folder(&launch)).unwrap();
        let mut restarted = launch.start();
        if is_made_anew {
            restarted.expect("ok", CHARGE, charge(100));
        }
        assert_no_write_is_made(&mut running, &bank, "removed or replaced");
        restarted.expect("ok", CHARGE, charge(200));
        assert_eq!(entries(&launch).len(), 1 + usize::from(is_made_anew));
    }
}

#[test]
fn a_result_that_cannot_be_recorded_is_still_told_and_is_recorded_later() {
    let (launch, bank) = on_sqlite(Keys::Ignored);
    assert!(entries(&launch).is_empty());
    edit_journal(
        &launch,
        "CREATE TRIGGER full BEFORE UPDATE ON writes BEGIN SELECT RAISE(FAIL, 'disk full'); END",
    );
    let mut client = launch.start();
    assert_says(&client.expect("ok", CHARGE, charge(100)), "will be recorded");
    client.expect("refused", CHARGE, charge(100));
    edit_journal(&launch, "DROP TRIGGER full");
    eventually(|| (states(&launch) == ["ok"]).then_some(()));
    client.expect("already_done", CHARGE, charge(100));
    assert_eq!(bank.tally(), (1, 1));
}

#[test]
fn settled_entries_go_after_thirty_days_and_unknown_ones_stay() {
    let (launch, bank) = on_sqlite(Keys::Ignored);
    let mut client = launch.start();
    lose_reply(&mut client, &bank, CHARGE, charge(1));
    bank.answer(error(402, "Declined."));
    client.expect("failed", CHARGE, charge(2));
    client.expect("ok", CHARGE, charge(3));
    let_pass(&launch, 29 * 24 * HOUR);
    launch.start().expect("ok", CHARGE, charge(4));
    assert_eq!(states(&launch), ["ok", "ok", "failed", "unknown"]);
    let_pass(&launch, 24 * HOUR);
    launch.start().expect("unknown", CHARGE, charge(1));
    assert_eq!(states(&launch), ["ok", "unknown"]);
}

#[test]
fn processes_that_start_together_make_one_journal() {
    let (launch, bank) = on_sqlite(Keys::Ignored);
    let mut clients = [(); 6].map(|()| launch.start());
    let calls = clients.each_mut().map(|client| client.send("tools/call", charging(100)));
    let outcomes =
        clients.iter_mut().zip(calls).map(|(client, id)| Client::content(&client.reply(id).unwrap()));
    assert_eq!(outcomes.filter(|result| result["outcome"] == "already_done").count(), 5);
    assert_eq!(bank.tally(), (1, 1));
}

#[test]
fn a_locked_journal_refuses_all_the_writes_that_wait_for_it_within_one_wait() {
    const ONE_WAIT: std::time::Duration = std::time::Duration::from_secs(15);
    let (launch, bank) = on_sqlite(Keys::Ignored);
    let mut client = launch.start();
    client.expect("ok", CHARGE, charge(100));
    let holder = rusqlite::Connection::open(journal_file(&launch)).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let started = std::time::Instant::now();
    for id in [1, 2, 3, 4].map(|amount| client.send("tools/call", charging(amount))) {
        let result = Client::content(&client.reply(id).unwrap());
        assert_eq!(result["outcome"], "refused");
        assert_says(&result, "locked");
    }
    assert!((ONE_WAIT..2 * ONE_WAIT).contains(&started.elapsed()), "{:?}", started.elapsed());
    drop(holder);
    client.expect("ok", CHARGE, charge(1));
    assert_eq!(bank.tally(), (2, 2));
}
