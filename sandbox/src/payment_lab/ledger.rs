//! The lab's accounts and transactions. A balance changes only together with a record of why.

use std::time::SystemTime;

use indexmap::IndexMap;
use iso_currency::Currency;
use serde::Serialize;
use serde_json::{Value, json};
use tillgate_core::Decimal;

#[derive(Default)]
pub struct Ledger {
    accounts: IndexMap<String, Account>,
    transactions: IndexMap<String, Transaction>,
}

impl Ledger {
    pub fn accounts(&self) -> impl Iterator<Item = &Account> {
        self.accounts.values()
    }

    pub fn account(&self, id: &str) -> Result<&Account, Refusal> {
        self.accounts.get(id).ok_or_else(|| Refusal::not_found("account", id))
    }

    /// Oldest first.
    pub fn transactions(&self) -> impl DoubleEndedIterator<Item = &Transaction> {
        self.transactions.values()
    }

    pub fn transaction(&self, id: &str) -> Result<&Transaction, Refusal> {
        self.transactions.get(id).ok_or_else(|| Refusal::not_found("transaction", id))
    }

    pub fn open(&mut self, mut account: Account, opening: &Decimal) -> Result<&Account, Refusal> {
        let opening = exactly(opening, account.currency)?;
        account.carried_over = exactly(&account.carried_over, account.currency)?;
        account.balance = account.carried_over.clone();
        let id = format!("acc_{:03}", self.accounts.len() + 1);
        self.accounts.insert(id.clone(), Account { id: id.clone(), ..account });
        if opening > Decimal::default() {
            self.deposit(&id, &opening, "Opening balance")?;
        }
        self.account(&id)
    }

    pub fn deposit(
        &mut self,
        to: &str,
        amount: &Decimal,
        description: &str,
    ) -> Result<&Transaction, Refusal> {
        let deposit = self.draft(Kind::Deposit, None, to, amount, description)?;
        self.post(deposit)
    }

    pub fn pay(
        &mut self,
        kind: Kind,
        from: &str,
        to: &str,
        amount: &Decimal,
        description: &str,
    ) -> Result<&Transaction, Refusal> {
        let payment = self.draft(kind, Some(from), to, amount, description)?;
        self.post(payment)
    }

    pub fn refund(&mut self, id: &str, reason: Option<&str>) -> Result<&Transaction, Refusal> {
        let paid = self.transaction(id)?;
        let refuse =
            |why: &str| Err(Refusal::new("not_refundable", format!("{id} can't be refunded: {why}.")));
        let payer = match (paid.kind, paid.status, &paid.from) {
            (Kind::Refund, ..) => return refuse("it is itself a refund"),
            (.., None) => return refuse("it is a deposit"),
            (_, Status::Refunded, _) => return refuse("it has been refunded already"),
            (_, Status::Pending | Status::Failed, _) => return refuse("it has moved no money"),
            (_, Status::Completed, Some(payer)) => payer,
        };
        let description = format!("Refund of {id}: {}", reason.unwrap_or(&paid.description));
        let refund = self.draft(Kind::Refund, Some(&paid.to), payer, &paid.amount, &description)?;
        let refund_id = self.post(Transaction { refund_of: Some(id.to_owned()), ..refund })?.id.clone();
        self.transactions[id].status = Status::Refunded;
        self.transaction(&refund_id)
    }

    /// The next transaction, checked against all but the payer's funds.
    pub fn draft(
        &self,
        kind: Kind,
        from: Option<&str>,
        to: &str,
        amount: &Decimal,
        description: &str,
    ) -> Result<Transaction, Refusal> {
        let payer = from.map(|id| self.account(id)).transpose()?;
        let currency = self.account(to)?.currency;
        if from == Some(to) {
            return Err(Refusal::new("same_account", format!("{to} can't pay itself.")));
        }
        if let Some(payer) = payer.filter(|payer| payer.currency != currency) {
            let (held, wanted) = (payer.currency.code(), currency.code());
            let message =
                format!("{} holds {held} and {to} holds {wanted}. The lab doesn't convert.", payer.id);
            return Err(Refusal::new("currency_mismatch", message));
        }
        Ok(Transaction {
            id: format!("txn_{:03}", self.transactions.len() + 1),
            kind,
            status: Status::Completed,
            from: from.map(str::to_owned),
            to: to.to_owned(),
            amount: exactly(amount, currency)?,
            currency,
            description: description.to_owned(),
            refund_of: None,
            created_at: SystemTime::now(),
        })
    }

    /// Records a draft and, if it is completed, moves its money.
    pub fn post(&mut self, transaction: Transaction) -> Result<&Transaction, Refusal> {
        let Transaction { amount, currency, .. } = &transaction;
        if transaction.status == Status::Completed {
            if let Some(from) = &transaction.from {
                let balance = &mut self.accounts[from].balance;
                if *balance < *amount {
                    let code = currency.code();
                    let message = format!("{from} has {balance} {code}, and this needs {amount} {code}.");
                    return Err(Refusal::new("insufficient_funds", message));
                }
                *balance = &*balance - amount;
            }
            let balance = &mut self.accounts[&transaction.to].balance;
            *balance = &*balance + amount;
        }
        Ok(self.transactions.entry(transaction.id.clone()).or_insert(transaction))
    }
}

/// The amount with just its currency's decimals. One that has more is refused, never rounded.
fn exactly(amount: &Decimal, currency: Currency) -> Result<Decimal, Refusal> {
    let places = currency.exponent().unwrap_or_default().into();
    if amount.decimals() > places {
        let message = format!("{amount} has more decimals than {}, which has {places}.", currency.code());
        return Err(Refusal::new("too_many_decimals", message));
    }
    Ok(amount.padded(places))
}

pub struct Account {
    pub id: String,
    pub name: String,
    pub email: String,
    pub currency: Currency,
    pub balance: Decimal,
    /// What a sample account held before the history starts.
    pub carried_over: Decimal,
    pub created_at: SystemTime,
}

impl Account {
    /// [`Ledger::open`] gives it its id and balance.
    pub fn new(name: String, email: String, currency: Currency) -> Self {
        Self {
            id: String::new(),
            name,
            email,
            currency,
            balance: Decimal::default(),
            carried_over: Decimal::default(),
            created_at: SystemTime::now(),
        }
    }

    pub fn to_json(&self) -> Value {
        json!({
            "id": self.id,
            "name": self.name,
            "email": self.email,
            "balance": self.balance.to_number(),
            "currency": self.currency.code(),
            "carriedOver": self.carried_over.to_number(),
            "createdAt": humantime::format_rfc3339_seconds(self.created_at).to_string(),
        })
    }

    pub fn balance_json(&self) -> Value {
        json!({
            "accountId": self.id,
            "name": self.name,
            "balance": self.balance.to_number(),
            "currency": self.currency.code(),
        })
    }
}

pub struct Transaction {
    pub id: String,
    pub kind: Kind,
    pub status: Status,
    /// A deposit comes from outside the ledger.
    pub from: Option<String>,
    pub to: String,
    pub amount: Decimal,
    pub currency: Currency,
    pub description: String,
    pub refund_of: Option<String>,
    pub created_at: SystemTime,
}

impl Transaction {
    pub fn to_json(&self) -> Value {
        json!({
            "id": self.id,
            "type": self.kind,
            "status": self.status,
            "fromAccountId": self.from,
            "toAccountId": self.to,
            "amount": self.amount.to_number(),
            "currency": self.currency.code(),
            "description": self.description,
            "refundOf": self.refund_of,
            "createdAt": humantime::format_rfc3339_seconds(self.created_at).to_string(),
        })
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Payment,
    Transfer,
    Refund,
    Deposit,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pending,
    Completed,
    Failed,
    Refunded,
}

/// Why nothing changed.
#[derive(Debug)]
pub struct Refusal {
    pub status: u16,
    pub code: &'static str,
    pub message: String,
}

impl Refusal {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { status: 422, code, message: message.into() }
    }

    pub fn not_found(kind: &str, id: &str) -> Self {
        Self { status: 404, ..Self::new("not_found", format!("There is no {kind} `{id}`.")) }
    }
}
