//! The parts of the set-up that are only stored: certificates, environments, merchants and providers.

use serde_json::{Value, json};

use super::fields::{Answer, Fields, invalid};
use super::store::{Kind, Store, merge};
use super::{no_route, wrapped};

const NETWORKS: &str = "visa mastercard amex discover diners jcb dankort union_pay cartes_bancaires";
const ENVIRONMENT_SETTINGS: &str = "name callback_url allow_direct_api_payment_method_creation au_enabled \
    payment_method_management_enabled iframe_enhanced_security_enabled";
const SUB_MERCHANT_DETAILS: &str =
    "name merchant_url merchant_email ein merchant_defined_uid merchant_data address metadata";
const SIGNING_REQUEST: &str =
    "-----BEGIN CERTIFICATE REQUEST-----\nc2FuZGJveA==\n-----END CERTIFICATE REQUEST-----\n";

struct Resource {
    path: &'static str,
    kind: Kind,
    required: &'static str,
    optional: &'static [&'static str],
    /// What a PUT may give. Nothing, where there is no PUT.
    changeable: &'static [&'static str],
    /// What each card network needs, where at least one must be given.
    per_network: Option<&'static str>,
    /// The fields that Spreedly adds.
    supplied: fn() -> Value,
}

const PLAIN: Resource = Resource {
    path: "",
    kind: Kind::Certificate,
    required: "",
    optional: &[],
    changeable: &[],
    per_network: None,
    supplied: || json!({}),
};

const PROVIDER: Resource = Resource {
    required: "merchant_profile_key type",
    per_network: Some("acquirer_bin merchant_url"),
    ..PLAIN
};

const RESOURCES: [Resource; 7] = [
    Resource {
        path: "certificates",
        required: "pem",
        optional: &["private_key level"],
        changeable: &["pem"],
        ..PLAIN
    },
    Resource {
        path: "certificates/generate",
        required: "algorithm cn",
        optional: &["o ou c st l email_address"],
        supplied: || json!({"csr": SIGNING_REQUEST, "pem": null}),
        ..PLAIN
    },
    Resource {
        path: "environments",
        kind: Kind::Environment,
        required: "name",
        optional: &[ENVIRONMENT_SETTINGS],
        changeable: &[ENVIRONMENT_SETTINGS, "smart_routing_enabled default_gateway_token"],
        supplied: || json!({"signing_secret": "sandbox-signing-secret"}),
        ..PLAIN
    },
    Resource {
        path: "merchant_profiles",
        kind: Kind::MerchantProfile,
        optional: &["description sub_merchant_key", NETWORKS],
        changeable: &["description"],
        per_network: Some("acquirer_merchant_id mcc merchant_name country_code"),
        ..PLAIN
    },
    Resource {
        path: "sub_merchants",
        kind: Kind::SubMerchant,
        required: "name environment_key",
        optional: &[SUB_MERCHANT_DETAILS],
        changeable: &[SUB_MERCHANT_DETAILS],
        ..PLAIN
    },
    Resource {
        path: "protection/providers",
        kind: Kind::ProtectionProvider,
        optional: &["three_ds_enabled", NETWORKS],
        ..PROVIDER
    },
    Resource {
        path: "sca/providers",
        kind: Kind::ScaProvider,
        optional: &["sandbox visa mastercard amex discover"],
        ..PROVIDER
    },
];

impl Store {
    pub fn create(&mut self, path: &str, body: &Fields) -> Answer {
        let resource = RESOURCES.iter().find(|resource| resource.path == path).ok_or_else(no_route)?;
        let fields = match resource.kind {
            Kind::ProtectionProvider | Kind::ScaProvider => body.clone(),
            kind => body.unwrapped(kind.names().one)?,
        };
        fields.check(resource.required, resource.optional)?;
        if let Some(required) = resource.per_network {
            check_networks(&fields, required)?;
        }
        self.check_references(&fields)?;
        let mut record = fields.without("private_key");
        merge(&mut record, (resource.supplied)());
        let record = self.add(resource.kind, record);
        self.log("Add", resource.kind, &record);
        Ok(wrapped(201, resource.kind, &record))
    }

    pub fn change(&mut self, collection: &str, id: &str, body: &Fields) -> Answer {
        let resource = RESOURCES.iter().find(|own| own.path == collection && !own.changeable.is_empty());
        let Resource { kind, changeable, .. } = *resource.ok_or_else(no_route)?;
        let fields = body.unwrapped(kind.names().one)?;
        self.check_references(fields.check("", changeable)?)?;
        let record = self.update(kind, id, fields.0.into())?;
        self.log("Update", kind, &record);
        Ok(wrapped(200, kind, &record))
    }
}

fn check_networks(fields: &Fields, required: &str) -> Answer<()> {
    let given: Vec<&str> = NETWORKS.split(' ').filter(|network| fields.has(network)).collect();
    if given.is_empty() {
        return Err(invalid("visa", "or another card network must be given"));
    }
    given.iter().try_for_each(|network| {
        fields.object(network)?.check(required, &["merchant_password merchant_brand_id"]).map(drop)
    })
}
