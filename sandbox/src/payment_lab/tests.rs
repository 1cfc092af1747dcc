use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tillgate_core::Decimal;

use super::PaymentLab;
use crate::{Request, StandIn};

fn number(digits: &str) -> Value {
    digits.parse().unwrap()
}

fn post(path: &str, body: &Value) -> Request {
    Request::new(&format!("POST {path}")).with_json(body)
}

fn payment(from: &str, to: &str, amount: &str) -> Request {
    let body = json!({
        "fromAccountId": from, "toAccountId": to, "amount": number(amount), "type": "payment", "description": "Tea",
    });
    post("/transactions", &body)
}

fn deposit(account: &str, amount: &str) -> Request {
    post(&format!("/accounts/{account}/deposits"), &json!({"amount": number(amount)}))
}

fn opening(currency: &str, amount: &str) -> Request {
    let body = json!({"name": "Dana", "email": "dana@example.com", "currency": currency, "initialBalance": number(amount)});
    post("/accounts", &body)
}

fn refund(id: &str) -> Request {
    Request::new(&format!("POST /transactions/{id}/refund"))
}

impl PaymentLab {
    fn get(&mut self, target: &str) -> Value {
        self.handle(&Request::new(target)).value()
    }

    fn list(&mut self, target: &str) -> Vec<Value> {
        serde_json::from_value(self.get(target)).unwrap()
    }

    fn ids(&mut self, target: &str) -> Vec<Value> {
        self.list(target).iter().map(|item| item["id"].clone()).collect()
    }

    fn balance(&mut self, account: &str) -> String {
        self.get(&format!("/accounts/{account}/balance"))["balance"].to_string()
    }

    fn books(&mut self) -> (Vec<Value>, Vec<Value>) {
        (self.list("/accounts"), self.list("/transactions"))
    }

    #[track_caller]
    fn accepts(&mut self, request: &Request) -> Value {
        let response = self.handle(request);
        assert_eq!(response.status, 201, "{}", response.value());
        response.value()
    }

    #[track_caller]
    fn refuses(&mut self, request: &Request, cause: &str) {
        let before = self.books();
        let response = self.handle(request);
        assert!(
            response.status >= 400 && response.value().to_string().contains(cause),
            "{}",
            response.value()
        );
        assert_eq!(self.books(), before);
    }
}

#[test]
fn starts_with_four_accounts_and_five_transactions() {
    let mut lab = PaymentLab::default();
    assert_eq!(lab.ids("/accounts"), ["acc_001", "acc_002", "acc_003", "acc_004"]);
    assert_eq!(lab.ids("/transactions"), ["txn_005", "txn_004", "txn_003", "txn_002", "txn_001"]);
    assert_eq!(lab.balance("acc_001"), "4350.01");
}

#[test]
fn filters_combine_and_the_limit_keeps_the_newest() {
    let mut lab = PaymentLab::default();
    assert_eq!(lab.ids("/transactions?accountId=acc_002&status=completed"), ["txn_003", "txn_002"]);
    assert_eq!(lab.ids("/transactions?type=payment&limit=2"), ["txn_004", "txn_003"]);
    lab.refuses(&Request::new("/transactions?accountId=acc_009"), "no account `acc_009`");
    lab.refuses(&Request::new("/transactions?status=done"), "`status` must be one of");
}

#[test]
fn amounts_keep_every_digit() {
    let mut lab = PaymentLab::default();
    lab.accepts(&opening("USD", "0.1"));
    assert_eq!(lab.accepts(&deposit("acc_005", "0.2"))["newBalance"].to_string(), "0.30");
    lab.accepts(&deposit("acc_005", "90071992547409930.01"));
    assert_eq!(lab.balance("acc_005"), "90071992547409930.31");
}

#[test]
fn an_opening_balance_and_a_deposit_each_leave_a_record() {
    let mut lab = PaymentLab::default();
    lab.accepts(&opening("kwd", "1.005"));
    lab.accepts(&deposit("acc_005", "2"));
    let records = lab.list("/transactions?accountId=acc_005&type=deposit");
    assert_eq!(
        records.iter().map(|record| record["amount"].to_string()).collect::<Vec<_>>(),
        ["2.000", "1.005"]
    );
}

