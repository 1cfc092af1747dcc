//! `<p>_query`: its arguments, as a [`Query`].

use serde::Deserialize;
use serde_json::Value;
use tillgate_core::text::shorten;

use super::catalog::call_from;
use crate::model::{Arguments, Flow, Halt, Outcome};
use crate::pipeline::present::query::of_table;
use crate::pipeline::{Context, Query};
use crate::store::tables::{Exports, MAX_SQL_BYTES};

pub const DESCRIPTION: &str = "For totals and rankings: reads every page of lists, then runs one \
SQLite SELECT. Columns are the items' fields; nested ones are JSON (a ->> 'b'). Amounts are integers of minor units: \
group by currency, and show money(n, currency). Filter in the read, which takes ISO dates. Omit sql to see the columns.";
pub const SCHEMA: &str = r#"{"properties":{
"tables":{"type":"object","description":"Reads by table name: {\"c\":{\"operation_id\",\"path\",\"query\",\"headers\",\"body\"}}"},
"sql":{"type":"string"},
"fresh":{"type":"boolean","description":"Read the lists again."},
"export":{"type":"string","description":"Writes the whole answer to a file, as in name.csv."}},
"required":["tables"]}"#;
const MAX_TABLES: usize = 8;
const MAX_NAME_BYTES: usize = 64;

#[derive(Deserialize)]
struct Given {
    tables: Arguments,
    sql: Option<String>,
    #[serde(default)]
    fresh: bool,
    export: Option<String>,
    organization_id: Option<Value>,
}

pub async fn call(context: &Context, arguments: Arguments) -> Flow<Outcome> {
    let given: Given =
        serde_json::from_value(arguments.into()).map_err(|error| Halt::refused(error.to_string()))?;
    check(&given).map_err(Halt::refused)?;
    let mut tables = Vec::new();
    for (name, read) in given.tables {
        let mut read = match read {
            Value::Object(read) => read,
            operation => Arguments::from_iter([("operation_id".to_owned(), operation)]),
        };
        if let Some(tenant) = &given.organization_id {
            read.entry("organization_id").or_insert_with(|| tenant.clone());
        }
        let mut call = call_from(&context.server, read).map_err(|halt| of_table(&name, halt))?;
        call.is_for_reads = true;
        tables.push((name, call));
    }
    context.query(Query { tables, sql: given.sql, is_fresh: given.fresh, export: given.export }).await
}

/// What can be refused before anything is read.
fn check(Given { tables, sql, export, .. }: &Given) -> Result<(), String> {
    if !(1..=MAX_TABLES).contains(&tables.len()) {
        return Err(format!(
            r#"`tables` takes 1 to {MAX_TABLES} reads by name, as in {{"c": {{"operation_id": "…"}}}}."#
        ));
    }
    let is_name = |name: &str| {
        let is_reserved = ["sqlite_", "pragma_", "json_", "jsonb_", "dbstat"]
            .iter()
            .any(|start| name.to_lowercase().starts_with(start));
        let is_unique = tables.keys().filter(|other| other.eq_ignore_ascii_case(name)).count() == 1;
        name.len() <= MAX_NAME_BYTES
            && name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            && is_unique
            && !is_reserved
    };
    if let Some(name) = tables.keys().find(|name| !is_name(name)) {
        return Err(format!(
            "`{}` can't name a table. Use a word of its own, such as `charges`.",
            shorten(name, MAX_NAME_BYTES)
        ));
    }
    match (sql, export) {
        (Some(sql), _) if sql.len() > MAX_SQL_BYTES => {
            Err(format!("`sql` is over the limit of {MAX_SQL_BYTES} bytes."))
        }
        (Some(sql), _) if sql.contains('\0') => Err("`sql` has a NUL character.".to_owned()),
        (None, Some(_)) if tables.len() > 1 => {
            Err("`export` needs `sql`, unless there is only one table.".to_owned())
        }
        (_, Some(name)) => Exports::stem(name).map(drop).map_err(|error| error.to_string()),
        _ => Ok(()),
    }
}
