"""Which Python class stands for which C# script."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.registry import Registry

if TYPE_CHECKING:
    from pyruntime.schema.records import Serialized

CS_FILE_ID = 11500000


class Script(NamedTuple):
    """A C# class as a file refers to it. Either the GUID or the full `name` may be unknown, and then is empty."""

    guid: str = ""
    file_id: int = CS_FILE_ID
    name: str = ""

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def __str__(self) -> str:
        return self.name or self.guid or "(no script)"


_by_guid: "Registry[tuple[str, int], type[Serialized]]" = Registry("classes by GUID")
_by_name: "Registry[str, type[Serialized]]" = Registry("classes by name")


def register(cls: "type[Serialized]") -> None:
    script = cls.script
    if script.guid:
        if not re.fullmatch("[0-9a-f]{32}", script.guid):
            raise BridgeError(f"{cls.__name__}: a GUID is 32 lower-case hex digits, not {script.guid!r}")
        taken = _by_guid.get((script.guid, script.file_id))
        # A class of the same name is the same class declared again, as in a notebook.
        if taken and (taken.__name__ != cls.__name__ or is_built_in(taken)):
            raise BridgeError(f"{cls.__name__} has the GUID of {taken.__module__}.{taken.__name__}: {script.guid}")
        _by_guid.add((script.guid, script.file_id), cls, cls.__module__)
    _by_name.add(script.name, cls, cls.__module__)


def is_built_in(code: Callable[..., object]) -> bool:
    """Whether a class or function is this package's, and not a user's. The placeholder for an unknown script is too."""
    return code.__module__.startswith("pyruntime.")


def class_of(script: Script) -> "type[Serialized] | None":
    """The class declared with this GUID or, unless that would pair two different GUIDs, with this name."""
    if found := _by_guid.get((script.guid, script.file_id)):
        return found
    if (found := _by_name.get(script.name)) and not (found.script.guid and script.guid):
        return found
    found = _by_name.get(script.short_name)
    return found if found and not found.script.guid else None


def declared_classes() -> "list[type[Serialized]]":
    return list(dict.fromkeys([*_by_guid.snapshot().values(), *_by_name.snapshot().values()]))
