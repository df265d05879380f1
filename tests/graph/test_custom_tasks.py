"""Tasks of the project's own, with no Python twin."""

import pytest

import unity_bridge as ub
from pyruntime.dotnet import ArgumentException
from pyruntime.graph import In, Out, Task, handles
from pyruntime.graph.tasks import VarFloat, Vector2Const
from pyruntime.schema import Vector2
from pyruntime.vars import ValueType
from unity_bridge.views.report import report

from support import FIXTURE, changed_lines, cli

ATTACK = FIXTURE / "Assets/Graphs/Attack.asset"


@pytest.mark.parametrize("value", ["1,5", "seven", "True", "[7]", '{"Total": "x"}'])
def test_a_stub_must_fit_its_port(value):
    result = cli("run", ATTACK, "--stub", f"RollDice={value}")
    assert result.exit_code == 2 and "the stub for RollDice.Total is not of the type Float" in result.stderr


def test_so_must_what_a_stub_function_returns():
    assert ub.run(ATTACK, stubs={"RollDice": {"Total": lambda run: 7}}).variables["damage"] == 7
    with pytest.raises(ub.BridgeError, match="not of the type Float"):
        ub.run(ATTACK, stubs={"RollDice": {"Total": lambda run: "seven"}})


def test_a_value_for_an_execution_port_is_refused():
    with pytest.raises(ub.BridgeError, match="not a value output"):
        ub.run(ATTACK, stubs={"RollDice": {"Sync": 7}})


def test_one_value_need_not_fit_an_output_that_is_not_used():
    class Scan(Task, abstract=True):
        ports = (In("Sync"), Out("Sync"), Out("Count", ValueType.INTEGER), Out("Name", ValueType.STRING))

    g = ub.Graph()
    g.start >> (scan := g.add(Scan)) >> g.set(g.var("seen", 0), scan.output("Count"))
    assert ub.run(g, stubs={Scan: 3.0}).variables == {"seen": 3}


@pytest.fixture
def with_unknown_writer(tmp_path):
    g = ub.Graph("G")
    g.start >> g.set(g.var("hp", 1.0), 2)
    ub.save(g, path := tmp_path / "G.asset")
    path.write_bytes(path.read_bytes().replace(VarFloat.script.guid.encode(), b"ab" * 16))
    return path


def test_renaming_a_variable_reaches_a_task_without_a_class(with_unknown_writer):
    before, g = with_unknown_writer.read_bytes(), ub.load(with_unknown_writer)
    g.rename_var("hp", "health")
    ub.save(g, with_unknown_writer)
    assert with_unknown_writer.read_bytes() == before.replace(b": hp\n", b": health\n")
    assert changed_lines(before, with_unknown_writer.read_bytes())[0].count("  valueId: hp") == 1


def test_a_variable_that_such_a_task_uses_is_not_removed(with_unknown_writer):
    with pytest.raises(ub.BridgeError, match="still used"):
        ub.load(with_unknown_writer).remove_var("hp")


def test_a_list_stands_for_a_vector_in_a_stub_but_not_in_a_field():
    g = ub.Graph()
    g.start >> g.log(Vector2(0, 0))
    assert "Vector2" in ub.run(g, stubs={Vector2Const: [1, 2]}).run_log[0].message
    with pytest.raises(ub.BridgeError, match="expected a Rect"):
        g.start.rect = [1, 2, 3, 4]


def test_a_spawn_is_reported_although_a_task_throws_after_it():
    class Grumble(Task, abstract=True):
        ports = (In("Sync"), Out("Sync"))

        @handles("Sync")
        def sync(self, run):
            run.fire("Sync")
            raise ArgumentException("too late")

    g = ub.Graph()
    g.start >> g.add(Grumble) >> g.spawn("Assets/Orc.prefab")
    assert "spawned:\n  Assets/Orc.prefab" in report(g, ub.run(g))
