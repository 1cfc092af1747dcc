//! No step of a write grows with the journal. SQLite's own count of its steps is the measure.

use std::time::Duration;

use ring::hmac;
use rusqlite::StatementStatus;
use tillgate_core::catalog::Guard;

use super::database::{Database, Durability, Parameter, Result, Row, sql};
use super::ledger::Active;
use super::sqlite::Sqlite;
use super::{Intent, Ledger, State, schema};

#[test]
fn a_write_takes_as_many_steps_among_many_entries_as_among_few() {
    let (few, many) = (steps_of_writes(500), steps_of_writes(1_000));
    assert_eq!(few.len(), many.len());
    for ((statement, few), (_, many)) in few.iter().zip(&many) {
        assert!(*many <= few + 50, "{few} steps, then {many}: {statement}");
    }
}

/// Every statement of several kinds of write, with its steps.
fn steps_of_writes(entries: i64) -> Vec<(String, i32)> {
    let mut database = Counting { sqlite: Sqlite::in_memory().unwrap(), steps: Vec::new() };
    let (key, active): (hmac::Key, Active) = (schema::prepare(&mut database).unwrap(), Active::default());
    let charge = Intent {
        is_money: true,
        guard: Guard::Brief,
        stated: "100 EUR".into(),
        amount: "1.00 EUR".into(),
        spend: Some((1.into(), "EUR".into())),
        ..Intent::default()
    };
    let intents = [
        Intent { request: "untold".into(), stated: String::new(), amount: String::new(), ..charge.clone() },
        Intent { request: "keyed".into(), caller_key: Some("order".into()), ..charge.clone() },
        Intent { request: "change".into(), item: Some("c_1".into()), ..charge.clone() },
        charge,
    ];
    let write_each = |database: &mut Counting| {
        let mut ledger = Ledger { database, key: &key, active: &active };
        for intent in &intents {
            let ticket = ledger.issue_ticket("", Duration::from_secs(60))?;
            ledger.redeem(&ticket, "")?;
            ledger.history(intent)?;
            let id = ledger.begin(intent, "")?.id;
            ledger.prune(32)?;
            ledger.owns(id)?;
            let entry = ledger.entry(id)?.expect("the entry just made");
            ledger.settle(&entry, State::Ok, "")?;
        }
        ledger.list("", true, 5)
    };
    write_each(&mut database).unwrap();
    // Later neighbours on the same route, as many failed tries of these very writes, and old unknown ones.
    let fills = [
        "seq + n * 1000000, 'ok', settled, owner, scope, n, n, route, collection, n",
        "seq - n * 1000000, 'failed', settled, owner, scope, digest, request, route, collection, caller_key",
        "seq % 1000000 + n * 1000000, 'unknown', n, owner, scope, -n, -n, route, collection, -n",
    ];
    sql!(database, "CREATE TABLE first AS SELECT * FROM writes").unwrap();
    for fill in fills {
        let statement = format!(
            "WITH RECURSIVE each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < $1) \
            INSERT INTO writes SELECT {fill}, credentials, server, caller, operation, target, \
            CASE item WHEN '' THEN '' ELSE n END, n, n, spend, currency, idempotency_key, result FROM first, each"
        );
        sql!(database, &statement, entries).unwrap();
    }
    database.steps.clear();
    write_each(&mut database).unwrap();
    database.steps
}

struct Counting {
    sqlite: Sqlite,
    steps: Vec<(String, i32)>,
}

impl Database for Counting {
    fn begin(&mut self, durability: Durability) -> Result<()> {
        self.sqlite.begin(durability)
    }

    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        let rows = self.sqlite.run(sql, parameters)?;
        if let Ok(statement) = self.sqlite.prepare(sql) {
            self.steps.push((sql.to_owned(), statement.reset_status(StatementStatus::VmStep)));
        }
        Ok(rows)
    }

    fn owner(&self) -> &str {
        self.sqlite.owner()
    }

    fn is_alive(&mut self, owner: &str) -> Result<bool> {
        self.sqlite.is_alive(owner)
    }
}
