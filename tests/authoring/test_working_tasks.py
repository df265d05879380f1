import math

import pytest

import unity_bridge as ub
from pyruntime.graph import Graph, tasks, working
from pyruntime.graph.working import And, Compare, Divide, Not, Or, RandomRange, ToFloat, WorkingTask
from pyruntime.vars import Operation, ValueType
from unity_bridge.conformance.report import report_lines
from unity_bridge.project.install import SOURCE

from dotnet import compile_double

UNLINKED = None
CONSTANTS = {bool: tasks.Bool, int: tasks.Int, float: tasks.Float, str: tasks.String}

VALUES = [
    (Divide, {}, [1.0, 3.0], "Float = 0.3333333"),
    (Divide, {}, [7, 2], "Float = 3.5"),
    (Divide, {}, [-1.0, UNLINKED], "Float = -Infinity"),
    (Divide, {}, ["6", 0.0], "Float = NaN"),
    (ToFloat, {}, [16777217], "Float = 1.677722E+07"),
    (ToFloat, {}, [True], "Float = 0"),
    (ToFloat, {}, [UNLINKED], "Float = 0"),
    (And, {}, [True, True], "Bool = True"),
    (And, {}, [True, 1], "Bool = False"),
    (Or, {}, [UNLINKED, True], "Bool = True"),
    (Not, {}, [UNLINKED], "Bool = True"),
    (Not, {}, ["true"], "Bool = True"),
    (RandomRange, {}, [4, 5], "Integer = 4"),
    (RandomRange, {}, [4, 4.0], "Float = 4"),
    (RandomRange, {}, [UNLINKED, "9"], "Float = 0"),
    *(
        (Compare, {"operation": operation}, operands, f"Bool = {result == 'T'}")
        for operands, results in [
            ([1, 2.0], "FTFFTT"),
            ([2.0, 2], "TFFTFT"),
            ([16777217, 16777216.0], "FTTTFF"),
            ([math.nan, math.nan], "FTFFFF"),
            (["a", "B"], "FTFFFF"),
            ([True, True], "TFFFFF"),
            ([1, True], "FFFFFF"),
            ([UNLINKED, UNLINKED], "FFFFFF"),
        ]
        for operation, result in zip(Operation, results, strict=True)
    ),
]
ASSIGNMENTS = [
    (5, -2.9, -2),
    (5, math.nan, 5),
    (5, 2.0**31, 5),
    (5, -(2.0**31), -(2**31)),
    (5, "6", 5),
    (0.5, 3, 3.0),
    (0.5, UNLINKED, 0.5),
    (False, True, True),
    (True, 0, True),
    ("a", "b", "b"),
]


def wired(g, task, fields, operands):
    """As a designer can wire it, with no conversion and no check."""
    node = g.add(task, **fields)
    for port, operand in zip([p for p in node.task.inputs if p.type != ValueType.NONE], operands, strict=True):
        if operand is not UNLINKED:
            g.link(g.add(CONSTANTS[type(operand)], value=operand).output("Value"), port, check_types=False)
    return node


def messages(graph, level="log"):
    return [line.message.removeprefix("Value : ") for line in ub.run(graph).run_log if line.level == level]


def value_graph():
    g = Graph("Values")
    g.chain(g.start, *(g.log(wired(g, *case[:3])) for case in VALUES))
    return g


def assignment_graph():
    g = Graph("Assignments")
    names = [g.var(f"v{number}", case[0]) for number, case in enumerate(ASSIGNMENTS)]
    pairs = [*zip(names, (case[1] for case in ASSIGNMENTS), strict=True), ("gone", 1)]
    g.chain(g.start, *(wired(g, working.SetVariable, {"value_id": name}, [value]) for name, value in pairs))
    return g


def flow_graph():
    g = Graph("Flow")
    branch, loop = wired(g, working.Branch, {}, [1]), wired(g, working.Loop, {}, ["no array"])
    branch.output("OnFalse") >> g.log("false")
    loop.output("Tick") >> g.log("tick")
    g.start >> branch >> loop >> g.add(working.Sequence) >> g.log(loop.output("Value"))
    return g


def test_each_value_is_as_documented():
    assert messages(value_graph()) == [case[3] for case in VALUES]


def test_a_variable_keeps_its_type_and_what_does_not_fit_is_reported():
    assert repr(list(ub.run(assignment_graph()).variables.values())) == repr([case[2] for case in ASSIGNMENTS])
    warnings = [text for text in messages(assignment_graph(), "warning") if "no input" not in text]
    assert warnings == [
        *(f"SetVariable:: The value does not fit the variable v{number}" for number in (1, 2, 4, 6, 8)),
        "SetVariable:: There is no variable named gone",
    ]


def test_a_mistyped_condition_is_false_and_a_mistyped_array_is_empty():
    assert messages(flow_graph()) == ["String = false", "Value is NULL"]


def test_and_and_or_stop_early():
    g = Graph("Lazy")
    on, roll = g.var("on", True), g.random(0.0, 1.0) < 2
    g.start >> g.log(on | roll) >> g.log(~on & roll) >> g.log(on & roll)
    assert len(ub.run(g).draws) == 1


@pytest.fixture(scope="module")
def assemblies(tmp_path_factory):
    return compile_double(tmp_path_factory.mktemp("double"), in_package=sorted(SOURCE.rglob("*.cs")))


def test_the_csharp_gives_the_documented_results_too(assemblies, tmp_path):
    for graph in (value_graph(), assignment_graph(), flow_graph()):
        ub.save(graph, tmp_path / f"{graph.name}.asset")
    report = ub.conform([tmp_path], assemblies=assemblies)
    assert report.passed and len(report.results) == 3, report_lines(report)


def test_the_csharp_agrees_on_generated_graphs(assemblies, tmp_path):
    report = ub.conform(generate=150, seed=8, assemblies=assemblies, out=tmp_path)
    assert report.passed, report_lines(report)
    assert [task for task in WorkingTask.__subclasses__() if task.__name__ not in " ".join(report.notes)] == []
