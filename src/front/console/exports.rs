//! Downloads: the record, and the files that queries have made.

use std::io::Read;

use askama::Template;
use axum::body::Body;
use axum::http::StatusCode;
use futures_util::stream::try_unfold;

use super::reply::{Frame, Problem, Reply, download, page};
use super::site::Visit;
use super::words;
use crate::front::record::{self, Format};
use crate::model::urls::percent_encoded;
use crate::store::tables::ExportedFile;

const MAX_LISTED: usize = 100;
const PIECE_BYTES: u64 = 64 << 10;
const CSV: &str = "text/csv; charset=utf-8";

#[derive(Template)]
#[template(path = "exports.html")]
struct ExportsPage {
    frame: Frame,
    files: Vec<ExportedFile>,
    unlisted: usize,
}

pub async fn list(visit: &Visit<'_>) -> Reply {
    let mut files = files(visit).await;
    let unlisted = files.len().saturating_sub(MAX_LISTED);
    files.truncate(MAX_LISTED);
    Ok(page(&ExportsPage { frame: visit.frame("/exports").await?, files, unlisted }))
}

/// The name is only compared with those in the list, and never becomes a path.
pub async fn file(visit: &Visit<'_>) -> Reply {
    let found = files(visit).await.into_iter().find(|file| file.key == visit.asking.field("name"));
    let opened = found.and_then(|found| Some((std::fs::File::open(&found.path).ok()?, found.name)));
    let (file, name) = opened.ok_or_else(|| {
        visit.problem(StatusCode::NOT_FOUND, "There is no such export", "It may have been removed.")
    })?;
    let pieces = try_unfold(file, |file| async {
        let read = move || {
            let mut piece = Vec::new();
            let length = (&file).take(PIECE_BYTES).read_to_end(&mut piece)?;
            std::io::Result::Ok((length > 0).then_some((piece, file)))
        };
        tokio::task::spawn_blocking(read).await?
    });
    Ok(download(&name, CSV, Body::from_stream(pieces)))
}

pub fn record(visit: &Visit<'_>, name: &str) -> Reply {
    let (format, media_type) = match name {
        "record.csv" => (Format::Csv, CSV),
        "record.jsonl" => (Format::JsonLines, "application/jsonl"),
        _ => return Err(Problem::not_found()),
    };
    let name = format!("{}-{name}", visit.server.definition.prefix);
    Ok(download(&name, media_type, Body::from_stream(record::export(visit.server.clone(), format))))
}

/// On loopback, the user's own. Under `--http`, the callers'.
async fn files(visit: &Visit<'_>) -> Vec<ExportedFile> {
    let (server, is_local) = (visit.server.clone(), visit.name.is_empty());
    tokio::task::spawn_blocking(move || server.store.exports.list(is_local)).await.unwrap_or_default()
}
