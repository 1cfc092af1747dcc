//! The server as a resource server, and callers kept apart.

use tillgate_testbed::{Era, decline};

use super::issuer::{AUDIENCE, Issuer, Key, now};
use super::*;

fn trusting(issuer: &Issuer) -> (Launch, Sandbox) {
    let (launch, platform) = crate::acme(charges);
    (
        launch.env("ACME_OAUTH_ISSUER", &issuer.name).env("ACME_PUBLIC_URL", "https://mcp.acme.example"),
        platform,
    )
}

fn one_key() -> (Key, Issuer) {
    let key = Key::new("ES256", "first");
    let issuer = Issuer::publishing(&[&key]);
    (key, issuer)
}

fn present(server: &Served, token: &str) -> HttpReply {
    initialize(server, &[("authorization", &format!("Bearer {token}"))])
}

#[test]
fn a_client_without_a_token_is_led_to_the_issuer() {
    let (_, issuer) = one_key();
    let server = trusting(&issuer).0.serve();
    let refusal = initialize(&server, &[]);
    let path = "/.well-known/oauth-protected-resource";
    let challenge = format!(
        r#"Bearer resource_metadata="https://mcp.acme.example{path}/mcp", scope="acme:read acme:write""#
    );
    assert_eq!((refusal.status, refusal.header("www-authenticate")), (401, Some(&*challenge)));
    for line in [format!("GET {path}"), format!("GET {path}/mcp")] {
        let metadata = server.fetch(&line, &[], "").messages().next().unwrap();
        assert_eq!(
            (&metadata["resource"], &metadata["authorization_servers"]),
            (&json!(AUDIENCE), &json!([issuer.name]))
        );
    }
}

#[test]
fn a_token_that_does_not_hold_here_and_now_gets_401() {
    let (key, issuer) = one_key();
    let server = trusting(&issuer).0.serve();
    for (changes, reason) in [
        (json!({"exp": now() - 1}), "expired"),
        (json!({"exp": null}), "no expiry"),
        (json!({"nbf": now() + 600}), "not valid yet"),
        (json!({"aud": "https://mcp.acme.example/mcp2"}), "audience"),
        (json!({"aud": null}), "audience"),
        (json!({"iss": format!("{}/", issuer.name)}), "another issuer"),
        (json!({"sub": ""}), "no subject"),
    ] {
        let refusal = present(&server, &key.token(&issuer.claims(changes)));
        let challenge = refusal.header("www-authenticate").unwrap_or_default();
        assert!(
            refusal.status == 401 && challenge.contains("invalid_token") && challenge.contains(reason),
            "{challenge}"
        );
    }
    for changes in [
        json!({"nbf": now() + 5}),
        json!({"aud": ["other", AUDIENCE]}),
        json!({"scope": null, "scp": ["acme:write"]}),
    ] {
        assert_eq!(present(&server, &key.token(&issuer.claims(changes))).status, 200);
    }
    let unscoped = present(&server, &key.token(&issuer.claims(json!({"scope": "openid acme:reader"}))));
    assert!(
        unscoped.status == 403 && unscoped.header("www-authenticate").unwrap().contains("insufficient_scope")
    );
}

#[test]
fn only_the_issuers_own_asymmetric_signatures_count() {
    let good = ["RS256", "RS512", "PS256", "ES256", "ES384", "EdDSA", "Ed25519"]
        .map(|algorithm| Key::new(algorithm, algorithm));
    let (shared_secret, unsigned) = (Key::new("HS256", "shared"), Key::new("none", "ES256"));
    let issuer = Issuer::publishing(&good.iter().chain([&shared_secret]).collect::<Vec<_>>());
    let (server, claims) = (trusting(&issuer).0.serve(), issuer.claims(json!({})));
    assert_eq!(good.each_ref().map(|key| present(&server, &key.token(&claims)).status), [200; 7]);

    let (as_signed, as_changed) =
        (good[0].token(&claims), good[0].token(&issuer.claims(json!({"sub": "bob"}))));
    let altered =
        format!("{}.{}", as_changed.rsplit_once('.').unwrap().0, as_signed.rsplit_once('.').unwrap().1);
    let others = [shared_secret, unsigned, Key::new("ES256", "ES256")].map(|key| key.token(&claims));
    for token in others.iter().map(String::as_str).chain([&altered, "opaque", "a.b.c"]) {
        assert_eq!(present(&server, token).status, 401, "{token}");
    }
}

