"""The page loses no work, and keeps users' text as text."""

import pytest
from editor.client import GUARD, INNKEEPER, SENTRY
from playwright.sync_api import expect
from view.samples import HOSTILE, chain

import unity_bridge as ub


def rename(user, old, new):
    user.click(old)
    user.fill("Name", new)


def come_back_to(user):
    user.page.evaluate("() => dispatchEvent(new Event('focus'))")


def change_on_disk(path, old, new):
    text = path.read_bytes()
    assert old in text
    path.write_bytes(text.replace(old, new))


def test_the_list_opens_an_asset_and_marks_unsaved_work(design):
    user = design()
    user.page.keyboard.type("guard machine")
    expect(user.page.locator("#assets a")).to_have_count(1)
    user.page.keyboard.press("Enter")
    expect(user.page.locator("#canvas")).to_be_focused()
    rename(user, "Search", "Hunt")
    user.page.get_by_label("All assets").click()
    expect(user.page.locator("#assets a").first).to_contain_text("Guard.assetAssets/Machines/Unsaved changes")
    assert user.is_warned_on_closing()


def test_an_asset_that_does_not_open_says_why_over_the_list(design):
    expect(design("Assets/Nothing.asset").page.locator(".refusal")).to_contain_text("Nothing.asset")


def test_saving_shows_the_changes_with_what_is_still_being_typed(design):
    user = design(GUARD)
    old = user.path.read_bytes()
    assert not user.is_warned_on_closing()
    user.click("Search")
    user.field("Duration").fill("soon")
    assert user.is_warned_on_closing()
    user.press("Control+s")
    expect(user.field("Duration")).to_have_attribute("aria-invalid", "true")
    expect(user.page.locator("#saving")).to_be_hidden()
    user.field("Duration").fill("5")
    user.press("Control+s")
    expect(user.page.locator("#saving li")).to_contain_text(["5"])
    shown = user.page.locator("#saving li").all_text_contents()
    user.press("Escape")
    assert user.path.read_bytes() == old
    before = ub.load(user.path)
    user.save()
    assert shown == [change.message for change in ub.diff(before, ub.load(user.path))]
    assert not user.is_warned_on_closing()


def test_typed_text_goes_to_its_own_node_when_another_is_dragged(design):
    user = design(GUARD)
    user.click("Search")
    user.field("Name").fill("Hunt")
    user.drag((grip := user.spot("Patrol")), (grip[0], grip[1] - 80), drop=False)
    expect(user.box("Hunt")).to_be_visible()
    user.page.mouse.up()
    user.settle()
    assert user.spot("Patrol")[1] == pytest.approx(grip[1] - 80, abs=9)
    expect(user.field("Name")).to_have_value("Patrol")


def test_refused_text_is_not_dropped_silently(design):
    user = design(GUARD)
    user.click("Search")
    user.field("Duration").fill("soon")
    user.click("Patrol")
    expect(user.message).to_contain_text("soon")


def test_undo_redo_reload_and_discard(design):
    user = design(GUARD)
    user.page.mouse.dblclick(*user.spot("Combat"))
    rename(user, "Aim", "Focus")
    user.press("Control+z")
    expect(user.field("Name")).to_have_value("Aim")
    user.press("Control+Shift+z")
    user.page.wait_for_url(lambda url: "node=" in url)
    user.page.reload()
    expect(user.selected).to_contain_text("Focus")
    user.page.get_by_title("Review and save").click()
    user.page.get_by_text("Discard changes").click()
    expect(user.selected).to_contain_text("Aim")
    user.page.get_by_title("Undo").click()
    expect(user.selected).to_contain_text("Focus")
    user.page.go_back()
    expect(user.box("Combat")).to_be_visible()


def test_two_tabs_follow_each_other_and_keep_what_is_typed(design):
    first, second = design(INNKEEPER), design(INNKEEPER)
    second.click("Option 0")
    second.field("When").fill("met")
    first.click("Option 0")
    first.press("Alt+ArrowDown")
    come_back_to(second)
    expect(second.selected).to_have_text("Option 1")
    expect(second.field("When")).to_have_value("met")
    second.press("Enter")
    assert 'option 1, when met:\n  say "Welcome' in second.save()


