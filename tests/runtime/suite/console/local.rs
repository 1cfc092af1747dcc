//! The console on loopback, behind its secret link.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Duration;

use tillgate_testbed::Wire;

use super::*;

/// `SERVER console`, which is killed when this is dropped.
struct Opened {
    child: Child,
    browser: Browser,
    root: String,
}

impl Opened {
    fn by(launch: &Launch) -> Self {
        let mut command = launch.command();
        let mut child = command.arg("console").stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (browser, root) = Browser::following(
            &BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        );
        Self { child, browser, root }
    }

    fn path(&self, path: &str) -> String {
        path.replacen("/console", &self.root, 1)
    }
}

impl Drop for Opened {
    fn drop(&mut self) {
        self.child.hang_up();
    }
}

/// Leaves a question waiting, and gives the link to its page.
#[cfg(unix)]
fn ask(launch: &Launch) -> (Client, String) {
    let mut client = launch.clone().env("BROWSER", "/bin/sh -c true %s").start();
    client.expect("needs_approval", CHARGE, charge(1050));
    let link = within_a_while(|| {
        client.stderr().split_whitespace().find(|word| word.contains("/answer/")).map(str::to_owned)
    });
    (client, link)
}

#[track_caller]
fn within_a_while<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..3_000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(10));
        look()
    });
    found.expect("it never happened")
}

#[cfg(unix)]
#[test]
fn the_console_sends_what_a_server_that_has_stopped_left_waiting() {
    let (launch, books) = acme();
    ask(&launch).0.close();
    let mut console = Opened::by(&launch);
    for path in ["/console", "/console/0", "/console/history", "/"] {
        console.browser.get(path).says(404, "link").lacks("EUR").lacks(&console.root);
    }
    let list = console.browser.get(&console.root);
    let path = console.path(&format!("/console/approvals/{}", list.after("/approvals/").next().unwrap()));
    assert!(console.browser.press(&path, "decision=approve").says(200, "it went through").cookie.is_empty());
    launch.start().expect("ok", CHARGE, charge(1050));
    assert_eq!(books.amounts(), [1050]);
}

#[cfg(unix)]
#[test]
fn an_open_tab_outlives_a_restart_and_leads_on_to_the_console() {
    let (launch, books) = acme();
    let (mut first, link) = ask(&launch);
    let (mut browser, path) = Browser::following(&link);
    let form = format!("token={}&decision=approve", browser.get(&path).token());
    // The new one starts before the old one has let go of the port.
    let mut second = launch.start();
    first.close();
    within_a_while(|| TcpStream::connect(browser.address).ok());
    let answered = browser.send("POST", &path, &[], &form);
    answered.says(200, "it went through");
    let history = answered.after("href=\"").find(|link| link.ends_with("/history")).unwrap();
    browser.get(history).says(200, "10.50 EUR");
    second.expect("ok", CHARGE, charge(1050));
    assert_eq!(books.amounts(), [1050]);
}

#[test]
fn a_local_console_does_not_stand_in_for_approvers() {
    let mut team = Team::with(&[("ACME_APPROVAL", "client"), ("ACME_APPROVERS_ABOVE", "100.00 EUR")]);
    let (question, lost) =
        (team.ask(CHARGE, charge(50_000)), team.agent.expect("unknown", CHARGE, charge(UNLUCKY)));
    let without_approvers =
        team.launch.clone().env("ACME_APPROVERS_FILE", "").env("ACME_APPROVERS_ABOVE", "");
    for (launch, status, refusal) in [
        (without_approvers, 404, "There is no such page"),
        (team.launch.clone(), 403, "Only a named approver"),
    ] {
        let mut console = Opened::by(&launch);
        let (limits, question) = (console.path("/console/limits"), console.path(&question));
        for decision in ["decision=approve", "decision=decline"] {
            console.browser.submit(&limits, &question, decision).says(status, refusal);
        }
    }
    let mut console = Opened::by(&team.launch);
    let [limits, pause] = ["/console/limits", "/console/pause"].map(|path| console.path(path));
    let write = console.path(&format!("/console/writes/{}", lost["write_id"].as_str().unwrap()));
    console.browser.press(&write, "finding=not-done").says(403, "Only a named approver");
    console.browser.submit(&limits, &pause, "writes=pause").says(200, "All writes are paused");
    console.browser.submit(&limits, &pause, "writes=resume").says(403, "Only an approver");
    assert_eq!(team.books.amounts(), [UNLUCKY]);
}
