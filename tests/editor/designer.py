"""Uses the editor's page as a designer does."""

import re

from playwright.sync_api import expect

import unity_bridge as ub


class Designer:
    def __init__(self, page, path):
        self.page, self.path = page, path
        self.panel, self.message = page.locator("#inspector"), page.locator("#message")
        self.selected = page.locator(".box.selected > title")

    def settle(self):
        """Waits for the answers to all that was done."""
        expect(self.page.locator("#canvas[aria-busy=true], #inspector[aria-busy=true]")).to_have_count(0)

    def box(self, name):
        title = self.page.locator("title", has_text=re.compile(rf"^{re.escape(name)}( \[.*)?$"))
        return self.page.locator(".sheet.open .box").filter(has=title)

    def spot(self, name, across=0.5, down=0.3):
        """A point of the window, given as fractions of a box."""
        area = self.box(name).first.locator(".body").bounding_box()
        return area["x"] + across * area["width"], area["y"] + down * area["height"]

    def port(self, name, row):
        """Rows count through the inputs and then the outputs."""
        area = self.box(name).first.locator(".socket").nth(row).bounding_box()
        return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2

    def click(self, name):
        self.page.mouse.click(*self.spot(name))
        self.settle()

    def drag(self, start, end, *, drop=True, button="left"):
        self.page.mouse.move(*start)
        self.page.mouse.down(button=button)
        self.page.mouse.move(*end, steps=3)
        if drop:
            self.page.mouse.up(button=button)
            self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def find(self, text):
        """Selects a box by keyboard."""
        self.press("/")
        self.page.keyboard.type(text)
        self.press("Enter", "Escape")

    def choose(self, text):
        expect(self.page.locator("#picker [role=option]").first).to_be_visible()
        self.page.keyboard.type(text)
        self.press("Enter")

    def type(self, text):
        """Replaces the text of the field that has the focus, and applies it."""
        expect(self.panel.locator("input:focus, textarea:focus")).to_have_count(1)
        self.press("Control+a")
        self.page.keyboard.insert_text(text)
        self.press("Control+Enter")

    def field(self, label):
        return self.panel.get_by_label(label, exact=True)

    def fill(self, label, text):
        self.field(label).last.focus()
        self.type(text)

    def save(self):
        """Gives the outline of the file."""
        self.press("Control+s")
        expect(self.page.locator("#saving .primary")).to_be_focused()
        self.press("Enter")
        expect(self.page.locator("#status")).to_have_text("Saved")
        return ub.show(self.path)

    def is_warned_on_closing(self):
        script = "() => !dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        return self.page.evaluate(script)
