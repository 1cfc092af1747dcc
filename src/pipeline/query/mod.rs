//! One SQL question over whole lists.

mod loads;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{TryFutureExt, try_join_all};

pub use loads::{Load, Loads};

use super::{Context, present};
use crate::guard::sql::quoted_name;
use crate::model::json::cut::size;
use crate::model::table::{AnswerColumn, Row};
use crate::model::{Call, Flow, Halt, Outcome, Progress, lock};
use crate::store::tables::{ExportError, SqlError, View};

pub const SQL_TIME: Duration = Duration::from_secs(20);
/// The rest of a result's limit is for the message and the tables.
const MAX_ANSWER_BYTES: usize = 19_000;
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
const SAMPLE_ROWS: usize = 3;

pub struct Query {
    pub tables: Vec<(String, Call)>,
    pub sql: Option<String>,
    pub is_fresh: bool,
    pub export: Option<String>,
}

/// A query's table, once its list has been read.
pub struct Source {
    pub view: View,
    pub load: Arc<Load>,
    pub call: Call,
}

#[derive(Default)]
pub struct Answer {
    pub columns: Vec<AnswerColumn>,
    pub rows: Vec<Row>,
    pub is_cut: bool,
    /// The file, and how many rows it has.
    pub exported: Option<(PathBuf, u64)>,
}

pub enum Unanswered {
    Sql(SqlError),
    Export(ExportError),
}

pub async fn run(context: &Context, query: Query) -> Flow<Outcome> {
    let loads = &context.server.loads;
    let mut sources = Vec::new();
    for (name, call) in query.tables {
        let declared =
            call.operation.rules().paging.as_ref().map(|paging| paging.fields.clone()).unwrap_or_default();
        let load = loads.find_or_start(context, call.clone(), query.is_fresh)?;
        sources.push(Source { view: View { name, table: load.table.clone(), declared }, load, call });
    }
    let outcome =
        wait_for(context, &sources).and_then(|()| answer(context, &sources, query.sql, query.export)).await;
    for Source { load, .. } in &sources {
        loads.release(load);
        context.leave(lock(&load.trace).of_table());
    }
    outcome
}

async fn wait_for(context: &Context, sources: &[Source]) -> Flow<()> {
    let mut ended = std::pin::pin!(try_join_all(sources.iter().map(|Source { load, view, .. }| async {
        load.ended.cancelled().await;
        match load.end.get() {
            Some(Err(halt)) => Err(present::query::of_table(&view.name, halt.clone())),
            _ => Ok(()),
        }
    })));
    loop {
        if let Ok(ended) = context.unless_cancelled(tokio::time::timeout(PROGRESS_PERIOD, &mut ended)).await?
        {
            return ended.map(drop);
        }
        let extents = || sources.iter().map(|source| *source.load.extent.borrow());
        let (done, total) =
            (extents().map(|extent| extent.rows).sum(), extents().map(|extent| extent.total).sum());
        context.show_progress(Progress { done, total, message: format!("{done} rows read") });
    }
}

async fn answer(
    context: &Context,
    sources: &[Source],
    sql: Option<String>,
    export: Option<String>,
) -> Flow<Outcome> {
    let everything = |source: &Source| format!("SELECT * FROM {}", quoted_name(&source.view.name));
    let Some(sql) = sql.or(export.as_ref().map(|_| everything(&sources[0]))) else {
        let mut samples = Vec::new();
        for source in sources {
            let sql = format!("{} LIMIT {SAMPLE_ROWS}", everything(source));
            samples.push(select(context, sources, sql, None).await.unwrap_or_default());
        }
        return Ok(present::query::outline(sources, samples));
    };
    match select(context, sources, sql, export).await {
        Ok(answer) => Ok(present::query::answer(context, sources, answer)),
        Err(_) if context.cancelled.is_cancelled() => Err(Halt::refused("The call was cancelled.")),
        Err(unanswered) => Ok(present::query::unanswered(sources, unanswered)),
    }
}

async fn select(
    context: &Context,
    sources: &[Source],
    sql: String,
    export: Option<String>,
) -> Result<Answer, Unanswered> {
    let mut views: Vec<View> = sources.iter().map(|source| source.view.clone()).collect();
    let workspace = views[0].table.workspace.clone();
    let (exports, caller) = (&context.server.store.exports, &context.caller.name);
    let export = export.map(|name| exports.begin(caller, &name, workspace.scales.clone()));
    let mut export = export.transpose().map_err(Unanswered::Export)?;
    let is_complete = sources.iter().all(Source::is_complete);
    let (cancelled, deadline) = (context.cancelled.clone(), Instant::now() + SQL_TIME);
    let selecting = tokio::task::spawn_blocking(move || {
        let (mut answer, mut bytes, mut written) = (Answer::default(), 0, Ok(()));
        let mut take = |columns: &[AnswerColumn], row: Row| {
            match &mut export {
                Some(export) => written = export.add(columns, row),
                None => {
                    bytes += size(&row) + 1;
                    answer.is_cut = bytes > MAX_ANSWER_BYTES;
                    answer.rows.extend((!answer.is_cut).then_some(row));
                }
            }
            if answer.is_cut || written.is_err() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let must_stop = move || cancelled.is_cancelled() || Instant::now() > deadline;
        answer.columns = workspace.select(&mut views, &sql, must_stop, &mut take).map_err(Unanswered::Sql)?;
        if let Some((rows, export)) = export.map(|export| (export.rows, export)) {
            let path = written.and_then(|()| export.finish(&answer.columns, is_complete));
            answer.exported = Some((path.map_err(Unanswered::Export)?, rows));
        }
        Ok(answer)
    });
    selecting.await.unwrap_or(Err(Unanswered::Sql(SqlError::Mistake("it could not be checked".to_owned()))))
}

impl Source {
    pub fn is_complete(&self) -> bool {
        self.load.end.get().is_some_and(|end| end.as_ref().is_ok_and(|listed| listed.shortfall.is_none()))
    }
}
