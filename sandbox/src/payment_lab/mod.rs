//! The payment lab: a ledger of synthetic money, as `spec/payment-lab/openapi.yaml` describes it.

mod ledger;
mod samples;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use iso_currency::Currency;
use serde_json::{Value, json};

use self::ledger::{Account, Kind, Ledger, Refusal, Transaction};
use crate::form::{Complaints, Form, counting_number, filled_text, not_negative, one_of, positive, text};
use crate::{Request, Response, StandIn};

/// Starts with four USD accounts and five transactions.
pub struct PaymentLab {
    ledger: Ledger,
    /// The first request that carried each idempotency key, and its answer.
    answered: HashMap<String, (Request, Response)>,
}

impl Default for PaymentLab {
    fn default() -> Self {
        Self { ledger: samples::ledger(), answered: HashMap::new() }
    }
}

impl StandIn for PaymentLab {
    fn handle(&mut self, request: &Request) -> Response {
        let Some(key) = request.header("idempotency-key").filter(|_| self.is_write(request)) else {
            return self.answer(request);
        };
        match self.answered.get(key) {
            Some((first, answer)) if first.line() == request.line() && first.json() == request.json() => {
                answer.clone().with_header("Idempotent-Replayed", "true")
            }
            Some(_) => {
                Refusal::new("idempotency_key_reused", "This Idempotency-Key was used for another request.")
                    .into()
            }
            None => {
                let answer = self.answer(request);
                self.answered.insert(key.to_owned(), (request.clone(), answer.clone()));
                answer
            }
        }
    }
}

impl PaymentLab {
    fn answer(&mut self, request: &Request) -> Response {
        let status = if self.is_write(request) { 201 } else { 200 };
        self.route(request).map_or_else(Response::from, |body| Response::json(status, &body))
    }

    fn route(&mut self, request: &Request) -> Result<Value, Refusal> {
        let segments = request.segments();
        let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
        match (request.method.as_str(), &segments[..]) {
            ("GET", ["accounts"]) => Ok(self.ledger.accounts().map(Account::to_json).collect()),
            ("POST", ["accounts"]) => self.create_account(Form::of_body(request)),
            ("GET", ["accounts", id]) => self.ledger.account(id).map(Account::to_json),
            ("GET", ["accounts", id, "balance"]) => self.ledger.account(id).map(Account::balance_json),
            ("POST", ["accounts", id, "deposits"]) => self.deposit(id, Form::of_body(request)),
            ("GET", ["transactions"]) => self.list_transactions(Form::of_query(request)),
            ("POST", ["transactions"]) => self.create_transaction(Form::of_body(request)),
            ("GET", ["transactions", id]) => self.ledger.transaction(id).map(Transaction::to_json),
            ("POST", ["transactions", id, "refund"]) => self.refund(id, Form::of_body(request)),
            _ => Err(Refusal::not_found("route", &request.line())),
        }
    }

    fn create_account(&mut self, mut form: Form) -> Result<Value, Refusal> {
        let name = form.required("name", filled_text);
        let email = form.required("email", email_address);
        let opening = form.optional("initialBalance", not_negative).unwrap_or_default();
        let currency = form.optional("currency", currency).unwrap_or(Currency::USD);
        form.finish()?;
        self.ledger.open(Account::new(name, email, currency), &opening).map(Account::to_json)
    }

    fn deposit(&mut self, id: &str, mut form: Form) -> Result<Value, Refusal> {
        let amount = form.required("amount", positive);
        form.finish()?;
        let mut record = self.ledger.deposit(id, &amount, "Deposit")?.to_json();
        record["newBalance"] = self.ledger.account(id)?.balance.to_number().into();
        Ok(record)
    }

    fn list_transactions(&self, mut form: Form) -> Result<Value, Refusal> {
        let account = form.optional("accountId", text);
        let status = form.optional("status", one_of(&["pending", "completed", "failed", "refunded"]));
        let kind = form.optional("type", one_of(&["payment", "transfer", "refund", "deposit"]));
        let limit = form.optional("limit", counting_number).unwrap_or(usize::MAX);
        form.finish()?;
        let account = account.map(|id| self.ledger.account(&id)).transpose()?;
        let newest_first = self.ledger.transactions().rev().map(Transaction::to_json);
        let matching = newest_first.filter(|record| {
            account.is_none_or(|own| record["fromAccountId"] == own.id || record["toAccountId"] == own.id)
                && status.is_none_or(|status| record["status"] == status)
                && kind.is_none_or(|kind| record["type"] == kind)
        });
        Ok(matching.take(limit).collect())
    }

    fn create_transaction(&mut self, mut form: Form) -> Result<Value, Refusal> {
        let from = form.required("fromAccountId", text);
        let to = form.required("toAccountId", text);
        let amount = form.required("amount", positive);
        let kind = match form.required("type", one_of(&["payment", "transfer"])) {
            "payment" => Kind::Payment,
            _ => Kind::Transfer,
        };
        let description = form.required("description", filled_text);
        form.finish()?;
        Ok(self.ledger.pay(kind, &from, &to, &amount, &description)?.to_json())
    }

    fn refund(&mut self, id: &str, mut form: Form) -> Result<Value, Refusal> {
        let reason = form.optional("reason", text).filter(|reason| !reason.trim().is_empty());
        form.finish()?;
        self.ledger.refund(id, reason.as_deref()).map(Transaction::to_json)
    }
}

fn email_address(value: &Value) -> Result<String, String> {
    let address = text(value)?;
    match address.split_once('@') {
        Some((user, host)) if !user.is_empty() && host.contains('.') && !address.contains(' ') => Ok(address),
        _ => Err("must be an email address".into()),
    }
}

/// Gold and its like have a code but no minor unit, so no amount of them can be checked.
fn currency(value: &Value) -> Result<Currency, String> {
    let known = Currency::from_code(&text(value)?.to_uppercase()).filter(|known| known.exponent().is_some());
    known.ok_or_else(|| "must be the ISO 4217 code of a currency, such as USD".to_owned())
}

impl From<Complaints> for Refusal {
    fn from(complaints: Complaints) -> Self {
        let sentences: Vec<String> =
            complaints.iter().map(|(name, fault)| format!("`{name}` {fault}.")).collect();
        Self::new("invalid_request", sentences.join(" "))
    }
}

impl From<Refusal> for Response {
    fn from(Refusal { status, code, message }: Refusal) -> Self {
        Self::json(status, &json!({"error": {"code": code, "message": message}}))
    }
}
