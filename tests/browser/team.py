"""Approvers in Chromium, on two replicas. Arguments: acme-locked-mcp with the `team` feature, and a PostgreSQL URL."""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from checks import PACKAGES, first_line, inspect, running
from playwright.sync_api import Browser, Page, expect, sync_playwright

Json = dict[str, Any]
fetch = build_opener(ProxyHandler({})).open
booked: list[int] = []


class Platform(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        charge = json.loads(self.rfile.read(int(self.headers["content-length"])))
        booked.append(charge["amount"])
        reply = json.dumps({"id": f"ch_{len(booked)}", **charge})
        self.wfile.write(f"HTTP/1.0 200 OK\r\ncontent-type: application/json\r\n\r\n{reply}".encode())


@dataclass
class Team:
    binary: str
    env: dict[str, str]
    replicas: list[str]
    browser: Browser
    token: str

    def call(self, replica: int, tool: str, arguments: Json) -> Json:
        """As alice's agent."""
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {"elicitation": {"url": {}}},
        }
        params = {"name": tool, "arguments": arguments, "_meta": meta}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        headers = {
            "authorization": f"Bearer {self.token}",
            "accept": "application/json, text/event-stream",
            "content-type": "application/json",
            "mcp-protocol-version": "2026-07-28",
            "mcp-method": "tools/call",
            "mcp-name": tool,
        }
        result: Json = json.load(fetch(Request(f"{self.replicas[replica]}/mcp", body.encode(), headers)))["result"]
        return result

    def charge(self, replica: int, amount: int) -> Json:
        arguments = {"amount": amount, "currency": "eur", "customer": f"cus_{amount}", "confirm": True}
        outcome: Json = self.call(replica, "create_charge", arguments)["structuredContent"]
        return outcome

    def by_invitation(self, name: str) -> Page:
        link = subprocess.check_output(
            [self.binary, "invite", name], env=self.env, stderr=subprocess.DEVNULL, text=True
        )
        page = self.browser.new_page()
        page.goto(link.strip().replace(self.replicas[0], self.replicas[1]))
        if name == "alice":
            inspect(page, "invitation")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("banner")).to_contain_text(name)
        return page

    def by_openid(self, name: str) -> Page:
        """It begins on the second replica, and the issuer sends the browser back to the first."""
        page = self.browser.new_page()
        page.goto(f"{self.replicas[1]}/console")
        if name == "alice":
            inspect(page, "sign-in")
        sign_in_at_issuer(page, name)
        expect(page.get_by_role("banner")).to_contain_text(name)
        return page


def sign_in_at_issuer(page: Page, name: str) -> None:
    page.get_by_role("link", name="Sign in").click()
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Continue").click()


def insist(page: Page, objection: str) -> None:
    """The page offers no Approve, and the server takes none either."""
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    decline = page.get_by_role("button", name="Decline")
    decline.evaluate("button => button.value = 'approve'")
    decline.click()
    expect(page.get_by_role("alert")).to_contain_text(objection)


def two_others_must_agree(team: Team, sign_in: Callable[[str], Page], amount: int) -> None:
    alice, bob, carol = map(sign_in, ["alice", "bob", "carol"])
    question = team.charge(0, amount)["approval_id"]
    first, second = (f"{replica}/console/approvals/{question}" for replica in team.replicas)
    alice.goto(first)
    insist(alice, "You asked for this yourself")
    bob.goto(first)
    bob.get_by_role("button", name="Approve").click()
    expect(bob.get_by_role("main")).to_contain_text("It needs 1 more approval")
    bob.goto(second)
    insist(bob, "You have approved this already")
    inspect(bob, "second-approver")
    assert amount not in booked

    carol.goto(second)
    carol.get_by_role("button", name="Approve").click()
    expect(carol.get_by_role("main")).to_contain_text("it went through")
    assert [team.charge(replica, amount)["outcome"] for replica in (0, 1)] == ["ok", "already_done"]
    assert booked.count(amount) == 1

    bob.goto(f"{team.replicas[0]}/console/approvals/{team.charge(1, amount + 1)['approval_id']}")
    bob.get_by_label("Comment").fill("Ask for the invoice first.")
    bob.get_by_role("button", name="Decline").click()
    expect(bob.get_by_role("heading", level=1)).to_have_text("Declined")
    told = team.charge(1, amount + 1)
    assert (told["outcome"], told["comment"]) == ("refused", "Ask for the invoice first."), told
    assert amount + 1 not in booked
    bob.get_by_role("button", name="Sign out").click()
    expect(bob.get_by_role("heading")).to_have_text("You are signed out")


def a_code_is_entered_by_its_caller(team: Team) -> None:
    page = team.browser.new_page()
    page.goto(team.call(0, "unlock", {})["inputRequests"]["page"]["params"]["url"])
    sign_in_at_issuer(page, "alice")
    page.get_by_label("One-time code").fill("246810")
    inspect(page, "code")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading")).to_have_text("Code received")


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for(replica: str) -> None:
    for _ in range(600):
        try:
            fetch(f"{replica}/healthz")
            return
        except OSError:
            time.sleep(0.05)
    raise AssertionError(f"{replica} did not start")


def main(binary: str, database: str) -> None:
    with ExitStack() as stack:
        platform = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Platform))
        threading.Thread(target=platform.serve_forever, daemon=True).start()
        stack.callback(platform.shutdown)
        ports = free_ports(3)
        issuer, *replicas = (f"http://127.0.0.1:{port}" for port in ports)
        first_line(stack.enter_context(running("node", str(PACKAGES / "issuer.js"), str(ports[0]), replicas[0])))
        env = {
            "HOME": stack.enter_context(tempfile.TemporaryDirectory()),
            "ACME_API_URL": f"http://127.0.0.1:{platform.server_port}",
            "ACME_BEARER_TOKEN": "the-platforms-token",
            "ACME_AUDIT_LOG": "off",
            "ACME_DATABASE_URL": database,
            "ACME_STATE_KEY": "a-key-that-both-replicas-have",
            "ACME_PUBLIC_URL": replicas[0],
            "ACME_OAUTH_ISSUER": issuer,
            "ACME_CONSOLE_CLIENT_ID": "console",
            "ACME_CONSOLE_CLIENT_SECRET": "the console's secret",
            "ACME_APPROVERS": "alice, bob, carol",
            "ACME_APPROVERS_NEEDED": "2",
        }
        for port, replica in zip(ports[1:], replicas, strict=True):
            stack.enter_context(running(binary, "--http", str(port), env=env))
            wait_for(replica)
        grant = {"grant_type": "client_credentials", "scope": "acme:write", "resource": f"{replicas[0]}/mcp"}
        form = urlencode({**grant, "client_id": "alice", "client_secret": "secret"})
        token = json.load(fetch(f"{issuer}/token", form.encode()))["access_token"]
        browser = stack.enter_context(sync_playwright()).chromium.launch(executable_path=shutil.which("chromium"))
        team = Team(binary, env, replicas, browser, token)
        two_others_must_agree(team, team.by_invitation, 1000)
        two_others_must_agree(team, team.by_openid, 2000)
        a_code_is_entered_by_its_caller(team)
    print("On two replicas, by invitation and by OpenID Connect, it takes two other people to send a write once.")


if __name__ == "__main__":
    main(*sys.argv[1:])