def test_an_edit_on_a_stale_picture_is_refused(design):
    first, second = design(SENTRY), design(SENTRY)
    second.page.route("**/api/open", lambda route: route.abort())
    second.click("Rest")
    rename(first, "Walk", "Stroll")
    second.press("Delete")
    expect(second.message).to_contain_text("another tab")
    expect(second.box("Stroll")).to_be_visible()
    expect(second.box("Rest")).to_be_visible()


def test_a_change_on_disk_is_merged_and_a_conflict_is_asked_about(design):
    user = design(GUARD)
    rename(user, "Search", "Hunt")
    change_on_disk(user.path, b"title: Search", b"title: Seek")
    change_on_disk(user.path, b"title: Patrol", b"title: Wander")
    theirs = user.path.read_bytes()
    come_back_to(user)
    expect(user.page.locator("#notices")).to_contain_text("changed on disk")
    user.press("Control+s")
    user.page.locator("#saving .primary").click()
    expect(user.page.locator("#saving li")).to_contain_text(["Seek"])
    assert user.path.read_bytes() == theirs
    expect(user.page.locator("#saving li")).to_contain_text(["on ours"])
    user.page.get_by_role("button", name="Keep ours").click()
    expect(user.box("Wander")).to_be_visible()
    assert "Hunt: lasts 2 s\n  -> Combat when seesPlayer\n  -> Wander" in ub.show(user.path)


def test_a_file_that_cannot_be_merged_is_not_said_to_keep_its_changes(design):
    user = design(GUARD)
    rename(user, "Search", "Hunt")
    change_on_disk(user.path, b"  title: Patrol", b"<<<<<<< HEAD\n  title: Walk\n=======\n  title: Roam\n>>>>>>> b")
    user.press("Control+s")
    user.page.locator("#saving .primary").click()
    expect(user.page.locator("#saving-buttons button")).to_have_text(["Overwrite the file", "Cancel"])
    expect(user.page.locator("#saving")).not_to_contain_text("are kept")
    user.page.get_by_role("button", name="Overwrite").click()
    expect(user.page.locator("#status")).to_have_text("Saved")
    assert "Hunt: lasts" in ub.show(user.path)


def test_save_lists_the_errors_that_it_would_write(design):
    user = design(SENTRY)
    user.click("Alarm?")
    user.fill("Var name", "nothing")
    user.press("Control+s")
    expect(user.page.locator("#saving li.error")).to_contain_text(["nothing"])
    expect(user.page.locator("#saving-note")).to_contain_text("1 error")


def test_save_says_why_it_waits_for_a_refused_field(design):
    user = design(GUARD)
    user.click("Search")
    user.fill("Duration", "long")
    user.press("Control+s")
    expect(user.message).to_contain_text("Nothing was saved")


def test_a_stopped_server_is_told_and_the_typed_text_stays(design, server):
    user = design(GUARD)
    user.click("Search")
    server.close()
    user.fill("Name", "Hunt")
    expect(user.page.locator("#notices")).to_contain_text("server has stopped")
    expect(user.field("Name")).to_have_value("Hunt")
    assert user.is_warned_on_closing()


def test_text_stays_text(design):
    text = " ".join(HOSTILE) + ' data-box="1"'
    user = design(GUARD)
    rename(user, "Combat", text)
    expect(user.panel.locator("h1")).to_have_text(text)
    user.click("Any")
    user.press("l")
    expect(user.page.get_by_role("option").filter(has_text=text)).to_have_count(1)
    user.choose("onerror")
    user.press("Control+s")
    expect(user.page.locator("#saving-lines")).to_contain_text("<img src=x")
    assert user.page.locator("img").count() == 0
    assert text in user.page.locator(".box > title").all_text_contents()


def test_an_edit_among_2000_nodes_redraws_only_what_changed(design, project):
    ub.save(chain(500), project / "Assets/Chain.asset")
    user = design("Assets/Chain.asset")
    user.press("ArrowRight", "ArrowRight")
    user.page.evaluate("() => document.querySelectorAll('.sheet > *').forEach((shape) => (shape.isOld = true))")
    user.press("Delete")
    expect(user.page.locator(".box")).to_have_count(2000)
    assert user.page.evaluate("() => [...document.querySelectorAll('.sheet > *')].filter((s) => !s.isOld).length") < 6
    user.press("Control+z")
    user.find("Start")
    expect(user.selected).to_have_text("Start")
