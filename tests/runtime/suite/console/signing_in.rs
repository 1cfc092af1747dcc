//! Invitations and sessions.

use super::*;

const PAGES: [&str; 7] =
    ["", "/unknown", "/history", "/limits", "/exports", "/exports/record.csv", "/writes/w_1"];

#[test]
fn an_invitation_outlasts_previews_and_works_once_on_any_replica() {
    let team = Team::small();
    let (path, replica) = (invite(&team.launch, "ann"), team.launch.serve());
    let mut ann = Browser::at(replica.address);
    for _ in 0..2 {
        assert!(ann.get(&path).says(200, "ann").cookie.is_empty());
    }
    assert_eq!(ann.send("POST", &path, &["sec-fetch-site: cross-site"], "").status, 403);
    let cookie = ann.send("POST", &path, &[], "").cookie;
    assert!(cookie.ends_with("HttpOnly; SameSite=Lax"), "{cookie}");
    Browser { address: team.server.address, ..ann.clone() }.get("/console").says(200, "Nothing is waiting");
    Browser::at(team.server.address).send("POST", &path, &[], "").says(404, "no longer works");

    let folder =
        std::fs::read_dir(team.launch.home().join(".local/state/tillgate")).into_iter().flatten().flatten();
    let stored: Vec<u8> = folder.flat_map(|file| std::fs::read(file.path()).unwrap_or_default()).collect();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("passes") || !cfg!(target_os = "linux"));
    for secret in [path.rsplit('/').next(), ann.cookie.rsplit('=').next()] {
        assert!(!stored.contains(secret.unwrap()));
    }
}

#[test]
fn invitations_and_sessions_expire_and_neither_stands_for_the_other() {
    let home = tempfile::tempdir().unwrap();
    let state = home.path().join("state");
    let team = Team::with(&[("ACME_STATE_DIR", state.to_str().unwrap())]);
    let (path, mut bob) = (invite(&team.launch, "ann"), team.sign_in("bob"));
    let cookie = format!("acme-session={}", path.rsplit('/').next().unwrap());
    assert_eq!(Browser { cookie, ..bob.clone() }.get("/console").status, 401);

    let journal = rusqlite::Connection::open(state.join("journal.sqlite3")).unwrap();
    let let_pass = |minutes: i64| {
        journal.execute("UPDATE passes SET expires = expires - ?1", [minutes * 60_000_000]).unwrap()
    };
    let_pass(16);
    assert_eq!([bob.clone().send("POST", &path, &[], "").status, bob.get("/console").status], [404, 200]);
    let_pass(12 * 60);
    assert_eq!(bob.get("/console").status, 401);
}

#[test]
fn only_an_approver_is_invited_and_only_to_a_known_address() {
    let (launch, _books) = acme();
    let launch = launch.env("ACME_APPROVERS", "ann");
    for (name, advice) in [("eve", "ACME_APPROVERS"), ("ann", "ACME_PUBLIC_URL")] {
        let ran = launch.run(&["invite", name]);
        assert!(ran.code == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(advice), "{ran:?}");
    }
}

#[test]
fn neither_an_mcp_token_nor_a_link_opens_the_console() {
    let mut team = Team::small();
    let question = team.ask(CHARGE, charge(100));
    let mut stranger = Browser { address: team.server.address, cookie: format!("acme-session={TEAM_TOKEN}") };
    let bearer = format!("authorization: Bearer {TEAM_TOKEN}");
    for path in PAGES.iter().map(|page| format!("/console{page}")).chain([question]) {
        for method in ["GET", "POST"] {
            stranger.send(method, &path, &[&bearer], "decision=approve").says(401, "invitation").lacks("EUR");
        }
    }
    assert!(team.books.amounts().is_empty());
}

#[test]
fn a_removed_approver_is_out_at_once() {
    let mut team = Team::small();
    let (path, mut ann, invitation) =
        (team.ask(CHARGE, charge(100)), team.sign_in("ann"), invite(&team.launch, "ann"));
    let form = format!("token={}&decision=approve", ann.get(&path).token());
    std::fs::write(team.launch.home().join("approvers"), "bob").unwrap();
    std::thread::sleep(std::time::Duration::from_millis(150));
    ann.send("POST", &path, &[], &form).says(403, "not an approver");
    ann.send("POST", &invitation, &[], "").says(403, "not an approver");
    assert_eq!(ann.get("/console").status, 401);
    assert!(team.books.amounts().is_empty());
}

#[test]
fn signing_out_ends_the_session_itself() {
    let team = Team::small();
    let mut ann = team.sign_in("ann");
    let mut copy = ann.clone();
    ann.submit("/console", "/console/sign-out", "").says(200, "signed out");
    assert_eq!(copy.get("/console").status, 401);
}

#[test]
fn behind_a_proxy_links_and_cookies_are_for_the_public_url() {
    for (path, start) in [("", "__Host-acme-session="), ("/acme", "__Secure-acme-session=")] {
        let url = format!("https://tools.acme.example{path}");
        let team = Team::with(&[("ACME_PUBLIC_URL", &url)]);
        assert!(
            team.launch.run(&["invite", "ann"]).stdout.starts_with(&format!("{url}/console/invitation/"))
        );
        let mut ann = Browser::at(team.server.address);
        let accepted =
            ann.send("POST", &invite(&team.launch, "ann"), &["origin: https://tools.acme.example"], "");
        assert!(
            accepted.cookie.starts_with(start) && accepted.cookie.ends_with("; Secure"),
            "{}",
            accepted.cookie
        );
        assert_eq!(accepted.location, format!("{path}/console"));
        let page = ann.get("/console");
        assert!(page.after("href=\"/").all(|link| format!("/{link}").starts_with(&accepted.location)));
    }
}

#[test]
fn with_no_approvers_there_is_no_console() {
    let server = acme().0.env("ACME_HTTP_TOKEN", TEAM_TOKEN).serve();
    Browser::at(server.address).get("/console").says(404, "ACME_APPROVERS");
}
