//! A year of charges, listed as Stripe's `GET /v1/charges` lists them. An item's JSON is written when it is asked for.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::time::SystemTime;

use fastrand::Rng;
use tillgate_sandbox::{Request, Response, StandIn};

use crate::paced::error;

/// Minor units by currency.
pub type Sums = BTreeMap<String, i64>;

pub const CHARGES: &str = "/v1/charges";
/// A list that has no time filter in Stripe's spec. Here it has the same items.
pub const UNFILTERED: &str = "/v1/payment_methods";

const DAY: i64 = 86_400;
const DAYS: i64 = 365;
/// How busy each hour of the day is, out of 10.
const HOURS: [u8; 24] = [2, 1, 1, 1, 1, 1, 2, 4, 6, 8, 9, 9, 10, 10, 9, 8, 8, 9, 10, 10, 9, 7, 5, 3];
const CURRENCIES: [&str; 10] = ["usd", "usd", "usd", "usd", "eur", "eur", "eur", "gbp", "gbp", "jpy"];
/// An id is a position times this, so that ids are in no order and still need no index.
const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
const UNSCRAMBLE: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(SCRAMBLE.wrapping_mul(UNSCRAMBLE) == 1);

/// Newest first.
#[derive(Clone)]
pub struct Account(Arc<Vec<Charge>>);

struct Charge {
    created: i64,
    amount: u32,
    customer: u16,
    currency: &'static str,
    status: &'static str,
}

/// Draws the second of the year at which a charge is made.
pub type Trade = fn(&mut Rng) -> i64;

