//! One reply as a page: its items, and what it says of the others.

use std::collections::HashSet;
use std::hash::BuildHasher;

use serde_json::Value;
use tillgate_core::catalog::{Onward, ReplyPlace};
use tillgate_core::text::plain;
use tillgate_core::{FieldPath, promises_more};
use url::Url;

use super::{Listing, Rank, Shortfall, Sink, Walked};
use crate::guard::is_blank;
use crate::model::lock;
use crate::model::time::second_of;
use crate::upstream::Reply;

/// Leaves room for the count of rows in the low bits of a rank.
const RANK_BITS: u32 = 24;

#[derive(Clone, Default)]
pub struct Page {
    /// For each item, a hash of its id, or of all of it.
    pub keys: Vec<u64>,
    /// How many of them had come before.
    pub repeats: usize,
    /// Whether it has items, and none was kept.
    pub is_dropped: bool,
    /// The cursor, or the field of the last item.
    pub next: Option<Value>,
    pub link: Option<Url>,
    pub more: Option<bool>,
    pub total: Option<u64>,
    pub pages: Option<u64>,
    /// A field or a header that looks like a promise of more.
    pub sign: Option<String>,
    /// Each item's second, if the list has a window and every item has one.
    pub times: Option<Vec<i64>>,
    /// Whether the reply is one record and no list.
    pub is_record: bool,
}

impl Listing {
    /// Reads the page, and keeps the items that are new. It blocks.
    pub(super) fn take_in(&self, reply: Reply, url: &Url, rank: Rank) -> Walked<Page> {
        let paging = &self.paging;
        let body: Value = match reply.text().trim() {
            _ if reply.is_too_heavy() => return Err(Shortfall::TooLong),
            "" if reply.status == 204 => Value::Array(Vec::new()),
            text => serde_json::from_str(text).map_err(|_| Shortfall::NotAList)?,
        };
        let place = self.items_place(&body);
        let items = match place.get(&body) {
            Some(Value::Array(items)) if !(items.is_empty() && has_error(&body)) => items,
            Some(record) if place.is_empty() && record.is_object() => std::slice::from_ref(record),
            // Some platforms write an empty list as null, or leave it out. Another list or an excuse is no empty list.
            None if lists_in(&body).is_empty() && !has_error(&body) && !has_excuse(&body) => &[],
            _ => return Err(Shortfall::NotAList),
        };
        let at =
            |place: Option<&ReplyPlace>| value_at(place?, &reply, &body).filter(|value| !is_blank(value));
        let number = |place: &Option<ReplyPlace>| plain(&at(place.as_ref())?).parse().ok();
        let ids: Option<Vec<u64>> = (paging.id.as_ref()).and_then(|id| {
            items.iter().map(|item| Some(self.hasher.hash_one(plain(id.get(item)?)))).collect()
        });
        let next = match &paging.onward {
            Onward::LastItem { field, .. } => items.last().and_then(|item| field.get(item)).cloned(),
            onward => at(onward.next()),
        };
        let link = match &paging.onward {
            Onward::Link { next: ReplyPlace::Body(_) } => next.as_ref().and_then(link_in_body),
            Onward::Link { next: ReplyPlace::Header(name) } if !name.eq_ignore_ascii_case("link") => {
                next.as_ref().map(plain)
            }
            Onward::Link { .. } | Onward::Whole | Onward::Unknown => link_in_headers(&reply),
            _ => None,
        };
        let is_record = place.is_empty() && body.is_object();
        let mut page = Page {
            link: link.map(|link| url.join(&link).map_err(|_| Shortfall::ForeignLink)).transpose()?,
            more: at(paging.more.as_ref()).and_then(|flag| plain(&flag).to_lowercase().parse().ok()),
            total: number(&paging.total),
            pages: number(&paging.pages),
            sign: sign_of_more(&reply, &body, &place),
            times: paging
                .window
                .as_ref()
                .and_then(|window| items.iter().map(|item| second_of(window.field.get(item)?)).collect()),
            keys: ids
                .clone()
                .unwrap_or_else(|| items.iter().map(|item| self.hasher.hash_one(item)).collect()),
            repeats: 0,
            is_dropped: false,
            next,
            is_record,
        };
        drop(reply);
        if let Rank::Unkept = rank {
            return Ok(page);
        }
        let ranks = self.admit(&mut page, ids.is_some(), rank);
        match &self.sink {
            Sink::Table(table) => self.keep(table, body, &place, ranks).map_err(Shortfall::Unstored)?,
            Sink::Sieve { take, .. } => {
                items.iter().zip(ranks).filter(|(_, rank)| rank.is_some()).for_each(|(item, _)| take(item))
            }
        }
        Ok(page)
    }

    /// As the manifest says, or else the reply's only list.
    fn items_place(&self, body: &Value) -> FieldPath {
        let is_known = !self.paging.items.is_empty() || self.paging.onward == Onward::Whole;
        match lists_in(body).as_slice() {
            _ if body.is_array() => FieldPath::default(),
            [only] if !is_known && (body.get("id").is_none() || self.paging.onward != Onward::Unknown) => {
                only.clone()
            }
            [] if !is_known && body.get("id").is_none() => {
                let mut fields = body.as_object().into_iter().flatten();
                fields
                    .find(|(_, field)| field.is_array())
                    .map_or_else(FieldPath::default, |(name, _)| FieldPath::default().key(name))
            }
            _ => self.paging.items.clone(),
        }
    }

