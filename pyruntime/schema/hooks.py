"""A misspelt hook is never called, so the base's behaviour would run in its place without a word."""

from collections.abc import Iterator
from types import CodeType, FunctionType

from pyruntime.errors import BridgeError, closest
from pyruntime.schema.scripts import is_built_in


def refuse_misspelt_hooks(cls: type) -> None:
    """Refuses a method that the class never uses, and that is named much like a hook that it does not override."""
    methods = {name: member for base in reversed(cls.__mro__) for name, member in _methods(base)}
    hooks = {_plain(name): name for name, method in methods.items() if is_built_in(method) and _takes_a_run(method)}
    used = {name for method in methods.values() for name in _names_in(method.__code__)}
    used.update(name for base in cls.__mro__[1:] for name in vars(base))
    for name, method in _methods(cls):
        if name in used or name[0] == "_" or method.__code__.co_argcount < 2 or hasattr(method, "handlers"):
            continue
        # The first letter tells `restart` and `send` from slips for `start` and `end`.
        if alike := closest(_plain(name), (hook for hook in hooks if hook[0] == _plain(name)[:1]), cutoff=0.8):
            raise BridgeError(
                f"nothing calls {cls.__name__}.{name}; did you mean {hooks[alike]!r}?",
                help="if it is a helper, start its name with an underscore",
            )


def _methods(cls: type) -> Iterator[tuple[str, FunctionType]]:
    return ((name, member) for name, member in vars(cls).items() if isinstance(member, FunctionType))


def _takes_a_run(method: FunctionType) -> bool:
    return method.__code__.co_varnames[1:2] in (("run",), ("tick",)) and not hasattr(method, "handlers")


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("on")


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
