//! What the lab starts with.

use std::time::{Duration, SystemTime};

use iso_currency::Currency;
use tillgate_core::Decimal;

use super::ledger::{Account, Kind, Ledger, Refusal, Status, Transaction};

/// Name, email address, and dollars carried over.
const ACCOUNTS: [(&str, &str, i64); 4] = [
    ("Alice Moreau", "alice@example.com", 5_000),
    ("Bob Tanaka", "bob@example.com", 1_200),
    ("Carla Mendes", "carla@example.com", 300),
    ("Corner Books", "shop@example.com", 25_000),
];

/// A day apart, with amounts in cents.
const TRANSACTIONS: [(Kind, Status, &str, &str, i64, &str); 5] = [
    (Kind::Payment, Status::Completed, "acc_001", "acc_004", 14_999, "Atlas, second edition"),
    (Kind::Transfer, Status::Completed, "acc_001", "acc_002", 50_000, "Share of the rent"),
    (Kind::Payment, Status::Completed, "acc_002", "acc_004", 2_450, "Two paperbacks"),
    (Kind::Payment, Status::Failed, "acc_003", "acc_004", 240_000, "Signed first edition"),
    (Kind::Transfer, Status::Pending, "acc_002", "acc_003", 7_500, "Concert tickets"),
];

pub fn ledger() -> Ledger {
    build().expect("the samples keep the ledger's rules")
}

fn build() -> Result<Ledger, Refusal> {
    let days_ago = |days: u32| SystemTime::now() - Duration::from_secs(24 * 60 * 60) * days;
    let mut ledger = Ledger::default();
    for (name, email, dollars) in ACCOUNTS {
        let account = Account::new(name.to_owned(), email.to_owned(), Currency::USD);
        let account = Account { carried_over: dollars.into(), created_at: days_ago(30), ..account };
        ledger.open(account, &Decimal::default())?;
    }
    for ((kind, status, from, to, cents, description), age) in TRANSACTIONS.into_iter().zip((1..=5).rev()) {
        let draft = ledger.draft(kind, Some(from), to, &Decimal::from(cents).shift_down(2), description)?;
        ledger.post(Transaction { status, created_at: days_ago(age), ..draft })?;
    }
    Ok(ledger)
}
