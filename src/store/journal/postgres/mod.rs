//! The journal in PostgreSQL, shared by replicas.
//!
//! One advisory lock makes its transactions take turns, as SQLite's do, and each carries many writes in two
//! round trips. A replica holds a lease, by the
//! database's clock; once that lapses, the others read its in-flight writes as `unknown`.

mod address;
mod tls;

use std::collections::HashMap;
use std::error::Error;
use std::sync::{Arc, Mutex, Once};
use std::time::{Duration, Instant};

use futures_util::future::try_join_all;
use futures_util::stream::{FuturesOrdered, TryStreamExt};
use tokio::runtime::{Builder, Runtime};
use tokio_postgres::Client;
use tokio_postgres::types::{ToSql, Type};

pub use address::{Address, AddressError};

use super::database::{Database, Durability, Parameter, Statement, is_read, sql};
use super::error::{JournalError, Result};
use super::row::{Cell, Row, column};
use super::{Journal, Ledger};
use crate::model::{WriteId, lock, random_token};

/// Several fit in a lease, so that one which is late costs nothing.
const HEARTBEAT: Duration = Duration::from_secs(2);
const LEASE_SECONDS: i64 = 10;
const RENEWAL_PERIOD: Duration = Duration::from_secs(1);
/// For any one exchange. The two limits in `BEGIN` are shorter, and in this order.
const PATIENCE: Duration = Duration::from_secs(5);
/// After a wait in vain, those who queued behind it are refused without a wait of their own.
const COOLDOWN: Duration = Duration::from_secs(1);

/// The isolation level is named because a stricter default would take its snapshot before the lock.
/// A replica that is paused or cut off while it has the lock is disconnected, and so loses it.
/// A plan is made once, perhaps while the tables are small, and so is held to the indexes.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '3s';
    SET LOCAL enable_seqscan = off;
    SET LOCAL plan_cache_mode = force_generic_plan;
    SET LOCAL statement_timeout = '4500ms';
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
    SELECT pg_advisory_xact_lock(hashtext('tillgate'), hashtext(current_schema()))";

const RENEWAL: &str = "INSERT INTO leases VALUES ($1, now() + $2 * interval '1 second') \
                       ON CONFLICT (owner) DO UPDATE SET expires = excluded.expires";

/// What outlasts any one connection.
pub struct Replica {
    pub address: Address,
    owner: String,
    gave_up: Mutex<Option<Instant>>,
    heart: Once,
}

impl Replica {
    pub fn new(address: Address) -> Self {
        Self { address, owner: random_token(), gave_up: Mutex::default(), heart: Once::new() }
    }

    /// Every transaction renews the lease, and from the first there is one at each heartbeat.
    pub fn stay_alive(&self, journal: &Journal) {
        self.heart.call_once(|| {
            let journal = journal.clone();
            tokio::spawn(async move {
                loop {
                    tokio::time::sleep(HEARTBEAT).await;
                    // Whoever needs the journal is told what is wrong with it.
                    let _ = journal.transact(Durability::Written, release_abandoned).await;
                }
            });
        });
    }

    fn wait<T>(
        &self,
        driver: &Driver,
        answer: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
    ) -> Result<T> {
        let silent = || {
            JournalError::Storage(format!(
                "the database did not answer within {} seconds",
                PATIENCE.as_secs()
            ))
        };
        if lock(&self.gave_up).is_some_and(|time| time.elapsed() < COOLDOWN) {
            return Err(silent());
        }
        let started = Instant::now();
        let answered = driver.runtime().block_on(async { tokio::time::timeout(PATIENCE, answer).await });
        if !matches!(answered, Ok(Ok(_))) && started.elapsed() > PATIENCE * 4 / 5 {
            *lock(&self.gave_up) = Some(Instant::now());
        }
        answered.map_err(|_| silent())?.map_err(explain)
    }
}

/// A write whose end could not be recorded would otherwise look in flight for as long as its replica lives.
fn release_abandoned(ledger: &mut Ledger<'_>) -> Result<()> {
    let owner = ledger.database.owner().to_owned();
    let own: Vec<WriteId> = column(sql!(
        ledger.database,
        "SELECT seq FROM writes WHERE state = 'in_flight' AND owner = $1",
        &owner
    )?)?;
    for id in own {
        if !lock(&ledger.shared.active).contains(&id) {
            sql!(ledger.database, "UPDATE writes SET state = 'unknown' WHERE seq = $1", id.0)?;
        }
    }
    Ok(())
}

pub struct Postgres {
    replica: Arc<Replica>,
    /// Dropped at the first error, so that nothing can be committed after one.
    link: Option<(Client, Driver)>,
    renewed: Option<Instant>,
    /// To plan a statement takes several times as long as to run it.
    prepared: HashMap<String, tokio_postgres::Statement>,
    /// Sent with the next read or script.
    held_back: Vec<Step>,
}

enum Step {
    Script(String),
    Statement(Statement),
}

type Answer<T> = std::result::Result<T, tokio_postgres::Error>;

impl Postgres {
    pub fn open(replica: &Arc<Replica>) -> Result<Self> {
        let Address { config, tls, .. } = &replica.address;
        let driver = Driver(Some(Builder::new_current_thread().enable_all().build()?));
        let (client, connection) = replica.wait(&driver, config.connect(tls.clone()))?;
        driver.runtime().spawn(connection);
        let link = Some((client, driver));
        let mut database = Self {
            replica: replica.clone(),
            link,
            renewed: None,
            prepared: HashMap::new(),
            held_back: Vec::new(),
        };
        database.run_script(&format!(
            "{BEGIN};
            CREATE TABLE IF NOT EXISTS leases (owner TEXT PRIMARY KEY, expires TIMESTAMPTZ NOT NULL);
            DELETE FROM leases WHERE expires < now() - interval '1 day';
            COMMIT"
        ))?;
        Ok(database)
    }

