"""A custom node's arguments and its `properties` are two forms of the same settings."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pyruntime.errors import BridgeError

if TYPE_CHECKING:
    from pyruntime.behavior3.nodes import BaseNode

_IDENTITY = ("id", "name", "title", "description")
_STRUCTURE = ("self", "children", "child", "properties")  # A property of such a name must not reach `__init__`.


def as_arguments(cls: "type[BaseNode]", properties: dict[str, Any]) -> dict[str, Any]:
    """Each property that `__init__` takes by keyword, and all of them as `settings` or `properties`."""
    takes_any, named, required = _parameters(cls.__init__)
    reserved = {*_STRUCTURE, *(name for name, key in cls.property_keys.items() if name != key)}
    given = {
        key: value
        for key, value in properties.items()
        if (key in named or (takes_any and key not in _IDENTITY)) and key not in reserved
    }
    given |= dict.fromkeys({"settings", "properties"}.intersection(named), properties)
    given |= dict.fromkeys(required & {"children", "child"})
    if absent := sorted(required - given.keys()):
        raise BridgeError(
            f"{cls.__name__} needs {', '.join(map(repr, absent))}, which a node in the file lacks",
            help="add the property in the editor, or give the argument a default",
        )
    return given


def as_properties(cls: "type[BaseNode]", by_position: tuple[Any, ...], by_name: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that `__init__` names and that JSON can hold, so that a saved node loads as it was made."""
    named = _parameters(cls.__init__)[1]
    given = dict(zip(named, by_position, strict=False)) | {key: by_name[key] for key in named if key in by_name}
    for whole in ("settings", "properties"):
        given |= settings if isinstance(settings := given.pop(whole, None), Mapping) else {}
    not_settings = {*_IDENTITY, *_STRUCTURE, *cls.property_keys}
    return {key: value for key, value in given.items() if key not in not_settings and _is_json(value)}


@lru_cache(maxsize=1024)
def _parameters(init: Callable[..., None]) -> tuple[bool, list[str], set[str]]:
    """Whether `__init__` takes any keyword, the ones that it names, and the ones that it needs."""
    from inspect import signature  # Slow to import, and built-in nodes do without it.

    parameters = list(signature(init).parameters.values())[1:]
    named = [one for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
    takes_any = any(one.kind == one.VAR_KEYWORD for one in parameters)
    return takes_any, [one.name for one in named], {one.name for one in named if one.default is one.empty}


def _is_json(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_json(item) for key, item in value.items())
    return all(map(_is_json, value)) if isinstance(value, list | tuple) else isinstance(value, str | int | float | None)
