"""The page of an asset's coverage, in Chromium."""

from playwright.sync_api import expect
from view.samples import HOSTILE

import unity_bridge as ub

from support import FIXTURE


def test_what_was_missed_is_dotted_tagged_and_listed(visit):
    guard = ub.load(FIXTURE / "Assets/Machines/Guard.asset")
    guard.node("Search").title = hostile = "".join(HOSTILE)
    (asset,) = ub.coverage(guard, [["set seesPlayer to true", "run for 2 s"]]).assets
    page = visit(asset.view().html())
    missed = page.locator(".sheet.open .box.missed")
    expect(missed.locator(".gap")).to_have_text("missed")
    expect(missed.locator(".body")).to_have_css("stroke-dasharray", "2px, 4px")
    expect(page.locator(".sheet.open .box:not(.missed) .gap")).to_have_text("3 missed")
    expect(page.locator(".sheet.open .wire:not(.missed)")).to_have_count(1)
    expect(page.locator("#inspector")).not_to_contain_text("no findings")
    assert f"state {hostile} was never entered" in page.locator("#inspector .finding").all_text_contents()
    page.locator("#inspector button", has_text="Combat/Exit was never entered").click()
    expect(page.locator(".box.selected.missed .title")).to_have_text("Exit")
