"""A designer's jobs in each system, in Chromium, down to the saved file."""

import json

import pytest
from editor.client import GUARD, INNKEEPER, PATROL, SENTRY
from playwright.sync_api import expect

import unity_bridge as ub
from pyruntime.graph import Graph, tasks

from support import changed_lines

DAMAGE = "Assets/Graphs/Damage.asset"
EMPTY_SPOT = 500, 680


def places(path):
    return {element.label: element.place for element in ub.describe(ub.load(path)).elements if element.place}


def test_a_graph_gains_a_step_by_mouse(design):
    user = design(DAMAGE)
    user.drag(user.port("LogValue", 2), EMPTY_SPOT)
    user.choose("logvalue")
    user.type("Shout")
    expect(user.field("Name")).to_have_value("Shout")
    user.page.mouse.dblclick(100, 700)
    user.page.get_by_role("option", name="String", exact=True).click()
    user.settle()
    user.fill("Value", "Ouch")
    user.drag(user.port("String", 0), user.port("Shout", 1))
    assert 'Log hp -> Log "Ouch"' in user.save()


def test_a_graph_gains_a_step_by_keyboard(design):
    user = design(DAMAGE)
    user.find("LogValue")
    user.press("l")
    user.choose("sync outputs")
    user.choose("new node")
    user.choose("logvalue")
    user.press("Escape", "l")
    user.choose("value")
    user.choose("float [12.5]")
    assert "Log hp -> Log 12.5" in user.save()


def test_a_refused_link_says_why_where_it_was_dropped(design):
    user = design(DAMAGE)
    user.drag(user.port("Start", 0), (end := user.port("Mul", 0)))
    expect(user.message).to_contain_text("execution")
    shown = user.message.bounding_box()
    assert (shown["x"], shown["y"]) == pytest.approx(end, abs=20)
    expect(user.page.locator("#status")).to_have_text("Saved")
    expect(user.page.locator("#overlay .wire")).to_have_count(0)


def test_a_wire_is_removed_and_the_findings_follow(design):
    user = design(DAMAGE)
    tally = user.page.locator("#tally")
    expect(tally).to_have_text("No findings")
    (x0, y0), (x1, y1) = user.port("Start", 0), user.port("VarFloat", 0)
    user.page.mouse.click((x0 + x1) / 2, (y0 + y1) / 2 + 4)
    expect(user.panel.locator("h1")).to_have_text("Start · Sync → VarFloat · Set")
    user.press("Delete")
    expect(user.page.locator(".box .mark").first).to_be_visible()
    user.press("n")
    expect(user.panel.locator(".finding").first).to_be_visible()
    user.press("Control+z")
    expect(tally).to_have_text("No findings")
    expect(user.page.locator(".mark")).to_have_count(0)


def test_boxes_are_framed_moved_duplicated_and_deleted(design):
    user = design(DAMAGE)
    before, boxes = places(user.path), user.page.locator(".box")
    total, start = boxes.count(), user.spot("Start")
    user.drag(user.spot("Float", -0.1, 1.3), user.spot("Mul"))
    chosen = user.selected.all_text_contents()
    assert {"Float [12.5]", "Mul"} <= set(chosen) and "Start" not in chosen
    user.drag((grip := user.spot("Mul")), (grip[0], grip[1] + 100))
    assert user.spot("Mul") == pytest.approx((grip[0], grip[1] + 100), abs=6)
    assert user.spot("Start") == start
    user.press("Control+d")
    expect(boxes).to_have_count(total + len(chosen))
    user.press("Delete")
    expect(boxes).to_have_count(total)
    old = user.path.read_bytes()
    user.save()
    after = places(user.path)
    assert after["Mul"][1] - before["Mul"][1] == after["Float"][1] - before["Float"][1] > 0
    lines = zip(old.splitlines(), user.path.read_bytes().splitlines(), strict=True)
    assert sum(was != now for was, now in lines) == len(chosen)


def test_escape_gives_up_a_drag_and_the_right_button_pans(design):
    user = design(DAMAGE)
    start = user.spot("Start")
    user.drag(start, EMPTY_SPOT, drop=False)
    assert user.spot("Start") == pytest.approx(EMPTY_SPOT, abs=10)
    user.press("Escape")
    user.page.mouse.up()
    assert user.spot("Start") == pytest.approx(start, abs=1)
    user.drag(EMPTY_SPOT, (EMPTY_SPOT[0] + 50, EMPTY_SPOT[1]), button="right")
    assert user.spot("Start") == pytest.approx((start[0] + 50, start[1]), abs=1)
    expect(user.page.locator("#picker")).to_be_hidden()
    expect(user.page.locator("#undo")).to_be_disabled()


