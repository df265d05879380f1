"""Runs the selected rules, and gives each the arguments that its annotations ask for."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.structure.rules import declaring as registry
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.structure.rules.findings import Finding, Severity
from unity_bridge.validation.rules.files import RULE_FAILED, RuleError
from unity_bridge.validation.settings import Selection


class _Subjects(dict[type, Any]):
    """What rules can ask for, by class. An analysis is made when it is first asked for."""

    def __init__(self, given: tuple[object, ...]) -> None:
        self._given, self._analyses = given, registry.analyses.snapshot()

    def __missing__(self, cls: type) -> Any:
        self[cls] = None
        if initializer := self._analyses.get(cls):
            arguments = self.arguments(initializer)
            self[cls] = arguments and cls(*arguments)
        else:
            self[cls] = next((subject for subject in self._given if isinstance(subject, cls)), None)
        return self[cls]

    def arguments(self, function: Callable[..., Any]) -> list[Any] | None:
        arguments = []
        for cls in registry.wants(function):
            if (subject := self[cls]) is None:
                return None
            arguments.append(subject)
        return arguments


def run_rules(selection: Selection, *given: object) -> Iterator[tuple[Rule, Finding]]:
    """What the selected rules find, notes too. A rule that fails does not stop the others."""
    subjects = _Subjects(given)
    for rule in _selected(selection, tuple(registry.declared.snapshot().values())):
        try:
            if arguments := subjects.arguments(rule.check):
                for finding in rule.check(*arguments) or ():
                    yield rule, finding._replace(severity=Severity(finding.severity or rule.severity))
        except Exception as error:
            cause = error.message if isinstance(error, BridgeError) else f"{type(error).__name__}: {error}"
            # Whatever is selected, a rule that could not run must not pass for one that found nothing.
            failure = registry.declared[RULE_FAILED]
            yield from [(failure, finding) for finding in failure.check(RuleError(f"{rule.name} failed: {cause}"))]


@lru_cache(maxsize=64)
def _selected(selection: Selection, rules: tuple[Rule, ...]) -> list[Rule]:
    return [rule for rule in rules if selection.includes(rule)]
