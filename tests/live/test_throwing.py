"""The frame that throws is told as far as it got, by the C# and by Python alike."""

import textwrap

import pytest
from live.studio import guid

import unity_bridge as ub
from pyruntime import dialog, hfsm, tree
from pyruntime.dotnet import NullReferenceException
from pyruntime.registry import scope
from unity_bridge.systems import system_of
from unity_bridge.views.report import report

from support import cli

HURT = ["run for 2 frames", "set hp to 5", "run for 2 frames"]


def throw(self, run):
    raise NullReferenceException("there is no stamina")


def machine():
    class Bite(hfsm.IBaseState, guid=guid("Bite"), csharp="Studio.Bite"):
        start = throw

    layer = hfsm.Layer("Wolf")
    hp = layer.var("hp", 30)
    layer.root.default.to(layer.add("Howl", Bite()), hp < 10)
    return layer, HURT


def behaviour_tree():
    class Heal(tree.Task, guid=guid("Heal"), csharp="Studio.Heal"):
        start = throw

    model = tree.Tree("Fairy", tree.Sequence())
    model.root.add(tree.Wait(time=0.03))
    model.root.add(Heal())
    model.var("hp", 30)
    return model, HURT


def shop():
    class Buy(dialog.Action, guid=guid("Buy"), csharp="Studio.Buy"):
        execute = throw

    model = dialog.Dialog("Shop")
    hp = model.var("hp", 30)
    model.option(hp < 10).say("You look hurt.").add(Buy())
    model.option().say("Hello.")
    return model, ["play", "play", "set hp to 5", "play"]


@pytest.fixture(params=["python", "csharp"])
def how(request):
    with scope(inherit=False):
        yield {"csharp": True, "assemblies": request.getfixturevalue("player")} if request.param == "csharp" else {}


@pytest.mark.parametrize(
    ("build", "active", "told", "place", "method"),
    [
        (machine, "Howl", "Default -> Howl", "frame 2, in Howl", "Studio.Bite.start"),
        (behaviour_tree, "Heal", "enter Heal", "frame 2, in Heal", "Studio.Heal.start"),
        (shop, "option 0", "You look hurt.", "step 2, in Buy", "Studio.Buy.Execute"),
    ],
)
def test_the_trace_the_report_and_the_replay_have_the_frame_that_threw(how, build, active, told, place, method):
    model, scenario = build()
    trace = ub.run(model, scenario, **how)
    assert (len(trace.frames), trace.error.frame) == (2, 2)
    assert (trace.variables, trace.active[-1]) == ({"hp": 5}, active)
    assert (f"called from {method}" if how else f"in throw ({__file__}:") in trace.error.detail

    text = report(model, trace)
    assert all(part in text for part in ("set hp to 5", told, f"NullReferenceException in {place}:", "hp = 5"))

    narrator = system_of(model).narrate(model, trace, verbose=False)
    steps = [step for step in narrator.highlights() if step.frame == 2]
    assert {step.when.partition(",")[0].lower() for step in steps} == {place.partition(",")[0]}
    [marked] = [element for element, state in steps[-1].states.items() if state == "error"]
    assert place.endswith(narrator.structure.by_id[marked].label)


def test_why_tells_of_the_frame_that_threw(how):
    trace = ub.run(*machine(), **how)
    assert list(map(str, trace.why())) == ["Default -> Howl fired (hp = 5)"]
    assert not trace.why(frame=1)[0].fired


def test_a_transition_that_the_exception_came_before_says_so(how):
    layer = hfsm.Layer("Wolf")
    layer.root.default.to(chase := layer.add("Chase"))
    chase.to(layer.add("Howl"), layer.var("hp", 30) < 10)
    layer.values.clear()
    assert [verdict.reason for verdict in ub.run(layer, **how).why()] == [hfsm.Reason.THREW]


@pytest.mark.parametrize(
    ("build", "base", "name", "hook", "place"),
    [
        (machine, "hfsm.IBaseState", "Bite", "start", "in frame 2, in Howl"),
        (behaviour_tree, "tree.Task", "Heal", "start", "in frame 2, in Heal"),
        (shop, "dialog.Action", "Buy", "execute", "in step 2, in Buy"),
    ],
)
@pytest.mark.parametrize(("mistake", "words"), [('run["stamina"]', "no variable 'stamina'"), ("1 / 0", "ZeroDivision")])
def test_a_twins_mistake_has_its_line_and_its_frame(tmp_path, build, base, name, hook, place, mistake, words):
    with scope(inherit=False):
        model, scenario = build()
        ub.save(model, tmp_path / "Asset.asset")
    (tmp_path / "s.yaml").write_text(str(scenario))
    (twin := tmp_path / "twin.py").write_text(
        textwrap.dedent(f"""\
            from pyruntime import dialog, hfsm, tree

            class {name}({base}, guid="{guid(name)}"):
                def {hook}(self, run):
                    {mistake}
        """)
    )
    with scope(inherit=False):
        done = cli("run", tmp_path / "Asset.asset", "--tasks", twin, "--scenario", tmp_path / "s.yaml")
    assert done.exit_code == 2
    assert all(text in done.stderr for text in ("twin.py:5: ", words, place)), done.stderr
