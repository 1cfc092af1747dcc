//! Gateways. Replies echo their credentials, secret ones too, to test that a server removes them.

use serde_json::{Value, json};

use super::fields::{Answer, Fields, invalid};
use super::store::{Kind, Store, merge, text};
use super::wrapped;

/// Each gateway type, its name and its credentials. All behave as the test gateway does.
const TYPES: [(&str, &str, &str); 4] = [
    ("test", "Spreedly Test", ""),
    ("stripe", "Stripe", "login"),
    ("braintree", "Braintree", "merchant_id public_key private_key"),
    ("authorize_net", "Authorize.Net", "login password"),
];
const SETTINGS: &str = "description merchant_profile_key sub_merchant_key";

pub fn supported() -> Vec<Value> {
    let describe = |(gateway_type, name, credentials): &(&str, &str, &str)| {
        let credentials: Vec<Value> =
            credentials.split_whitespace().map(|name| json!({"name": name})).collect();
        let mode = json!({"auth_mode_type": "default", "credentials": credentials});
        json!({"gateway_type": gateway_type, "name": name, "auth_modes": [mode]})
    };
    TYPES.iter().map(describe).collect()
}

impl Store {
    pub fn add_gateway(&mut self, body: &Fields) -> Answer {
        let fields = body.unwrapped("gateway")?;
        let (name, credentials) = gateway_type(fields.text("gateway_type"))?;
        self.check_references(fields.check(credentials, &["gateway_type sandbox", SETTINGS])?)?;
        let mut gateway = json!({"name": name, "state": "retained", "sandbox": false});
        merge(&mut gateway, fields.0.into());
        let gateway = self.add(Kind::Gateway, with_credential_list(gateway, credentials));
        self.log("Add", Kind::Gateway, &gateway);
        Ok(wrapped(201, Kind::Gateway, &gateway))
    }

    pub fn change_gateway(&mut self, token: &str, body: &Fields) -> Answer {
        let mut gateway = self.find(Kind::Gateway, token)?.clone();
        let (_, credentials) = gateway_type(text(&gateway, "gateway_type"))?;
        let fields = body.unwrapped("gateway")?;
        self.check_references(fields.check("", &[credentials, SETTINGS])?)?;
        merge(&mut gateway, fields.0.into());
        self.save_gateway("Update", token, with_credential_list(gateway, credentials))
    }

    pub fn retain_gateway(&mut self, token: &str, body: &Fields) -> Answer {
        body.check("", &[])?;
        self.save_gateway("Retain", token, json!({"state": "retained"}))
    }

    fn save_gateway(&mut self, verb: &str, token: &str, fields: Value) -> Answer {
        let gateway = self.update(Kind::Gateway, token, fields)?;
        self.log(verb, Kind::Gateway, &gateway);
        Ok(wrapped(200, Kind::Gateway, &gateway))
    }
}

fn gateway_type(wanted: &str) -> Answer<(&'static str, &'static str)> {
    let found =
        TYPES.iter().find(|(own, ..)| *own == wanted).map(|(_, name, credentials)| (*name, *credentials));
    found.ok_or_else(|| invalid("gateway_type", "is not a supported type"))
}

fn with_credential_list(mut gateway: Value, names: &str) -> Value {
    let list = names.split_whitespace().map(|name| json!({"name": name, "value": gateway[name]}));
    gateway["credentials"] = list.collect();
    gateway
}
