from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.graph import Graph, In, Input, Out, Task, tasks, working
from pyruntime.graph.canvas import ports_of
from pyruntime.schema import Rect
from pyruntime.vars import ValueType
from unity_bridge.assets.writer import write_asset

from support import FIXTURE, case_folder, changed_lines


def damage(amount=12.5):
    g = Graph("Damage")
    hp = g.var("hp", 100.0)
    g.start >> g.set(hp, hp - amount * g.var("power", 2.0)) >> g.log(hp)
    return g


def saved(graph):
    return write_asset(graph).to_bytes()


def logged(graph, **options):
    return [line.message.partition(" = ")[2] for line in ub.run(graph, **options).run_log if line.level == "log"]


def assert_sound(graph):
    """No orphan, no one-sided link, and no reference to what is gone."""
    assert set(graph.objects()) == set(graph.owned_objects())
    ports = {port for node in graph.nodes() for port in ports_of(node.task)}
    for port in ports:
        if isinstance(port, Input) and port.output:
            assert port.output in ports and port.output.input is not None
            assert port.type != ValueType.NONE or port.output.input is port
        elif not isinstance(port, Input) and port.input:
            assert port.input in ports and port.input.output is port


def assert_no_overlap(graph):
    graph.lay_out()
    for a, b in combinations([node.rect for node in graph.nodes()], 2):
        assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y


def test_a_new_graph_is_what_the_editor_makes():
    def described(graph):
        objects = graph.objects()

        def plain(value):
            if isinstance(value, list):
                return list(map(plain, value))
            return objects.index(value) if value in objects else value

        return [(type(entry), entry.name, [plain(getattr(entry, f)) for f in entry.fields()]) for entry in objects]

    assert described(Graph("new_graph")) == described(ub.load(case_folder("graph") / "new_graph.asset"))


def test_the_fixture_is_the_opening_example():
    assert logged(damage()) == ["75"]
    assert saved(damage()) == (FIXTURE / "Assets/Graphs/Damage.asset").read_bytes()


def test_changing_a_constant_changes_one_line():
    assert changed_lines(saved(damage()), saved(damage(13))) == (["  value: 12.5"], ["  value: 13"])


def test_inserting_a_step_keeps_every_file_id():
    def build(extra):
        g = Graph("Steps")
        hp = g.var("hp", 1.0)
        g.chain(g.start, *([g.log(hp * 2)] if extra else []), *(g.set(hp, hp + number) for number in range(20)))
        return {file_id: vars(entry).get("value") for entry, file_id in g.planned_file_ids().items()}

    assert build(False).items() < build(True).items()


def test_a_run_before_the_save_changes_no_byte():
    g = Graph("Damage")
    hp = g.var("hp", 100.0)
    step = g.set(hp, hp - 12.5 * g.var("power", 2.0))
    ub.run(g)
    g.start >> step >> g.log(hp)
    assert saved(g) == saved(damage())


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        (lambda x, n: x - 2, "4"),
        (lambda x, n: 2 - x, "-4"),
        (lambda x, n: x * n, "24"),
        (lambda x, n: n / 8, "0.5"),
        (lambda x, n: 3 / x, "0.5"),
        (lambda x, n: -(x**2), "-36"),
        (lambda x, n: 2**n, "16"),
        (lambda x, n: sum([x, x, n]), "16"),
        (lambda x, n: (x > n) & ~(n == 5), "True"),
        (lambda x, n: (x <= 5) | (n != 4), "False"),
        (lambda x, n: n < 4.5, "True"),
    ],
)
def test_a_formula_computes_what_it_says(formula, result):
    g = Graph("Formula")
    g.start >> g.log(formula(g.var("x", 6.0), g.var("n", 4)))
    assert logged(g) == [result]


def test_set_keeps_each_type():
    g = Graph("Set")
    x, n, on, text = g.var("x", 0.0), g.var("n", 1), g.var("on", False), g.var("text", "")
    g.start >> g.set(x, 3) >> g.set(n, n * 2 + 5) >> g.set(on, x < n) >> g.set("text", "007") >> g.log(text)
    assert repr(ub.run(g).variables) == repr({"x": 3.0, "n": 7, "on": True, "text": "007"})


def test_branches_loops_and_sequences_run_in_order():
    g = Graph("Flow")
    n = g.var("n", 0)
    body = g.branch(n > 1, g.log("big"), g.log("small")) >> g.log(n)
    g.start >> g.loop(n, range(1, 3), body) >> g.sequence(*map(g.log, "abcdef")) >> g.log("end")
    assert logged(g) == ["small", "1", "big", "2", *"abcdef", "end"]


def test_short_forms_draw_every_wire_and_get_no_finding(project):
    g = Graph("Reuse")
    hit, gold = g.var("hit", 0.0), g.var("gold", 0)
    twice = hit * 2
    g.start >> g.loop(hit, [1, 2], g.log(twice + twice) >> g.set(gold, gold + g.random(1, 5))) >> g.log(hit / gold)
    inputs = [port for node in g.nodes() for port in node.task.inputs if port.output]
    assert all(port.output.input is port for port in inputs)
    ub.save(g, project / "Assets/Reuse.asset")
    assert ub.validate([project / "Assets/Reuse.asset", project / "Assets/Graphs"]) == []


