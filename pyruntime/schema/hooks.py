"""Catches a misspelt hook, which would never be called: the base's behaviour would silently run instead."""

from collections.abc import Iterator
from types import CodeType, FunctionType

from pyruntime.errors import BridgeError
from pyruntime.schema.scripts import is_built_in


def refuse_misspelt_hooks(cls: type) -> None:
    """Refuses a method such as `Update`, `on_update` or `udpate` that nothing calls, unless `update` is there too."""
    methods = [(base, name, member) for base in cls.__mro__ for name, member in vars(base).items() if _is_plain(member)]
    hooks = {name: method for _, name, method in methods if is_built_in(method) and _takes_a_run(method)}
    own = [(base, name, method) for base, name, method in methods if not is_built_in(method)]
    called = {name for _, _, method in own for name in _names_used(method.__code__)}
    for base, name, method in own:
        if name in hooks or name in called or name.startswith("_"):
            continue
        for hook, original in hooks.items():
            is_overridden = any(hook in vars(other) for other in cls.__mro__[: cls.__mro__.index(base) + 1])
            takes_the_same = method.__code__.co_argcount == original.__code__.co_argcount
            given, wanted = _letters(name), _letters(hook)
            if not is_overridden and (given == wanted or (takes_the_same and _is_typo(given, wanted))):
                raise BridgeError(
                    f"nothing calls {cls.__name__}.{name}; did you mean {hook!r}?",
                    help="if it is a helper, start its name with an underscore",
                )


def _is_plain(member: object) -> bool:
    """Whether it is a method that goes by its name. A graph task's handlers go by their marks."""
    return isinstance(member, FunctionType) and not hasattr(member, "handlers")


def _takes_a_run(method: FunctionType) -> bool:
    return method.__code__.co_varnames[1:2] in (("run",), ("tick",)) and not method.__name__.startswith("_")


def _names_used(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_used(constant)


def _letters(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("on")


def _is_typo(given: str, wanted: str) -> bool:
    """Whether letters changed places, or one was added, dropped or changed. Not the first, since `pick` is a word."""

    def shortened(word: str) -> set[str]:
        return {word[:at] + word[at + 1 :] for at in range(1, len(word) + 1)}

    return sorted(given) == sorted(wanted) or not shortened(given).isdisjoint(shortened(wanted))
