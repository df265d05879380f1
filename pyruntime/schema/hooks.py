"""A hook under another spelling is never called, so the base's behaviour would run in its place without a word."""

from types import FunctionType

from pyruntime.errors import BridgeError
from pyruntime.schema.scripts import is_built_in


def refuse_misspelt_hooks(cls: type) -> None:
    """Refuses a method such as `Update` or `on_update` in a class that does not override `update`."""
    members = {name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()}
    methods = {name: member for name, member in members.items() if _is_plain_method(member) and name[0] != "_"}
    hooks = {_plain(name): name for name, method in methods.items() if is_built_in(method) and _takes_a_run(method)}
    for name, method in methods.items():
        if not is_built_in(method) and (hook := hooks.get(_plain(name))):
            raise BridgeError(
                f"nothing calls {cls.__name__}.{name}; did you mean {hook!r}?",
                help="if it is a helper, start its name with an underscore",
            )


def _is_plain_method(member: object) -> bool:
    """A graph task's handlers go by their marks, and not by their names."""
    return isinstance(member, FunctionType) and not hasattr(member, "handlers")


def _takes_a_run(method: FunctionType) -> bool:
    return method.__code__.co_varnames[1:2] in (("run",), ("tick",))


def _plain(name: str) -> str:
    return name.lower().replace("_", "").removeprefix("on")