MISTAKES = {
    "Add has no input 'C'; choose from 'A', 'B'": lambda g, x: g.node("Add").input("C"),
    "no field or value input 'valeu'; did you mean 'value'": lambda g, x: g.add(tasks.Float, valeu=1),
    "did you mean 'LogValue'": lambda g, x: g.add("LogValu"),
    "expected Float or Integer, but got the String 'a'": lambda g, x: x + "a",
    "expected Float or Integer, but got the Bool True": lambda g, x: g.set(x, True),
    "cannot set the Integer variable 'n'": lambda g, x: g.set("n", x / 2),
    "cannot set the Float variable 'x'": lambda g, x: g.loop(x, g.value(["a"])),
    "Branch.Condition: expected Bool": lambda g, x: g.branch(x),
    "cannot compare": lambda g, x: x == "a",
    "Python's if": lambda g, x: 1 if x > 0 else 2,
    "write &": lambda g, x: 0 < x < 1,
    "gives Integer, not Float": lambda g, x: g.link(g.node("Int").output("Value"), g.node("Sub").input("B")),
    "gives execution, not Float": lambda g, x: g.link(g.node("last").output("Sync"), g.node("Sub").input("B")),
    "would make a cycle": lambda g, x: g.link(g.node("Add").output("Result"), g.node("Sub").input("B")),
    "already leads to LogValue.Sync": lambda g, x: g.start >> g.node("spare"),
    "already linked to Start.Sync": lambda g, x: g.node("spare") >> g.start.output("Sync").input,
    "in use already": lambda g, x: g.branch(True, g.node("spare"), g.node("spare")),
    "Add has no execution input": lambda g, x: g.node("last") >> g.node("Add"),
    "expected a step": lambda g, x: g.node("last") >> x,
    "not this asset's": lambda g, x: g.log(x + Graph("Other").var("x", 1.0)),
    "not on one of this graph's nodes": lambda g, x: g.node("last") >> Graph("Other").log(1),
    "already a variable 'x'": lambda g, x: g.var("x", 1.0),
    "no variable 'xx'; did you mean 'x'": lambda g, x: g.var("xx"),
    "still used by Var": lambda g, x: g.remove_var(x),
    "would not fit": lambda g, x: g.set_task(g.node("Sub"), working.And),
    "Start has no execution input": lambda g, x: g.insert(g.start, after=g.node("last")),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_fails_at_once_and_changes_nothing(message):
    g = Graph("Mistakes")
    x, _ = g.var("x", 1.0), g.var("n", 1)
    g.start >> g.add(tasks.LogValue, title="last", Value=g.add(tasks.Add, A=g.add(tasks.Sub, A=x)))
    g.add(tasks.Int), g.add(tasks.LogValue, title="spare")
    before = saved(g)
    with pytest.raises(ub.BridgeError) as raised:
        MISTAKES[message](g, x)
    assert message in str(raised.value)
    assert saved(g) == before


def test_an_execution_cycle_is_refused_but_a_variable_may_feed_its_own_setter():
    g = Graph("Cycles")
    setter = g.add(tasks.VarFloat, value_id=g.var("x", 1.0))
    g.link(g.add(tasks.Add, A=setter.output("Value"), B=1).output("Result"), setter.input("Value"))
    with pytest.raises(ub.BridgeError, match="cycle"):
        setter >> g.log(1) >> setter
    g.start >> setter
    assert ub.run(g).variables == {"x": 2.0}


def test_a_formula_that_doubles_without_end_is_refused():
    x = Graph("Diamonds").var("x", 1.0)
    with pytest.raises(ub.LimitError, match="set a variable"):
        for _ in range(30):
            x = x + x


def test_a_composite_comes_and_goes_with_its_children():
    g = Graph("Nested")
    group = g.add(tasks.Composite)
    start, end = group.task.nodes
    assert (start.title, start.rect.x, end.title, end.rect.x, end.parent) == ("Start", 100, "Exit", 540, group)
    with pytest.raises(ub.BridgeError, match="different Composites"):
        start >> g.log(1)
    g.remove(*g.nodes(tasks.LogValue), *g.nodes(tasks.Int), group)
    assert saved(g) == saved(Graph("Nested"))


def test_a_new_task_keeps_the_links_of_its_namesake_ports():
    g = damage()
    g.set_task(g.node(tasks.Sub), working.Divide)
    assert logged(g) == ["4"]
    assert_sound(g)


def test_another_use_of_a_value_is_drawn_when_the_last_goes():
    g = Graph("Shared")
    value = g.add(tasks.Float, value=1)
    first, second = g.log(value), g.log(value)
    g.remove(second)
    assert value.output("Value").input is first.input("Value")
    g.unlink(value.output("Value"))
    assert first.input("Value").output is None


def test_a_stale_list_of_inputs_keeps_nothing_alive():
    g = ub.load(FIXTURE / "Assets/Graphs/Damage.asset")
    log = g.node("LogValue")
    g.node("VarFloat").output("Sync").inputs.append(log.input("Sync"))
    doomed = str(log.input("Sync").file_id).encode()
    g.remove(log)
    assert doomed not in saved(g)
    assert_sound(g)


def test_variables_are_renamed_and_removed():
    g = ub.load(FIXTURE / "Assets/Graphs/Damage.asset")
    g.rename_var("hp", "health")
    g.remove_var(g.var("spare", "text"))
    assert ub.run(g).variables == {"health": 75.0, "power": 2.0}
    assert_sound(g)


def test_existing_nodes_stay_where_they_are():
    g = ub.load(FIXTURE / "Assets/Graphs/Damage.asset")
    g.node("LogValue").rect = Rect(395, 171, 300, 76)
    pinned, moved = g.add(at=(-300, 40)), g.add()
    moved.rect.x = -900
    before = {node: node.rect.astuple() for node in g.nodes()}
    g.insert(g.log(g.var("hp") * 3), after=g.start)
    assert logged(g) == ["300", "75"]
    g.lay_out()
    assert {node: node.rect.astuple() for node in before} == before and pinned.rect.x == -300
    for new in set(g.nodes()) - set(before):
        assert not any(abs(new.rect.x - x) < 200 and abs(new.rect.y - y) < 54 for x, y, _, _ in before.values())


def test_a_task_made_from_csharp_is_placed_like_any_other():
    ports = (In("Max Value", ValueType.FLOAT, 2), In("Go", order=0), Out("Done"))
    body = {"ports": ports, "unknown": True, "__annotations__": {"sides": int}}
    g = Graph("Custom")
    node = g.add(type("Dice", (Task,), body, guid="d1ce" * 8, abstract=True), sides=6, **{"Max Value": 2})
    g.start >> node >> g.log("rolled")
    assert [port.title for port in node.task.inputs] == ["Go", "Max Value"]
    assert logged(g, stubs={"Dice": None}) == ["rolled"] and b"sides: 6" in saved(g)


def test_long_chains_and_sums_need_no_recursion(tmp_path):
    g = Graph("Long")
    x, steps = g.var("x", 1.0), g.log("done")
    for _ in range(1100):
        steps = g.add(working.Sequence) >> steps
    g.start >> g.set(x, sum([x] * 1100)) >> steps
    ub.save(g, tmp_path / "long.py")
    assert ub.run(g).variables == {"x": 1100.0}


formulas = st.recursive(
    st.sampled_from(["x", "n", "long", "2"]),
    lambda inner: st.builds("({} + x * {})".format, inner, inner),
    max_leaves=4,
)
flows = st.recursive(
    formulas.map("g.set(x, {})".format),
    lambda inner: st.one_of(
        st.builds("({} >> {})".format, inner, inner),
        st.builds("g.branch(x > {}, {}, {})".format, formulas, inner, inner),
        st.builds("g.loop(n, [1, 2], {})".format, inner),
        st.builds("g.sequence({}, {})".format, inner, inner),
    ),
    max_leaves=5,
)


@given(flows)
def test_every_wire_runs_left_to_right_and_no_nodes_overlap(flow):
    g = Graph("Layout")
    eval(f"g.start >> {flow}", {"g": g, "x": g.var("x", 1.0), "n": g.var("n", 1), "long": g.var("very " * 12, 1.0)})
    assert_no_overlap(g)
    for node in g.nodes():
        for source in (port.output.task.node.rect for port in node.task.inputs if port.output):
            assert source.x + source.width < node.rect.x


@settings(max_examples=50)
@given(st.randoms(use_true_random=True))
def test_any_edits_leave_the_graph_sound(random):
    g = damage()
    classes = [tasks.Add, tasks.LogValue, tasks.VarFloat, tasks.Float, tasks.Composite, working.Loop, None]
    for _ in range(25):
        node = random.choice(g.nodes() or [g.add()])
        outputs, inputs = ([p for n in g.nodes() if n.task for p in getattr(n.task, s)] for s in ("outputs", "inputs"))
        try:
            match random.randrange(10):
                case 0 | 1:
                    g.add(random.choice(classes))
                case 2:
                    g.set_task(node, random.choice(classes))
                case 3:
                    g.remove(node)
                case 4 if inputs:
                    g.unlink(random.choice(inputs + outputs))
                case _ if inputs and outputs:
                    g.link(random.choice(outputs), random.choice(inputs))
        except ub.BridgeError:
            continue
        assert_sound(g)
    assert not ub.run(g).overflowed


def test_an_unknown_task_name_is_told_how_to_get_a_class_of_the_project():
    with pytest.raises(ub.BridgeError) as raised:
        ub.Graph("Loot").add("RollGold")
    assert "ub.Project().task('RollGold')" in raised.value.help
