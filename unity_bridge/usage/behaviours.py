"""Reads a behaviour asset, so that a use in it is named after its node, state or option."""

import contextlib
from typing import NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.schema import Serialized
from pyruntime.schema.asset import links
from pyruntime.vars import ILayer, Value
from unity_bridge.assets.origin import unity_file
from unity_bridge.project.project import Project
from unity_bridge.structure.wording import class_name
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject
from unity_bridge.usage.places import field_text
from unity_bridge.usage.sources import Source
from unity_bridge.usage.use import Kind, Use, shown
from unity_bridge.validation.behaviour_files import model_in


class Occurrence(NamedTuple):
    """A name or a GUID in a behaviour asset."""

    name: str
    kind: Kind
    entry: UnityObject
    steps: FieldPath
    is_text: bool = True
    """False for a reference to a variable's object, as a condition has."""


class Behaviour(NamedTuple):
    """A graph, state machine, tree or dialog."""

    path: str
    file: UnityFile
    model: ILayer

    def borrows_variables(self) -> bool:
        """Whether it refers to a variable in another file, whose name it cannot see."""
        targets = (target for entry in self.model.objects() for _, target in links(entry))
        return any(isinstance(target, Value) and target.external_ref for target in targets)

    def uses(self, found: list[Occurrence]) -> list[Use]:
        stored = {entry.file_id: entry for entry in self.model.stored}
        names = self._element_names() if any(each.kind != "variable" for each in found) else {}
        path, uses = shown(self.path), []
        for each in found:
            part = stored[each.entry.file_id]
            if isinstance(part, Value) and each.kind == "variable":
                name, detail = each.name, part.type.label
            else:
                name = names.get(part) or part.name or class_name(part)
                detail = field_text(part.script.short_name, each.steps)
            uses.append(Use(path, each.entry.locate(*each.steps)[0], each.kind, name, detail))
        return uses

    def _element_names(self) -> dict[Serialized, str]:
        names: dict[Serialized, str] = {}
        for element in system_of(self.model).describe(self.model).elements:
            for part in (element.source, *element.parts):
                if isinstance(part, Serialized):
                    names[part] = element.name or element.label
        for owner in self.model.owned_objects():
            for declared, part in links(owner):
                if owner in names and not declared.back:
                    names.setdefault(part, names[owner])
        return names


def read_behaviour(source: Source, project: Project | None) -> Behaviour | None:
    """The asset in a file, if it is one of a system's. Raises if the file is damaged, and may have been one."""
    if not source.path.lower().endswith(".asset"):
        return None
    if source.form == "unread":
        raise BridgeError(f"cannot read the file: {source.data.decode()}", path=shown(source.path))
    model = model_in(source.data, shown(source.path), project)
    return Behaviour(source.path, file, model) if isinstance(model, ILayer) and (file := unity_file(model)) else None


def readable_behaviour(source: Source, project: Project | None) -> Behaviour | None:
    """As `read_behaviour`, but gives None for a damaged asset, which is then searched as plain text."""
    with contextlib.suppress(BridgeError):
        return read_behaviour(source, project)
    return None
