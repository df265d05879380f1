"""The versions of a graph, state machine, tree or dialog."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import Serialized
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.schema.scripts import class_of, is_built_in
from pyruntime.vars import ILayer
from unity_bridge.assets.reader import main_class, read_asset, script_of
from unity_bridge.changes.matching import have_ids_shifted, match
from unity_bridge.changes.merge.checks import errors_in
from unity_bridge.changes.merge.identities import fresh_ids, renumbered
from unity_bridge.changes.merge.parts import Dispute, PartMerge
from unity_bridge.changes.merge.unity_text import joined
from unity_bridge.changes.merge.unity_versions import UnityVersions
from unity_bridge.changes.merge.versions import Source, Versions
from unity_bridge.project.instances import guid, mapping
from unity_bridge.project.project import Project
from unity_bridge.structure.items import asset_items
from unity_bridge.structure.merging import MergeRules, Parts, Sides
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.systems import system_of
from unity_bridge.systems.vars.merging import LayerRules
from unity_bridge.unityyaml import FieldPath, UnityFile
from unity_bridge.usage.places import strings

if TYPE_CHECKING:
    from unity_bridge.changes.merge.wording import Names
    from unity_bridge.structure.scene_names import ProjectAssets


def read_layer(file: UnityFile) -> ILayer | None:
    """None if the file is no system's. A user's own subclass of the asset is known by the objects in it."""
    if (cls := main_class(file)) is None:
        modules = {f"pyruntime.{system}": guid for system, guid in ASSET_SYSTEMS.items()}
        for module in modules:
            import_module(module)
        classes = filter(None, (class_of(script_of(entry)) for entry in file.objects))
        homes = (".".join(each.__module__.split(".")[:2]) for each in classes)
        if not (script := next((modules[home] for home in homes if home in modules), None)) or MAIN_FILE_ID not in file:
            return None
        file = file.copy()
        main = file[MAIN_FILE_ID]
        main.fields = main.fields | {"m_Script": mapping(main.fields.get("m_Script")) | {"guid": script}}
        cls = main_class(file)
    model = read_asset(file) if cls and cls.system else None
    return model if isinstance(model, ILayer) else None


class AssetVersions(UnityVersions):
    """Every object is parsed, as the result is validated whole."""

    def __init__(self, models: list[ILayer], sources: Sequence[Source], path: StrPath | None) -> None:
        self._models = models
        self._verdicts: dict[str, dict[str, bool]] = {}
        super().__init__(sources, path)

    def lift(self) -> None:
        make_rules = system_of(self._models[0]).merge_rules
        self.rules = rules = make_rules() if make_rules else MergeRules()
        self.texts = Sides(self.texts.base, self._with_ids_of_base(1), self._with_ids_of_base(2))
        names = [{value.element_id: value.name for value in model.values if value} for model in self._models]
        self._former_names = {
            name: side.get(id) for side in names[1:] for id, name in names[0].items() if name not in side.values()
        }
        if self._former_names and isinstance(rules, LayerRules):
            self._find_name_fields(names)
            rules.name_keys = {script: {key for key in keys if keys[key]} for script, keys in self._verdicts.items()}
        base = rules.lift(self.texts.base, self._models[0], None)
        self.sides = Sides(base, *(rules.lift(self.texts[at], self._models[at], base) for at in (1, 2)))
        self.tell_new_parts_apart()
        self.texts = Sides(*map(renumbered, self.texts, self.new_ids))

    def check(self, merge: PartMerge) -> list[Dispute]:
        return [*self._possible_uses(merge), *Versions.check(self, merge)]

    def errors(self, data: bytes) -> list[Diagnostic]:
        file = UnityFile.from_bytes(data)
        try:
            return errors_in(data, file, read_layer(file))
        except BridgeError as error:
            return errors_in(data, file, error=error)

    def names(self, version: int, assets: "ProjectAssets") -> "Names":
        from unity_bridge.changes.merge.wording import ElementNames

        return ElementNames(self._models[version], self.sides[version], self.new_ids[version], assets)

    def _with_ids_of_base(self, version: int) -> Parts:
        """Where a script has built a side anew, its fileIDs say nothing, and its objects are paired as `diff` does."""
        base, parts = self.texts.base, self.texts[version]
        is_rebuilt = min(len(base), len(parts)) > 2 and base.keys() & parts.keys() == {str(MAIN_FILE_ID)}
        own_items = system_of(self._models[0]).items  # Only these have ids that can shift.
        if not is_rebuilt and not own_items:
            return parts
        old, new = map(own_items or asset_items, (self._models[0], self._models[version]))
        if not is_rebuilt and not have_ids_shifted(old, new):
            return parts
        ids = {to: id for id, to in match(old, new).items() if id in base and to in parts}
        displaced = [id for id in parts if id in base and id not in ids]
        seed = repr([parts[id].text for id in displaced])
        ids |= fresh_ids(displaced, {id for side in self.texts for id in side}, self.rules, seed)
        parts = renumbered(parts, {id: to for id, to in ids.items() if id != to})
        parts = {id: parts[id] for id in [*(id for id in base if id in parts), *parts]}
        data = joined(self._directives, {id: (part.kind, part.text or b"") for id, part in parts.items()}, self.style)
        self._models[version] = read_layer(UnityFile.from_bytes(data)) or self._models[version]
        return parts

    def _find_name_fields(self, names: list[dict[str, str]]) -> None:
        """Which fields of the user's scripts name a variable: those that the C# looks up, or that a rename changed."""
        from unity_bridge.project.csharp.lookups import variable_fields

        project = Project.find(self.path)
        for script in {entry.script.guid for entry in self._users_objects()}:
            self._verdicts[script] = {}
            with suppress(BridgeError):
                self._verdicts[script] = variable_fields(project.scripts, script) if project else {}
        for side, own in zip(self.texts[1:], names[1:], strict=True):
            renames = {(name, own[id]) for id, name in names[0].items() if own.get(id, name) != name}
            for id, part in self.texts.base.items() if renames else ():
                if id in side and (script := guid(part.fields.get("m_Script"))) in self._verdicts:
                    now = dict(strings(side[id].fields))
                    for steps, text in strings(part.fields):
                        if (text, now.get(steps)) in renames and (key := _last_key(steps)) != "m_Name":
                            self._verdicts[script].setdefault(key, True)

    def _users_objects(self) -> Iterator[Serialized]:
        stored = (entry for model in self._models for entry in model.stored)
        return (entry for entry in stored if entry.unknown or not is_built_in(type(entry)))

    def _possible_uses(self, merge: PartMerge) -> Iterator[Dispute]:
        """A new text in a user's script that is a renamed variable's old name. Only the C# could say if it is a use."""
        for id in merge.touched if self._verdicts else ():
            part = merge.merged.get(id)
            if part and (verdicts := self._verdicts.get(guid(part.fields.get("m_Script")))) is not None:
                for steps, text in strings(part.fields):
                    key, new_name = _last_key(steps), self._former_names.get(text)
                    if not new_name or key in (*verdicts, "m_Name", "title", "fileID"):
                        continue
                    if self._is_named(merge.merged, new_name) and not self._renamer_has(id, steps, text, new_name):
                        message = f"{key} is `{text}`, which may mean the variable that is now named {new_name}"
                        yield Dispute("error", id, key, message)

    def _is_named(self, parts: Parts, name: str) -> bool:
        return any((unique := self.rules.unique(part)) and unique[0] == name for part in parts.values())

    def _renamer_has(self, id: str, steps: FieldPath, text: str, new_name: str) -> bool:
        renamers = (side for side in self.sides[1:] if id in side and self._is_named(side, new_name))
        return any((steps, text) in strings(side[id].fields) for side in renamers)


def _last_key(steps: FieldPath) -> str:
    return next(step for step in reversed(steps) if isinstance(step, str))
