"""Built-in nodes whose settings do not do what they seem to."""

import math
from collections.abc import Iterator

from pyruntime.behavior3 import NodeSpec
from pyruntime.behavior3.javascript import is_truthy
from unity_bridge.structure.rules import Finding, Severity, rule
from unity_bridge.systems.behavior3.rules.outcomes import SETTINGS, endless_repeaters, is_repeater, setting
from unity_bridge.systems.behavior3.rules.survey import Survey, at_node, named


@rule("BHV010", "max-time-zero", Severity.ERROR)
def max_time_zero(survey: Survey) -> Iterator[Finding]:
    """A MaxTime has a `maxTime` of 0, or none, so behavior3js refuses to load the tree.

    A new MaxTime in the editor starts with 0. It stops the load even when it is unconnected.
    """
    return _refused(survey, "MaxTime", "the milliseconds that the child may take")


@rule("BHV011", "limiter-zero", Severity.ERROR)
def limiter_zero(survey: Survey) -> Iterator[Finding]:
    """A Limiter has a `maxLoop` of 0, or none, so behavior3js refuses to load the tree."""
    return _refused(survey, "Limiter", "a number above 0")


@rule("BHV012", "limiter-never-limits", Severity.WARNING)
def limiter_never_limits(survey: Survey) -> Iterator[Finding]:
    """A Limiter never limits: it lets its child run any number of times.

    Each completion of the child closes the Limiter, and opening it again zeroes its count. With a negative `maxLoop` it
    always fails, without visiting the child.
    """
    for node in survey.nodes:
        if node.name == "Limiter" and node.built_in and _is_set(node):
            effect = "never limits its child" if setting(node) > 0 else "always fails, and never visits its child"
            yield Finding(at_node(node), f"{named(node)} {effect}", "count in the blackboard with a custom decorator")


@rule("BHV013", "endless-repeater", Severity.ERROR)
def endless_repeater(survey: Survey) -> Iterator[Finding]:
    """An unbounded repeater is over a child that never gives RUNNING or a status that ends the loop, so the game hangs.

    A repeater loops within one tick, and a new one in the editor is unbounded. A custom node may give any status. If
    the loop could only end by a custom condition giving RUNNING or ERROR, this is a warning.
    """
    if likely := endless_repeaters(survey, conditions_answer_at_once=True):
        certain = set(endless_repeaters(survey, conditions_answer_at_once=False))
        for node in likely:
            message = f"{named(node)} is unbounded and its child always completes at once, so the tick never ends"
            advice = "set maxLoop, or put a Wait below it; a finished root starts again on the next tick anyway"
            yield Finding(at_node(node), message, advice, None if node in certain else Severity.WARNING)


@rule("BHV014", "repeats-zero-times", Severity.WARNING)
def repeats_zero_times(survey: Survey) -> Iterator[Finding]:
    """A repeater has a `maxLoop` of 0, so it never visits its child.

    behavior3js 0.1.0, which the editor bundles, takes 0 as unbounded instead.
    """
    for node in survey.connected:
        if is_repeater(node) and setting(node) == 0:
            message = f"{named(node)} has a maxLoop of 0, so its child never runs"
            yield Finding(at_node(node, "properties", "maxLoop"), message, "set it above 0, or to -1 for no bound")


@rule("BHV015", "setting-not-a-number", Severity.WARNING)
def setting_not_a_number(survey: Survey) -> Iterator[Finding]:
    """A built-in node's setting is text that is not a number, such as `2s` or `1,5`.

    Every comparison with it is false: a Wait never ends, a MaxTime never expires, and a repeater skips its child.
    """
    for node in survey.nodes:
        if node.name in SETTINGS and node.built_in and isinstance(value := setting(node), float) and math.isnan(value):
            key = SETTINGS[node.name]
            message = f"the {key} of {named(node)} is {node.properties[key]!r}, which is not a number"
            yield Finding(at_node(node, "properties", key), message, "write a plain number; times are in milliseconds")


@rule("BHV016", "values-in-parameters", Severity.WARNING)
def values_in_parameters(survey: Survey) -> Iterator[Finding]:
    """A node has values in `parameters`, where older editors put them and where behavior3js 0.2 does not look.

    A Wait whose time is only there waits 0 ms.
    """
    for node in survey.nodes:
        if isinstance(parameters := node.data.get("parameters"), dict):
            ignored = [key for key, value in parameters.items() if node.properties.get(key) != value]
            if ignored:
                message = f"{named(node)} has {', '.join(ignored)} in `parameters`, which is never read"
                read = f"; a {node.name} reads {SETTINGS[node.name]}" if node.built_in and node.name in SETTINGS else ""
                yield Finding(at_node(node, "parameters"), message, f"move the values to `properties`{read}")


@rule("BHV017", "null-properties", Severity.ERROR)
def null_properties(survey: Survey) -> Iterator[Finding]:
    """A built-in composite, decorator or Wait has null as its `properties`, so behavior3js throws as it loads."""
    for node in survey.nodes:
        if node.read_from_null:
            message = f"the properties of {named(node)} are null, so the tree does not load"
            yield Finding(at_node(node, "properties"), message, "write {} instead")


@rule("BHV018", "link-in-properties", Severity.ERROR)
def link_in_properties(survey: Survey) -> Iterator[Finding]:
    """A built-in node has a property named `children` or `child`, which behavior3js takes for a link to a node.

    It then throws as it loads the tree or ticks that node.
    """
    for node in survey.nodes:
        if key := node.link_in_properties:
            message = f"the property {key} of {named(node)} is taken for a link"
            yield Finding(at_node(node, "properties", key), message, "rename the property")


def _is_set(node: NodeSpec) -> bool:
    return is_truthy(node.properties.get(SETTINGS[node.name]))


def _refused(survey: Survey, name: str, wanted: str) -> Iterator[Finding]:
    key = SETTINGS[name]
    for node in survey.nodes:
        if node.name == name and node.built_in and not _is_set(node):
            fault = f"a {key} of 0" if node.properties.get(key) == 0 else f"no {key}"
            message = f"{named(node)} has {fault}, so the tree does not load"
            yield Finding(at_node(node, "properties", key), message, f"set {key} to {wanted}")
