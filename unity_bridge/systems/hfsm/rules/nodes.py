"""States, services and variables that do nothing, or not what they say."""

from collections.abc import Iterator

from pyruntime.hfsm import ITimedState, Timeout
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.hfsm.rules.machine import Machine, is_instant
from unity_bridge.systems.vars.checks import is_predictable, lacks_source, repeats
from unity_bridge.systems.vars.condition_rules import Conditions


@rule("HSM020", "timeout-ignores-bounds", Severity.WARNING)
def timeout_ignores_bounds(machine: Machine) -> Iterator[Finding]:
    """The Timeout service ignores its minimum and maximum time.

    It starts counting at the time that it should count to, so every tick finishes the node. A leaf finishes on its
    first update, and a group after `1 / ticksPerSecond` seconds.
    """
    for node in machine.parents:
        for service in node.services:
            if type(service) is Timeout:
                yield Finding(
                    at(service, "timeout_time_min"),
                    f"the Timeout on {node.label!r} ignores its minimum and maximum time",
                    "use a timed state, with a transition whose exit time is 1",
                )


@rule("HSM021", "service-on-instant-state", Severity.WARNING)
def service_on_instant_state(machine: Machine) -> Iterator[Finding]:
    """A leaf's state finishes on every update, so its services start and end but never tick."""
    for node in machine.parents:
        if any(node.services) and is_instant(node.state) and node not in machine.idle_any:
            yield Finding(
                at(node, "services"),
                f"the services of {node.label!r} never tick, as its state finishes at once",
                "move them to the group, or use a state that keeps running",
            )


@rule("HSM022", "state-on-any", Severity.WARNING)
def state_on_any(machine: Machine) -> Iterator[Finding]:
    """The Any node has a state or services, which never run, as nothing leads to it."""
    for node in machine.idle_any:
        if node.state or any(node.services):
            field = "state" if node.state else "services"
            message = f"{node.label!r} is the Any node and is never entered, so nothing uses its {field}"
            yield Finding(at(node, field), message, "use another node, or put services on the group")


@rule("HSM023", "unreachable-state", Severity.WARNING)
def unreachable_state(machine: Machine) -> Iterator[Finding]:
    """No transition that can fire leads to a node from its group's default or Any node.

    Only a call of `Play` can start it. If your game does that, ignore this rule for the file.
    """
    for node in machine.unreachable:
        yield Finding(at(node, "title"), f"{node.label!r} is never entered", "add a transition to it, or delete it")


@rule("HSM024", "untested-variable", Severity.NOTE)
def untested_variable(machine: Machine, conditions: Conditions) -> Iterator[Finding]:
    """No condition tests a variable. Machines with their own states or services are exempt: those may read it."""
    if all(is_predictable(part) for _, part in machine.parts):
        tested = {use.name for use in conditions.uses}
        for name, value in conditions.variables.items():
            if name not in tested:
                yield Finding(
                    at(value, "m_Name"), f"no condition tests {name!r}", "delete it, unless the game reads it"
                )


@rule("HSM025", "zero-duration", Severity.NOTE)
def zero_duration(machine: Machine) -> Iterator[Finding]:
    """A timed state has duration 0. Its ratio is NaN until some time passes, and then it finishes."""
    for node in machine.parents:
        if type(node.state) is ITimedState and node.state.duration == 0:
            yield Finding(at(node.state, "duration"), f"{node.label!r} lasts 0 seconds", "set its duration")


@rule("HSM026", "duplicate-state-title", Severity.NOTE)
def duplicate_state_title(machine: Machine) -> Iterator[Finding]:
    """Two nodes of a group have one title, so `Play` finds only the first."""
    for group in machine.groups:
        for _, node, first in repeats((node for node in group.children if not node.unknown), lambda node: node.label):
            if node is not first:
                yield Finding(at(node, "title"), f"group {group.label!r} has two nodes {node.label!r}", "rename one")


@rule("HSM027", "state-without-source", Severity.NOTE)
def state_without_source(machine: Machine) -> Iterator[Finding]:
    """The script of a state or a service was not found. If Unity lacks it too, the object loads as null.

    The node then has no state or, for a service, building the machine throws. Where the project proves that the script
    is missing, that is reported as an error of its own.
    """
    for node, part in machine.parts:
        if lacks_source(part):
            kind, effect = ("state", "the node has none") if part is node.state else ("service", "the build throws")
            message = f"the script of the {kind} on {node.label!r} was not found; without it {effect}"
            yield Finding(at(part, "m_Script"), message, "validate the file inside the project that has the script")
