//! Which tools there are, under which flags.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tillgate_core::text::plain;

use super::generated::DEFINITION;
use super::{ADMINISTRATION, ALL_FLAGS, PURCHASE, TOKENIZATION, TRANSACTIONS, connect};
use crate::wire::accepted_arguments;

const CATALOG_TOOLS: usize = 9;

#[test]
fn each_flag_adds_its_tools_and_the_list_stays_small() {
    let cases: [(&[&str], _, _); 5] = [
        (&[], 32, 16_000),
        (&[TRANSACTIONS], 46, 60_000),
        (&[TOKENIZATION], 34, 60_000),
        (&[ADMINISTRATION], 48, 60_000),
        (ALL_FLAGS, 64, 60_000),
    ];
    for (flags, count, max_bytes) in cases {
        let listed = connect(flags).1.request("tools/list", json!({})).unwrap();
        assert_eq!(listed["tools"].as_array().unwrap().len(), count + CATALOG_TOOLS, "{flags:?}");
        let bytes = listed.to_string().len();
        assert!(bytes <= max_bytes, "{flags:?}: {bytes} bytes");
    }
}

#[test]
fn what_a_flag_leaves_off_is_refused_by_every_route_and_names_the_flag() {
    for flag in ALL_FLAGS {
        let others: Vec<&str> = ALL_FLAGS.iter().copied().filter(|other| other != flag).collect();
        let (sandbox, mut client) = connect(&others);
        let listed = client.tool_names();
        let off: Vec<_> =
            DEFINITION.tools.iter().filter(|tool| !listed.contains(&tool.name.to_string())).collect();
        assert!(!off.is_empty());
        for tool in off {
            let by_catalog = json!({"operation_id": tool.operation, "confirm": true});
            for (name, arguments) in
                [(&*tool.name, json!({"confirm": true})), ("spreedly_call_operation", by_catalog)]
            {
                let result = client.expect("refused", name, arguments);
                assert!(plain(&result["message"]).contains(flag), "{result}");
            }
        }
        assert!(sandbox.take_received().is_empty());
    }
}

#[test]
fn an_operation_that_the_policy_forgets_is_off() {
    let manifest =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/spec/spreedly/server.yaml")).unwrap();
    let policy = manifest.split("\ncategories:").nth(1).unwrap().split("\n\n").next().unwrap();
    let named: BTreeSet<&str> = policy.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let (unnamed, listed): (Vec<_>, _) = (
        DEFINITION.tools.iter().filter(|tool| !named.contains(&*tool.operation)).collect(),
        connect(&[TRANSACTIONS, TOKENIZATION]).1.tool_names(),
    );
    assert!(!unnamed.is_empty());
    assert!(unnamed.iter().all(|tool| !listed.contains(&tool.name.to_string())));
}

#[test]
fn every_argument_that_a_tool_leaves_unlisted_is_found_through_describe() {
    let (_sandbox, mut client) = connect(ALL_FLAGS);
    let accepted = accepted_arguments(&DEFINITION);
    let mut found = BTreeSet::new();
    for tool in client.tools() {
        let name = plain(&tool["name"]);
        let is_unlisted = |argument: &&String| tool["inputSchema"]["properties"].get(argument).is_none();
        let unlisted: Vec<_> = accepted.get(&name).into_iter().flatten().filter(is_unlisted).collect();
        if unlisted.is_empty() {
            continue;
        }
        let operation = json!({"operation_id": name.strip_prefix("spreedly_")});
        let described = client.call("spreedly_describe_operation", operation).to_string();
        for argument in unlisted {
            assert!(described.contains(argument), "{name} {argument}: {described}");
            found.insert((name.clone(), argument.as_str()));
        }
    }
    assert!(found.contains(&(PURCHASE.to_owned(), "protection_parameters")));
    let nested =
        json!({"operation_id": "gateway_purchase", "field": "body.transaction.protection_parameters"});
    assert!(client.call("spreedly_describe_operation", nested).to_string().contains("forter_mobile_uid"));
}

#[test]
#[ignore = "needs spreedly-tools.tsv in the folder that TILLGATE_SHARED names"]
fn the_tools_have_the_originals_names_routes_categories_and_required_arguments() {
    let folder = std::env::var("TILLGATE_SHARED").expect("TILLGATE_SHARED");
    let table = std::fs::read_to_string(format!("{folder}/spreedly-tools.tsv")).unwrap();
    let original: BTreeSet<_> = table
        .lines()
        .skip(1)
        .map(|line| {
            let cells: Vec<&str> = line.split('\t').collect();
            let required = cells[3].split(", ").filter(|name| !name.is_empty()).map(str::to_owned);
            // The original demands these of a confirmation and never sends them. Spreedly's own forms have neither.
            let is_unsent = |name: &String| cells[0].ends_with("_confirm") && name != "transaction_token";
            let required = required.filter(|name| !is_unsent(name));
            let route = cells[1].split('?').next().unwrap();
            (cells[0].to_owned(), route.to_owned(), cells[2], required.collect::<BTreeSet<_>>())
        })
        .collect();

    let categories: [(_, &[&str]); 4] = [
        ("default", &[]),
        ("transactions", &[TRANSACTIONS]),
        ("tokenization", &[TOKENIZATION]),
        ("admin", &[ADMINISTRATION]),
    ];
    let listed = categories.map(|(category, flags)| (category, connect(flags).1.tools()));
    let ours: BTreeSet<_> = DEFINITION
        .tools
        .iter()
        .map(|tool| {
            let find = |tools: &[Value]| tools.iter().find(|listed| listed["name"] == *tool.name).cloned();
            let (category, listed) =
                listed.iter().find_map(|(category, tools)| Some((*category, find(tools)?))).unwrap();
            let required =
                listed["inputSchema"]["required"].as_array().into_iter().flatten().map(plain).collect();
            let operation =
                DEFINITION.operations.iter().find(|operation| operation.id == tool.operation).unwrap();
            (tool.name.to_string(), operation.route(), category, required)
        })
        .collect();
    let differences: Vec<_> = ours.symmetric_difference(&original).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}
