"""Questions over a whole account of 1,500 payments: each takes one small call, and equals the emulator's truth."""

import csv
import json
import os
import random
from codecs import BOM_UTF8
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from http.client import HTTPConnection
from itertools import combinations, product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import pytest
from mcp import Client, StdioServerParameters

pytestmark = pytest.mark.anyio
KEY = "sk_test_123"
PAYMENTS = 1500
DECIMALS = {"usd": 2, "eur": 2, "gbp": 2, "jpy": 0}
# Each is a payment made again after so many seconds.
REPEATS = [0, 1, 7, 45, 119, 120, 121, 600]
FIRST_NAMES = ["Zoë", "Seán", "Łucja", "Ana", "美咲", "Omar", "Ines", "Tom"]
LAST_NAMES = ["O'Brien", "Müller", "Silva, Jr.", "Nakamura", "Okafor"]
# By whether it is declined. Both can be saved to a customer.
TEST_CARDS = {False: "4242424242424242", True: "4000000000000341"}
CHARGES = {"operation_id": "GET /v1/charges"}


def first_of(month):
    return int(datetime(2025, month, 1, tzinfo=UTC).timestamp())


OPENED, CLOSED = first_of(3), first_of(7)
MAY = range(first_of(5), first_of(6))
CHARGES_IN_MAY = CHARGES | {"query": {"created": {"gte": "2025-05-01", "lt": "2025-06-01"}}}


@dataclass(frozen=True)
class Payment:
    time: int
    customer: str
    amount: int
    currency: str
    declined: bool = False


class Stripe:
    """The emulator, asked directly over one connection."""

    def __init__(self, url):
        self.base = urlsplit(url)
        self.connection = HTTPConnection(self.base.netloc)

    def close(self):
        self.connection.close()

    def send(self, method, path, body=None, status=200, **headers):
        self.connection.request(method, self.base.path + path, body, {"Authorization": f"Bearer {KEY}", **headers})
        reply = self.connection.getresponse()
        content = json.load(reply)
        assert reply.status == status, content
        return content

    def post(self, path, time, form, status=200):
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Test-Time": str(time)}
        return self.send("POST", path, urlencode(form).encode(), status, **headers)

    def everything(self, path):
        items, query = [], {"limit": 100}
        for _ in range(PAYMENTS):
            page = self.send("GET", f"{path}?{urlencode(query)}")
            items += page["data"]
            if not page["has_more"]:
                return items
            query["starting_after"] = items[-1]["id"]
        pytest.fail(f"{path} has no end")


def plan(customers, rng):
    def payment(time):
        currency = rng.choice(list(DECIMALS))
        return Payment(time, rng.choice(customers), rng.randrange(500, 90_000), currency)

    def any_time():
        return rng.randrange(OPENED, CLOSED)

    # On both sides of each end of the month, and more in one second than a page holds.
    times = [MAY.start - 1, MAY.start, MAY.stop - 1, MAY.stop] + [MAY.start + 14 * 86_400] * 120
    payments = [payment(time) for time in times]
    for seconds in REPEATS:
        first = payment(any_time())
        payments += [first, replace(first, time=first.time + seconds)]
    # Alike, and no duplicates: a second try after a decline, and the same number in another currency.
    first, second = payment(any_time()), payment(any_time())
    payments += [replace(first, declined=True), replace(first, time=first.time + 30)]
    payments += [replace(second, currency="usd"), replace(second, currency="eur")]
    while len(payments) < PAYMENTS:
        payments.append(replace(payment(any_time()), declined=rng.random() < 0.06))
    return sorted(payments, key=lambda payment: payment.time)


