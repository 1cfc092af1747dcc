//! What `doctor`, and a replica's log, say of a team's settings.

use super::*;

/// The row on that subject. The exit code must agree with it.
#[track_caller]
fn finding(launch: &Launch, subject: &str) -> String {
    let ran = launch.run(&["doctor"]);
    let row = ran.stdout.lines().find(|row| row.split_whitespace().nth(1) == Some(subject));
    let row = row.unwrap_or_else(|| panic!("{ran:?}"));
    assert_eq!(ran.code, Some(row.starts_with("FAIL").into()), "{ran:?}");
    row.to_owned()
}

#[test]
fn under_the_shared_token_one_approver_is_too_few() {
    let (launch, _platform) = with_token(charges);
    for (names, needed, health) in
        [("ann", "", "FAIL"), ("ann, Ann", "", "FAIL"), ("ann", "1", "ok"), ("ann, ben", "", "ok")]
    {
        let row = finding(
            &launch.clone().env("ACME_APPROVERS", names).env("ACME_APPROVERS_NEEDED", needed),
            "approvers",
        );
        assert!(row.starts_with(health), "{names}: {row}");
    }
}

#[cfg(feature = "team")]
#[test]
fn a_mistyped_issuer_fails_and_is_logged_before_any_client_comes() {
    let issuer = issuer::Issuer::publishing(&[&issuer::Key::new("ES256", "first")]);
    let (launch, _platform) = crate::acme(charges);
    let trusting = |name: &str| launch.clone().env("ACME_OAUTH_ISSUER", name);
    assert!(finding(&trusting(&issuer.name), "oauth").starts_with("ok"));
    assert!(finding(&trusting(&issuer.name).env("ACME_APPROVERS", "ann"), "approvers").starts_with("warn"));
    for (name, reason) in [
        (issuer.name.replace("realm", "relam"), "no metadata"),
        (format!("{}/", issuer.name), "calls itself"),
    ] {
        let row = finding(&trusting(&name), "oauth");
        assert!(
            row.starts_with("FAIL") && row.contains(reason) && row.contains("ACME_OAUTH_ISSUER"),
            "{row}"
        );
        let server = trusting(&name).serve();
        eventually(|| server.stderr().contains(reason));
    }
}

#[cfg(feature = "team")]
#[test]
#[ignore = "needs PostgreSQL"]
fn a_wrong_password_or_an_outage_fails_and_is_logged_before_any_write() {
    use tillgate_testbed::postgres::{Line, Relay, new_database};
    let ((launch, _platform), url) = (with_token(charges), new_database());
    let at = |url: &str| launch.clone().env("ACME_DATABASE_URL", url);
    assert!(finding(&at(&url), "replicas").starts_with("warn"));
    assert!(
        finding(&at(&url).env("ACME_STATE_KEY", "the-key-of-every-replica"), "replicas").starts_with("ok")
    );

    let (relay, password) = (Relay::to(&url), url.split([':', '@']).nth(2).unwrap());
    relay.set(Line::Down);
    for (url, reason) in
        [(&url.replace('@', "x@"), "password authentication failed"), (&relay.url, "can't be reached")]
    {
        let (row, server) = (finding(&at(url), "journal"), at(url).serve());
        assert!(
            row.starts_with("FAIL") && row.contains(reason) && row.contains("ACME_DATABASE_URL"),
            "{row}"
        );
        eventually(|| server.stderr().contains(reason));
        assert!(!(row + &server.stderr()).contains(password));
    }
    let server = at(&relay.url).serve();
    eventually(|| server.stderr().contains("can't be reached"));
    relay.set(Line::Up);
    eventually(|| server.stderr().contains("can be used again"));
}
