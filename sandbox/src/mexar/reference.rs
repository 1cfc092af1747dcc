//! What never changes: currencies, countries, and the departments with their rates.

use iso_currency::Currency;
use serde_json::{Value, json};
use tillgate_core::Decimal;

pub const EMPLOYEE_ID: usize = 1;

/// With their ids.
pub const CURRENCIES: [(usize, Currency); 6] = [
    (1, Currency::THB),
    (2, Currency::USD),
    (3, Currency::EUR),
    (4, Currency::SGD),
    (5, Currency::JPY),
    (6, Currency::GBP),
];

pub const COUNTRIES: [(&str, &str); 6] = [
    ("TH", "Thailand"),
    ("US", "United States"),
    ("DE", "Germany"),
    ("SG", "Singapore"),
    ("JP", "Japan"),
    ("GB", "United Kingdom"),
];

pub static DEPARTMENTS: [Department; 2] = [
    Department {
        id: 1,
        name: "Bangkok",
        base_currency_id: 1,
        rates: &[
            Rates::new(1, ONE, ONE),
            Rates::new(2, 32_100_000, 32_500_000),
            Rates::new(3, 37_400_000, 38_000_000),
            Rates::new(4, 24_900_000, 25_300_000),
            Rates::new(5, 208_000, 214_000),
        ],
    },
    Department {
        id: 2,
        name: "Singapore",
        base_currency_id: 4,
        rates: &[
            Rates::new(1, 39_400, 40_200),
            Rates::new(2, 1_280_000, 1_294_000),
            Rates::new(4, ONE, ONE),
            Rates::new(6, 1_710_000, 1_740_000),
        ],
    },
];

/// Rates are kept as whole millionths.
const RATE_PLACES: u32 = 6;
const ONE: i64 = 10_i64.pow(RATE_PLACES);

pub struct Department {
    pub id: usize,
    name: &'static str,
    pub base_currency_id: usize,
    rates: &'static [Rates],
}

impl Department {
    pub fn rates(&self, currency_id: usize) -> Option<&'static Rates> {
        self.rates.iter().find(|rates| rates.currency_id == currency_id)
    }

    pub fn to_json(&self) -> Value {
        json!({"id": self.id, "name": self.name, "base_currency_id": self.base_currency_id})
    }

    pub fn currencies_json(&self) -> Value {
        let listed = self.rates.iter().map(|rates| {
            json!({
                "currency_id": rates.currency_id,
                "currency": currency_json(&CURRENCIES[rates.currency_id - 1]),
                "public_buy": ratio(rates.buy, ONE).to_number(),
                "public_sell": ratio(rates.sell, ONE).to_number(),
                "board_rate": ratio(rates.board(), ONE).to_number(),
            })
        });
        json!({"base_currency_id": self.base_currency_id, "data": listed.collect::<Value>()})
    }
}

/// A department's prices for one unit of a currency, in millionths of its base currency.
pub struct Rates {
    pub currency_id: usize,
    pub buy: i64,
    pub sell: i64,
}

impl Rates {
    const fn new(currency_id: usize, buy: i64, sell: i64) -> Self {
        Self { currency_id, buy, sell }
    }

    pub fn board(&self) -> i64 {
        self.buy.midpoint(self.sell)
    }

    pub fn decimals(&self) -> u32 {
        CURRENCIES[self.currency_id - 1].1.exponent().unwrap_or_default().into()
    }
}

/// One price in terms of another, rounded down to a millionth.
pub fn ratio(price: i64, other: i64) -> Decimal {
    Decimal::from(price * ONE / other).shift_down(RATE_PLACES).trimmed()
}

pub fn currency_json((id, currency): &(usize, Currency)) -> Value {
    json!({"id": id, "code": currency.code()})
}

pub fn countries() -> Value {
    COUNTRIES
        .iter()
        .zip(1..)
        .map(|((code, name), id)| json!({"id": id, "common_name": name, "cca2": code}))
        .collect()
}
