//! The operator's list of tools, and a call of each.

use super::*;

#[test]
fn the_default_list_is_within_16_000_bytes_and_toolsets_add_the_rest() {
    let listed = Launch::new(OPERATOR).start().tools();
    let bytes = json!({"tools": listed}).to_string().len();
    assert!(bytes <= 16_000, "{bytes}");
    for name in [
        "create_payment",
        "list_terminals",
        "get_routing_health",
        "surelle_my_organizations",
        "surelle_ai_invoke",
    ] {
        assert!(listed.iter().any(|tool| tool["name"] == name), "{name}");
    }

    let mut typed = Launch::new(OPERATOR).env("SURELLE_TOOLSETS", "all").start().tools();
    typed.retain(|tool| !tool["name"].as_str().unwrap().starts_with("surelle_"));
    assert_eq!(typed.len(), 49 + 16);
    for tool in typed {
        let properties = &tool["inputSchema"]["properties"];
        assert!(properties.get("organization_id").is_some(), "{tool}");
        assert_eq!(
            properties.get("confirm").is_some(),
            tool["annotations"]["readOnlyHint"] == false,
            "{tool}"
        );
    }
}

#[test]
fn the_catalog_restores_a_truncated_path_and_leaves_out_the_session() {
    let platform = Platform::start();
    let mut client = platform.unattended().start();
    let orders = json!({"operation_id": "SurelleWeb.BaaS.StandingOrderController.index"});
    client.expect("ok", "surelle_read_operation", orders);
    assert_eq!(platform.received("GET /api/v1/baas/standing-orders").len(), 1);
    client.expect(
        "refused",
        "surelle_call_operation",
        json!({"operation_id": "DELETE /api/v1/session", "confirm": true}),
    );
}

#[test]
fn every_typed_tool_does_its_work() {
    let platform = Platform::start();
    let mut client = platform.unattended().env("SURELLE_TOOLSETS", "all").start();
    call_every_tool(
        &mut client,
        serde_json::from_str(include_str!("operator-calls.json")).unwrap(),
        &["surelle_", "ai_"],
    );
}
