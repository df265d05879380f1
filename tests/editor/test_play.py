"""Play, through the server."""

import pytest
from editor.client import GUARD, INNKEEPER, PATROL, VOLLEY, RefusedError, editing

import unity_bridge as ub


def values(shown):
    return {each["name"]: each["value"] for each in shown["inputs"]}


def test_it_runs_the_unsaved_asset_and_says_why_a_transition_did_not_fire(project):
    play = {"length": 100, "moves": [{"at": 5, "set": {"seesPlayer": True}}]}
    with editing(project, GUARD) as tab:
        assert tab.call("play", **play, frame=5)["reasons"][0]["fired"]
        tab.set("Patrol -> Combat", "when", "seesPlayer and ammo > 5")
        (reason,) = tab.call("play", **play)["reasons"]
        assert reason["element"] == tab.id("Patrol -> Combat") and "ammo = 3" in reason["text"]


@pytest.mark.parametrize("name", ["tests/a play.yaml", "Assets/Plays/play.json"])
def test_a_saved_play_runs_to_the_same_end(project, name):
    moves = [{"at": 0, "set": {"ammo": "7"}}, {"at": 3, "trigger": "seesPlayer"}, {"at": 20, "call": "pause"}]
    with editing(project, GUARD) as tab:
        tab.call("save_play", path=name, length=30, moves=[*moves, {"at": 30, "call": "restart"}])
        with pytest.raises(RefusedError, match="already exists"):
            tab.call("save_play", path=name, length=1, moves=[])
    trace = ub.run(project / GUARD, project / name)
    assert (len(trace.frames), trace.active, trace.variables["ammo"]) == (30, ["Search"], 7)
    assert trace.frames[-1].paused and (project / f"{name}.meta").exists() == name.startswith("Assets")


def test_a_saved_play_has_its_random_numbers(project):
    chest = "Assets/Graphs/Chest.asset"
    with editing(project, chest) as tab:
        tab.call("save_play", path="chest.yaml", length=1, moves=[], seed=5)
    expected = ub.run(project / chest, seed=5)
    assert expected.draws and ub.run(project / chest, project / "chest.yaml").to_dict() == expected.to_dict()


def test_a_dialog_waits_for_its_answer(project):
    with editing(project, INNKEEPER) as tab:
        waiting = tab.call("play", length=5, moves=[])
        assert (waiting["done"], waiting["question"]["choices"]) == (1, ["Yes", "No"])
        assert [each["move"] for each in waiting["choices"]] == [{"at": 1, "play": 2}]
        with pytest.raises(RefusedError, match="question is waiting"):
            tab.call("save_play", path="inn.yaml", length=2, moves=[])
        answered = tab.call("play", length=2, moves=[{"at": 1, "choose": "Yes"}])
        assert answered["question"] is None and values(answered) == {"met": True, "rented": True}


def test_a_graph_starts_again(project):
    with editing(project, "Assets/Graphs/Damage.asset") as tab:
        shown = tab.call("play", length=2, moves=[{"at": 0, "set": {"power": "1"}}])
        assert values(shown)["hp"] == "75"


def test_unknown_classes_run_only_with_stand_ins(project):
    play = {"length": 2, "moves": [{"at": 1, "set": {"distance": "2"}}]}
    with editing(project, PATROL) as tab:
        assert "SeesPlayer" in tab.call("play", **play)["missing"]["message"]
        shown = tab.call("play", **play, stand_in=True)
        assert shown["can_name_inputs"] and values(shown) == {"distance": "2"}


@pytest.mark.parametrize(("text", "cause"), [("much", "hp"), ("[" * 100_000, "brackets")], ids=["word", "deep"])
def test_a_wrong_value_is_refused(project, text, cause):
    with editing(project, VOLLEY) as tab, pytest.raises(RefusedError, match=cause):
        tab.call("play", length=1, moves=[{"at": 0, "set": {"hp": text}}])
