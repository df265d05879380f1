"""What `run` prints besides the variables and the log, and how."""

import json

from unity_bridge.cli import output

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
