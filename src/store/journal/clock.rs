//! Times as the journal keeps them: microseconds since 1970.

use std::time::{Duration, SystemTime};

pub const DAY: Duration = Duration::from_secs(86_400);

pub fn now() -> i64 {
    micros(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default())
}

pub fn micros(duration: Duration) -> i64 {
    duration.as_micros().try_into().unwrap_or(i64::MAX)
}

pub fn time(micros: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_micros(micros.unsigned_abs())
}

pub fn of(time: SystemTime) -> i64 {
    micros(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default())
}

/// Any time after `now` and this is a sign of a clock that has gone back. Replicas' clocks differ by less.
pub const TOLERANCE: Duration = Duration::from_secs(60);
