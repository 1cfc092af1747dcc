"""Drives the approval page in Chromium. Its argument is the payment lab's binary."""

import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from playwright.sync_api import Page, expect, sync_playwright

Json = dict[str, Any]


class Lab:
    """The payment lab, as a client without elicitation sees it."""

    def __init__(self, binary: str) -> None:
        env = {"PATH": os.defpath, "BROWSER": "true", "PAYMENT_LAB_APPROVAL": "person", "PAYMENT_LAB_AUDIT_LOG": "off"}
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([binary], stdin=pipe, stdout=pipe, stderr=pipe, env=env, text=True)

    def call(self, tool: str, arguments: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
            "io.modelcontextprotocol/clientInfo": {"name": "page", "version": "0"},
        }
        params = {"name": tool, "arguments": arguments, "_meta": meta}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        result: Json = json.loads(self.process.stdout.readline())["result"]["structuredContent"]
        return result

    def link_for(self, tool: str, arguments: Json) -> str:
        assert self.process.stderr
        result = self.call(tool, arguments)
        assert result["outcome"] == "needs_approval", result
        return self.process.stderr.readline().split()[-1]

    def balance(self) -> str:
        return str(self.call("get_account", {"id": "acc_001"})["amounts"]["balance"])


def payment(description: str) -> Json:
    accounts = {"fromAccountId": "acc_001", "toAccountId": "acc_004"}
    return {**accounts, "type": "payment", "amount": "42.50", "description": description, "confirm": True}


def approving_sends_the_write(lab: Lab, page: Page) -> None:
    before, order = lab.balance(), payment("Order 1187: two atlases")
    page.goto(lab.link_for("create_transaction", order))
    expect(page.locator(".amount")).to_have_text("42.50 USD")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Approved")
    after = lab.balance()
    assert lab.call("create_transaction", order)["outcome"] == "ok"
    assert before != after == lab.balance()


def markup_stays_text_and_declining_sends_nothing(lab: Lab, page: Page) -> None:
    markup = "</pre><img src=http://127.0.0.1:9/x><script>document.title='run'</script>" + "W" * 60
    before, order = lab.balance(), payment(markup)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(lab.link_for("create_transaction", order))
    expect(page.locator("pre")).to_contain_text(markup)
    expect(page.locator("img, script")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Decline").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Declined")
    assert lab.call("create_transaction", order)["outcome"] == "refused"
    assert lab.balance() == before


def another_site_can_neither_frame_nor_answer(lab: Lab, page: Page) -> None:
    order = payment("Order 1188")
    link = lab.link_for("create_transaction", order)
    page.goto(link)
    token = page.locator("[name=token]").input_value()

    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            fields = f'<input name="token" value="{token}"><button name="decision" value="approve">Go</button>'
            html = f'<!doctype html><iframe src="{link}"></iframe><form method="post" action="{link}">{fields}</form>'
            self.wfile.write(f"HTTP/1.0 200 OK\r\ncontent-type: text/html\r\n\r\n{html}".encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), OtherSite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        assert page.frames[1].url.startswith("chrome-error:"), page.frames[1].url
        page.get_by_role("button", name="Go").click()
        expect(page.get_by_role("heading", level=1)).to_have_text("Refused")
        site.shutdown()
    assert lab.call("create_transaction", order)["outcome"] == "needs_approval"


def main(binary: str) -> None:
    lab = Lab(binary)
    with lab.process, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 820, "height": 600})
        requested: list[str] = []
        complaints: list[str] = []
        page.on("request", lambda request: requested.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        approving_sends_the_write(lab, page)
        markup_stays_text_and_declining_sends_nothing(lab, page)
        # Each of the two pages is fetched and then posted to, and nothing else is asked for.
        assert len(requested) == 4 and all("/answer/" in url for url in requested), requested
        assert not complaints, complaints
        another_site_can_neither_frame_nor_answer(lab, browser.new_page())
    print("The page approves, declines, loads nothing, and answers to no other site.")


if __name__ == "__main__":
    main(*sys.argv[1:])
