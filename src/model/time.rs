//! Times as people write them, and as platforms take and give them.

use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use tillgate_core::catalog::TimeFormat;
use tillgate_core::text::plain;

/// As seconds, a number this large would be thousands of years away.
const FIRST_MILLISECONDS: i64 = 100_000_000_000;

/// An ISO 8601 date or time. One that names no offset is in UTC.
#[derive(Clone, Copy)]
pub struct IsoTime {
    pub start: Timestamp,
    pub is_whole_day: bool,
}

impl IsoTime {
    pub fn parse(text: &str) -> Option<Self> {
        // Bare digits are a platform's own number, though ISO 8601 could read some as a date.
        text.get(4..5).filter(|separator| *separator == "-")?;
        if let Ok(start) = text.parse() {
            return Some(Self { start, is_whole_day: false });
        }
        let start = Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok()?;
        Some(Self { start, is_whole_day: text.len() == "2000-01-01".len() })
    }

    /// The last moment that the text covers.
    pub fn end(self) -> Timestamp {
        let rest = SignedDuration::from_hours(24) - SignedDuration::from_millis(1);
        self.start.checked_add(rest).ok().filter(|_| self.is_whole_day).unwrap_or(self.start)
    }
}

pub fn written_as(time: Timestamp, format: TimeFormat) -> Value {
    let date = |date: Date| date.to_string().into();
    match format {
        TimeFormat::Seconds => time.as_second().into(),
        TimeFormat::Milliseconds => time.as_millisecond().into(),
        TimeFormat::DateTime => time.to_string().into(),
        TimeFormat::Date => date(Offset::UTC.to_datetime(time).date()),
    }
}

/// The second since 1970 in which a time falls, however it is written.
pub fn second_of(value: &Value) -> Option<i64> {
    let text = plain(value);
    match text.split('.').next()?.parse::<i64>() {
        Ok(number) if number >= FIRST_MILLISECONDS => Some(number / 1_000),
        Ok(number) => Some(number),
        Err(_) => IsoTime::parse(&text).map(|time| time.start.as_second()),
    }
}
