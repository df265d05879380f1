"""Declares rules and keeps their registry. A rule is a function whose annotations say what it looks at."""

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
    """A declared rule: the arguments of `rule`, and the function as `check`."""

    code: str
    name: str
    severity: Severity
    check: Callable[..., Iterable[Finding]]
    by_name_only: bool = False

    @property
    def documentation(self) -> str:
        """The function's docstring, which `--explain` prints."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        """The first paragraph of the documentation, on one line."""
        return " ".join(self.documentation.split("\n\n")[0].split())


declared: Registry[str, Rule] = Registry("rules")
analyses: Registry[type, Callable[..., None]] = Registry("analyses")
"""The `__init__` of each class that is marked `@analysis`."""


def rule(code: str, name: str, severity: Severity, *, by_name_only: bool = False) -> Callable[[CheckT], CheckT]:
    """Declares the decorated function as a rule. It yields `Finding`s, and `--explain` prints its docstring.

    Annotate each parameter with what it takes: a model class such as `Graph`, `UnityFile`, `Project`, `Site`, or a
    class marked `@analysis`. The rule runs on each file for which all of them exist.

    Args:
        code: Capital letters and then digits, such as `STU001`.
        name: Lower-case words joined by hyphens, such as `debug-log`.
        severity: The severity of its findings, unless a finding gives its own.
        by_name_only: Shows its findings only when it is selected by its name or its whole code.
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
    """Declares the decorated class as facts that several rules share. It is created once for each file.

    Args:
        cls: A class whose `__init__` is annotated as a rule's parameters are.
    """
    analyses.add(cls, cls.__init__, cls.__module__)  # type: ignore[misc]
    return cls


@lru_cache(maxsize=1024)
def wants(function: Callable[..., Any]) -> tuple[type, ...]:
    """Returns the classes with which the parameters of a rule, or of an analysis's `__init__`, are annotated."""
    hints = typing.get_type_hints(function)
    hints.pop("return", None)
    if not hints or not all(isinstance(hint, type) for hint in hints.values()):
        raise BridgeError(f"annotate each parameter of {function.__qualname__} with a class, such as Graph")
    return tuple(hints.values())
