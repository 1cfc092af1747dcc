//! What the platform answered.

use std::borrow::Cow;
use std::time::{Duration, SystemTime};

use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use reqwest::header::{CONTENT_TYPE, HeaderMap};
use serde_json::{Value, json};
use tillgate_core::weight::{PART_BYTES, weigh};

use crate::model::json::Node;

/// After decompression.
pub(super) const MAX_REPLY_BYTES: usize = 32 << 20;

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    /// In UTF-8, if it came in another charset.
    pub(crate) body: Result<Vec<u8>, BodyError>,
    /// The body's length as it came.
    length: usize,
    /// From the request to the reply's head.
    pub(crate) took: Duration,
    /// Its place among the long replies that are in memory.
    pub(super) _turns: Vec<tokio::sync::OwnedSemaphorePermit>,
}

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("it is over the limit of {} MiB", MAX_REPLY_BYTES >> 20)]
    TooLong,
    /// The connection failed within the body.
    #[error("{0}")]
    CutShort(String),
}

impl Reply {
    pub(super) fn new(status: u16, headers: HeaderMap, body: Result<Vec<u8>, BodyError>) -> Self {
        let length = body.as_ref().map_or(0, Vec::len);
        Self {
            status,
            length,
            body: body.and_then(|bytes| in_utf8(bytes, &headers)),
            headers,
            took: Duration::ZERO,
            _turns: Vec::new(),
        }
    }

    /// As if the platform had answered so.
    pub(crate) fn of_json(body: &Value) -> Self {
        Self::new(200, HeaderMap::new(), Ok(body.to_string().into_bytes()))
    }

    pub fn is_success(&self) -> bool {
        (200..300).contains(&self.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// With names in lower case.
    pub(crate) fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        self.headers.iter().filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)))
    }

    /// Null unless the body is JSON, and within the limit on what is parsed whole.
    pub fn json(&self) -> Value {
        if self.is_too_heavy() { Value::Null } else { serde_json::from_str(&self.text()).unwrap_or_default() }
    }

    /// Whether it has too many values to be parsed whole.
    pub(crate) fn is_too_heavy(&self) -> bool {
        let bytes = self.body.as_deref().unwrap_or_default();
        bytes.len() > MAX_REPLY_BYTES / (PART_BYTES + 1) && weigh(bytes) > MAX_REPLY_BYTES
    }

    pub(crate) fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(without_bom(self.body.as_deref().unwrap_or_default()))
    }

    /// The body as JSON: other text as a string, and anything else by its type and size. `store` holds those.
    pub(crate) fn parse<'a>(&'a self, store: &'a mut String) -> Option<Node<'a>> {
        let media_type = self.header("content-type").unwrap_or_default().to_ascii_lowercase();
        let bytes = self.body.as_deref().unwrap_or_default();
        let decoded = std::str::from_utf8(bytes);
        let text = decoded.map(|text| text.trim_start_matches('\u{FEFF}'));
        if let Some(root) = text.ok().and_then(Node::parse) {
            return Some(root);
        }
        let is_declared_text =
            ["json", "text/", "xml", "urlencoded"].iter().any(|sign| media_type.contains(sign));
        let is_pdf = media_type.contains("pdf") || bytes.starts_with(b"%PDF-");
        *store = match text.map_or_else(|_| self.text(), Cow::from) {
            text if text.trim().is_empty() => return None,
            text if is_pdf || is_binary(bytes, &text) || !(is_declared_text || decoded.is_ok()) => {
                json!({"media_type": media_type, "bytes": self.length}).to_string()
            }
            Cow::Owned(mended) if Node::parse(&mended).is_some() => mended,
            text => serde_json::to_string(&text).ok()?,
        };
        Node::parse(store)
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        matches!(self.body, Err(BodyError::CutShort(_)))
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        let text = self.header("retry-after")?.trim();
        let until = |date: SystemTime| date.duration_since(SystemTime::now()).unwrap_or_default();
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        seconds.or_else(|| httpdate::parse_http_date(text).ok().map(until))
    }
}

/// A byte order mark outweighs the declared charset, as in a browser.
fn in_utf8(bytes: Vec<u8>, headers: &HeaderMap) -> Result<Vec<u8>, BodyError> {
    let declared = || {
        let media_type: Mime = headers.get(CONTENT_TYPE)?.to_str().ok()?.parse().ok()?;
        Encoding::for_label_no_replacement(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
    };
    let encoding = Encoding::for_bom(&bytes).map(|(marked, _)| marked).or_else(declared);
    match encoding.filter(|encoding| *encoding != UTF_8).map(|encoding| encoding.decode(&bytes).0) {
        Some(text) if text.len() > MAX_REPLY_BYTES => Err(BodyError::TooLong),
        Some(Cow::Owned(text)) => Ok(text.into_bytes()),
        Some(Cow::Borrowed(_)) | None => Ok(bytes),
    }
}

/// Or as good as: a control character takes six bytes as JSON, and a byte that was mended takes three.
fn is_binary(bytes: &[u8], text: &str) -> bool {
    let controls = bytes.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    bytes.contains(&0) || text.len() > MAX_REPLY_BYTES * 3 / 2 || controls.count() > MAX_REPLY_BYTES / 32
}

pub(super) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes)
}
