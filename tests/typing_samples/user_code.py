"""What a user's code typically does. mypy checks it strictly, and an ignore that is not needed is an error too."""

from typing import assert_type

import unity_bridge as ub
from pyruntime import behavior3, dialog, graph, hfsm, tree
from pyruntime.running import Event
from unity_bridge.conformance.testing import Unity
from unity_bridge.structure.edits import Rename


class Shoot(hfsm.IBaseState):
    burst_size: int = 2

    def update(self, run: hfsm.StateRun, dt: float) -> hfsm.StateResponse:
        run["ammo"] -= self.burst_size
        return hfsm.FINISHED


def machines(path: str) -> None:
    layer = ub.load(path, ub.Layer)
    layer.node("Fire").set_state(Shoot(burst_size=3))
    layer.node("Aim").to(layer.node("Fire"), when=layer.var("ammo") > 0)
    layer.rename_var("ammo", "rounds")
    trace = ub.run(layer, ["set seesPlayer to true", "run for 1 s"], seed=1, stubs={"Shoot": "finished"})
    assert_type(trace, hfsm.HfsmTrace)
    assert_type(ub.run(layer, {"set": {"ammo": 0}}).active, list[str])
    assert_type(trace.why("Aim", "Fire")[0].fired, bool)
    assert_type(trace.events, list[Event])
    agent = hfsm.Plan(layer).record({"rounds": 1}, seed=1, listener=lambda kind, subject: print(kind))
    agent.update(0.1)
    agent.rewind(agent.checkpoint())
    assert_type(agent.trace, hfsm.HfsmTrace)
    ub.apply(layer, Rename(ub.describe(layer).elements[1].id, "alert"))


def the_other_systems(path: str) -> None:
    built = ub.Graph("Traps")
    hp = built.var("hp", 50.0)
    built.start >> built.set(hp, hp - 1) >> built.log(hp)
    assert_type(ub.run(built), graph.GraphTrace)
    assert_type(ub.run(ub.load(path, ub.Tree)).status, tree.State | None)
    assert_type(dialog.Plan(ub.load(path, ub.Dialog)).create().step("Yes").subtitles, list[str])
    assert_type(behavior3.Plan(ub.load(path, behavior3.Document)).run({"ticks": 3}).statuses, list[behavior3.Status])


def any_file(path: str, unity: Unity) -> None:
    assert_type(ub.run(ub.load(path)).active, list[str])
    assert_type(ub.run(path).active, list[str])
    assert_type(ub.view(path, seed=1).svg(), str)
    assert_type([finding.line for finding in ub.validate([path], notes=True)], list[int])
    assert_type(ub.conform(path, recorded=True).passed, bool)
    unity.run(path, set={"hp": 1}, seed=2).assert_state("Combat/Aim").assert_said("Hello")


def mistakes(layer: ub.Layer, path: str) -> None:
    ub.run(layer, sede=1)  # type: ignore[call-overload]
    ub.view(layer, seed="one")  # type: ignore[arg-type]
    ub.conform(path, recordd=True)  # type: ignore[call-arg]
    hfsm.Plan(layer).create(listner=print)  # type: ignore[call-arg]
    print(ub.run(layer).subtitles)  # type: ignore[attr-defined]
    ub.load(path).add_group("Combat")  # type: ignore[union-attr]
    ub.lod(path)  # type: ignore[attr-defined]
