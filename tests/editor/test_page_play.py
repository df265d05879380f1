"""Play, in the browser."""

import re

import pytest
from editor.client import GUARD, INNKEEPER, PATROL, VOLLEY

import unity_bridge as ub
from pyruntime.tree import Repeat, Sequence, Wait
from unity_bridge.assets.plugins import import_tasks
from unity_bridge.structure.edits import Set

expect = pytest.importorskip("playwright.sync_api").expect


def playing(designer):
    designer.press("p")
    return designer.page.locator("#play-panel"), designer.page.locator("#log")


def button(panel, name):
    return panel.get_by_role("button", name=name, exact=True)


def test_a_machine_is_steered_while_it_runs_and_the_play_is_saved(design, project):
    panel, log = playing(design(GUARD))
    expect(panel).to_contain_text("its conditions were false (seesPlayer = false)")
    panel.get_by_role("checkbox").check()
    expect(log).to_contain_text("Aim -> Fire")
    button(panel, "Save play").click()
    expect(panel).to_contain_text("Saved as scenarios/Guard.yaml")
    trace = ub.run(project / GUARD, project / "scenarios/Guard.yaml")
    assert trace.active[0] == "Combat"
    expect(panel.locator("h2")).to_contain_text(f"Frame {len(trace.frames) - 1},")


def test_an_edit_counts_from_the_start_of_the_play(design):
    designer = design(GUARD)
    panel, log = playing(designer)
    panel.get_by_role("checkbox").check()
    expect(log).to_contain_text("Patrol -> Combat")
    button(panel, "Hold").click()
    designer.page.locator("#trail button").first.click()
    designer.click("Patrol")
    designer.fill("When", "seesPlayer and ammo > 5")
    expect(panel).to_contain_text("ammo = 3")
    expect(log).not_to_contain_text("Patrol -> Combat")


def test_a_dialog_is_answered_by_keyboard_rewound_and_answered_otherwise(design):
    designer = design(INNKEEPER)
    panel, log = playing(designer)
    expect(log).to_contain_text("Copper Kettle")
    designer.press("s")
    expect(button(panel, "Yes")).to_be_focused()
    designer.press("Enter")
    expect(panel.get_by_label("rented")).to_be_checked()
    log.get_by_text("met = true").click()
    expect(panel.get_by_label("rented")).not_to_be_checked()
    designer.press("s")
    button(panel, "No").click()
    expect(log).to_contain_text("> No")
    expect(log).not_to_contain_text("TakeGold")


def test_a_graph_starts_with_another_value_and_refuses_a_wrong_one(design):
    panel, log = playing(design(VOLLEY))
    expect(log).to_contain_text("Defeated")
    button(panel, "Start over").click()
    expect(panel.get_by_label("hp")).to_have_value("60")
    panel.get_by_label("hp").fill("much")
    panel.get_by_label("hp").press("Tab")
    expect(panel.locator(".refusal")).to_contain_text("hp")
    panel.get_by_label("hp").fill("500")
    button(panel, "Start").click()
    expect(log).to_contain_text("= 432")


def test_unknown_classes_are_played_by_stubs_only_on_request(design):
    panel, log = playing(design(PATROL))
    expect(panel).to_contain_text("No Python class implements 'SeesPlayer'")
    button(panel, "Play with stubs").click()
    expect(panel).to_contain_text("the game may differ")
    expect(log).to_contain_text("Sees player")


def test_a_play_is_offered_a_free_name_among_the_projects_scenarios(design, project):
    (project / "tests/Scenarios").mkdir(parents=True)
    (project / "tests/Scenarios/Guard.yaml").write_text("scenario: []")
    panel, _ = playing(design(GUARD))
    expect(panel.get_by_label("Path of the scenario")).to_have_value("tests/Scenarios/Guard.2.yaml")
    button(panel, "Save play").click()
    expect(panel.get_by_label("Path of the scenario")).to_have_value("tests/Scenarios/Guard.3.yaml")