    /// A rank for each item that is to be kept.
    fn admit(&self, page: &mut Page, has_ids: bool, rank: Rank) -> Vec<Option<i64>> {
        let mut seen = lock(&self.seen);
        let is_distinct = page.keys.iter().collect::<HashSet<_>>().len() == page.keys.len();
        seen.are_ids_shared |= !(page.keys.is_empty() || has_ids && is_distinct);
        let earlier: Vec<bool> = page.keys.iter().map(|key| seen.ids.contains(key)).collect();
        seen.ids.extend(&page.keys);
        page.repeats = earlier.iter().filter(|is_earlier| **is_earlier).count();
        // Items without ids may be alike and still be two, unless the whole page has come before.
        let drops_repeats = !seen.are_ids_shared || (page.repeats == page.keys.len() && page.keys.len() > 1);
        seen.repeats += if seen.are_ids_shared { 0 } else { page.repeats as u64 };
        page.is_dropped = drops_repeats && page.repeats == page.keys.len() && page.repeats > 0;
        let mut ranks = Vec::new();
        self.extent.send_modify(|extent| {
            (extent.pages, extent.total) = (extent.pages + 1, extent.total.or(page.total));
            ranks.extend(earlier.iter().enumerate().map(|(at, is_earlier)| {
                let group = match rank {
                    Rank::Page(number) => number,
                    Rank::Since(start) => page.times.as_ref().map_or(0, |times| times[at].abs_diff(start)),
                    Rank::Next | Rank::Unkept => 0,
                };
                (!(*is_earlier && drops_repeats)).then(|| {
                    extent.rows += 1;
                    ((group.min(1 << 38) << RANK_BITS) + extent.rows) as i64
                })
            }));
        });
        ranks
    }
}

fn value_at(place: &ReplyPlace, reply: &Reply, body: &Value) -> Option<Value> {
    match place {
        ReplyPlace::Body(place) => place.get(body).cloned(),
        ReplyPlace::Header(name) => reply.header(name).map(Value::from),
    }
}

/// The lists of records at the top of a reply and one level down, apart from its links.
fn lists_in(body: &Value) -> Vec<FieldPath> {
    fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
        value.as_object().into_iter().flatten()
    }
    let is_list =
        |field: &Value| field.get(0).is_some_and(|item| item.is_object() && item.get("rel").is_none());
    let places = fields(body).flat_map(|(name, field)| {
        let place = FieldPath::default().key(name);
        let inner = fields(field).filter(|(_, inner)| is_list(inner)).map(|(name, _)| place.key(name));
        inner.chain(is_list(field).then(|| place.clone())).collect::<Vec<_>>()
    });
    places.collect()
}

fn has_error(body: &Value) -> bool {
    ["error", "errors"]
        .iter()
        .filter_map(|name| body.get(name))
        .any(|it| !is_blank(it) && *it != false && *it != 0)
        || ["success", "ok", "status"].iter().any(|name| body[name] == false || body[name] == "error")
}

fn has_excuse(body: &Value) -> bool {
    let is_excuse = |name: &str| {
        ["error", "message", "detail", "fault"].iter().any(|word| name.to_lowercase().contains(word))
    };
    let is_good_news = |field: &Value| {
        is_blank(field) || ["ok", "success", "false", "0"].contains(&&*plain(field).to_lowercase())
    };
    body.as_object()
        .is_none_or(|fields| fields.iter().any(|(name, field)| is_excuse(name) && !is_good_news(field)))
}

fn sign_of_more(reply: &Reply, body: &Value, items: &FieldPath) -> Option<String> {
    let around = (0..items.steps().len().max(1))
        .filter_map(|depth| FieldPath::from(&items.steps()[..depth]).get(body)?.as_object());
    let fields = around.flatten().filter(|(name, _)| items.last_key() != Some(name));
    let mut fields = fields.filter(|(name, field)| promises_more(name, field)).map(|(name, _)| name.as_str());
    let mut headers = reply.headers().filter(|(name, value)| match *name {
        "link" => link_in_headers(reply).is_some(),
        name => promises_more(name, &(*value).into()),
    });
    fields.next().or_else(|| Some(headers.next()?.0)).map(str::to_owned)
}

/// A URL, an object with one, or a list of those of which one is the next.
fn link_in_body(value: &Value) -> Option<String> {
    match value {
        Value::Array(links) => {
            link_in_body(links.iter().find(|link| plain(&link["rel"]).eq_ignore_ascii_case("next"))?)
        }
        Value::Object(link) => link_in_body(link.get("href").or_else(|| link.get("url"))?),
        other => other.as_str().map(str::to_owned),
    }
}

fn link_in_headers(reply: &Reply) -> Option<String> {
    let links = reply.headers().filter(|(name, _)| *name == "link").flat_map(|(_, header)| header.split('<'));
    let is_next = |parameter: &str| {
        let relations = parameter.split_once('=').filter(|(name, _)| name.trim().eq_ignore_ascii_case("rel"));
        relations.is_some_and(|(_, relations)| {
            relations.split(['"', ' ']).any(|word| word.eq_ignore_ascii_case("next"))
        })
    };
    let mut links = links.filter_map(|link| link.split_once('>'));
    links.find(|(_, parameters)| parameters.split([';', ',']).any(is_next)).map(|(url, _)| url.to_owned())
}
