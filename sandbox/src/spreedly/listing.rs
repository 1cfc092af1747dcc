//! Showing a record, and listing them a page at a time.

use serde_json::{Value, json};
use tillgate_core::text::plain;

use super::fields::{Answer, invalid, is_among};
use super::store::{Kind, Store, text};
use super::{no_route, wrapped};
use crate::{Request, Response};

const PAGE_SIZE: usize = 20;
const MAX_PAGE_SIZE: usize = 100;

/// Each list's path, and what it takes beyond `since_token` and `order`.
const LISTS: [(&str, Kind, &str); 9] = [
    ("gateways", Kind::Gateway, "count"),
    ("transactions", Kind::Transaction, "count state"),
    ("certificates", Kind::Certificate, ""),
    ("environments", Kind::Environment, "count"),
    ("merchant_profiles", Kind::MerchantProfile, "count"),
    ("sub_merchants", Kind::SubMerchant, "count"),
    ("events", Kind::Event, "count event_type"),
    ("protection/events", Kind::FraudCheck, "count state"),
    ("card_refresher/inquiries", Kind::Inquiry, "count"),
];

/// The path before each record's id.
const SHOWN: [(&str, Kind); 12] = [
    ("gateways", Kind::Gateway),
    ("transactions", Kind::Transaction),
    ("payment_methods", Kind::PaymentMethod),
    ("payment_methods/events", Kind::PaymentMethodEvent),
    ("environments", Kind::Environment),
    ("merchant_profiles", Kind::MerchantProfile),
    ("sub_merchants", Kind::SubMerchant),
    ("events", Kind::Event),
    ("protection/events", Kind::FraudCheck),
    ("protection/providers", Kind::ProtectionProvider),
    ("sca/providers", Kind::ScaProvider),
    ("card_refresher/inquiry", Kind::Inquiry),
];

impl Store {
    pub fn list_or_show(&self, path: &[&str], request: &Request) -> Answer {
        if let Some((_, kind, parameters)) = LISTS.iter().find(|(own, ..)| *own == path.join("/")) {
            return page(*kind, self.all(*kind), request, parameters, |_| true);
        }
        let (id, parents) = path.split_last().ok_or_else(no_route)?;
        let (_, kind) = SHOWN.iter().find(|(own, _)| *own == parents.join("/")).ok_or_else(no_route)?;
        check_query(request, "")?;
        Ok(wrapped(200, *kind, self.find(*kind, id)?))
    }

    pub fn list_gateway_transactions(&self, token: &str, request: &Request) -> Answer {
        self.find(Kind::Gateway, token)?;
        let all = self.all(Kind::Transaction);
        page(Kind::Transaction, all, request, "state", |record| record["gateway_token"] == token)
    }

    pub fn list_payment_method_transactions(&self, token: &str, request: &Request) -> Answer {
        self.find(Kind::PaymentMethod, token)?;
        page(Kind::Transaction, self.all(Kind::Transaction), request, "", |record| concerns(record, token))
    }

    pub fn list_payment_method_events(&self, token: Option<&str>, request: &Request) -> Answer {
        token.map(|token| self.find(Kind::PaymentMethod, token)).transpose()?;
        let with_transactions = request.parameter("include_transactions").is_some_and(|flag| flag == "true");
        let timeline = self.records.iter().filter(|(kind, record)| match kind {
            Kind::Transaction => with_transactions && record["gateway_token"].is_string(),
            _ => *kind == Kind::PaymentMethodEvent,
        });
        let parameters = if token.is_some() {
            "count include_transactions"
        } else {
            "count include_transactions event_type"
        };
        page(Kind::PaymentMethodEvent, timeline.map(|(_, record)| record), request, parameters, |record| {
            token.is_none_or(|token| concerns(record, token))
        })
    }

    pub fn list_payment_methods(&self, request: &Request) -> Answer {
        let states = request.parameter("state").unwrap_or_else(|| "retained".to_owned());
        let query = request.query_pairs();
        let metadata = query
            .iter()
            .filter_map(|(name, value)| Some((name.strip_prefix("metadata[")?.strip_suffix(']')?, value)));
        let all = self.all(Kind::PaymentMethod);
        page(Kind::PaymentMethod, all, request, "count state metadata[]", |record| {
            states.split(',').any(|state| record["storage_state"] == state)
                && metadata
                    .clone()
                    .all(|(key, value)| record["metadata"].get(key).is_some_and(|own| plain(own) == *value))
        })
    }
}

/// `name[]` among the names stands for `name[any key]`.
pub fn check_query(request: &Request, names: &str) -> Answer<()> {
    request.query_pairs().iter().try_for_each(|(name, _)| {
        let general = name.split_once('[').map_or_else(|| name.clone(), |(head, _)| format!("{head}[]"));
        if is_among(&general, names) { Ok(()) } else { Err(invalid(name, "is not a parameter here")) }
    })
}

fn concerns(record: &Value, payment_method: &str) -> bool {
    record["payment_method"]["token"] == payment_method || record["payment_method_key"] == payment_method
}

/// Filters come after the cursor, so that a page can follow a record that has since changed.
fn page<'a>(
    kind: Kind,
    records: impl Iterator<Item = &'a Value>,
    request: &Request,
    parameters: &str,
    is_wanted: impl Fn(&Value) -> bool,
) -> Answer {
    check_query(request, &format!("since_token order {parameters}"))?;
    let mut records: Vec<&Value> = records.collect();
    match request.parameter("order").as_deref().unwrap_or(if kind == Kind::Event { "desc" } else { "asc" }) {
        "asc" => {}
        "desc" => records.reverse(),
        _ => return Err(invalid("order", "must be asc or desc")),
    }
    if let Some(since) = request.parameter("since_token") {
        let seen = records.iter().position(|record| text(record, kind.names().id) == since);
        records.drain(..=seen.ok_or_else(|| invalid("since_token", "is not in this list"))?);
    }
    let count = request.parameter("count").map_or(Some(PAGE_SIZE), |count| count.parse().ok());
    let count = count.filter(|count| (1..=MAX_PAGE_SIZE).contains(count));
    let count = count.ok_or_else(|| invalid("count", &format!("must be from 1 to {MAX_PAGE_SIZE}")))?;
    // A payment method's `state` is part of its address.
    let filters: &[&str] = if kind == Kind::PaymentMethod { &[] } else { &["state", "event_type"] };
    for name in filters {
        if let Some(wanted) = request.parameter(name) {
            records.retain(|record| text(record, name) == wanted);
        }
    }
    let records: Vec<&Value> = records.into_iter().filter(|record| is_wanted(record)).take(count).collect();
    Ok(Response::json(200, &json!({kind.names().many: records})))
}
