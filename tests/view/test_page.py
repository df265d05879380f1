"""The page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect
from view.samples import DAMAGE, HOSTILE, VOLLEY, chain, titled

import unity_bridge as ub
from pyruntime.graph import Graph, tasks

from support import DATA, FIXTURE

CASES = DATA / "conformance"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"


def box(page, title):
    return page.locator(".sheet.open .box").filter(has=page.locator(".title", has_text=re.compile(f"^{title}$")))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_selecting_a_node_shows_its_fields_and_findings(visit):
    page = visit(ub.view(CASES / "graph" / "math_div_adds.asset").html())
    div = box(page, "Div").first
    expect(div.locator(".mark.warning")).to_be_visible()
    div.locator(".title").click()
    expect(page.locator("#inspector")).to_contain_text("Behaviours.Graph.Math.Div")
    expect(page.locator("#inspector .finding").first).to_contain_text("adds")
    press(page, "Escape")
    page.locator("#inspector button.finding.warning").first.click()
    expect(page.locator(".box.selected .title")).to_have_text("Div")


def test_pan_zoom_and_fit(visit):
    page = visit(ub.view(DAMAGE).html())
    start = box(page, "Start")
    fitted = start.bounding_box()
    page.mouse.move(400, 600)
    page.mouse.down()
    page.mouse.move(450, 570)
    page.mouse.up()
    assert (start.bounding_box()["x"] - fitted["x"], start.bounding_box()["y"] - fitted["y"]) == pytest.approx(
        (50, -30), abs=0.1
    )
    press(page, "+")
    assert start.bounding_box()["width"] == pytest.approx(fitted["width"] * 1.25, abs=1)
    page.get_by_title("Fit").click()
    assert start.bounding_box() == pytest.approx(fitted, abs=0.1)
    for under_the_pointer in (start, page.locator("#backdrop")):
        before = page.locator("#world").get_attribute("style")
        under_the_pointer.hover(position={"x": 20, "y": 20})
        page.mouse.wheel(0, 100)
        expect(page.locator("#world")).not_to_have_attribute("style", before)
    assert start.bounding_box()["width"] < fitted["width"]


def test_the_replay_steps_and_scrubs(visit):
    page = visit(ub.view(VOLLEY).html())
    expect(page.locator(".box.idle")).to_have_count(0)
    press(page, ".", ".", ".")
    expect(page.locator('[data-state="active"] .title')).to_have_text("FloatArray")
    expect(page.locator(".value text")).to_have_text(["[20, 35, 30]"])
    expect(page.locator(".box.idle .title")).to_have_text(["LogValue", "Var"])
    press(page, "End")
    expect(page.locator("#variables dd")).to_have_text(["-8", "25", "30", "false"])
    expect(page.locator("#log")).to_have_text("Value : String = Defeated")
    page.locator("#scrubber").fill("2")
    expect(page.locator("#variables dd")).to_have_text(["60", "25", "0", "true"])
    expect(page.locator("#log")).to_be_empty()
    expect(page.locator(".value")).to_have_count(0)
    press(page, "Home")
    expect(page.locator(".idle, .lit, [data-state]")).to_have_count(0)


def test_play_runs_to_the_end_and_stops(visit):
    page = visit(ub.view(DAMAGE).html())
    page.clock.install()
    press(page, "Space")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")
    page.clock.run_for(60_000)
    expect(page.locator("#position")).to_have_text("11 / 11")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


@pytest.fixture
def nested():
    graph = Graph("Outer")
    group = graph.add(tasks.Composite, title="Inner", at=(400, 200))
    graph.add(tasks.String, inside=group, value="needle")
    return ub.view(graph).html()


def test_groups_open_by_keyboard_and_by_mouse(visit, nested):
    page = visit(nested)
    press(page, "ArrowRight", "ArrowRight")
    expect(page.locator("#inspector h1")).to_have_text("Inner")
    press(page, "Enter")
    expect(page.locator("#trail button")).to_have_text(["Outer", "Inner"])
    expect(box(page, "Exit")).to_be_visible()
    press(page, "Backspace")
    expect(page.locator(".box.selected .title")).to_have_text("Inner")
    box(page, "Inner").locator(".title").dblclick()
    expect(box(page, "Exit")).to_be_visible()
    page.locator("#trail button").first.click()
    expect(box(page, "Exit")).to_have_count(0)


def test_search_finds_a_field_inside_a_group(visit, nested):
    page = visit(nested)
    press(page, "/")
    page.keyboard.type("NEEDLE")
    expect(page.locator("#matches")).to_have_text("1 found")
    expect(page.locator(".sheet.open .match .title")).to_have_text("Inner")
    press(page, "Enter", "Escape")
    expect(page.locator(".box.selected")).to_be_in_viewport()
    expect(page.locator("#inspector dd").first).to_have_text('"needle"')
    expect(page.locator("#canvas")).to_be_focused()


def test_search_finds_what_is_on_an_arrow(visit):
    page = visit(ub.view(GUARD).html())
    press(page, "/")
    page.keyboard.type("ammo")
    press(page, "Enter")
    expect(page.locator(".box.selected .title")).to_have_text("Aim")
    expect(page.locator(".label.match")).to_contain_text("ammo > 0")


def test_a_reload_keeps_the_step_and_the_selection(visit):
    page = visit(ub.view(VOLLEY).html())
    press(page, "ArrowRight", ".", ".", ".")
    page.wait_for_url(lambda url: url.endswith("step=3"))
    page.reload()
    expect(page.locator("#scrubber")).to_have_value("3")
    expect(page.locator(".box.selected .title")).to_have_text("Start")


def test_back_leaves_a_group(visit, nested):
    page = visit(nested)
    box(page, "Inner").locator(".title").dblclick()
    page.go_back()
    expect(page.locator("#trail button")).to_have_text(["Outer"])
    page.go_forward()
    expect(page.locator("#trail button")).to_have_text(["Outer", "Inner"])


def test_a_subtree_has_a_way_back(visit):
    page = visit(ub.view(FIXTURE / "Assets/Behavior3/Guard.b3", run=False).html())
    box(page, "Patrol").locator(".opener").click()
    expect(page.locator("#trail button")).to_have_text(["Guard", "Patrol"])
    press(page, "Backspace")
    expect(page.locator(".sheet.open .box.selected .title")).to_have_text("Patrol")


def test_enter_and_space_work_after_a_click_on_a_button(visit, nested):
    page = visit(nested)
    box(page, "Inner").locator(".title").click()
    page.get_by_title("Fit").click()
    press(page, "Enter")
    expect(page.locator("#trail button")).to_have_text(["Outer", "Inner"])
    page = visit(ub.view(VOLLEY).html())
    page.get_by_title("Step forward").click()
    press(page, "Space")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize("width", [380, 700])
def test_a_narrow_window_shows_the_whole_caption(visit, width):
    page = visit(ub.view(titled("a variable with a name that goes on and on and on")).html())
    page.set_viewport_size({"width": width, "height": 700})
    press(page, "End")
    expect(page.locator("#step")).to_be_in_viewport(ratio=1)
    assert page.locator("#step").evaluate("(step) => step.scrollWidth <= step.clientWidth")
    expect(page.locator("#help")).to_be_in_viewport(ratio=1)


def test_light_and_dark(visit):
    light, dark = "rgb(244, 245, 248)", "rgb(21, 24, 30)"
    drawn = ub.view(DAMAGE)
    page = visit(drawn.html(), color_scheme="dark")
    expect(page.locator("#canvas")).to_have_css("background-color", dark)
    press(page, "t")
    expect(page.locator("#canvas")).to_have_css("background-color", light)
    for scheme, colour in (("light", light), ("dark", dark)):
        expect(visit(drawn.svg(), color_scheme=scheme).locator(".paper")).to_have_css("fill", colour)


@pytest.mark.parametrize("title", [*HOSTILE[:2], " ".join(HOSTILE[2:])])
def test_text_stays_text(visit, title):
    page = visit(ub.view(titled(title)).html())
    assert page.title() == title
    press(page, "End", "ArrowRight", "ArrowRight")
    assert page.locator("#trail").text_content() == title
    assert page.locator("#variables dt").text_content() == title
    assert page.locator("#log").text_content() == f"Value : String = {title}"
    assert page.locator("script").count() == 2 and page.locator("img").count() == 0


def test_an_asset_that_cannot_run_says_why(visit):
    page = visit(ub.view(CASES / "graph" / "unknown_script.asset").html())
    expect(page.locator("#notices")).to_contain_text("no Python class implements")
    expect(page.locator("#player")).to_be_hidden()
    expect(box(page, "Start")).to_be_visible()


def test_2000_nodes_are_drawn_in_detail_only_near_the_view(visit):
    page = visit(ub.view(chain(500)).html())
    expect(box(page, "Start")).to_be_in_viewport()
    assert box(page, "Start").bounding_box()["width"] > 100
    press(page, "f")
    assert (page.locator(".box").count(), page.locator(".near").count()) == (2001, 0)
    press(page, "End")
    expect(page.locator('[data-state="active"] .title')).to_be_in_viewport()
    expect(page.locator("#variables dd")).to_have_text("500")
    assert 0 < page.locator(".near").count() < 100
    assert 0 < page.locator(".value").count() < 100


def test_a_notebook_gets_a_working_frame(visit):
    page = visit('<meta charset="utf-8">' + ub.view(titled('</iframe>"'))._repr_html_())
    frame = page.frame_locator("iframe")
    frame.locator("#next").click()
    expect(frame.locator("#step")).to_have_text("Start")
    expect(frame.locator("#trail")).to_have_text('</iframe>"')