def test_moving_one_of_a_stack_leaves_the_others_where_they_were_drawn(design, project):
    graph = Graph("Stacked")
    for title in "ABCD":
        graph.add(tasks.LogValue, title=title, at=(0, 200))
    ub.save(graph, project / "Assets/Stacked.asset")
    user = design("Assets/Stacked.asset")
    drawn = [user.spot(title) for title in "BCD"]
    user.click("A")
    user.press("Alt+ArrowRight")
    expect(user.page.locator("#undo")).to_be_enabled()
    assert [user.spot(title) for title in "BCD"] == drawn


def test_a_machine_gains_a_variable_a_state_and_a_transition(design):
    user = design(GUARD)
    user.panel.get_by_title("Add a variable").click()
    user.choose("float")
    user.type("hp")
    user.drag(user.spot("Search", 1, 0.5), EMPTY_SPOT)
    user.choose("state")
    user.fill("Name", "Flee")
    user.drag(user.spot("Flee", 1, 0.5), user.spot("Patrol"))
    expect(user.panel.locator("h1")).to_have_text("Flee → Patrol")
    user.fill("When", "hp > 50 and not seesPlayr")
    expect(user.panel.locator(".refusal:not(:empty)")).to_contain_text("did you mean 'seesPlayer'")
    user.fill("When", "hp > 50 and not seesPlayer")
    expect(user.page.locator(".label.selected")).to_contain_text("hp > 50")
    outline = user.save()
    assert "-> Flee on finish" in outline and "Flee\n  -> Patrol when hp > 50 and not seesPlayer" in outline


def test_a_state_lands_where_it_is_dropped_and_no_other_moves(design):
    user = design(GUARD)
    others, old = [user.spot(name) for name in ("Patrol", "Combat")], user.path.read_bytes()
    user.drag((grip := user.spot("Search")), (target := (grip[0], grip[1] - 90)))
    assert user.spot("Search") == pytest.approx(target, abs=9)
    assert [user.spot(name) for name in ("Patrol", "Combat")] == others
    user.save()
    [was], [now] = changed_lines(old, user.path.read_bytes())
    assert was.split()[0] == now.split()[0] == "y:"


def test_transitions_are_reordered_and_removed_by_keyboard_inside_a_group(design):
    user = design(GUARD)
    user.find("lasts 2")
    user.panel.get_by_title("Move down").first.press("Enter")
    user.settle()
    expect(user.panel.locator(".part button:focus")).to_have_count(1)
    user.press("Escape")
    user.find("Fire")
    user.press("w", "w")
    expect(user.panel.locator("h1")).to_have_text("Fire → Aim")
    user.press("Delete")
    expect(user.page.locator("#trail button")).to_have_text(["Guard", "Combat"])
    assert "Fire: lasts 0.25 s\nSearch: lasts 2 s\n  -> Patrol on finish\n  -> Combat" in user.save()


def test_a_tree_is_rearranged_by_dragging(design):
    user = design(SENTRY)
    user.drag(user.spot("Rest"), user.spot("Walk", 0.05))
    user.drag(user.spot("Shout"), user.spot("Patrol"))
    expect(user.selected).to_have_text("Shout [Wait 0.5 s]")
    user.drag(user.spot("Walk"), user.spot("Alarm?"))
    expect(user.message).to_contain_text("Walk")
    expect(user.page.locator(".lifted")).to_have_count(0)
    assert "Patrol: Sequence\n      Rest: Wait 0.5 s\n      Walk: Wait 1 s\n      Shout" in user.save()


def test_a_tree_gains_a_task_and_a_service_by_keyboard(design):
    user = design(SENTRY)
    user.find("Walk")
    user.press("a")
    user.choose("wait")
    user.press("Enter")
    user.type("Yawn")
    user.panel.get_by_title("Add a service").press("Enter")
    user.choose("timeout")
    expect(user.panel.locator(".part :focus")).to_have_count(1)
    user.press("Escape", "Alt+ArrowLeft")
    user.find("Shout")
    user.press("m")
    user.choose("patrol")
    lines = user.save().partition("Patrol: Sequence\n")[2].splitlines()
    assert [line.split(":")[0].strip() for line in lines] == ["Yawn", "Walk", "Rest", "Shout"]
    assert "Timeout" in lines[0]


