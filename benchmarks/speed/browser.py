"""What a user waits for, timed inside the page."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text()
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
TRANSFERRED = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[LOOPBACK_ONLY, "--disable-quic"]
        )


@contextmanager
def tab(browser, app):
    """Signed in, with an empty cache."""
    cookies = [
        {"name": name, "value": value, "url": app.url} for name, value in app.cookies.items()
    ]
    with browser.new_context(base_url=app.url, viewport={"width": 1280, "height": 800}) as context:
        context.set_default_timeout(120_000)
        context.add_cookies(cookies)
        context.add_init_script(f"Object.assign(localStorage, {json.dumps(app.storage)});")
        context.add_init_script(STOPWATCH)
        yield context.new_page()


def visit(page, app, path):
    page.goto(path)
    page.wait_for_selector(app.composer)
    rest(page, app)


def rest(page, app):
    app.settle()
    page.evaluate("new Promise(requestIdleCallback).then(() => {})")


def send(page, app, text, word):
    """Seconds from Enter until `word` is on screen."""
    page.fill(app.composer, text)
    page.wait_for_timeout(100)
    page.evaluate("word => { window.timing = shown(word) }", word)
    page.keyboard.press("Enter")
    waited = page.evaluate("timing.then(time => time - pressed)")
    rest(page, app)
    return waited / 1000


def attach(page, pdf, word):
    page.evaluate(
        "word => { window.timing = shown(word); window.chosen = performance.now() }", word
    )
    page.set_input_files(
        "#file-input", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": pdf}
    )
    return page.evaluate("timing.then(time => time - chosen)") / 1000


def open_cold(browser, app, path, word):
    """Seconds until `word` is on screen, and the bytes that the whole page takes."""
    with tab(browser, app) as page:
        page.add_init_script(f"window.timing = shown({json.dumps(word)});")
        page.goto(path, wait_until="commit")
        waited = page.evaluate("timing")
        page.wait_for_load_state()
        rest(page, app)
        return waited / 1000, page.evaluate(TRANSFERRED)
