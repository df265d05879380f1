"""How stubs are given, and the names by which they pick an object."""

import pytest

import unity_bridge as ub
from pyruntime import dialog

from support import FIXTURE, cli

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"
GUARD = FIXTURE / "Assets/Machines/Guard.asset"
INNKEEPER = FIXTURE / "Assets/Dialogs/Innkeeper.asset"
BEHAVIOR3 = FIXTURE / "Assets/Behavior3/Guard.b3"


def test_the_choices_for_a_stub_are_the_short_names():
    choices = cli("run", DAMAGE, "--stub", "Zzz").stderr.partition("choose from")[2]
    assert "'LogValue'" in choices and "Behaviours." not in choices and "56dd869a" not in choices


@pytest.mark.parametrize("asset", [GUARD, BEHAVIOR3])
def test_stubs_are_a_mapping(asset):
    with pytest.raises(ub.BridgeError, match="stubs must be a mapping"):
        ub.run(asset, stubs=["Aim"])


def test_an_unknown_action_is_named_as_a_stub_can_name_it(tmp_path):
    guid, path = "5f0e3c1d9a7b4c2e8d6f1a3b5c7e9d13", tmp_path / "Ferry.asset"
    path.write_bytes(INNKEEPER.read_bytes().replace(dialog.Talk.script.guid.encode(), guid.encode()))
    assert f"the Action (script {guid})" in cli("run", path).stderr
    assert guid in cli("run", path, "--stub", "Zzz").stderr


def test_a_note_blames_the_stub_that_gave_no_value():
    attack = FIXTURE / "Assets/Graphs/Attack.asset"
    [note] = ub.run(attack, stubs={"RollDice": None}).notes
    assert note.startswith("the stub for RollDice gave no value") and "--stub RollDice=VALUE" in note
    assert ub.run(attack, stubs={"RollDice": 7}).notes == []


@pytest.mark.parametrize(
    ("asset", "yaml", "json"),
    [
        (FIXTURE / "Assets/Trees/Sentry.asset", "Walk=[running,success]", 'Walk=["running","success"]'),
        (INNKEEPER, "Talk={rented: true}", 'Talk={"rented": true}'),
    ],
)
def test_a_list_or_a_mapping_is_written_as_in_a_scenario(asset, yaml, json):
    results = [cli("run", asset, "--stub", stub, "--format", "json") for stub in (yaml, json)]
    assert results[0].exit_code == 0 and results[0].stdout == results[1].stdout


@pytest.mark.parametrize("text", ["[boss]", "{name}", "[WARN] low", "a: b", "[", "[a, b]"])
def test_other_text_stays_text(text, tmp_path):
    graph = ub.Graph()
    graph.start >> graph.log("hello")
    ub.save(graph, tmp_path / "Log.json")
    assert text in cli("run", tmp_path / "Log.json", "--stub", f"String={text}").stdout
