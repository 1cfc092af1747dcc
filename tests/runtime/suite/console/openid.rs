//! Signing in with OpenID Connect, where callers have names of their own.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ring::digest::{SHA256, digest};

use super::*;
use crate::http::issuer::{AUDIENCE, Issuer, Key};

const CLIENT_SECRET: &str = "the-consoles-own-secret";

struct Office {
    launch: Launch,
    server: Served,
    issuer: Issuer,
    key: Key,
}

impl Office {
    fn of(launch: Launch) -> Self {
        let key = Key::new("ES256", "one");
        let issuer = Issuer::publishing(&[&key]);
        let launch = launch
            .env("ACME_OAUTH_ISSUER", &issuer.name)
            .env("ACME_OAUTH_AUDIENCE", AUDIENCE)
            .env("ACME_CONSOLE_CLIENT_ID", "console")
            .env("ACME_CONSOLE_CLIENT_SECRET", CLIENT_SECRET)
            .env("ACME_APPROVERS", "alice, bob");
        Self { server: launch.serve(), launch, issuer, key }
    }

    fn agent_of(&self, name: &str) -> Client<HttpWire> {
        self.server.client(&self.key.token(&self.issuer.claims(json!({"sub": name}))))
    }

    /// The browser, and the parameters that it takes to the issuer.
    fn begin(&self, next: &str) -> (Browser, Request) {
        let mut browser = Browser::at(self.server.address);
        let target = browser.get(&format!("/console/sign-in?next={next}")).location;
        (browser, Request::new(&format!("GET /?{}", target.split_once('?').unwrap().1)))
    }

    /// This issuer's code is the ID token itself.
    fn callback(&self, asked: &Request, key: &Key, changes: Value) -> String {
        let mut claims = self.issuer.claims(json!({"aud": "console", "nonce": asked.parameter("nonce")}));
        claims.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        format!("/console/callback?state={}&code={}", asked.parameter("state").unwrap(), key.token(&claims))
    }

    fn sign_in(&self, name: &str, next: &str) -> Browser {
        let (mut browser, asked) = self.begin(next);
        assert_eq!(browser.get(&self.callback(&asked, &self.key, json!({"sub": name}))).location, next);
        browser
    }
}

#[test]
fn nobody_approves_or_settles_their_own_write() {
    let (launch, books) = acme();
    let office = Office::of(launch);
    let mut agent = office.agent_of("alice");
    let path = page_of(&agent.expect("needs_approval", CHARGE, charge(UNLUCKY)));
    Browser::at(office.server.address).get(&path).says(401, &format!("sign-in?next={path}"));
    let (mut alice, mut bob) =
        (office.sign_in("alice", &path), invited(&office.launch, &office.server, "bob"));
    alice.press(&path, "decision=approve").says(403, "You asked for this yourself");
    assert!(books.amounts().is_empty());

    let sent = bob.press(&path, "decision=approve");
    let write = format!(
        "/console/writes/{}",
        sent.says(200, "may or may not").after("/console/writes/").next().unwrap()
    );
    alice.press(&write, "finding=not-done").says(403, "another approver");
    bob.press(&write, "finding=done").says(200, "bob recorded");
    assert_eq!(books.amounts(), [UNLUCKY]);
}

#[test]
fn the_code_is_traded_with_its_verifier_by_whichever_replica_it_comes_back_to() {
    let office = Office::of(acme().0);
    let ((browser, asked), replica) = (office.begin("//elsewhere.example"), office.launch.serve());
    let back =
        Browser { address: replica.address, ..browser }.get(&office.callback(&asked, &office.key, json!({})));
    assert_eq!(back.location, "/console");
    let trade =
        office.issuer.site.take_received().into_iter().find(|request| request.path == "/token").unwrap();
    let verifier = Request::new(&format!("GET /?{}", trade.text())).parameter("code_verifier").unwrap();
    let challenge = BASE64_URL_SAFE_NO_PAD.encode(digest(&SHA256, verifier.as_bytes()));
    assert_eq!(asked.parameter("code_challenge"), Some(challenge));
    assert_eq!(trade.basic(), Some(format!("console:{CLIENT_SECRET}")));
}

#[test]
fn a_token_for_anything_but_this_very_sign_in_opens_nothing() {
    let office = Office::of(acme().0);
    let changes = [
        json!({"nonce": "another"}),
        json!({"nonce": null}),
        json!({"aud": AUDIENCE}),
        json!({"aud": ["console", "other"], "azp": "other"}),
        json!({"iss": "https://other.example"}),
        json!({"exp": 1}),
        json!({"sub": "eve"}),
    ];
    let stranger = Key::new("ES256", "one");
    for (key, changes) in changes.into_iter().map(|it| (&office.key, it)).chain([(&stranger, json!({}))]) {
        let (mut browser, asked) = office.begin("/console");
        let back = browser.get(&office.callback(&asked, key, changes.clone()));
        assert!(back.status == 403 && back.cookie.is_empty(), "{changes}");
    }
    let anothers = office.callback(&office.begin("/console").1, &office.key, json!({}));
    for mut browser in [office.begin("/console").0, Browser::at(office.server.address)] {
        browser.get(&anothers).says(403, "not begun here");
    }
}

#[test]
fn only_the_caller_who_was_asked_enters_a_code() {
    let office = Office::of(Launch::new(env!("CARGO_BIN_EXE_acme-locked-mcp")).eliciting(&["form", "url"]));
    let (mut agent, (sender, links)) = (office.agent_of("dana"), std::sync::mpsc::channel());
    agent.answer_with(move |question| {
        sender.send(question["url"].clone()).ok().map(|()| json!({"action": "accept"}))
    });
    let unlocking = std::thread::spawn(move || agent.call("unlock", json!({})));
    let (mut stranger, path) = Browser::following(links.recv().unwrap().as_str().unwrap());
    stranger.get(&path).says(401, "Sign in");
    let (mut bob, mut dana) = (office.sign_in("bob", &path), office.sign_in("dana", &path));
    let form = format!("token={}&code=246810", dana.get(&path).token());
    bob.send("POST", &path, &[], &form).says(403, "asked of someone else");
    dana.send("POST", &path, &[], &form).says(200, "Code received");
    assert_eq!(unlocking.join().unwrap(), json!({"is_open": true}));
    dana.get("/console").says(403, "not an approver");
}
