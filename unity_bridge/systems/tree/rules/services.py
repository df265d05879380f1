"""Services that never tick, or tick at the wrong time."""

from collections.abc import Iterator

from pyruntime.dotnet import float32
from pyruntime.tree import FAILED, RUNNING
from pyruntime.tree.model import class_name
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.tree.rules.flow import TreeFlow
from unity_bridge.systems.vars.checks import is_predictable


@rule("TRE020", "timeout-ignores-result", Severity.WARNING)
def timeout_ignores_result(flow: TreeFlow) -> Iterator[Finding]:
    """A tree's `Timeout` has a `timeoutResult` other than Failed. The C# never reads it, and always fails."""
    for node, timeout in flow.timeouts:
        if timeout.timeout_result != FAILED:
            message = f"the Timeout on {node.label!r} gives Failed, not {timeout.timeout_result.label}"
            yield Finding(at(timeout, "timeout_result"), message, "set it to Failed, and put the node under a Convert")


@rule("TRE021", "timeout-below-period", Severity.WARNING)
def timeout_below_period(flow: TreeFlow) -> Iterator[Finding]:
    """A `Timeout` is shorter than the time between its ticks, so it fires late.

    With the default `ticksPerSecond` of 1, no timeout fires before 1 s.
    """
    for node, timeout in flow.timeouts:
        limit, rate = min(timeout.timeout_time_min, timeout.timeout_time_max), timeout.ticks_per_second
        if rate > 0 and limit < float32(1 / rate):
            message = f"the Timeout of {limit:g} s on {node.label!r} cannot fire before {1 / rate:g} s"
            yield Finding(at(timeout, "ticks_per_second"), message, "raise ticksPerSecond")


@rule("TRE022", "timeout-ends-nothing", Severity.WARNING)
def timeout_ends_nothing(flow: TreeFlow) -> Iterator[Finding]:
    """No ancestor acts on a `Timeout`'s failure, so its node is never ended and goes on running.

    The tree then reports Failed in the frames in which the service ticks, and Running between them.
    """
    for node, timeout in flow.timeouts:
        if FAILED not in flow.acted_on.get(node, [FAILED]) and RUNNING in flow.task_results[node]:
            message = f"{node.label!r} goes on running after its Timeout, since nothing above it ends it"
            yield Finding(at(timeout), message, "put it under a Repeat, or before another child of a Selector")


@rule("TRE023", "service-on-instant-task", Severity.WARNING)
def service_on_instant_task(flow: TreeFlow) -> Iterator[Finding]:
    """A service is on a node whose task is never Running, such as a condition or `Fail`, so it never ticks.

    It still starts and ends, and a `Timeout` still draws a random number. That may be all that a service of the
    project's own is for, so there it is only a note.
    """
    for node, service in flow.services:
        if RUNNING not in flow.task_results[node]:
            message = f"the {class_name(service)} on {node.label!r} never ticks, since that task finishes at once"
            severity = None if is_predictable(service) else Severity.NOTE
            yield Finding(at(service), message, "move it to a node that takes time", severity)


@rule("TRE024", "bad-tick-rate", Severity.WARNING)
def bad_tick_rate(flow: TreeFlow) -> Iterator[Finding]:
    """A service's `ticksPerSecond` is 0, so it never ticks, or is negative, so it ticks in every frame.

    With a negative rate a `Timeout` counts backwards, and never reaches a positive limit.
    """
    for node, service in flow.services:
        if (rate := service.ticks_per_second) <= 0:
            effect = "ticks in every frame, with a negative period" if rate else "never ticks"
            message = f"the {class_name(service)} on {node.label!r} {effect}"
            yield Finding(at(service, "ticks_per_second"), message, "set ticksPerSecond to 1 or more")
