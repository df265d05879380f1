"""What `run` prints besides the variables and the log, and how."""

import json
import re

import pytest

import unity_bridge as ub
from pyruntime.hfsm import ITimedState
from unity_bridge.cli import output
from unity_bridge.views.report import report

from support import FIXTURE, cli

INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"


def test_run_tells_what_was_spawned():
    assert "spawned:\n  Assets/Prefabs/Goblin.prefab" in cli("run", FIXTURE / "Assets/Graphs/Ambush.asset").stdout


def test_an_answer_that_no_question_takes_is_noted_whatever_the_format(tmp_path):
    (tmp_path / "s.yaml").write_text("- choose: 'Yes'\n", encoding="utf-8")
    result = cli("run", INNKEEPER, "--scenario", tmp_path / "s.yaml", "--format", "json")
    assert result.stderr == "note: step 0 had no question for the answers ['Yes']\n"


def test_a_long_json_result_is_printed_in_pieces(monkeypatch):
    pieces, data = [], {"frames": [{"number": number} for number in range(30_000)]}
    monkeypatch.setattr(output, "write", pieces.append)
    output.print_json(data)
    assert "".join(pieces) == json.dumps(data, indent=2) + "\n"
    assert max(map(len, pieces)) < 500_000


@pytest.mark.parametrize("command", [("run",), ("view", "--format", "mermaid")])
def test_a_meta_stands_for_its_asset(command):
    asset = FIXTURE / "Assets/Graphs/Damage.asset"
    assert cli(*command, f"{asset}.meta").stdout == cli(*command, asset).stdout != ""


def test_a_variable_that_changes_in_every_frame_is_summed_up():
    def heal(run):
        run["hp"] += 0.5

    guard = ub.Layer("Guard", default="Patrol")
    guard.node("Patrol").set_state(ITimedState())
    guard.var("hp", 0.0)
    steps = ["run for 100 frames", "set hp to 0", "run for 4 frames"]
    trace = ub.run(guard, steps, stubs={"Patrol": heal})
    lines = re.findall(r"(?:\.\.\. hp changed|hp becomes) .*", report(guard, trace))
    assert lines[1:4] == ["hp becomes 1", "... hp changed in 98 more frames, up to here", "hp becomes 50.5"]
    assert lines[-3:] == ["hp becomes 1", "hp becomes 1.5", "hp becomes 2"]
    assert report(guard, trace, verbose=True).count("hp becomes") == 105
