from urllib.parse import urlencode

import pytest

import unity_bridge as ub


@pytest.fixture
def server(project):
    with ub.edit(project, browser=False) as running:
        yield running


@pytest.fixture
def design(browser, server, project):
    """Opens an asset, or the list of them, in a new tab. The test fails if a script does, or is blocked."""
    from editor.designer import Designer

    context = browser.new_context(viewport={"width": 1400, "height": 800})
    context.set_default_timeout(10_000)
    faults = []

    def open_tab(asset=None):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        # The browser logs each refusal as a failure to load.
        page.on("console", lambda line: "Failed to load resource" in line.text or faults.append(line.text))
        page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "beforeunload" else faults.append(dialog))
        page.goto(server.url + (f"?{urlencode({'asset': asset})}" if asset else ""))
        page.locator("#canvas:focus, #assets a").first.wait_for()
        designer = Designer(page, asset and project / asset)
        designer.settle()
        return designer

    yield open_tab
    context.close()
    assert faults == []
