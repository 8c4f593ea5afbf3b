"""Fixtures that open a page in real headless Chromium, with no network, and a check of its layout on a phone."""

import base64
import json
import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

LAYOUT_FAULTS = """() => {
  const faults = [], slider = document.querySelector("main:not([hidden]) #slider");
  if (innerWidth !== 390) faults.push(`the window is ${innerWidth} px wide`);
  if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  if (slider && slider.clientWidth < 200) faults.push("the slider is too short");
  for (const text of document.querySelectorAll("svg.plan text")) {
    const { height } = text.getBoundingClientRect();
    if (height && height < 10) faults.push(`${text.textContent} is ${height} px high`);
  }
  return faults;
}"""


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


def page_faults_at_390_px(page):
    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    return page.evaluate(LAYOUT_FAULTS)


def firefox_faults_at_390_px(path, folder, address=""):
    """Playwright cannot drive a stock Firefox, so a copy of the page checks itself in a frame and prints that."""
    if not (firefox := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox on PATH")
    check = f"""<script>const errors = []; onerror = (message) => errors.push(message);
        onload = () => console.log(`faults ${{btoa(JSON.stringify([...errors, ...({LAYOUT_FAULTS})()]))}}`);</script>"""
    (folder / "page.html").write_text(path.read_text("utf-8").replace("<style>", f"{check}<style>", 1), "utf-8")
    frame = folder / "frame.html"
    frame.write_text(f'<iframe src="page.html{address}" width="390" height="844"></iframe>')
    (folder / "user.js").write_text('user_pref("devtools.console.stdout.content", true);')
    words = [firefox, "--headless", "--profile", folder, "--screenshot", folder / "page.png", frame.as_uri()]
    printed = subprocess.run(words, capture_output=True, text=True, timeout=60, check=True).stdout
    return json.loads(base64.b64decode(re.search(r"faults ([\w+/=]+)", printed)[1]))
