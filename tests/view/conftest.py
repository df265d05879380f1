import pytest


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
