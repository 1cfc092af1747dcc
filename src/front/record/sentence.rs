//! An event in plain words.

use serde_json::Value;
use tillgate_core::text::plain;

use crate::model::visible;

/// Who acts when nobody has signed in.
const LOCAL_USER: &str = "The local user";

pub fn of(event: &Value) -> String {
    let text = |name: &str| event[name].as_str().filter(|text| !text.is_empty());
    let clause =
        |name, before, after| text(name).map(|it| format!("{before}{it}{after}")).unwrap_or_default();
    let (person, what) = (text("by").unwrap_or(LOCAL_USER), subject(event));
    let agent = text("by").map_or("The agent".to_owned(), |name| format!("The agent of {name}"));
    let (place, comment) = (place(text("via")), clause("comment", ", saying “", "”"));
    let sentence = match text("event").unwrap_or_default() {
        "requested" => {
            let again = clause("repeat_of", ", as a deliberate repeat of ", "");
            format!("{agent} requested {what}{again}{}", clause("agent_note", ", noting “", "”"))
        }
        "asked" => match event["approvers_needed"].as_u64().unwrap_or(0) {
            0 => format!("A person was asked to approve {what}"),
            1 => format!("An approver was asked to approve {what}"),
            needed => format!("{needed} approvers were asked to approve {what}"),
        },
        "approved" => format!("{person} approved {what}{place}{}{comment}", unticked(event)),
        "declined" => format!("{person} declined {what}{place}{comment}"),
        "lapsed" if text("was") == Some("approved") => {
            format!("The approval of {what} lapsed before it was sent")
        }
        "lapsed" => format!("The question about {what} lapsed before it was approved"),
        "withdrawn" if text("was") == Some("sending") => format!("{person} stopped the rest of {what}"),
        "withdrawn" => format!("{person} withdrew {what} before it was sent"),
        "replaced" => format!("The question about {what} was replaced by a newer one"),
        "refused" => format!("{what} was refused, and not sent{}", clause("message", ": ", "")),
        "sent" if event["is_resend"] == true => {
            format!("{what} was sent again under the same key, so that it can't happen twice")
        }
        "sent" => format!("{what} was sent to the platform"),
        "settled" if text("via") == Some("evidence") => {
            format!("The lost write was found on the platform, and {}", ending(event, &what))
        }
        "settled" => {
            let finding = if text("outcome") == Some("failed") { "did not happen" } else { "happened" };
            format!("{person} recorded{place} that {what} {finding}")
        }
        "result" => ending(event, &what),
        "paused" => format!("{person} paused all writes"),
        "resumed" => format!("{person} let writes resume"),
        "pruned" => {
            let last = text("through").and_then(|head| head.split(':').next()).unwrap_or_default();
            format!("Events up to number {last} were removed, their time being up")
        }
        _ => "This event can't be read".to_owned(),
    };
    format!("{}.", visible(&sentence).replace('\n', " ").trim_end_matches('.'))
}

fn subject(event: &Value) -> String {
    let title = event["title"].as_str().filter(|title| !title.is_empty()).unwrap_or("A write");
    match event["amount"].as_str().filter(|amount| !title.contains(amount)) {
        Some(amount) => format!("“{title}” ({amount})"),
        None => format!("“{title}”"),
    }
}

fn place(via: Option<&str>) -> &'static str {
    match via {
        Some("elicitation") => " in their MCP client",
        Some("page") => " on its approval page",
        Some("console") => " in the console",
        Some("terminal") => " at a terminal",
        _ => "",
    }
}

fn unticked(event: &Value) -> String {
    let rows: Vec<String> = event["unticked_rows"].as_array().into_iter().flatten().map(plain).collect();
    match rows.len() {
        0 => String::new(),
        1 => format!(", except row {}", rows[0]),
        _ => format!(", except rows {}", rows.join(", ")),
    }
}

fn ending(event: &Value, what: &str) -> String {
    let clause =
        |name: &str, before| event[name].as_str().map(|it| format!("{before}{it}")).unwrap_or_default();
    let id = clause("platform_id", ", as ");
    match event["outcome"].as_str() {
        Some("ok") => format!("{what} went through{}{id}", clause("moved", " for ")),
        Some("pending") => format!("{what} was accepted{id}, and is not final yet"),
        Some("failed") => format!("{what} failed{}", clause("message", ": ")),
        _ => format!("{what} got no clear answer, so it may or may not have happened"),
    }
}
