"""Reports opened from a file in the machine's own Chromium and Firefox."""

import os
import shutil
from functools import cache

import pytest
from playwright.sync_api import sync_playwright

from browser.firefox import launched
from browser.reports import KINDS, Report


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        stop = pytest.fail if "CI" in os.environ else pytest.skip
        stop(f"the browser tests need one of {', '.join(names)} on PATH")
    return path


@pytest.fixture(params=["light", "dark"])
def firefox(request, tmp_path):
    with launched(program("firefox-esr", "firefox"), tmp_path, request.param) as tab:
        yield tab
        assert tab.call("() => matchMedia('(prefers-color-scheme: dark)').matches") == (request.param == "dark")
    assert not tab.errors


@pytest.fixture(scope="package")
def chromium():
    """Not for the whole session: while Playwright is open its event loop runs, and no other test could start one."""
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def report(workflow):
    """report(kind) runs one of KINDS, once."""
    return cache(lambda kind: Report.of(workflow, *KINDS[kind], with_figures=kind == "fitted"))


@pytest.fixture
def visit(chromium):
    """visit(report) gives its page. The test fails if the page asks for any other address or logs an error."""
    pages, faults = [], []

    def open_page(report, width=1280, scripts=True, theme="light"):
        page = chromium.new_page(
            viewport={"width": width, "height": 800}, java_script_enabled=scripts, offline=True, color_scheme=theme
        )
        pages.append(page)
        page.set_default_timeout(15_000)
        address = report.path.as_uri()
        page.on("request", lambda request: request.url.startswith((address, "data:")) or faults.append(request.url))
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address)
        if scripts and page.query_selector("#explorer"):
            page.wait_for_selector("#explorer")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults
