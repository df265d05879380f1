"""Follows a graph's Python run beside the C#'s trace, to name the node and port where the two first differ."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.dotnet import float_to_json
from pyruntime.graph import Call, Graph, GraphTrace, Task
from pyruntime.running import Thrown
from pyruntime.running.trace import triples
from pyruntime.schema import Vector2, Vector3
from pyruntime.vars import ValueType
from pyruntime.vars.model import SLOTS
from unity_bridge.conformance.equality import ABSENT, differences, same, spelled
from unity_bridge.conformance.results import Divergence


class _Point(NamedTuple):
    """An entry of one of the result's lists, with the call that was under way."""

    key: str
    position: int
    running: Call | None
    last_pull: Call | None


class Timeline:
    """A run with the order of its events. `result` is its trace, with its draws and what each pull gave."""

    def __init__(self, graph: Graph, trace: GraphTrace) -> None:
        self._graph, self._trace = graph, trace
        self._open: list[tuple[int, Call]] = []
        """The calls that were entered and not left, each with its number."""
        self.result = trace.to_dict()
        self._points = [] if trace.overflowed else list(self._in_order())
        if not trace.overflowed:
            self.result |= {"draws": list(trace.draws), "pulled": pulled(trace)}

    def divergence(self, reference: Mapping[str, Any]) -> Divergence | None:
        theirs = {key: items for key, items in reference.items() if isinstance(items, list) and key in self.result}
        last = _Point("", 0, None, None)
        for event in self._points:
            last = event
            if event.key in theirs and not same(*self._sides(theirs, event)):
                return self._at(event, reference)
        ends_alike = same(reference.get("error", self.result["error"]), self.result["error"])
        for key in ("calls", "draws", "log") if ends_alike or not self._trace.error else ():
            if len(theirs.get(key, ())) > (made := len(self.result.get(key) or ())):
                return self._at(last._replace(key=key, position=made), reference)
        if not ends_alike:
            endings = _ending(reference["error"]), _ending(self.result["error"], self._trace.error)
            thrower = self._open[-1][1] if self._open else None
            return self._placed(Divergence("how the run ends", *endings), thrower)
        for steps, one, other in differences(theirs.get("values", self.result["values"]), self.result["values"]):
            if len(steps) == 2:
                name = self._trace.values[int(steps[0])].name
                return Divergence(f"the final {steps[1]} of the variable {name!r}", spelled(one), spelled(other))
        return None

    def _in_order(self) -> Iterator[_Point]:
        counts, last_pull = Counter[str](), None
        for _, kind, _, value in self._trace.events:
            running = self._open[-1][1] if self._open else None
            if key := {"log": "log", "draw": "draws"}.get(kind) or (isinstance(value, Call) and "calls"):
                yield _Point(key, counts[key], running, last_pull)
                counts[key] += 1
            if isinstance(value, Call):
                self._open.append((counts["calls"] - 1, value))
                last_pull = None
            elif kind == "end" and running:
                number, _ = self._open.pop()
                yield _Point("pulled", number, running, None)
                last_pull = running if running.kind == "pull" else None

    def _sides(self, reference: Mapping[str, Any], event: _Point) -> list[Any]:
        lists = reference[event.key], self.result[event.key]
        return [items[event.position] if event.position < len(items) else ABSENT for items in lists]

    def _at(self, event: _Point, reference: Mapping[str, Any]) -> Divergence:
        sides, running = self._sides(reference, event), event.running
        theirs, ours = (self._worded(event.key, side) for side in sides)
        if sides[0] in (ABSENT, None) and reference.get("error"):
            theirs += f"; the run {_ending(reference['error'])}"
        if event.key == "pulled" and running:
            what = f"the value given to {self._name(running.caller)}.{running.port}"
        elif event.key == "log" and event.position < len(self._trace.set_up_log):
            what = f"log line {event.position + 1}, during set-up"
        else:
            what = {"log": "log line", "calls": "call", "draws": "random draw"}[event.key] + f" {event.position + 1}"
        if pull := event.last_pull:
            what += f", after pulling {pull.port} from {self._name(pull.task)}.{pull.method} (&{pull.task})"
        return self._placed(Divergence(what, theirs, ours), running)

    def _worded(self, key: str, item: Any) -> str:
        match key, item:
            case "log", {"level": level, "message": message}:
                return spelled(message) if level == "log" else f"{level} {spelled(message)}"
            case "calls", {"kind": kind, "task": int(task), "method": method}:
                return f"{'pulls' if kind == 'pull' else 'runs'} {self._name(task)}.{method} (&{task})"
            case "pulled", [value_type, value]:
                return f"{value_type} {spelled(value)}"
        return spelled(item)

    def _placed(self, divergence: Divergence, call: Call | None) -> Divergence:
        if call is None:
            return divergence
        task = self._task(call.task)
        line = task.line if task else None
        return divergence._replace(node=self._name(call.task), port=call.method, task=call.task, line=line)

    def _task(self, file_id: int) -> Task | None:
        return next((task for task in self._graph.stored if task.file_id == file_id and isinstance(task, Task)), None)

    def _name(self, file_id: int) -> str:
        if (task := self._task(file_id)) is None:
            return "a task that the file lacks"
        title = task.node.title if task.node else ""
        return task.class_name if title in ("", "Node", task.class_name) else f"{task.class_name} {spelled(title)}"


def pulled(trace: GraphTrace) -> list[Any]:
    """What each call gave, if it was a pull that returned."""
    given: list[Any] = []
    under_way: list[tuple[Any, int]] = []
    for kind, task, value in triples(trace.all_emitted()):
        if isinstance(value, Call):
            under_way.append((task, len(given)))
            given.append(None)
        elif kind == "end":
            while under_way:  # Past the calls whose exception a task caught.
                callee, number = under_way.pop()
                if callee == task:
                    given[number] = _as_recorded(value)
                    break
    return given


def _as_recorded(content: tuple[ValueType, Any] | None) -> Sequence[Any] | None:
    """A cell's type and value, as a recording holds them."""
    if content is None:
        return None
    value_type, held = content
    if isinstance(held, Vector2 | Vector3):
        held = [float_to_json(number) for number in held.astuple()]
    elif isinstance(held, list):
        held = list(map(_as_recorded, held))
    elif value_type not in SLOTS:
        held = None
    return [value_type.label, float_to_json(held) if isinstance(held, float) else held]


def _ending(error: Any, thrown: Thrown | None = None) -> str:
    match error:
        case None:
            return "finishes"
        case {"type": name, "phase": phase}:
            return (
                f"throws {name}{' during set-up' if phase == 'create' else ''}{f': {thrown.detail}' if thrown else ''}"
            )
    return spelled(error)