#[test]
fn a_write_that_breaks_a_rule_is_named_and_changes_nothing() {
    let mut lab = PaymentLab::default();
    lab.accepts(&opening("JPY", "500"));
    for (request, cause) in [
        (payment("acc_001", "acc_001", "1"), "same_account"),
        (payment("acc_001", "acc_005", "1"), "currency_mismatch"),
        (payment("acc_003", "acc_001", "300.01"), "insufficient_funds"),
        (payment("acc_001", "acc_009", "1"), "no account `acc_009`"),
        (payment("acc_001", "acc_002", "0.001"), "too_many_decimals"),
        (payment("acc_001", "acc_002", "0"), "above zero"),
        (deposit("acc_001", "-1"), "negative"),
        (deposit("acc_001", "\"1\""), "must be a number"),
        (deposit("acc_005", "0.5"), "too_many_decimals"),
        (opening("JPY", "0.5"), "too_many_decimals"),
        (opening("XAU", "1"), "ISO 4217"),
        (post("/accounts", &json!({"name": "Dana", "email": "dana"})), "email address"),
        (post("/transactions/txn_001/refund", &json!({"amount": 1})), "`amount` is not known"),
        (post("/transactions/txn_001/refund", &json!([1])), "JSON object"),
    ] {
        lab.refuses(&request, cause);
    }
}

#[test]
fn only_a_completed_payment_is_refunded_and_only_once() {
    let mut lab = PaymentLab::default();
    assert_eq!(lab.accepts(&refund("txn_001"))["refundOf"], "txn_001");
    assert_eq!(lab.get("/transactions/txn_001")["status"], "refunded");
    assert_eq!(lab.balance("acc_001"), "4500.00");
    lab.accepts(&deposit("acc_001", "1"));
    for (id, cause) in [
        ("txn_001", "refunded already"),
        ("txn_004", "moved no money"),
        ("txn_005", "moved no money"),
        ("txn_006", "itself a refund"),
        ("txn_007", "is a deposit"),
    ] {
        lab.refuses(&refund(id), cause);
    }
}

#[test]
fn a_refund_never_overdraws() {
    let mut lab = PaymentLab::default();
    lab.accepts(&payment("acc_002", "acc_003", "1675.50"));
    lab.refuses(&refund("txn_002"), "acc_002 has 0.00 USD, and this needs 500.00 USD");
}

#[test]
fn a_key_replays_its_first_answer_and_fits_no_other_request() {
    let mut lab = PaymentLab::default();
    let keyed = |request: Request| request.with_header("Idempotency-Key", "k1");
    let [first, second] = [(); 2].map(|()| lab.handle(&keyed(deposit("acc_003", "5"))));
    let mark = ("Idempotent-Replayed".to_owned(), "true".to_owned());
    assert_eq!((first.headers.contains(&mark), second.headers.contains(&mark)), (false, true));
    assert_eq!((second.status, second.body), (201, first.body));
    assert_eq!(lab.balance("acc_003"), "305.00");
    lab.refuses(&keyed(deposit("acc_003", "6")), "idempotency_key_reused");
    lab.refuses(&keyed(deposit("acc_002", "5")), "idempotency_key_reused");
}

fn any_write() -> impl Strategy<Value = Request> {
    let (account, amount) = ("acc_00[1-7]", "-?(0|[1-9][0-9]{0,3})(\\.[0-9]{1,3})?");
    prop_oneof![
        4 => (account, account, amount).prop_map(|(from, to, amount)| payment(&from, &to, &amount)),
        3 => "txn_0[01][0-9]".prop_map(|id| refund(&id)),
        1 => (account, amount).prop_map(|(account, amount)| deposit(&account, &amount)),
        1 => ("USD|JPY|KWD", amount).prop_map(|(currency, amount)| opening(&currency, &amount)),
    ]
}

fn total<'a>(items: impl IntoIterator<Item = &'a Value>, field: &str) -> Decimal {
    items.into_iter().map(|item| Decimal::from_json(&item[field]).unwrap()).sum()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

    #[test]
    fn money_is_conserved_and_every_balance_follows_from_the_records(
        writes in prop::collection::vec(any_write(), 0..80),
    ) {
        let mut lab = PaymentLab::default();
        let mut paid_in = vec![json!({"currency": "USD", "amount": 31_500})];
        for write in &writes {
            let response = lab.handle(write);
            let sent = write.json();
            if response.status == 201 && write.path.starts_with("/accounts") {
                let amount = sent.get("initialBalance").unwrap_or(&sent["amount"]);
                paid_in.push(json!({"currency": response.value()["currency"], "amount": amount}));
            }
        }
        let (accounts, mut records) = lab.books();
        for currency in ["USD", "JPY", "KWD"] {
            let is_in = |item: &&Value| item["currency"] == currency;
            let held = total(accounts.iter().filter(is_in), "balance");
            prop_assert_eq!(held, total(paid_in.iter().filter(is_in), "amount"));
        }
        records.retain(|record| record["status"] == "completed" || record["status"] == "refunded");
        for account in &accounts {
            let flow = |side: &str| total(records.iter().filter(|r| r[side] == account["id"]), "amount");
            let balance = total([account], "balance");
            prop_assert!(!balance.is_negative());
            prop_assert_eq!(&balance - &total([account], "carriedOver"), &flow("toAccountId") - &flow("fromAccountId"));
        }
    }
}
