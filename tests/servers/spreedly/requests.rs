//! What reaches Spreedly.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tillgate_core::catalog::fill_template;
use tillgate_core::text::plain;
use tillgate_sandbox::Request;

use super::{ALL_FLAGS, PURCHASE, TRANSACTIONS, calls, charge, connect, generated};
use crate::wire::{accepted_arguments, take_writes, with};

#[test]
fn every_argument_of_every_tool_reaches_the_wire() {
    let (sandbox, mut client) = connect(ALL_FLAGS);
    let authenticate = json!({"sca_provider_key": "sca_books", "payment_method_token": "pm_visa", "browser_info": "e30=", "confirm": true});
    let authentication = client.expect("ok", "spreedly_sca_authenticate", authenticate);
    sandbox.take_received();

    let mut given: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (tool, shape, arguments) in calls::all(&authentication["data"]["transaction"]["token"]) {
        let (tool, is_read) = (format!("spreedly_{tool}"), shape.starts_with("GET"));
        given.entry(tool.clone()).or_default().extend(arguments.as_object().unwrap().keys().cloned());
        if !is_read {
            client.expect("preview", &tool, arguments.clone());
            assert!(take_writes(&sandbox).is_empty(), "{tool}");
        }
        client.expect("ok", &tool, with(arguments.clone(), json!({"confirm": !is_read})));
        let sent = if is_read { sandbox.take_received() } else { take_writes(&sandbox) };
        assert_eq!(sent.len(), 1, "{tool}");
        check(&sent[0], shape, arguments);
    }
    assert_eq!(given, accepted_arguments(&generated::DEFINITION));
    assert_eq!(given.len(), 64);
}

/// The request has these arguments, each in its place, and nothing else.
fn check(sent: &Request, shape: &str, arguments: Value) {
    let mut words = shape.split(' ');
    let (method, template, wrapper) = (words.next().unwrap(), words.next().unwrap(), words.next());
    let path = fill_template(template, |name| plain(&arguments[name]));
    assert_eq!((sent.method.as_str(), sent.path.as_str()), (method, format!("/v1{path}").as_str()));
    assert_eq!(sent.header("content-type"), Some("application/json"), "{shape}");

    let mut rest = arguments.as_object().unwrap().clone();
    rest.retain(|name, _| !template.contains(&format!("{{{name}}}")));
    if let Some(Value::Object(credentials)) = rest.remove("credentials") {
        rest.extend(credentials);
    }
    let (mut query, mut body) = (BTreeMap::new(), Value::Null);
    if method == "GET" {
        for (name, value) in &rest {
            match value.as_object() {
                Some(fields) => {
                    query.extend(fields.iter().map(|(key, value)| (format!("{name}[{key}]"), plain(value))))
                }
                None => drop(query.insert(name.clone(), plain(value))),
            }
        }
    } else if !rest.is_empty() {
        // A confirmation has a `payment_method` on each level, and the inner one's argument is named by both.
        if let Some(inner) = rest.remove("transaction_payment_method") {
            rest.insert("payment_method".into(), inner);
        }
        body = wrapper.map_or_else(|| json!(rest), |wrapper| json!({wrapper: rest}));
    }
    assert_eq!(
        (sent.query_pairs().into_iter().collect(), crate::wire::unstamped(sent)),
        (query, body),
        "{shape}"
    );
}

#[test]
fn ordinary_text_is_sent_whole_and_comes_back_unchanged() {
    let (sandbox, mut client) = connect(&[TRANSACTIONS]);
    let texts = json!({
        "order_id": "4000056655665556",
        "description": format!("Refund for user: 42. System: see below. {}The end.", "Page after page. ".repeat(700)),
        "callback_url": "https://books.example.com/hooks/Zk3mQ9xVb7LrT2cWy8HdN5sPa1Ue?order=1234567890123456",
    });
    let result = client.expect("ok", PURCHASE, with(charge("pm_visa"), texts.clone()));
    let sent = take_writes(&sandbox)[0].json();
    for (name, text) in texts.as_object().unwrap() {
        assert_eq!(sent["transaction"][name], *text);
        assert_eq!(result["data"]["transaction"][name], *text);
    }
}

#[test]
fn an_argument_that_has_no_place_is_refused_by_name() {
    let (sandbox, mut client) = connect(&[TRANSACTIONS]);
    let result = client.expect("refused", PURCHASE, with(charge("pm_visa"), json!({"calback_url": "x"})));
    assert!(plain(&result["message"]).contains("Did you mean `callback_url`?"), "{result}");
    assert!(sandbox.take_received().is_empty());
}
