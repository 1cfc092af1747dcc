//! Surelle, for the operator of an organization.

/// The typed tool with this name and struct, unless a substituted spec has no place for it.
macro_rules! typed_tool {
    ($name:literal, $arguments:ident) => {{
        #[cfg(tillgate_tool = $name)]
        let tool = Some(<crate::generated::tools::$arguments as tillgate::TypedArguments>::TOOL);
        #[cfg(not(tillgate_tool = $name))]
        let tool = None;
        tool
    }};
}

mod access;
mod ai;
mod calls;
mod elevation;
mod explained;
mod platform;
mod probe;
mod session;
mod settings;
mod tenancy;

use tillgate::Demo;
use tillgate::serde_json::{Value, json};

tillgate::include_server!("surelle");

fn main() -> std::process::ExitCode {
    tillgate::App::new(&generated::DEFINITION)
        .stand_in(tillgate_sandbox::SurelleOperator::default)
        .platform(platform::Surelle::read)
        .extension(explained::ExplainedTools)
        .extension(tenancy::MyOrganizations)
        .extension(ai::AiTools)
        .extension(probe::Probe)
        .demo(demo)
        .run()
}

fn demo() -> Demo {
    let refund = json!({"id": "00000000-0000-4000-a000-a00000000001", "amount": "5000"});
    Demo::default()
        .with("DAILY_LIMIT", "2000.00 USD")
        .with("ELEVATION_MINUTES", "1440")
        .reading_codes(|prompt| Some(prompt.rsplit_once("the code is ")?.1.trim_end_matches('.')))
        .call("refund_transaction", "The customer sent back one item of three.", refund)
        .batch(
            "This week's payouts to sellers.",
            [("DE89370400440532013000", "48000"), ("NL91ABNA0417164300", "12550")].map(payout),
        )
}

fn payout((account, amount): (&str, &str)) -> Value {
    let params = json!({"type": "payout", "amount": amount, "currency": "USD", "env": "test", "money_storage": {"bank_account": account}});
    json!({"operation_id": "POST /api/v1/transactions", "body": {"params": params}})
}
