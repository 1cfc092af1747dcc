//! No step of a write grows with the journal. SQLite's own count of its steps is the measure.

use ring::hmac;
use rusqlite::StatementStatus;
use tillgate_core::catalog::Guard;

use super::database::{Database, Durability, Parameter, sql};
use super::error::Result;
use super::ledger::Tallies;
use super::row::Row;
use super::sqlite::Sqlite;
use super::{Begin, Ending, Ledger, Location, Shared, clock, migrations};
use crate::model::{Digest, Event, EventKind, Identity, PreparedWrite, State};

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
    let (key, shared): (hmac::Key, _) =
        (migrations::migrate(&mut database).unwrap(), Shared::new(Location::Memory, "", clock::DAY));
    let variant = |name: &str, amount, identity| {
        let mut write = PreparedWrite { guard: Guard::Brief, ..PreparedWrite::charge(amount) };
        write.identity = Identity { request: Digest::of(&[name]), ..identity };
        write.movement.sets_state = write.identity.item.is_some();
        write.movement.objects = vec![Digest::of(&[name])];
        write
    };
    let writes = [
        variant("unmeasured", None, Identity::default()),
        variant(
            "keyed",
            Some("1 EUR"),
            Identity { caller_key: Some(Digest::default()), ..Identity::default() },
        ),
        variant("change", Some("1 EUR"), Identity { item: Some("c_1".into()), ..Identity::default() }),
        variant("charge", Some("1 EUR"), Identity::default()),
    ];
    let write_each = |database: &mut Counting| {
        let tallies = &mut Tallies::read(database, "")?;
        let mut ledger = Ledger { database, key: &key, shared: &shared, tallies, now: clock::now() };
        for write in &writes {
            ledger.approval_for(&Digest::default())?;
            ledger.history(write, Some(&[("EUR".to_owned(), 5.into())].into()))?;
            let id = ledger
                .begin(
                    write,
                    Begin { counted: &write.movement.money(), key: None, key_since: None, stamp: None },
                )?
                .id;
            ledger.prune(32)?;
            ledger.owns(id)?;
            ledger.settle(id, &Ending::new(State::Ok, Event::new(EventKind::Result)))?;
        }
        ledger.store_spending()?;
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
            CASE item WHEN '' THEN '' ELSE n END, n, n, idempotency_key, result, made, key_since, role, \
            title, about, stamp, clue, evidence FROM first, each"
        );
        sql!(database, &statement, entries).unwrap();
    }
    // Their movements: other amounts and other subjects, failed tries of the same, and old unknown ones.
    sql!(database, "CREATE TABLE moved AS SELECT * FROM movements").unwrap();
    for fill in [
        "'done', subject, reference, n + 1",
        "'done', n, reference, size",
        "'failed', subject, reference, size",
        "'open', subject, reference, -n",
    ] {
        let statement = format!(
            "WITH RECURSIVE each (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM each WHERE n < $1) \
            INSERT INTO movements SELECT n, made + n, {fill}, currency, counted FROM moved, each"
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

    fn run_script(&mut self, script: &str) -> Result<()> {
        self.sqlite.run_script(script)
    }

    fn owner(&self) -> &str {
        self.sqlite.owner()
    }

    fn is_alive(&mut self, owner: &str) -> Result<bool> {
        self.sqlite.is_alive(owner)
    }
}
