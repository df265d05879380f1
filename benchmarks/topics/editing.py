"""The editor in Chromium: from a key to the frame that shows the edit. Needs the `test` extra."""

import shutil

import unity_bridge as ub
from benchmarks.harness import Row
from benchmarks.topics.authoring import chain
from benchmarks.topics.viewing import ring

# The task after an animation frame runs when that frame has been painted.
WATCH = """() => {
    const canvas = document.getElementById("canvas");
    window.shown = new Promise((resolve) => {
        addEventListener("keydown", ({ timeStamp }) => {
            const painted = () => resolve(performance.now() - timeStamp);
            const answered = () => canvas.ariaBusy === "false" && requestAnimationFrame(() => setTimeout(painted));
            new MutationObserver(answered).observe(canvas, { attributeFilter: ["aria-busy"] });
        }, { capture: true });
    });
}"""
EDITS = {"move": "Alt+ArrowRight", "duplicate": "Control+d", "undo": "Control+z"}


def measure(scale, scratch):
    if not (chromium := shutil.which("chromium")):
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for build, nodes in ((chain, 500), (ring, 500), (chain, 2000 * scale)):
            ub.save(build(nodes), path := scratch / f"{build.__name__}_{nodes}.asset")
            with ub.edit(path, browser=False) as server, browser.new_page() as page:
                page.goto(server.url)
                page.locator("#canvas:focus").wait_for()
                page.keyboard.press("ArrowRight")
                page.keyboard.press("ArrowRight")
                for work, key in EDITS.items():
                    yield Row(f"{work}: {build.__name__}, {nodes:,} nodes", min(_time(page, key) for _ in range(7)))


def _time(page, key):
    page.locator("#tally[aria-busy=false]").wait_for()
    page.evaluate(WATCH)
    page.keyboard.press(key)
    return page.evaluate("() => window.shown") / 1000
