"""Gives a generated asset the variables that the user's twins rely on, as in `run["gold"]`."""

from collections.abc import Collection
from contextlib import suppress

from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, Serialized
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ILayer, Value
from pyruntime.vars.variables import OFFSETS
from unity_bridge.project.project import Project
from unity_bridge.structure.exploring.explorer import constants_in
from unity_bridge.validation.behaviour_files import load_if_model
from unity_bridge.validation.discovery import discover_models


class GameVariables:
    """The variables that the user's classes name, in a field or in code, where the project's assets use them."""

    def __init__(self, project: Project | None, classes: Collection[type[Serialized]]) -> None:
        self._variables: dict[str, Value] = {}
        self._fields: dict[type[Serialized], dict[str, str]] = {cls: {} for cls in classes if not is_built_in(cls)}
        """For each class, the variable that each of its fields was seen to name."""
        for path in discover_models([project.root]) if project and self._fields else ():
            with suppress(BridgeError):  # It only suggests variables, so a damaged asset does no harm.
                if isinstance(model := load_if_model(path, project), ILayer):
                    self._learn_from(model)

    def declare_in(self, model: Asset) -> None:
        """Adds the variables to a sample, and makes the fields name them."""
        assert isinstance(model, ILayer)
        parts = model.objects()
        for file_id, like in enumerate(self._variables.values(), max(part.file_id or 0 for part in parts) + 1):
            if not model.find_variable(like.name):
                model.values.append(value := Value.of(like.name, like.value))
                value.type, value.file_id = like.type, file_id
        for part in parts:
            for field, name in self._fields.get(type(part), {}).items():
                setattr(part, field, name)

    def _learn_from(self, model: ILayer) -> None:
        variables = {name: value for name, value in model.bound_variables().items() if value.type in OFFSETS}
        for part in (part for part in model.owned_objects() if type(part) in self._fields):
            for name in sorted(variables.keys() & constants_in(part)):
                self._variables.setdefault(name, variables[name])
            for field in part.settings():
                if isinstance(name := getattr(part, field.name), str) and name in variables:
                    self._fields[type(part)].setdefault(field.name, name)
