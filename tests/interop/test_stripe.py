"""The official Python client drives servers made from Stripe's spec.

STRIPE_DRAFTED is the server as `tillgate new` drafts it; STRIPE_CURATED has the example manifest.
"""

import json
import os
import urllib.request
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult

pytestmark = pytest.mark.anyio
both_eras = pytest.mark.parametrize("mode", ["legacy", "auto"])
KEY = "sk_test_123"


class Agent:
    """A client, and the person beside it."""

    client: Client

    def __init__(self):
        self.approves = True
        self.questions = []

    async def answer(self, _context, params):
        self.questions.append(params.message)
        if self.approves:
            return ElicitResult(action="accept", content={"approve": True})
        return ElicitResult(action="decline")

    async def call(self, tool, outcome=None, **arguments):
        result = await self.client.call_tool(f"stripe_{tool}", arguments)
        assert json.loads(result.content[0].text) == result.structured_content  # type: ignore[union-attr]
        assert result.structured_content.get("outcome") == outcome, result.structured_content
        return result.structured_content

    async def post(self, path, outcome="ok", **body):
        return await self.call("call_operation", outcome, operation_id=f"POST {path}", body=body, confirm=True)

    async def card_payment(self, token="tok_visa"):
        method = (await self.post("/v1/payment_methods", type="card", card={"token": token}))["data"]["id"]
        return {"amount": 5000, "currency": "usd", "payment_method": method, "payment_method_types": ["card"]}


@asynccontextmanager
async def connect(server, url, state, mode="auto"):
    agent = Agent()
    env = {"STRIPE_API_URL": url, "STRIPE_BEARER_TOKEN": KEY, "STRIPE_STATE_DIR": str(state)}
    parameters = StdioServerParameters(command=os.environ[server], env=env)
    async with Client(parameters, mode=mode, elicitation_callback=agent.answer) as agent.client:
        assert (agent.client.protocol_version >= "2026-07-28") == (mode == "auto")
        yield agent


def ask_the_platform(url, form=None):
    with urllib.request.urlopen(urllib.request.Request(url, form, {"Authorization": f"Bearer {KEY}"})) as reply:
        return json.load(reply)


def refunds_on_the_platform(url, charge):
    return [refund["amount"] for refund in ask_the_platform(f"{url}/v1/refunds?charge={charge}")["data"]]


@both_eras
async def test_an_unedited_server_finds_pays_refunds_and_pages(seahaven, tmp_path, mode):
    async with connect("STRIPE_DRAFTED", seahaven, tmp_path, mode) as agent:
        assert (await agent.call("list_domains"))["operations"] == 468
        found = (await agent.call("search_operations", query="create a customer"))["operations"][0]
        assert (found["method"], found["path"]) == ("POST", "/v1/customers")
        described = await agent.call("describe_operation", operation_id=found["id"])
        assert "email" in described["arguments"]["body"]["fields"]

        customers = []
        for number in range(3):
            created = await agent.post("/v1/customers", name=f"Zoë {number}", metadata={"order": "a&b=c"})
            assert (created["data"]["name"], created["data"]["metadata"]) == (f"Zoë {number}", {"order": "a&b=c"})
            customers.append(created["data"]["id"])

        paid = await agent.post("/v1/payment_intents", confirm=True, **await agent.card_payment())
        assert (paid["data"]["status"], paid["amounts"]["amount"]) == ("succeeded", "50.00 USD")
        assert "50.00 USD" in agent.questions[-1]
        await agent.post("/v1/refunds", payment_intent=paid["data"]["id"], amount=1250)
        assert refunds_on_the_platform(seahaven, paid["data"]["latest_charge"]) == [1250]

        declined = await agent.card_payment("tok_visa_chargeDeclined")
        declined = await agent.post("/v1/payment_intents", "failed", confirm=True, **declined)
        assert declined["status"] == 402 and "declined" in declined["message"]

        listed, query = [], {"limit": 2}
        for has_more in (True, False):
            page = (await agent.call("read_operation", "ok", operation_id="GetCustomers", query=query))["data"]
            assert page["has_more"] is has_more
            listed += [customer["id"] for customer in page["data"]]
            query["starting_after"] = listed[-1]
        assert sorted(listed) == sorted(customers)


@both_eras
async def test_a_person_sees_a_full_refunds_amount_and_decides(seahaven, tmp_path, mode):
    async with connect("STRIPE_CURATED", seahaven, tmp_path, mode) as agent:
        payment = {"confirm": True, "confirm_now": True, **await agent.card_payment()}
        paid = (await agent.call("create_payment_intent", "ok", **payment))["data"]
        agent.approves = False
        await agent.call("create_refund", "refused", payment_intent=paid["id"], confirm=True)
        assert "Amount: 50.00 USD" in agent.questions[-1] and "Environment: test" in agent.questions[-1]
        assert refunds_on_the_platform(seahaven, paid["latest_charge"]) == []
        agent.approves = True
        await agent.call("create_refund", "ok", payment_intent=paid["id"], confirm=True)
        assert refunds_on_the_platform(seahaven, paid["latest_charge"]) == [5000]


async def test_lost_replies_refund_once_where_keys_are_honoured(seahaven, lossy_proxy, tmp_path):
    proxy = lossy_proxy(seahaven, losses=4)
    async with connect("STRIPE_CURATED", proxy.url, tmp_path) as agent:
        paid = (await agent.post("/v1/payment_intents", confirm=True, **await agent.card_payment()))["data"]
        for outcome in ("unknown", "ok", "already_done"):
            await agent.call("create_refund", outcome, payment_intent=paid["id"], amount=1000, confirm=True)
    assert proxy.refunds_passed == 5
    assert refunds_on_the_platform(seahaven, paid["latest_charge"]) == [1000]


async def test_a_lost_reply_refunds_once_where_keys_are_ignored(localstripe, lossy_proxy, tmp_path):
    card = "card[number]=4242424242424242&card[exp_month]=12&card[exp_year]=2040&card[cvc]=123"
    token = ask_the_platform(f"{localstripe}/v1/tokens", card.encode())["id"]
    proxy = lossy_proxy(localstripe, losses=1)
    # A drafted manifest has no `valid_for`.
    async with connect("STRIPE_DRAFTED", proxy.url, tmp_path) as agent:
        customer = (await agent.post("/v1/customers", source=token))["data"]["id"]
        charge = (await agent.post("/v1/charges", amount=5000, currency="usd", customer=customer))["data"]["id"]
        for _ in range(3):
            await agent.post("/v1/refunds", "unknown", charge=charge, amount=1000)
    assert proxy.refunds_passed == 1
    assert refunds_on_the_platform(localstripe, charge) == [1000]
