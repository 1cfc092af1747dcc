"""What every page of the console must pass, and processes that end with their test."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

# Where `npm install` has put package.json's packages.
PACKAGES = Path(os.environ["BROWSER_PACKAGES"])
AXE = (PACKAGES / "node_modules/axe-core/axe.min.js").read_text()
PHONE, DESKTOP = 360, 1000


def inspect(page: Page, name: str) -> None:
    """Holds the page to axe-core's rules at both widths. With SCREENSHOTS, saves a picture of each in that folder."""
    page.evaluate(AXE)
    for width, is_dark in [(PHONE, True), (DESKTOP, False)]:
        page.set_viewport_size({"width": width, "height": 640})
        page.emulate_media(color_scheme="dark" if is_dark else "light")
        violations = page.evaluate("axe.run().then(result => result.violations)")
        assert not violations, (name, width, [(it["id"], it["nodes"][0]["html"]) for it in violations])
        assert page.evaluate("document.documentElement.scrollWidth") <= width, (name, width)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.png", full_page=True)


@contextmanager
def running(*command: str, env: dict[str, str] | None = None) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def first_line(process: subprocess.Popen[str]) -> str:
    assert process.stdout
    return process.stdout.readline().strip()
