"""Fixtures that open a page in real headless Chromium, with no network."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser):
    """`visit(path)` gives the page. The test fails if it logs an error, opens a dialog or asks for another file."""
    context, faults = browser.new_context(offline=True, viewport={"width": 1200, "height": 900}), []

    context.set_default_timeout(120_000)  # Chromium is slow to start a page on a busy machine

    def visit(path):
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url != path.as_uri() and faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []
