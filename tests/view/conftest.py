import os
import shutil

import pytest

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("UNITY_BRIDGE_REQUIRE_TOOLS") else pytest.skip
        stop("there is no Chromium on PATH; on Debian, apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET.split())


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page. The test fails if the page reports an error, raises an alert or asks for anything else."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    faults = []
    path = tmp_path / "a page é.html"

    def open_page(html, **media):
        path.write_text(html, encoding="utf-8")
        page = context.new_page()
        page.emulate_media(**media)
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert faults == []
