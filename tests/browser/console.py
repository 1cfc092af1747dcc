"""Goes through the sandbox's console in Chromium. Its argument is the folder of the bundled servers."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from checks import first_line, inspect, running
from playwright.sync_api import Locator, Page, expect, sync_playwright


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def tab_to(page: Page, target: Locator) -> None:
    for _ in range(30):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"the keyboard never reaches {target}")


def a_lost_write_is_looked_for_and_settled(page: Page) -> None:
    page.get_by_role("link", name="refund").click()
    inspect(page, "approval")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("main")).to_contain_text("may or may not have happened")
    open_tab(page, "Unknown")
    inspect(page, "unknown")
    page.get_by_role("main").get_by_role("link").click()
    page.get_by_role("button", name="Look again").click()
    expect(page.get_by_role("main")).to_contain_text("Something like it was found")
    inspect(page, "write")
    page.get_by_role("button", name="It happened").click()
    expect(page.locator(".stakes")).to_contain_text("Done")


def a_batch_is_approved_by_keyboard_without_one_row(page: Page) -> None:
    open_tab(page, "Waiting")
    tab_to(page, page.get_by_role("link", name="batch"))
    page.keyboard.press("Enter")
    page.wait_for_url("**/approvals/*")
    inspect(page, "batch")
    tab_to(page, page.get_by_label("Send row 2"))
    page.keyboard.press("Space")
    # On a tick box, this must not approve.
    page.keyboard.press("Enter")
    page.wait_for_timeout(300)
    tab_to(page, page.get_by_role("button", name="Approve"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_contain_text("Done: 2. Taken out: 1.")
    inspect(page, "approved")


def the_day_is_accounted_for(page: Page) -> None:
    open_tab(page, "Limits")
    page.get_by_role("button", name="Pause all writes").click()
    inspect(page, "limits")
    page.get_by_role("button", name="Resume writes").click()
    open_tab(page, "History")
    inspect(page, "history")
    page.get_by_role("searchbox").fill("92.25")
    page.keyboard.press("Enter")
    expect(page.get_by_role("listitem")).to_have_count(1)
    open_tab(page, "Exports")
    inspect(page, "exports")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.suggested_filename == "payment_lab-record.csv"
    assert "92.25,USD" in Path(download.value.path()).read_text()


def every_sandbox_has_something_to_approve(page: Page, folder: str, env: dict[str, str]) -> None:
    for server, count in {"mexar": 1, "spreedly": 2, "surelle": 2, "surelle-payments": 2}.items():
        with running(f"{folder}/{server}-mcp", "console", "--sandbox", env=env) as console:
            link = first_line(console)
            for left in range(count, 0, -1):
                page.goto(link)
                expect(page.get_by_role("listitem")).to_have_count(left)
                page.get_by_role("main").get_by_role("link").first.click()
                page.get_by_role("button", name="Approve").click()
                expect(page.locator(".stakes .pill").first).to_have_text(re.compile("^(Done|Sent|Pending)$"))


def main(folder: str) -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        env = {"PATH": os.defpath, "HOME": home, "PAYMENT_LAB_AUDIT_LOG": "off", "PAYMENT_LAB_RETRY_COUNT": "0"}
        with running(f"{folder}/payment-lab-mcp", "console", "--sandbox", "--fault", "drop-reply", env=env) as console:
            link = first_line(console)
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            requested: list[str] = []
            page.on("request", lambda request: requested.append(request.url))
            page.goto(link)
            inspect(page, "waiting")
            a_lost_write_is_looked_for_and_settled(page)
            a_batch_is_approved_by_keyboard_without_one_row(page)
            the_day_is_accounted_for(page)
            assert all(url.startswith(link) for url in requested), requested
        every_sandbox_has_something_to_approve(page, folder, env)
    print("Every page of the console works by keyboard and on a phone, and passes axe-core.")


if __name__ == "__main__":
    main(*sys.argv[1:])
