//! A manifest's rule, laid over what the spec suggests.

use tillgate_core::FieldPath;
use tillgate_core::catalog::{Bound, Onward, Paging, TimeFilter, TimeFormat, Window};

use super::onward::max_size;
use super::{Read, Reading};
use crate::manifest::{PagingRule, PagingStyle};
use crate::places::locate;

impl Read<'_> {
    pub fn suggested(&self) -> Reading {
        self.guess(None)
    }

    pub fn takes(&self, place: &str) -> bool {
        locate(&self.input, &place.into()).is_ok()
    }

    pub fn describes_items(&self, rule: &PagingRule) -> bool {
        let guessed = self.guess(rule.items.as_deref().map(FieldPath::from));
        guessed.paging.is_some_and(|paging| !paging.fields.is_empty())
    }

    /// So that a wide pattern passes over the reads of one record.
    pub fn fits(&self, rule: &PagingRule) -> bool {
        rule.send.as_ref().is_none_or(|send| self.takes(send))
    }

    /// The error says what the rule must add.
    pub fn under(&self, rule: &PagingRule) -> Result<Reading, String> {
        let Reading { paging, mut times } = self.guess(rule.items.as_deref().map(FieldPath::from));
        for (place, time) in rule.times.iter().filter(|(place, _)| self.takes(place)) {
            let place = FieldPath::from(place.as_str());
            times.retain(|known| known.place != place);
            times.push(TimeFilter { place, format: time.format, bound: time.bound });
        }
        let only_times = PagingRule {
            operations: rule.operations.clone(),
            times: rule.times.clone(),
            ..PagingRule::default()
        };
        if paging.is_none() && *rule == only_times {
            return Ok(Reading { paging, times });
        }

        let mut paging = paging.unwrap_or_default();
        paging.items = rule.items.as_deref().map_or(paging.items, FieldPath::from);
        replace(&mut paging.id, rule.id.as_ref());
        replace(&mut paging.more, rule.more.as_ref());
        replace(&mut paging.total, rule.total.as_ref());
        replace(&mut paging.pages, rule.pages.as_ref());
        if let Some(size) = rule.size.as_ref().filter(|size| size.is_empty() || self.takes(size)) {
            replace(&mut paging.size, Some(size));
            paging.max_size = paging.size.as_ref().and_then(|size| max_size(&self.input.at(size.steps())?));
        }
        paging.max_size = rule.max_size.or(paging.max_size).filter(|_| paging.size.is_some());
        paging.onward = onward(rule, &paging)?;
        paging.window =
            match rule.window.as_ref().filter(|window| self.takes(&window.from) && self.takes(&window.to)) {
                Some(stated) => {
                    let window = Window {
                        from: stated.from.as_str().into(),
                        to: stated.to.as_str().into(),
                        field: stated.field.as_str().into(),
                        is_recent_by_default: stated.recent_by_default,
                    };
                    check_window(&window, &paging, &times)?;
                    Some(window)
                }
                None => paging.window.take().filter(|window| check_window(window, &paging, &times).is_ok()),
            };
        Ok(Reading { paging: Some(paging), times })
    }
}

/// An empty text takes back what the spec suggests.
fn replace<T: From<String>>(suggested: &mut Option<T>, stated: Option<&String>) {
    if let Some(stated) = stated {
        *suggested = (!stated.is_empty()).then(|| stated.clone().into());
    }
}

fn onward(rule: &PagingRule, paging: &Paging) -> Result<Onward, String> {
    let style = rule.by.unwrap_or(PagingStyle::of(&paging.onward));
    let suggested = Some(&paging.onward).filter(|onward| PagingStyle::of(onward) == style);
    let send = || {
        let send = rule.send.as_deref().map(FieldPath::from).or_else(|| suggested?.send().cloned());
        send.ok_or("needs `send`: the place in the request that asks for the next page.")
    };
    let next = || {
        let next = rule.next.clone().map(Into::into).or_else(|| suggested?.next().cloned());
        next.ok_or("needs `next`: the place in the reply, or `header:Name`, that leads to the next page.")
    };
    let (first, field) = match suggested {
        Some(Onward::Offset { first, .. }) => (Some(*first), None),
        Some(Onward::Page { first, .. }) => (*first, None),
        Some(Onward::LastItem { field, .. }) => (None, Some(field.clone()).filter(|_| rule.id.is_none())),
        _ => (None, None),
    };
    let onward = match style {
        PagingStyle::Cursor => Onward::Cursor { send: send()?, next: next()? },
        PagingStyle::LastItem => {
            let field = rule.next.as_deref().map(FieldPath::from).or(field).or_else(|| paging.id.clone());
            Onward::LastItem {
                send: send()?,
                field: field.ok_or("needs `id`, or `next`: the item's field to send.")?,
            }
        }
        PagingStyle::Link => Onward::Link { next: next()? },
        PagingStyle::Offset => Onward::Offset { send: send()?, first: rule.first.or(first).unwrap_or(0) },
        PagingStyle::Page => Onward::Page { send: send()?, first: rule.first.or(first) },
        PagingStyle::Whole => Onward::Whole,
        PagingStyle::Unknown => Onward::Unknown,
    };
    let unused = [
        ("send", rule.send.is_some() && onward.send().is_none()),
        ("next", rule.next.is_some() && onward.next().is_none() && style != PagingStyle::LastItem),
        ("first", rule.first.is_some() && !matches!(style, PagingStyle::Offset | PagingStyle::Page)),
    ];
    match unused.into_iter().find(|(_, is_unused)| *is_unused) {
        Some((key, _)) => Err(format!("has no use for `{key}`. Remove it, or give a `by` that uses it.")),
        None => Ok(onward),
    }
}

fn check_window(window: &Window, paging: &Paging, times: &[TimeFilter]) -> Result<(), String> {
    let ends = [
        (&window.from, Bound::is_lower as fn(Bound) -> bool, "lower"),
        (&window.to, Bound::is_upper, "upper"),
    ];
    for (place, is_right, side) in ends {
        if !times
            .iter()
            .any(|time| time.place == *place && is_right(time.bound) && time.format != TimeFormat::Date)
        {
            return Err(format!(
                "needs `{place}` under `times` for its `window`, as its {side} bound and finer than a date."
            ));
        }
    }
    paging
        .id
        .as_ref()
        .map(drop)
        .ok_or_else(|| "needs `id` for its `window`, to tell the items where slices meet.".to_owned())
}
