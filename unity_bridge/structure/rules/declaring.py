"""The rules that there are. A rule is a function whose annotations say what it wants to look at."""

import re
import typing
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from pyruntime.errors import BridgeError
from pyruntime.registry import Registry
from unity_bridge.structure.rules.findings import Finding, Severity

CheckT = TypeVar("CheckT", bound=Callable[..., Iterable[Finding]])
ClassT = TypeVar("ClassT", bound=type)


class Rule(NamedTuple):
    code: str
    name: str
    severity: Severity
    check: Callable[..., Iterable[Finding]]
    by_name_only: bool = False

    @property
    def documentation(self) -> str:
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return " ".join(self.documentation.split("\n\n")[0].split())


declared: Registry[str, Rule] = Registry("rules")
analyses: Registry[type, Callable[..., None]] = Registry("analyses")
"""Each with its `__init__`."""


def rule(code: str, name: str, severity: Severity, *, by_name_only: bool = False) -> Callable[[CheckT], CheckT]:
    """Declares a rule. The function yields `Finding`s, and its docstring is its reference page.

    Each parameter is annotated with what it takes: a model class such as `Graph`, `UnityFile`, `Project`, `Site`,
    or an `analysis`. The rule runs on the files that have all of them. One that is `by_name_only` shows its
    findings only when it is selected by its name or whole code.
    """

    def declare(check: CheckT) -> CheckT:
        if not re.fullmatch(r"[A-Z]+[0-9]+", code) or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
            raise BridgeError(f"a rule needs a code such as ABC001 and a name such as long-title, not {code}, {name}")
        for other in declared.snapshot().values():
            # The same code and name is the same rule declared again, as in a notebook.
            if (other.code == code) != (other.name == name):
                raise BridgeError(f"the rule {code} {name} clashes with {other.code} {other.name}")
        declared.add(code, Rule(code, name, Severity(severity), check, by_name_only), check.__module__)
        return check

    return declare


def analysis(cls: ClassT) -> ClassT:
    """Marks a class that holds facts for several rules. It is made once for a file; `__init__` asks as a rule does."""
    analyses.add(cls, cls.__init__, cls.__module__)  # type: ignore[misc]
    return cls


@lru_cache(maxsize=1024)
def wants(function: Callable[..., Any]) -> tuple[type, ...]:
    hints = typing.get_type_hints(function)
    hints.pop("return", None)
    if not hints or not all(isinstance(hint, type) for hint in hints.values()):
        raise BridgeError(f"annotate each parameter of {function.__qualname__} with a class, such as Graph")
    return tuple(hints.values())
