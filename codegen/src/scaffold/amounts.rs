//! Finds a spec's amount fields, their unit, and where its writes state what they move.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Write;

use serde_json::{Map, Value};
use tillgate_core::schema::{Kind, View};
use tillgate_core::text::words;
use tillgate_core::{FieldPath, Step};

use crate::emit::visible_json as quoted;
use crate::load::{Documents, Node};
use crate::normalize::Api;

/// The names of what a write moves, the likeliest first, without their separators.
const PRINCIPAL_NAMES: [&str; 18] = [
    "amount",
    "amountmoney",
    "transactionamount",
    "paymentamount",
    "refundamount",
    "amounttocapture",
    "captureamount",
    "payoutamount",
    "transferamount",
    "debitamount",
    "amountcents",
    "amountincents",
    "amountminor",
    "amountminorunits",
    "amountinminorunits",
    "instructedamount",
    "totalamount",
    "value",
];
/// A field whose name has one of these words is an amount, if a currency stands beside it.
const AMOUNT_WORDS: [&str; 9] =
    ["amount", "amt", "total", "subtotal", "balance", "fee", "net", "price", "cents"];
/// Unless it has one of these too.
const OTHER_WORDS: [&str; 16] = [
    "percent",
    "percentage",
    "rate",
    "count",
    "quantity",
    "id",
    "type",
    "at",
    "date",
    "bps",
    "points",
    "days",
    "currency",
    "transaction",
    "status",
    "items",
];
/// Likeliest first.
const CURRENCY_NAMES: [&str; 7] =
    ["currency", "currencycode", "assetcode", "asset", "ccy", "currencyiso", "isocurrencycode"];
const SCALE_NAMES: [&str; 4] = ["assetscale", "scale", "exponent", "decimals"];
const MINOR_HINTS: [&str; 8] =
    ["minor", "cents", "smallest", "pence", "lowest denomination", "subunit", "kobo", "paise"];
const MAJOR_HINTS: [&str; 4] = ["major unit", "whole unit", "in dollars", "in euros"];
/// How many objects may wrap a request's amount, as `transaction` or `purchase_units[]` does.
const MAX_WRAPPERS: usize = 2;
/// Platforms that document other scales than ISO 4217's, by domain.
const DEPARTURES: [(&str, &str); 3] = [
    ("stripe.com", "{ISK: 2, MGA: 0, UGX: 2}"),
    ("adyen.com", "{CLP: 2, CVE: 0, IDR: 0, ISK: 2}"),
    ("adyenpayments.com", "{CLP: 2, CVE: 0, IDR: 0, ISK: 2}"),
];

#[derive(Default)]
pub struct Detected {
    /// Each field with its votes for minor and for major units.
    fields: BTreeMap<Field, (usize, usize)>,
    /// With the rank of each place's name.
    request: BTreeSet<(usize, usize, String)>,
    /// The writes that state an amount.
    pub routes: HashSet<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Field {
    amount: String,
    /// Last, since a rule that knows the currency is to be tried first.
    has_no_currency: bool,
    currency: Option<String>,
    scale: Option<String>,
}

fn bare(name: &str) -> String {
    words(name).concat()
}

pub fn detect(api: &Api, documents: &Documents) -> Detected {
    let mut detected = Detected::default();
    documents.nodes().for_each(|top| detected.scan(&top, top.value));
    for operation in api.operations.iter().filter(|operation| !operation.method.is_safe()) {
        let input = View::new(&operation.details.input, &api.shared.schemas);
        let in_group = |group: &str| principal(&input.property(group)?, group.into(), MAX_WRAPPERS);
        let Some((rank, place)) = in_group("body").or_else(|| in_group("query")) else { continue };
        let name = place.last_key().unwrap_or_default();
        if let (Some(view), false) =
            (input.at(place.steps()), detected.fields.keys().any(|field| field.amount == name))
        {
            let field = Field { amount: name.to_owned(), has_no_currency: true, currency: None, scale: None };
            detected.vote(field, is_minor(name, view.description(), view.is(Kind::Integer), view.format()));
        }
        detected.request.insert((rank, place.steps().len(), place.to_string()));
        detected.routes.insert(operation.route());
    }
    detected
}

impl Detected {
    /// Looks at every object schema, the replies' too.
    fn scan(&mut self, file: &Node<'_>, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.scan(file, item)),
            Value::Object(keywords) => {
                if let Some(Value::Object(properties)) = keywords.get("properties") {
                    self.scan_properties(file, properties);
                }
                keywords.values().for_each(|value| self.scan(file, value));
            }
            _ => {}
        }
    }

    fn scan_properties(&mut self, file: &Node<'_>, properties: &Map<String, Value>) {
        let sibling =
            |names: &[&str]| names.iter().find_map(|name| properties.keys().find(|key| bare(key) == *name));
        let is_candidate = |name: &String| {
            let words = words(name);
            let has = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
            PRINCIPAL_NAMES.contains(&words.concat().as_str()) || (has(&AMOUNT_WORDS) && !has(&OTHER_WORDS))
        };
        for (name, schema) in properties.iter().filter(|(name, _)| is_candidate(name)) {
            let Some(currency) = sibling(&CURRENCY_NAMES) else { return };
            let referred = schema["$ref"].as_str().and_then(|target| file.lookup(target).ok()?.follow().ok());
            let typed = referred.as_ref().map_or(schema, |node| node.value);
            let is = |kind: &str| typed["type"] == kind || typed["type"][0] == kind;
            let is_numeric_text =
                is("string") && typed["enum"].is_null() && PRINCIPAL_NAMES.contains(&bare(name).as_str());
            if is("integer") || is("number") || is_numeric_text {
                let description =
                    [schema, typed].iter().find_map(|part| part["description"].as_str()).unwrap_or_default();
                let scale = sibling(&SCALE_NAMES).cloned();
                let minor = scale.is_some()
                    || is_minor(
                        name,
                        description,
                        is("integer"),
                        typed["format"].as_str().unwrap_or_default(),
                    );
                self.vote(
                    Field {
                        amount: name.clone(),
                        has_no_currency: false,
                        currency: Some(currency.clone()),
                        scale,
                    },
                    minor,
                );
            }
        }
    }