def test_a_dialog_gains_an_option_a_line_and_an_answer(design):
    user = design(INNKEEPER)
    user.press("a")
    user.choose("option")
    user.fill("When", "met and rented")
    user.press("Escape", "a")
    user.choose("talk")
    user.fill("Text", "Sleep well.\nおやすみ")
    user.click("Input")
    user.panel.get_by_title("Add: Options").click()
    expect(user.field("Text")).to_have_count(3)
    user.fill("Text", "Maybe")
    outline = user.save()
    assert 'option 3, when met and rented:\n  say "Sleep well.\\nおやすみ"' in outline
    assert '"No"\n    "Maybe"' in outline


def test_the_selection_follows_an_option_whose_number_changes(design):
    user = design(INNKEEPER)
    user.click("Option 0")
    user.press("Alt+ArrowDown")
    expect(user.selected).to_have_text("Option 1")
    expect(user.field("When")).to_have_value("not met")
    user.drag(user.spot("Set"), user.spot("Input", 0.1))
    user.click("Option 1")
    user.press("Control+ArrowDown")
    expect(user.selected).to_have_text(["Option 1", "Option 2"])
    user.press("Delete")
    outline = user.save()
    assert "option 0, when not rented:\n  set met to true\n  ask" in outline and "option 1" not in outline


def test_a_behavior3_tree_gains_a_node_and_keeps_the_order_of_its_places(design):
    user = design(PATROL)
    user.drag(user.spot("Sequence", 1, 0.5), (800, 120))
    user.choose("wait")
    user.fill("Milliseconds", "250")
    user.drag(user.spot("Attack for 5"), user.spot("Sees player", 0.5, -1))
    user.click("Sequence")
    user.press("Alt+ArrowDown")
    assert user.spot("Patrol")[1] < user.spot("Sequence")[1]
    lines = [line.strip() for line in user.save().splitlines()[3:8]]
    assert lines[:2] == ["subtree Patrol", "Sequence"]
    assert [line.split()[0] for line in lines[2:]] == ["Wait", "Attack", "Sees"]
    nodes = json.loads(user.path.read_text())["data"]["trees"][0]["nodes"].values()
    assert {"milliseconds": 250} in [node["properties"] for node in nodes]


def test_the_menu_of_a_box_and_of_the_canvas(design):
    user = design(PATROL)
    user.page.mouse.click(*user.spot("Sees player"), button="right")
    user.page.get_by_role("option", name="Delete").click()
    expect(user.box("Sees player")).to_have_count(0)
    user.page.mouse.click(*EMPTY_SPOT, button="right")
    user.choose("failer")
    assert user.spot("Failer", 0, 0) == pytest.approx(EMPTY_SPOT, abs=10)
    assert "unconnected:\n  Failer" in user.save()


@pytest.mark.parametrize(("asset", "entry"), [(GUARD, "state"), (SENTRY, "wait"), (DAMAGE, "add"), (PATROL, "wait")])
@pytest.mark.parametrize("is_server_slow", [False, True])
def test_typing_after_adding_a_node_names_it(design, asset, entry, is_server_slow):
    user, held = design(asset), []
    if is_server_slow:
        user.page.route("**/api/edit", lambda route: held.append(route), times=1)
    user.press("a")
    expect(user.page.locator("#picker [role=option]").first).to_be_visible()
    user.page.keyboard.type(f"{entry}\n")
    if not is_server_slow:
        expect(user.panel.locator("input:focus")).to_have_count(1)
    user.page.keyboard.type("Hurlé\n")
    for route in held:
        route.continue_()
    expect(user.box("Hurlé")).to_have_count(1)
    expect(user.page.locator("#picker")).to_be_hidden()


def test_the_palette_describes_each_entry_in_its_row(design):
    user = design(GUARD)
    user.press("a")
    expect(user.page.get_by_role("option", name="ITimedState", exact=True)).to_contain_text("timed state")


