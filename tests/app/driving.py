"""Works the researcher's pages in Chromium, and waits for their jobs."""

import sys
import time
from pathlib import Path

from tests.browser import open_page, settle


def wait_until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)


def opener(server, browser):
    """For a fixture: yields `visit(address)`, then checks how the server bore it."""
    page, logged = open_page(browser), len(server.log)

    def visit(address):
        page.goto(server.link(address))
        settle(page)
        return page

    yield visit
    page.context.close()
    assert "Traceback" not in server.log[logged:]
    if sys.platform == "linux":
        assert "libtorch" not in Path(f"/proc/{server.process.pid}/maps").read_text()


def pick(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def cards(page):
    """The names of the sequences on show."""
    return page.locator(".sj-card > header > b > a")


def text_file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