    fn vote(&mut self, field: Field, is_minor: bool) {
        let (minor, major) = self.fields.entry(field).or_default();
        *(if is_minor { minor } else { major }) += 1;
    }
}

fn is_minor(name: &str, description: &str, is_integer: bool, format: &str) -> bool {
    let text = format!("{name} {description}").to_lowercase();
    let says = |hints: &[&str]| hints.iter().any(|hint| text.contains(hint));
    !says(&MAJOR_HINTS) && (is_integer || format.contains("int") || says(&MINOR_HINTS))
}

/// The place of the amount that a request is about, and the rank of its name.
fn principal(object: &View<'_>, place: FieldPath, wrappers: usize) -> Option<(usize, FieldPath)> {
    if object.is(Kind::Array) && wrappers > 0 {
        return principal(&object.items(), place.then(&[Step::Each]), wrappers - 1);
    }
    let names = object.all_property_names();
    let field = |name: &str| object.at(&[Step::Key(name.to_owned())]).filter(|view| !view.is_read_only());
    let has_currency = names.iter().any(|name| CURRENCY_NAMES.contains(&bare(name).as_str()));
    let named = PRINCIPAL_NAMES.iter().enumerate().filter(|(_, wanted)| **wanted != "value" || has_currency);
    let own = named.filter_map(|(rank, wanted)| {
        let name = names.iter().find(|name| bare(name) == *wanted)?;
        let view = field(name)?;
        let inner = view
            .all_property_names()
            .into_iter()
            .find(|inner| ["amount", "value"].contains(&bare(inner).as_str()));
        match inner {
            Some(inner) => Some((rank, place.key(name).key(inner))),
            None => (!view.is(Kind::Object) && !view.is(Kind::Array) && !view.is(Kind::Boolean))
                .then(|| (rank, place.key(name))),
        }
    });
    own.into_iter().next().or_else(|| {
        // An optional part, such as a fee or a tip, is not what the request is about.
        let required = object.required();
        let parts =
            names.iter().filter(|name| wrappers > 0 && (names.len() == 1 || required.contains(**name)));
        let mut found = parts.filter_map(|name| {
            let part = field(name)?;
            let wrappers = wrappers - usize::from(!part.is(Kind::Array));
            principal(&part, place.key(name), wrappers)
        });
        let (rank, place) = found.next()?;
        found.next().is_none().then_some((rank + PRINCIPAL_NAMES.len(), place))
    })
}

pub fn section(detected: &Detected, api: &Api) -> String {
    if detected.fields.is_empty() {
        return "# No amount field was found. Caps need one.\n# amounts:\n#   unit: minor\n#   request: [body.amount]\n#   fields:\n#     - {amount: amount, currency: currency}\n".to_owned();
    }
    let unit = |(minor, major): (usize, usize)| if minor >= major { "minor" } else { "major" };
    let usual = unit(detected.fields.values().fold((0, 0), |sum, votes| (sum.0 + votes.0, sum.1 + votes.1)));
    let mut text = format!(
        "amounts:\n  # Check this: it decides what a person is shown, and what caps count.\n  unit: {usual}\n"
    );
    let host = api.server.as_deref().and_then(|url| url.split('/').nth(2)).unwrap_or_default();
    match DEPARTURES.iter().find(|(domain, _)| host.ends_with(&format!(".{domain}"))) {
        Some((_, scales)) => {
            text.push_str(&format!("  # Where this platform departs from ISO 4217.\n  scales: {scales}\n"))
        }
        None => text.push_str(
            "  # Decimal places, where the platform departs from ISO 4217.\n  # scales: {ISK: 2}\n",
        ),
    }
    if detected.fields.keys().all(|field| field.has_no_currency) {
        text.push_str(
            "  # No field names a currency. If the platform has only one, give it here.\n  # currency: USD\n",
        );
    }
    text.push_str("  # Where a write states the money that it moves.\n  request:\n");
    let places: indexmap::IndexSet<&String> = detected.request.iter().map(|(_, _, place)| place).collect();
    text.extend(places.iter().map(|place| format!("    - {}\n", quoted(place))));
    text.push_str("  fields:\n");
    for (field, votes) in &detected.fields {
        let own_unit = Some(unit(*votes).to_owned()).filter(|own| own != usual);
        let keys = [
            ("amount", Some(field.amount.clone())),
            ("currency", field.currency.clone()),
            ("scale", field.scale.clone()),
            ("unit", own_unit),
        ];
        let pairs: Vec<String> = keys
            .iter()
            .filter_map(|(key, value)| Some(format!("{key}: {}", quoted(value.as_ref()?))))
            .collect();
        let _ = writeln!(text, "    - {{{}}}", pairs.join(", "));
    }
    text
}
