"""Transitions that never fire, or not when they seem to."""

from collections.abc import Iterator

from pyruntime.hfsm import ITimedState
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.systems.hfsm.rules.machine import DeadReason, Machine, TransitionInfo, is_immediate, is_instant

_NO_EXIT_TIME = "turn off Has Exit Time"


def _never(machine: Machine, cause: DeadReason, reason: str, help: str) -> Iterator[Finding]:
    for info in machine.dead(cause):
        message = f"{info.label} never fires: it waits for its exit time, but {info.source.label!r} {reason}"
        yield Finding(at(info.transition, "has_exit_time"), message, help)


@rule("HSM010", "exit-time-without-state", Severity.WARNING)
def exit_time_without_state(machine: Machine) -> Iterator[Finding]:
    """A transition from Any, or from a node with no state, has an exit time, so it never fires.

    Such a node never finishes and its ratio stays 0. The editor creates nodes with no state, and transitions with Has
    Exit Time on, so this is what a first machine does.
    """
    yield from _never(machine, DeadReason.FROM_ANY, "is the Any node, which never runs", _NO_EXIT_TIME)
    remedy = f"{_NO_EXIT_TIME}, or give the node a state"
    yield from _never(machine, DeadReason.STATELESS, "has no state that could finish", remedy)


@rule("HSM011", "timer-never-finishes", Severity.WARNING)
def timer_never_finishes(machine: Machine) -> Iterator[Finding]:
    """A transition waits for a timed state that loops or has a negative duration, so it never fires."""
    yield from _never(machine, DeadReason.LOOP, "loops", f"{_NO_EXIT_TIME} or Loop")
    yield from _never(machine, DeadReason.NEGATIVE_DURATION, "has a negative duration", "make the duration positive")


@rule("HSM012", "group-never-finishes", Severity.WARNING)
def group_never_finishes(machine: Machine) -> Iterator[Finding]:
    """A transition waits for a group that cannot finish, so it never fires.

    A group finishes when it enters its exit node, when it has no current node, or when one of its services finishes.
    """
    remedy = f"add a transition to the group's exit node, or {_NO_EXIT_TIME}"
    return _never(machine, DeadReason.ENDLESS_GROUP, "never reaches an exit node", remedy)


@rule("HSM013", "weightless-transition", Severity.WARNING)
def weightless_transition(machine: Machine) -> Iterator[Finding]:
    """A transition's weight is 0 or less, so it never fires. A transition made by a script starts with weight 0."""
    for info in machine.transitions:
        if not info.transition.weight > 0:
            message = f"{info.label} never fires: its weight is {info.transition.weight:g}"
            yield Finding(at(info.transition, "weight"), message, "set the weight to 1")


@rule("HSM014", "any-always-fires", Severity.WARNING)
def any_always_fires(machine: Machine) -> Iterator[Finding]:
    """A transition from Any has no condition, so it restarts its target on every update and nothing else runs."""
    for info in _from_any(machine):
        if not info.transition.conditions:
            yield Finding(at(info.transition, "conditions"), f"{info.label} fires on every update", "add a condition")


@rule("HSM015", "transition-never-tested", Severity.WARNING)
def transition_never_tested(machine: Machine) -> Iterator[Finding]:
    """The root or an exit node has transitions, which a run never reads."""
    for info in machine.dead(DeadReason.FROM_EXIT):
        yield Finding(
            at(info.transition),
            f"{info.label} never fires: {info.source.label!r} is the exit node of group {info.group.label!r}",
            "start the transition at the group itself, with an exit time of 1",
        )
    for node, parent in machine.parents.items():
        if parent is None and node.transitions:
            yield Finding(at(node, "transitions"), "the root's transitions are never read", "move them to the Any node")


@rule("HSM016", "any-restarts-target", Severity.NOTE)
def any_restarts_target(machine: Machine) -> Iterator[Finding]:
    """A transition from Any restarts its target on every update for as long as its conditions hold.

    A trigger holds for four updates, so it starts the target four times.
    """
    for info in _from_any(machine):
        if info.transition.conditions and info.transition.node is not info.group.exit and not info.leaves_group:
            yield Finding(
                at(info.transition, "conditions"),
                f"{info.label} fires again on every update while its conditions hold",
                "have the target clear the variable, or start the transition at particular nodes",
            )


@rule("HSM017", "beaten-transition", Severity.NOTE)
def beaten_transition(machine: Machine) -> Iterator[Finding]:
    """A transition always loses to one with no conditions. The greatest weight wins, and the first wins a tie."""
    for info in machine.transitions:
        if rival := info.beaten_by:
            yield Finding(
                at(info.transition, "weight"),
                f"{info.label} never fires: {rival.label_from(info.source)} has no conditions and always wins",
                "give the other one a condition or an exit time, or this one a greater weight",
            )


@rule("HSM018", "misleading-exit-time", Severity.NOTE)
def misleading_exit_time(machine: Machine) -> Iterator[Finding]:
    """An exit time does not mean what its number suggests.

    Above 1 it is the same as 1. A fraction means "on finish" for a group, whose ratio is always 0, and "at once" for a
    state that finishes on its first update. A looping state can step over a fraction and start again.
    """
    for info in machine.transitions:
        if not info.dead and not is_immediate(info.transition) and (meaning := _meaning(info)):
            message = f"the exit time {info.transition.exit_time:g} of {info.label} {meaning}"
            yield Finding(at(info.transition, "exit_time"), message, f"use 1, or {_NO_EXIT_TIME}")


@rule("HSM019", "contradictory-conditions", Severity.WARNING)
def contradictory_conditions(machine: Machine) -> Iterator[Finding]:
    """A transition's conditions contradict each other, as `hp > 50 and hp < 20` do, so it never fires."""
    for info in machine.dead(DeadReason.CONTRADICTION):
        message = f"{info.label} never fires: its conditions cannot all hold"
        yield Finding(at(info.transition, "conditions"), message, "correct the conditions, or delete the transition")


def _meaning(info: TransitionInfo) -> str:
    exit_time, state = info.transition.exit_time, info.source.state
    if exit_time >= 1:
        return "is the same as 1" if exit_time > 1 else ""
    if info.source.is_group:
        return "means when the group finishes"
    if is_instant(state):
        return "means at once"
    return "can be stepped over by the loop" if type(state) is ITimedState and state.loop else ""


def _from_any(machine: Machine) -> Iterator[TransitionInfo]:
    return (
        info
        for info in machine.transitions
        if info.source is info.group.any and not info.dead and is_immediate(info.transition)
    )
