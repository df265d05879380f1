"""Play, in the browser."""

import pytest
from editor.client import GUARD, INNKEEPER, PATROL, VOLLEY

import unity_bridge as ub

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