impl Account {
    /// The same charges on every run, in the year up to last midnight.
    pub fn of(size: usize, second_of_the_year: Trade) -> Self {
        let mut rng = Rng::with_seed(1);
        let midnight = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 / DAY * DAY;
        let mut charges = Vec::with_capacity(size);
        while charges.len() < size {
            let created = midnight - DAYS * DAY + second_of_the_year(&mut rng);
            // A billing run makes many in one second, and often more than a page holds.
            let count = if rng.u32(..2_000) == 0 { rng.usize(20..250) } else { 1 };
            charges.extend((0..count.min(size - charges.len())).map(|_| Charge::random(created, &mut rng)));
        }
        charges.sort_by_key(|charge| -charge.created);
        Self(Arc::new(charges))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn sums(&self, status: &str) -> Sums {
        let mut sums = Sums::new();
        for charge in self.0.iter().filter(|charge| charge.status == status) {
            *sums.entry(charge.currency.to_owned()).or_default() += i64::from(charge.amount);
        }
        sums
    }

    /// `None` for a parameter that isn't known, or a value that Stripe would refuse.
    fn page(&self, request: &Request) -> Option<Vec<u8>> {
        let newer_than = |time: i64| self.0.partition_point(|charge| charge.created > time);
        let (mut start, mut end, mut limit) = (0, self.size(), 10);
        for (name, value) in request.query_pairs() {
            let time = || value.parse::<i64>().ok();
            match name.as_str() {
                "limit" => limit = value.parse().ok().filter(|limit| (1..=100).contains(limit))?,
                "starting_after" => start = start.max(self.position(&value)? + 1),
                "created[lte]" => start = start.max(newer_than(time()?)),
                "created[lt]" => start = start.max(newer_than(time()? - 1)),
                "created[gte]" => end = end.min(newer_than(time()? - 1)),
                "created[gt]" => end = end.min(newer_than(time()?)),
                _ => return None,
            }
        }
        let mut body = Vec::with_capacity(limit * 1_024);
        body.extend(br#"{"object":"list","data":["#);
        for position in start..end.min(start + limit) {
            if position > start {
                body.push(b',');
            }
            self.0[position].write(position as u64, &mut body);
        }
        write!(body, r#"],"has_more":{},"url":"/v1/charges"}}"#, start + limit < end).unwrap();
        Some(body)
    }

    fn position(&self, id: &str) -> Option<usize> {
        let scrambled = u64::from_str_radix(id.strip_prefix("ch_3Nq7")?, 16).ok()?;
        Some(scrambled.wrapping_mul(UNSCRAMBLE) as usize).filter(|position| *position < self.size())
    }
}

impl StandIn for Account {
    fn handle(&mut self, request: &Request) -> Response {
        if ![CHARGES, UNFILTERED].contains(&request.path.as_str()) {
            return error(404, "Only charges are listed here.");
        }
        match self.page(request) {
            Some(page) => Response::bytes(200, "application/json", page),
            None => error(400, &format!("Invalid parameters: {}", request.query)),
        }
    }
}

/// The business triples over the year, and is quiet at night and on two days of seven.
pub fn growing(rng: &mut Rng) -> i64 {
    loop {
        let second = rng.i64(0..DAYS * DAY);
        let growth = (1.0 + 2.0 * second as f64 / (DAYS * DAY) as f64) / 3.0;
        let day = if second / DAY % 7 < 2 { 0.5 } else { 1.0 };
        let hour = f64::from(HOURS[(second % DAY / 3_600) as usize]) / 10.0;
        if rng.f64() < growth * day * hour {
            return second;
        }
    }
}

/// Nine in ten are in the weeks after six launches, and fade away.
pub fn launches(rng: &mut Rng) -> i64 {
    const LAUNCH_DAYS: [i64; 6] = [20, 95, 110, 200, 290, 330];
    if rng.u8(..10) == 0 {
        return rng.i64(0..DAYS * DAY);
    }
    let after = -(1.0 - rng.f64()).ln() * (3 * DAY) as f64;
    (LAUNCH_DAYS[rng.usize(..LAUNCH_DAYS.len())] * DAY + after as i64) % (DAYS * DAY)
}

/// Half are renewals, in the first two hours of a month.
pub fn subscriptions(rng: &mut Rng) -> i64 {
    if rng.bool() { rng.i64(0..12) * 30 * DAY + rng.i64(0..7_200) } else { growing(rng) }
}

impl Charge {
    fn random(created: i64, rng: &mut Rng) -> Self {
        let status = match rng.u8(..100) {
            ..88 => "succeeded",
            88..98 => "failed",
            _ => "pending",
        };
        let currency = CURRENCIES[rng.usize(..CURRENCIES.len())];
        Self { created, amount: rng.u32(100..50_000), customer: rng.u16(..5_000), currency, status }
    }

    /// About 0.85 KB.
    fn write(&self, position: u64, body: &mut Vec<u8>) {
        let Self { created, amount, customer, currency, status } = self;
        let paid = *status == "succeeded";
        write!(
            body,
            concat!(
                r#"{{"id":"ch_3Nq7{id:016x}","object":"charge","amount":{amount},"amount_captured":{captured},"#,
                r#""amount_refunded":0,"balance_transaction":"txn_3Nq7{id:016x}","billing_details":{{"address":"#,
                r#"{{"city":"Lisbon","country":"PT","line1":"Rua Augusta 24","postal_code":"1100-053"}},"#,
                r#""email":"buyer{customer}@example.com","name":"Buyer {customer}"}},"captured":{paid},"#,
                r#""created":{created},"currency":"{currency}","customer":"cus_OdL4mZ8qTz{customer:04}","#,
                r#""description":"Order {position}: two notebooks and a pen","disputed":false,"#,
                r#""failure_code":{failure},"livemode":false,"metadata":{{"order":"{position}","channel":"web"}},"#,
                r#""paid":{paid},"payment_intent":"pi_3Nq7{id:016x}","payment_method":"pm_1Nq7kP2eZvKYlo2C{customer:04}","#,
                r#""payment_method_details":{{"type":"card","card":{{"brand":"visa","country":"PT","exp_month":8,"#,
                r#""exp_year":2031,"funding":"credit","last4":"4242"}}}},"refunded":false,"status":"{status}"}}"#,
            ),
            id = position.wrapping_mul(SCRAMBLE),
            amount = amount,
            captured = if paid { *amount } else { 0 },
            created = created,
            currency = currency,
            customer = customer,
            failure = if *status == "failed" { r#""card_declined""# } else { "null" },
            paid = paid,
            position = position,
            status = status,
        )
        .unwrap();
    }
}
