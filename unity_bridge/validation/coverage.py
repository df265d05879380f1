"""Which rules have had their full say on a file. Only for those does no finding mean no fault."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

from unity_bridge.structure import rules as registry
from unity_bridge.structure.rules import Rule
from unity_bridge.structure.site import Site
from unity_bridge.validation.inspection import Outcome
from unity_bridge.validation.settings import Selection

_RULE_FAILED = "UNI000"
_OF_READING = ("UNI001", "UNI002", "UNI003")


class Coverage(NamedTuple):
    selection: Selection
    kind: str
    is_complete: bool
    """Whether the file and its `.meta` could be read, and no rule failed."""
    has_unchecked_guids: bool
    is_narrowed: bool
    """Whether the caller left out rules that the config has."""

    @classmethod
    def of(cls, outcome: Outcome, selection: Selection, *, is_narrowed: bool) -> Self:
        is_complete = outcome.is_readable and all(entry.code != _RULE_FAILED for entry in outcome.diagnostics)
        return cls(selection, outcome.kind, is_complete, bool(outcome.unchecked), is_narrowed)

    def settles(self, rule: Rule, *, of_meta: bool) -> bool:
        if not self.is_complete:
            return False
        if rule.code == _RULE_FAILED:  # It does not tell which rule failed, and that may be one that was left out.
            return not self.is_narrowed
        was_read = self.kind in ("checked", "script") or (self.kind == "binary" and rule.code in _OF_READING)
        ran = (of_meta or was_read) and self.selection.includes(rule) and self.selection.shows(rule, None)
        return ran and not (self.has_unchecked_guids and _can_ask_about_guids(rule.check))


def _can_ask_about_guids(function: Callable[..., Any]) -> bool:
    return any(
        cls is Site or (cls in registry.analyses and _can_ask_about_guids(registry.analyses[cls]))
        for cls in registry.wants(function)
    )
