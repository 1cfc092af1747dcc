//! Puts an ISO date that was given to a time filter into the platform's own form.

use serde_json::Value;
use tillgate_core::catalog::{Bound, TimeFilter, TimeFormat};

use crate::model::Call;
use crate::model::time::{IsoTime, written_as};

pub fn convert(call: &mut Call) {
    let operation = call.operation.clone();
    for TimeFilter { place, format, bound } in &operation.rules().times {
        let Some(time) = place.get(&call.input).and_then(Value::as_str).and_then(IsoTime::parse) else {
            continue;
        };
        let is_native = match format {
            // A platform that takes times without an offset reads them in a zone of its own.
            TimeFormat::DateTime => !time.is_whole_day,
            TimeFormat::Date => true,
            // No one second stands for a day, so the schema refuses it.
            TimeFormat::Seconds | TimeFormat::Milliseconds => time.is_whole_day && *bound == Bound::Equal,
        };
        if is_native {
            continue;
        }
        let meant = if matches!(bound, Bound::Lte | Bound::Gt) { time.end() } else { time.start };
        place.set(&mut call.input, written_as(meant, *format));
        if time.is_whole_day && *bound == Bound::End {
            call.notes.push(format!("`{}` was read as {meant}, the start of that day.", call.name_of(place)));
        }
    }
}