def seed(stripe):
    rng = random.Random(1)
    names = [f"{first} {last}" for first in FIRST_NAMES for last in LAST_NAMES]
    customers = [stripe.post("/v1/customers", OPENED, {"name": name})["id"] for name in names]
    cards = {}
    for customer, declined in product(customers, (False, True)):
        card = {"type": "card", "card[number]": TEST_CARDS[declined], "card[exp_month]": 12, "card[exp_year]": 2040}
        cards[customer, declined] = stripe.post("/v1/payment_methods", OPENED, card)["id"]
        stripe.post(f"/v1/payment_methods/{cards[customer, declined]}/attach", OPENED, {"customer": customer})
    for number, payment in enumerate(plan(customers, rng)):
        form = {
            "amount": payment.amount,
            "currency": payment.currency,
            "customer": payment.customer,
            "description": f'Order {number}, "café"',
            "payment_method": cards[payment.customer, payment.declined],
            "payment_method_types[0]": "card",
            "confirm": "true",
        }
        intent = stripe.post("/v1/payment_intents", payment.time, form, 402 if payment.declined else 200)
        if not payment.declined and rng.random() < 0.08:
            amount = rng.choice([payment.amount, payment.amount // 3])
            stripe.post("/v1/refunds", payment.time + 3600, {"payment_intent": intent["id"], "amount": amount})


@dataclass
class Account:
    url: str
    charges: list[dict]
    refunds: list[dict]
    names: dict[str, str]

    @property
    def paid(self):
        return [charge for charge in self.charges if charge["status"] == "succeeded"]


@pytest.fixture(scope="module")
def account(backdated_seahaven):
    with closing(Stripe(backdated_seahaven)) as stripe:
        seed(stripe)
        names = {customer["id"]: customer["name"] for customer in stripe.everything("/v1/customers")}
        return Account(backdated_seahaven, stripe.everything("/v1/charges"), stripe.everything("/v1/refunds"), names)


@pytest.fixture(params=["STRIPE_DRAFTED", "STRIPE_CURATED"])
def query(request, account, tmp_path):
    """Makes one call to a server that has just started."""
    env = {
        "STRIPE_API_URL": account.url,
        "STRIPE_BEARER_TOKEN": KEY,
        "STRIPE_STATE_DIR": str(tmp_path / "state"),
        "STRIPE_EXPORT_DIR": str(tmp_path / "exports"),
    }

    async def call(tables, sql, **more):
        async with Client(StdioServerParameters(command=os.environ[request.param], env=env), mode="auto") as client:
            result = await client.call_tool("stripe_query", {"tables": tables, "sql": sql, **more})
        answer, text = result.structured_content, result.content[0].text  # type: ignore[union-attr]
        assert json.loads(text) == answer
        assert (answer["outcome"], answer.get("complete")) == ("ok", True), answer
        assert not answer.get("approximate")
        assert len(text.encode()) < 3000
        return answer

    return call


def major(amount, currency):
    return str(Decimal(amount).scaleb(-DECIMALS[currency]))


def money(amount, currency):
    return f"{major(amount, currency)} {currency.upper()}"


def net_volume(account):
    net = Counter()
    for charge in account.paid:
        net[charge["currency"]] += charge["amount"]
    for refund in account.refunds:
        net[refund["currency"]] -= refund["amount"]
    return [[currency, money(amount, currency)] for currency, amount in sorted(net.items())]


def top_customers(account):
    spent = Counter()
    for charge in account.paid:
        if charge["currency"] == "usd":
            spent[account.names[charge["customer"]]] += charge["amount"]
    return [[name, money(amount, "usd")] for name, amount in spent.most_common(10)]


def duplicates(account):
    in_order = sorted(account.paid, key=lambda charge: (charge["created"], charge["id"]))
    return [
        [first["id"], second["id"], second["created"] - first["created"]]
        for first, second in combinations(in_order, 2)
        if second["created"] - first["created"] <= 120
        and all(first[field] == second[field] for field in ("customer", "amount", "currency"))
    ]


def statement(account):
    return sorted(
        [charge["id"], major(charge["amount"], charge["currency"]), charge["currency"], charge["description"]]
        for charge in account.charges
        if charge["created"] in MAY
    )


def test_the_account_has_what_the_questions_are_about(account):
    assert len({charge["id"] for charge in account.charges}) == PAYMENTS > len(account.paid)
    assert {charge["currency"] for charge in account.paid} == {refund["currency"] for refund in account.refunds}
    assert [currency for currency, _ in net_volume(account)] == sorted(DECIMALS)
    assert len({amount for _, amount in top_customers(account)}) == 10
    assert sorted(seconds for *_, seconds in duplicates(account)) == [seconds for seconds in REPEATS if seconds <= 120]
    assert {MAY.start - 1, MAY.start, MAY.stop - 1, MAY.stop} <= {charge["created"] for charge in account.charges}
    assert 300 < len(statement(account)) < PAYMENTS / 2


async def test_net_volume_by_currency(account, query):
    sql = """SELECT currency, money(sum(amount - amount_refunded), currency) FROM c
             WHERE status = 'succeeded' GROUP BY currency ORDER BY currency"""
    answer = await query({"c": CHARGES}, sql)
    assert answer["rows"] == net_volume(account)
    assert answer["tables"]["c"]["rows"] == PAYMENTS


async def test_the_top_ten_customers_by_name(account, query):
    sql = """SELECT u.name, money(sum(c.amount), c.currency) FROM c JOIN u ON u.id = c.customer
             WHERE c.status = 'succeeded' AND c.currency = 'usd'
             GROUP BY u.id ORDER BY sum(c.amount) DESC LIMIT 10"""
    answer = await query({"c": CHARGES, "u": {"operation_id": "GET /v1/customers"}}, sql)
    assert answer["rows"] == top_customers(account)


async def test_charges_duplicated_within_two_minutes(account, query):
    sql = """SELECT a.id, b.id, b.created - a.created FROM c a JOIN c b USING (customer, amount, currency, status)
             WHERE status = 'succeeded' AND (a.created, a.id) < (b.created, b.id) AND b.created - a.created <= 120
             ORDER BY a.created, a.id"""
    assert (await query({"c": CHARGES}, sql))["rows"] == duplicates(account)


@pytest.mark.parametrize("amount", ["amount, currency", "money(amount, currency) AS amount"], ids=["column", "money"])
async def test_a_csv_of_a_month(account, query, tmp_path, amount):
    answer = await query({"c": CHARGES_IN_MAY}, f"SELECT id, {amount}, description FROM c", export="may.csv")
    path = Path(answer["path"])
    assert path.samefile(tmp_path / "exports/may.csv")
    assert path.read_bytes().startswith(BOM_UTF8)
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    assert header[:2] == ["id", "amount"] and "currency" in header[2] and header[3:] == ["description"]
    assert sorted([id, amount, currency.lower(), text] for id, amount, currency, text in rows) == statement(account)