    /// Sends all that was held back and then `last`, without waiting in between, and gives the rows of `last`.
    fn exchange(&mut self, last: impl IntoIterator<Item = Step>) -> Result<Vec<Vec<Row>>> {
        let mut steps = std::mem::take(&mut self.held_back);
        let unwanted = steps.len();
        steps.extend(last);
        let lost = || JournalError::Storage("the connection to the database is lost".to_owned());
        let (client, driver) = self.link.take().ok_or_else(lost)?;
        let prepared = &mut self.prepared;
        let answers = self.replica.wait(&driver, async {
            let statements =
                steps.iter().filter_map(|step| if let Step::Statement(it) = step { Some(it) } else { None });
            let new: HashMap<_, _> =
                statements.filter(|it| !prepared.contains_key(&it.sql)).map(|it| (&it.sql, it)).collect();
            let made = try_join_all(new.into_values().map(|statement| prepare(&client, statement))).await?;
            prepared.extend(made);
            // Each is sent when it is first polled, which is in this order.
            steps
                .iter()
                .map(|step| take(&client, prepared, step))
                .collect::<FuturesOrdered<_>>()
                .try_collect::<Vec<_>>()
                .await
        })?;
        self.link = Some((client, driver));
        Ok(answers.into_iter().skip(unwanted).collect())
    }
}

async fn prepare(client: &Client, statement: &Statement) -> Answer<(String, tokio_postgres::Statement)> {
    let kinds = statement
        .parameters
        .iter()
        .map(|cell| if let Cell::Integer(_) = cell { Type::INT8 } else { Type::TEXT });
    Ok((statement.sql.clone(), client.prepare_typed(&statement.sql, &Vec::from_iter(kinds)).await?))
}

async fn take(
    client: &Client,
    prepared: &HashMap<String, tokio_postgres::Statement>,
    step: &Step,
) -> Answer<Vec<Row>> {
    let Statement { sql, parameters } = match step {
        Step::Script(script) => return client.batch_execute(script).await.map(|()| Vec::new()),
        Step::Statement(statement) => statement,
    };
    let values = parameters.iter().map(|cell| -> Box<dyn ToSql + Sync> {
        match cell {
            Cell::Integer(number) => Box::new(*number),
            // PostgreSQL's text can't hold a zero byte.
            Cell::Text(text) => Box::new(text.replace('\0', "\u{FFFD}")),
        }
    });
    let rows: Vec<_> = client.query_raw(&prepared[sql], values).await?.try_collect().await?;
    let cell = |row: &tokio_postgres::Row, column: usize| match *row.columns()[column].type_() {
        Type::INT8 => row.try_get(column).map(Cell::Integer),
        _ => row.try_get(column).map(Cell::Text),
    };
    rows.iter().map(|row| (0..row.len()).map(|column| cell(row, column)).collect()).collect()
}

impl Database for Postgres {
    fn begin(&mut self, _: Durability) -> Result<()> {
        // Outside the transaction, so that no rollback undoes it.
        if self.renewed.is_none_or(|time| time.elapsed() >= RENEWAL_PERIOD) {
            let replica = self.replica.clone();
            self.renewed = Some(Instant::now());
            sql!(self, RENEWAL, &replica.owner, LEASE_SECONDS)?;
        }
        self.held_back.push(Step::Script(BEGIN.to_owned()));
        Ok(())
    }

    fn run(&mut self, sql: &str, parameters: &[Parameter<'_>]) -> Result<Vec<Row>> {
        let step = Step::Statement(Statement::new(sql, parameters));
        if is_read(sql) {
            return Ok(self.exchange([step])?.remove(0));
        }
        self.held_back.push(step);
        Ok(Vec::new())
    }

    fn read_all(&mut self, reads: &[Statement]) -> Result<Vec<Vec<Row>>> {
        self.exchange(reads.iter().cloned().map(Step::Statement))
    }

    fn run_script(&mut self, script: &str) -> Result<()> {
        self.exchange([Step::Script(script.to_owned())]).map(drop)
    }

    fn owner(&self) -> &str {
        &self.replica.owner
    }

    fn is_alive(&mut self, owner: &str) -> Result<bool> {
        Ok(!sql!(self, "SELECT owner FROM leases WHERE owner = $1 AND expires > clock_timestamp()", owner)?
            .is_empty())
    }
}

/// Runs a connection on whichever thread is waiting for it, so that no statement queues behind the server's reads.
struct Driver(Option<Runtime>);

impl Driver {
    fn runtime(&self) -> &Runtime {
        self.0.as_ref().expect("it is taken only when this is dropped")
    }
}

impl Drop for Driver {
    /// Closes the connection, and doesn't wait for a look-up of its host that hangs.
    fn drop(&mut self) {
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

/// The error itself only names its kind. The server's details are left out, as they may quote a row.
fn explain(error: tokio_postgres::Error) -> JournalError {
    JournalError::Storage(match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => format!("the database says: {}", refusal.message()),
        (None, Some(cause)) => format!("the database can't be reached ({error}: {cause})"),
        (None, None) => format!("the database can't be reached ({error})"),
    })
}
