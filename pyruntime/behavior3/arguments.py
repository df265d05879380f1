"""A custom node's arguments and its `properties` are two forms of the same settings."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pyruntime.behavior3.nodes import BaseNode, InitCall
from pyruntime.errors import BridgeError

if TYPE_CHECKING:
    from inspect import Signature

_IDENTITY = ("id", "name", "title", "description")
_STRUCTURE = ("self", "children", "child", "properties")  # A property of such a name must not reach `__init__`.
_NO_SETTINGS = (*_IDENTITY, *_STRUCTURE)


def as_arguments(cls: type[BaseNode], properties: dict[str, Any]) -> dict[str, Any]:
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


def as_properties(node: BaseNode) -> tuple[dict[str, Any], list[str]]:
    """The properties that would load as this node, and the names of the settings that no property can stand for."""
    if node.init_call is None:
        return node.properties, []
    cls, as_made = type(node), node.init_call.attributes
    given, lost = ({}, []) if node.source else _given_settings(cls, node.init_call)
    settings = node.properties | {
        key: value for key, value in given.items() if node.properties.get(key) is cls.properties.get(key)
    }
    for key in {*_parameters(cls.__init__)[1], *settings}.intersection(as_made).difference(_NO_SETTINGS):
        if (value := vars(node).get(key)) is not as_made[key]:
            # What `__init__` made of an argument cannot be worked back.
            lost += [key] if settings.get(key, as_made[key]) != as_made[key] else []
            settings[key] = value
    lost += [key for key, value in settings.items() if value is not node.properties.get(key) and not _is_json(value)]
    return node.properties | {key: value for key, value in settings.items() if key not in lost}, lost


def _given_settings(cls: type[BaseNode], init_call: InitCall) -> tuple[dict[str, Any], list[str]]:
    """The arguments that are settings, and the names of those that could not be passed by keyword."""
    bound = _signature(cls.__init__).bind_partial(None, *init_call.by_position).arguments
    given = dict(list(bound.items())[1:]) | init_call.by_name
    for whole in ("settings", "properties"):
        given |= settings if isinstance(settings := given.pop(whole, None), Mapping) else {}
    no_settings = {*_NO_SETTINGS, *cls.property_keys}
    given = {key: value for key, value in given.items() if key not in no_settings and not _is_link(value)}
    return given, [key for key in given if key in bound and key not in _parameters(cls.__init__)[1]]


@lru_cache(maxsize=1024)
def _parameters(init: Callable[..., None]) -> tuple[bool, list[str], set[str]]:
    """Whether `__init__` takes any keyword, the ones that it names, and the ones that it needs."""
    parameters = list(_signature(init).parameters.values())[1:]
    named = [one for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
    takes_any = any(one.kind == one.VAR_KEYWORD for one in parameters)
    return takes_any, [one.name for one in named], {one.name for one in named if one.default is one.empty}


@lru_cache(maxsize=1024)
def _signature(init: Callable[..., None]) -> "Signature":
    from inspect import signature  # Slow to import, and built-in nodes do without it.

    return signature(init)


def _is_link(value: Any) -> bool:
    return any(isinstance(item, BaseNode) for item in (value if isinstance(value, list | tuple) else [value]))


def _is_json(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return False
    return True