def test_arrange_puts_states_in_the_order_in_which_they_are_reached(design, project):
    wolf = ub.Layer("Wolf", default="Idle")
    idle, (dead, bite, chase, rest) = wolf.node("Idle"), map(wolf.add, ("Dead", "Bite", "Chase", "Rest"))
    for source, target in (idle, chase), (chase, bite), (bite, rest), (chase, rest), (wolf.root.any, dead):
        source.to(target)
    for number, node in enumerate(wolf.root.children):
        node.rect.x, node.rect.y = 0, 100 * number
    ub.save(wolf, project / "Assets/Wolf.asset")
    user = design("Assets/Wolf.asset")
    user.panel.get_by_role("button", name="Arrange").click()
    user.settle()
    user.save()
    after = places(user.path)
    x = {name: place[0] for name, place in after.items()}
    assert x["Idle"] == x["Any"] < x["Chase"] == x["Dead"] < x["Bite"] == x["Rest"]
    assert len(set(after.values())) == len(after)
    user.press("Control+z")
    user.save()
    assert places(user.path) == {node.title: (node.rect.x, node.rect.y) for node in wolf.root.children}


@pytest.mark.parametrize("is_server_slow", [False, True])
def test_typing_after_adding_a_choice_is_its_text_and_enter_applies_it(design, is_server_slow):
    user, held = design(INNKEEPER), []
    user.click("Input")
    if is_server_slow:
        user.page.route("**/api/edit", lambda route: held.append(route), times=1)
    user.panel.get_by_title("Add: Options").click()
    if not is_server_slow:
        expect(user.field("Text").nth(2)).to_be_focused()
    user.page.keyboard.type("Pas\n")
    for route in held:
        route.continue_()
    expect(user.box("Input")).to_contain_text("Pas")
    expect(user.page.locator("#play-panel")).to_be_hidden()
    assert '"No"\n    "Pas"\n' in user.save()


def test_a_new_line_starts_at_its_text_and_lasts_as_long_as_one_from_python(design):
    user = design(INNKEEPER)
    user.click("Option 0")
    user.press("a")
    user.choose("talk")
    expect(user.field("Text")).to_be_focused()
    user.press("H", "i", "Shift+Enter", "o", "Enter")
    user.save()
    (said := ub.Dialog("Said")).option().say("Hi\no")
    assert ub.show(said).splitlines()[-1] in ub.show(user.path)


def test_the_ports_that_fit_come_first_and_execution_is_apart_from_values(design):
    user = design(DAMAGE)
    user.click("Mul")
    user.press("l")
    user.choose("result")
    offered = user.page.locator("#picker-items > *").all_text_contents()
    assert "LogValue · Value" in offered[: offered.index("New")] and "Of other types" not in offered
    assert not [each for each in offered if each.endswith(("Sync", "Set"))]


def test_a_node_that_is_added_for_an_input_stands_before_its_reader(design):
    user = design(DAMAGE)
    user.press("a")
    user.choose("logvalue")
    user.type("Shout")
    user.press("Escape", "l")
    user.choose("value")
    user.choose("new node")
    user.choose("string")
    assert user.spot("String", 1)[0] < user.spot("Shout", 0)[0]


def test_a_wire_replaces_the_one_on_a_port_that_holds_only_one(design):
    user = design(DAMAGE)
    wires = user.page.locator(".sheet.open .wire")
    total = wires.count()
    user.drag(user.port("Float", 0), user.port("LogValue", 0))  # Refused, so the wire that is there stays.
    expect(user.message).to_contain_text("execution")
    expect(wires).to_have_count(total)
    user.drag(user.port("Float", 0), user.port("LogValue", 1))
    expect(user.message).to_be_hidden()
    expect(wires).to_have_count(total)
    user.drag(user.port("Start", 0), user.port("LogValue", 0))
    assert "Start -> Log 12.5" in user.save()


def test_a_wire_dropped_on_a_node_with_no_input_says_so(design):
    user = design(DAMAGE)
    user.drag(user.port("LogValue", 2), user.spot("Float"))
    expect(user.message).to_contain_text("'Float' has no input")


def test_a_node_that_is_dropped_past_the_edge_comes_into_view(design):
    user = design(DAMAGE)
    user.drag(user.spot("Start"), (1300, 500))
    assert user.spot("Start", 1)[0] < user.panel.bounding_box()["x"]
