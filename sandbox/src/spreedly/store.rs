//! The environment's records, oldest first.

use std::collections::HashMap;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::fields::{Answer, Fields, refusal};
use super::vault::Card;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Gateway,
    Transaction,
    PaymentMethod,
    PaymentMethodEvent,
    Certificate,
    Environment,
    MerchantProfile,
    SubMerchant,
    Event,
    FraudCheck,
    ProtectionProvider,
    ScaProvider,
    Inquiry,
}

pub struct Names {
    pub one: &'static str,
    pub many: &'static str,
    /// The field that identifies a record.
    pub id: &'static str,
    prefix: &'static str,
}

impl Kind {
    pub fn names(self) -> Names {
        let (one, many, id, prefix) = match self {
            Self::Gateway => ("gateway", "gateways", "token", "gw"),
            Self::Transaction => ("transaction", "transactions", "token", "txn"),
            Self::PaymentMethod => ("payment_method", "payment_methods", "token", "pm"),
            Self::PaymentMethodEvent => ("payment_method_event", "payment_method_events", "token", "pme"),
            Self::Certificate => ("certificate", "certificates", "token", "cert"),
            Self::Environment => ("environment", "environments", "key", "env"),
            Self::MerchantProfile => ("merchant_profile", "merchant_profiles", "token", "mp"),
            Self::SubMerchant => ("sub_merchant", "sub_merchants", "key", "sub"),
            Self::Event => ("event", "events", "id", "evt"),
            Self::FraudCheck => ("event", "events", "token", "check"),
            Self::ProtectionProvider => ("protection_provider", "protection_providers", "token", "protect"),
            Self::ScaProvider => ("sca_provider", "sca_providers", "token", "sca"),
            Self::Inquiry => ("inquiry", "inquiries", "token", "inq"),
        };
        Names { one, many, id, prefix }
    }
}

/// The fields by which a request names another record.
const REFERENCES: [(&str, Kind); 7] = [
    ("payment_method_token", Kind::PaymentMethod),
    ("default_gateway_token", Kind::Gateway),
    ("environment_key", Kind::Environment),
    ("merchant_profile_key", Kind::MerchantProfile),
    ("sub_merchant_key", Kind::SubMerchant),
    ("sca_provider_key", Kind::ScaProvider),
    ("protection_provider_key", Kind::ProtectionProvider),
];

#[derive(Default)]
pub struct Store {
    pub records: Vec<(Kind, Value)>,
    /// What the vault never shows, by payment method.
    pub cards: HashMap<String, Card>,
    /// By transaction.
    pub transcripts: HashMap<String, String>,
    /// The id for the next record of a kind, in place of a numbered one.
    pub next_id: Option<(Kind, &'static str)>,
}

impl Store {
    /// Returns the record as it is stored.
    pub fn add(&mut self, kind: Kind, fields: Value) -> Value {
        let id = match self.next_id.take_if(|(wanted, _)| *wanted == kind) {
            Some((_, id)) => id.to_owned(),
            None => format!("{}_{}", kind.names().prefix, self.all(kind).count() + 1),
        };
        let mut record = json!({kind.names().id: id, "created_at": now(), "updated_at": now()});
        merge(&mut record, fields);
        self.records.push((kind, record.clone()));
        record
    }

    /// Overwrites the fields given, and returns the record.
    pub fn update(&mut self, kind: Kind, id: &str, fields: Value) -> Answer<Value> {
        let position = self.position(kind, id)?;
        let record = &mut self.records[position].1;
        merge(record, fields);
        record["updated_at"] = now().into();
        Ok(record.clone())
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Value> {
        self.records.iter().filter(move |(own, _)| *own == kind).map(|(_, record)| record)
    }

    pub fn find(&self, kind: Kind, id: &str) -> Answer<&Value> {
        Ok(&self.records[self.position(kind, id)?].1)
    }

    fn position(&self, kind: Kind, id: &str) -> Answer<usize> {
        let Names { one, id: field, .. } = kind.names();
        let found = self.records.iter().position(|(own, record)| *own == kind && record[field] == id);
        found.ok_or_else(|| refusal(404, &format!("{one}_not_found"), &format!("There is no {one} {id}.")))
    }

    pub fn check_references(&self, fields: &Fields) -> Answer<()> {
        let mut named = REFERENCES.iter().filter(|(name, _)| fields.has(name));
        named.try_for_each(|(name, kind)| self.find(*kind, fields.text(name)).map(drop))
    }

    /// Records a change to the set-up, as in `AddGateway`.
    pub fn log(&mut self, verb: &str, kind: Kind, record: &Value) {
        let Names { one, id, .. } = kind.names();
        let noun: String = one.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let event =
            json!({"event_type": format!("{verb}{noun}"), "object_type": one, "object_key": record[id]});
        self.add(Kind::Event, event);
    }
}

pub fn merge(record: &mut Value, fields: Value) {
    if let (Value::Object(record), Value::Object(fields)) = (record, fields) {
        record.extend(fields);
    }
}

/// Empty unless the record has a string there.
pub fn text<'a>(record: &'a Value, name: &str) -> &'a str {
    record[name].as_str().unwrap_or_default()
}

pub fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}
