//! The hand-written tools: transactions, wallets, ledger, cards, invoices and the audit log.
//!
//! Each makes its typed tool's call, and then says what an agent would misread in the reply.

mod finance;
mod transactions;

use tillgate::serde_json::Value;
use tillgate::text::plain;
use tillgate::{
    Arguments, Call, Context, Extension, Flow, Outcome, OutcomeKind, Server, ToolResult, ToolSpec, TypedTool,
    async_trait,
};

/// `fields` may have left out any part of the reply, so it says nothing of what it doesn't find.
type Explain = fn(&mut Outcome);

const TOOLS: [(Option<&TypedTool>, &[Explain]); 16] = [
    (typed_tool!("surelle/list_transactions", ListTransactions), &[transactions::tally, paging]),
    (
        typed_tool!("surelle/get_transaction", GetTransaction),
        &[transactions::status, transactions::unknown_id],
    ),
    (typed_tool!("surelle/create_payment", CreatePayment), &[transactions::status]),
    (typed_tool!("surelle/create_payout", CreatePayout), &[transactions::status]),
    (
        typed_tool!("surelle/refund_transaction", RefundTransaction),
        &[transactions::status, transactions::unknown_id],
    ),
    (typed_tool!("surelle/cancel_transaction", CancelTransaction), &[transactions::unknown_id]),
    (
        typed_tool!("surelle/capture_transaction", CaptureTransaction),
        &[transactions::status, transactions::unknown_id],
    ),
    (typed_tool!("surelle/list_wallets", ListWallets), &[finance::wallet_totals]),
    (typed_tool!("surelle/get_wallet_balance", GetWalletBalance), &[finance::balance]),
    (typed_tool!("surelle/get_ledger_entries", GetLedgerEntries), &[finance::ledger_net, paging]),
    (typed_tool!("surelle/list_cards", ListCards), &[finance::cards]),
    (typed_tool!("surelle/get_card", GetCard), &[finance::cards]),
    (typed_tool!("surelle/list_invoices", ListInvoices), &[finance::overdue, paging]),
    (typed_tool!("surelle/get_invoice", GetInvoice), &[finance::overdue]),
    (typed_tool!("surelle/create_invoice", CreateInvoice), &[finance::billed, finance::overdue]),
    (typed_tool!("surelle/get_audit_log", GetAuditLog), &[paging]),
];

pub struct ExplainedTools;

#[async_trait]
impl Extension for ExplainedTools {
    fn tools(&self, server: &Server) -> Vec<ToolSpec> {
        TOOLS.iter().filter_map(|(tool, _)| Some(ToolSpec::typed(server, (*tool)?))).collect()
    }

    async fn call_tool(&self, context: &Context, name: &str, arguments: Arguments) -> Flow<ToolResult> {
        let named =
            TOOLS.iter().find_map(|(tool, steps)| Some((tool.filter(|tool| tool.name == name)?, *steps)));
        let (tool, steps) = named.expect("only a listed tool is called");
        let mut outcome = context.call(Call::typed(&context.server, tool, arguments)?).await?;
        // The result of an earlier write doesn't show how things stand now.
        if matches!(outcome.kind, OutcomeKind::Ok | OutcomeKind::Pending | OutcomeKind::Failed) {
            steps.iter().for_each(|explain| explain(&mut outcome));
        }
        Ok(outcome.into())
    }
}

/// The cursor follows the platform's last row, so after a cut it would skip the rows that were left out.
fn paging(outcome: &mut Outcome) {
    let cursor = outcome.get("data")["cursor"].get("cursor_value").cloned();
    match cursor {
        _ if is_cut(outcome) => {
            outcome.say("Ask again with a lower `limit` before paging on, or rows will be missed.")
        }
        Some(Value::Null) => outcome.say("This is the last page."),
        Some(cursor) => {
            outcome.set("next_cursor", plain(&cursor));
            outcome.say("There may be older rows: repeat the call with next_cursor as `cursor`.");
            outcome.say("For a count or a total of all pages, use surelle_query.");
        }
        None => {}
    }
}

fn is_cut(outcome: &Outcome) -> bool {
    outcome.get("truncated") == true
}

/// The rows of a list, or the one record.
fn records(outcome: &Outcome) -> &[Value] {
    let data = outcome.get("data");
    data["data"].as_array().map_or(std::slice::from_ref(data), Vec::as_slice)
}