def test_the_games_calls_have_a_heading_of_their_own(design):
    panel, log = playing(design(GUARD))
    expect(button(panel, "restart()")).to_be_hidden()
    panel.get_by_text("Call it as the game's code would").click()
    button(panel, "restart()").click()
    expect(log).to_contain_text("restart")


def test_a_play_that_cannot_start_adds_no_second_list_of_variables(design):
    designer = design("Assets/Graphs/Attack.asset")
    panel, _ = playing(designer)
    expect(panel).to_contain_text("No Python class implements")
    expect(designer.page.locator("#variables-panel")).to_be_hidden()


def test_the_inputs_follow_a_variable_that_is_renamed_or_removed(design):
    designer = design(INNKEEPER)
    designer.panel.get_by_title("Add a variable").click()
    designer.choose("bool")
    designer.press("Escape")
    panel, log = playing(designer)
    expect(log).to_contain_text("Copper Kettle")
    button(panel, "Start over").click()
    expect(log).not_to_contain_text("Copper Kettle")
    panel.get_by_label("met", exact=True).check()
    panel.get_by_label("newBool").check()
    button(panel, "Talk").click()
    expect(button(panel, "Yes")).to_be_visible()
    designer.field("Name").first.focus()
    designer.type("known")
    expect(panel.get_by_label("known")).to_be_checked()
    designer.panel.get_by_title("Remove: newBool").click()
    expect(panel.get_by_label("newBool")).to_have_count(0)
    designer.press("Control+z", "Control+z")
    expect(panel.get_by_label("met", exact=True)).to_be_checked()
    expect(panel.get_by_label("newBool")).to_be_checked()


JAM = """
from pyruntime.hfsm import IBaseState

class Jam(IBaseState, guid="%s", csharp="Jam"):
    def start(self, run):
        raise ValueError("the gun has jammed")
""" % ("ef" * 16)


@pytest.fixture
def jamming(project):
    """The guard's Fire state has a twin that raises. Ask for it before `design`, whose server must see the class."""
    (project / "tasks/jam.py").write_text(JAM)
    with ub.scope():
        import_tasks(str(project / "tasks/jam.py"))
        guard = ub.load(project / GUARD)
        ub.apply(guard, Set(guard.node("Fire").element_id, "class", "Jam"))
        ub.save(guard, project / GUARD)
        yield


def test_a_twin_that_raises_is_shown_and_saved_with_its_frame(jamming, design, project):
    panel, _ = playing(design(GUARD))
    panel.get_by_role("checkbox").check()
    expect(panel).to_contain_text("tasks/jam.py:6: ValueError: the gun has jammed")
    frame = re.search(r"frame (\d+)", panel.locator("#play-notice").inner_text())[1]
    expect(panel.locator("h2")).to_contain_text(f"Frame {frame},")
    expect(button(panel, "Run")).to_be_visible()
    button(panel, "Save play").click()
    expect(panel).to_contain_text("Saved as")
    with pytest.raises(ValueError, match="jammed") as raised:
        ub.run(project / GUARD, project / "scenarios/Guard.yaml")
    assert f"frame {frame}" in raised.value.__notes__[0]


def test_a_frame_that_throws_as_the_csharp_would_is_shown_and_saved(design, project):
    tree = ub.Tree("Broken", Sequence())
    tree.root.add(Wait(time=0.1), "Rest")
    tree.root.add(Repeat(), "Again")  # It has no child.
    ub.save(tree, project / "Assets/Broken.asset")
    error = ub.run(project / "Assets/Broken.asset", ["run 1 s"]).error
    panel, log = playing(designer := design("Assets/Broken.asset"))
    expect(log).to_contain_text(error.type)
    expect(panel).to_contain_text(error.type)
    expect(panel.locator("h2")).to_contain_text(f"Frame {error.frame},")
    expect(button(panel, "Run")).to_be_visible()
    designer.press("s")
    button(panel, "Save play").click()
    expect(panel).to_contain_text("Saved as")
    assert ub.run(project / "Assets/Broken.asset", project / "scenarios/Broken.yaml").error == error
