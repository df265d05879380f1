"""Why a transition did or did not fire in a frame."""

import json
from enum import StrEnum
from typing import Any, NamedTuple

from pyruntime.dotnet import float_to_json
from pyruntime.hfsm.compiled import CompiledNode, CompiledTransition
from pyruntime.hfsm.frames import Check, HfsmFrame
from pyruntime.vars.conditions import compile_conditions
from pyruntime.vars.variables import VariableTable, values_to_json


class Reason(StrEnum):
    FIRED = "fired"
    CONDITIONS_FALSE = "its conditions were false"
    NO_WEIGHT = "its weight is not above 0"
    BEATEN = "another transition won"
    NOT_FINISHED = "it waits for its exit time"
    ANY_NEVER_FINISHES = "it has an exit time, but Any never runs"
    PRE_EMPTED = "another transition fired before it was tested"
    JUST_ENTERED = "its node was only entered in this frame"
    EXIT_NODE = "the transitions of an exit node are never tested"
    NOT_ACTIVE = "its node was not active"
    PAUSED = "the machine was paused"
    THREW = "an exception ended the frame first"


class Verdict(NamedTuple):
    """Prints as a sentence."""

    edge: CompiledTransition
    reason: Reason
    values: dict[str, Any] = {}  # noqa: RUF012
    """The variables of its conditions, as they were when tested."""
    instead: CompiledTransition | None = None
    ratio: float | None = None

    @property
    def fired(self) -> bool:
        return self.reason is Reason.FIRED

    @property
    def outcome(self) -> str:
        values = values_to_json(self.values)
        details = [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in values.items()]
        details += [] if self.instead is None else [repr(self.instead)]
        details += [] if self.ratio is None else [f"ratio {float_to_json(self.ratio)} when tested"]
        text = self.reason.value if self.fired else f"did not fire: {self.reason}"
        return f"{text} ({', '.join(details)})" if details else text

    def __repr__(self) -> str:
        return f"{self.edge} {self.outcome}"


def verdict(
    edge: CompiledTransition, frame: HfsmFrame, before: HfsmFrame | None, table: VariableTable, *, threw: bool = False
) -> Verdict:
    checks = {done: check for done in (False, True) if (check := frame.checks.get((edge.source, done)))}
    own = next((check for done, check in checks.items() if edge.waits_at(check.ratio) == done), None)
    if any(fired is edge for fired in frame.fired):
        return Verdict(edge, Reason.FIRED, _tested(edge, own, table))
    if own and not compile_conditions(edge.transition.conditions, table)(own.slots):
        return Verdict(edge, Reason.CONDITIONS_FALSE, _tested(edge, own, table))
    if own and edge.transition.weight > 0:
        return Verdict(edge, Reason.BEATEN, instead=own.picked)
    if own:
        return Verdict(edge, Reason.NO_WEIGHT)
    if not checks:
        return _untested(edge, frame, before, threw)
    if edge.source.is_any and edge.source not in (*frame.chain, *(before.chain if before else ())):
        return Verdict(edge, Reason.ANY_NEVER_FINISHES)
    last = checks[max(checks)]
    if last.picked:
        return Verdict(edge, Reason.PRE_EMPTED, instead=last.picked)
    return Verdict(edge, Reason.NOT_FINISHED, ratio=checks[min(checks)].ratio)


def in_play(frame: HfsmFrame, before: HfsmFrame | None) -> list[CompiledTransition]:
    """The transitions of the nodes that were tested in a frame or active before it, from the outermost in."""
    nodes = {node for node, _ in frame.checks} | set(before.chain if before else ())
    ordered = sorted(nodes, key=lambda node: (node.depth, not node.is_any, node.index))
    return [edge for node in ordered for edge in node.edges]


def _tested(edge: CompiledTransition, check: Check | None, table: VariableTable) -> dict[str, Any]:
    names = [condition.value.name for condition in edge.transition.conditions if condition and condition.value]
    return {name: table.get(check.slots, name) for name in names if check and name in table.types}


def _untested(edge: CompiledTransition, frame: HfsmFrame, before: HfsmFrame | None, threw: bool) -> Verdict:
    source = edge.source
    needed = source.parent if source.is_any else source
    if before is None or needed not in before.chain:
        return Verdict(edge, Reason.JUST_ENTERED if needed in frame.chain else Reason.NOT_ACTIVE)
    if frame.paused:
        return Verdict(edge, Reason.PAUSED)
    groups: set[CompiledNode | None] = set(before.chain[: source.depth - 1])
    if first := next((fired for fired in frame.fired if fired.source.parent in groups), None):
        return Verdict(edge, Reason.PRE_EMPTED, instead=first)
    if source.parent and source.parent.exit is source:
        return Verdict(edge, Reason.EXIT_NODE)
    return Verdict(edge, Reason.THREW if threw else Reason.NOT_ACTIVE)