#[test]
fn a_new_key_works_at_once_and_known_keys_outlast_the_issuer() {
    let ((old, issuer), new) = (one_key(), Key::new("ES256", "second"));
    let (server, claims) = (trusting(&issuer).0.serve(), issuer.claims(json!({})));
    for _ in 0..5 {
        assert_eq!(present(&server, &old.token(&claims)).status, 200);
    }
    assert_eq!(issuer.site.take_received().iter().filter(|request| request.path == "/keys").count(), 1);

    issuer.publish(&[&new]);
    assert_eq!([&new, &old].map(|key| present(&server, &key.token(&claims)).status), [200, 401]);
    drop(issuer);
    assert_eq!([&old, &new].map(|key| present(&server, &key.token(&claims)).status), [503, 200]);
    assert!(server.stderr().contains("could not be fetched"));
}

#[test]
fn an_issuer_that_calls_itself_otherwise_is_not_trusted() {
    let (key, mut issuer) = one_key();
    issuer.name.push('/');
    let server = trusting(&issuer).0.serve();
    assert_eq!(present(&server, &key.token(&issuer.claims(json!({})))).status, 503);
    assert!(server.stderr().contains("ACME_OAUTH_ISSUER must be exactly that"));
}

#[test]
fn a_read_scope_reads_and_a_write_is_told_to_step_up() {
    let (key, issuer) = one_key();
    for era in Era::BOTH {
        let (launch, platform) = trusting(&issuer);
        let launch = launch.env("ACME_OAUTH_READ_SCOPE", "look").env("ACME_OAUTH_AUDIENCE", "api://acme");
        let server = launch.era(era).env("ACME_APPROVAL", "client").serve();
        let token = key.token(&issuer.claims(json!({"scope": "look", "aud": "api://acme"})));
        let mut client = server.client(&token);
        let by_catalog = json!({"operation_id": "createCharge", "body": {"amount": 1, "currency": "eur"}});
        let authorization = format!("Bearer {token}");
        for (tool, arguments) in [("create_charge", charge(1)), ("acme_call_operation", by_catalog.clone())] {
            let mut call = json!({"jsonrpc": "2.0", "id": 9, "method": "tools/call"});
            call["params"] = json!({"name": tool, "arguments": arguments});
            let mut headers = vec![("authorization", authorization.as_str())];
            headers.push(match era {
                Era::Stateless => ("mcp-protocol-version", "2026-07-28"),
                _ => ("mcp-session-id", client.child.session()),
            });
            let refusal = server.fetch("POST /mcp", &headers, &call.to_string());
            assert_eq!(refusal.status, 403);
            let challenge = refusal.header("www-authenticate").unwrap();
            for part in [r#"error="insufficient_scope""#, r#"scope="look acme:write""#, "resource_metadata="]
            {
                assert!(challenge.contains(part), "{challenge}");
            }
        }
        // A wider token would not help here.
        client.expect("refused", "acme_read_operation", by_catalog);
        client.expect(
            "ok",
            "acme_call_operation",
            json!({"operation_id": "GET /charges/{id}", "path": a_charge_id()}),
        );
        let [sent] = &platform.take_received()[..] else { panic!("not one request") };
        assert_eq!((sent.method.as_str(), sent.bearer()), ("GET", Some(crate::TOKEN)));
        assert!(client.audit_lines().iter().map(|line| &line["caller"]).eq([&json!("alice"); 4]));
        assert!(!server.stderr().contains(&token));
    }
}

#[test]
fn no_wider_token_is_asked_for_where_writes_are_switched_off() {
    let (key, issuer) = one_key();
    let server = trusting(&issuer).0.env("ACME_READ_ONLY", "true").serve();
    let mut client = server.client(&key.token(&issuer.claims(json!({"scope": "acme:read"}))));
    let refused = client.expect("refused", "create_charge", charge(1));
    assert!(refused["message"].to_string().contains("ACME_READ_ONLY"), "{refused}");
}

#[test]
fn a_session_is_its_callers_alone() {
    let (key, issuer) = one_key();
    let server = trusting(&issuer).0.env("ACME_HTTP_MAX_SESSIONS", "3").serve();
    let token = |name| key.token(&issuer.claims(json!({"sub": name})));
    let client = server.client(&token("alice"));
    let ask = |line, name| {
        let authorization = format!("Bearer {}", token(name));
        server
            .fetch(
                line,
                &[("authorization", &authorization), ("mcp-session-id", client.child.session())],
                PING,
            )
            .status
    };
    assert_eq!(["POST /mcp", "GET /mcp", "DELETE /mcp"].map(|line| ask(line, "bob")), [404; 3]);
    (0..5).for_each(|_| drop(server.client(&token("bob"))));
    assert_eq!(ask("POST /mcp", "alice"), 200);
}

#[test]
fn an_approval_and_a_result_are_their_callers_alone() {
    let (key, issuer) = one_key();
    let (launch, platform) = trusting(&issuer);
    let server = launch.era(Era::Stateless).eliciting(&["form"]).serve();
    let [mut alice, mut bob] =
        ["alice", "bob"].map(|name| server.client(&key.token(&issuer.claims(json!({"sub": name})))));
    let question = one_round(&mut alice, charge_call(1050));
    assert!(one_round(&mut bob, approving(charge_call(1050), &question))["inputRequests"].is_object());
    let mut refusing = approving(charge_call(1050), &question);
    refusing["inputResponses"]["approval"] = json!({"action": "decline"});
    assert_eq!(one_round(&mut bob, refusing)["structuredContent"]["outcome"], "refused");
    assert!(platform.take_received().is_empty());

    // Her question is as it was, so her first answer to it counts.
    let written = one_round(&mut alice, approving(charge_call(1050), &question))["structuredContent"].take();
    assert_eq!(written["outcome"], "ok", "{written}");
    bob.answer_with(decline).expect("refused", "create_charge", charge(1050));
    assert!(bob.questions[0]["message"].to_string().contains("by another caller"));
    assert_eq!(platform.take_received().len(), 1);
}

#[test]
fn a_preview_tells_of_another_callers_write_only_that_it_exists() {
    let (key, issuer) = one_key();
    let (launch, platform) = trusting(&issuer);
    let server = launch.env("ACME_APPROVAL", "client").env("ACME_RETRY_COUNT", "0").serve();
    let [mut alice, mut bob] =
        ["alice", "bob"].map(|name| server.client(&key.token(&issuer.claims(json!({"sub": name})))));
    for (amount, outcome) in [(1050, "ok"), (2000, "unknown")] {
        if outcome == "unknown" {
            platform.inject(tillgate_sandbox::Fault::DropReply);
        }
        let call = |description, confirm| json!({"amount": amount, "currency": "eur", "customer": "cus_1", "description": description, "confirm": confirm});
        let hers = alice.expect(outcome, "create_charge", call("Her words", true));
        for description in ["Her words", "His words"] {
            let preview = bob.expect("preview", "create_charge", call(description, false)).to_string();
            assert!(preview.contains("another caller"), "{preview}");
            let secrets = [hers["write_id"].as_str().unwrap(), "alice", "ch_1", "/charges,"];
            assert!(!secrets.iter().any(|secret| preview.contains(secret)), "{preview}");
        }
    }
    assert_eq!(bob.call("acme_list_writes", json!({}))["writes"], json!([]));
}
