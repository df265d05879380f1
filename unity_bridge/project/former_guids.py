"""Tells a new script from one whose `.meta` was lost, by finding what still uses an old GUID."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pyruntime.errors import BridgeError
from pyruntime.schema.scripts import CS_FILE_ID, Script, class_of, is_built_in
from unity_bridge import files
from unity_bridge.project.csharp.serialization import serialized_fields
from unity_bridge.project.csharp.syntax import Declaration
from unity_bridge.project.csharp.tasks import read_task
from unity_bridge.project.instances import guid
from unity_bridge.project.meta import read_guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import Fields, UnityFile

_SCRIPT = re.compile(rb"m_Script: \{fileID: %d,\s+guid: ([0-9a-f]{32})" % CS_FILE_ID)
_LAST_OF_HEADER = "m_EditorClassIdentifier"


def former_guids(project: Project, declaration: Declaration, twins: Sequence[Path]) -> dict[str, Path]:
    """Each GUID that no file has and that may have been this script's, with a file that holds it. Likeliest first."""
    found: dict[str, Path] = {}
    for traces in (_in_twins(declaration, twins), _left_behind(project, declaration), _in_assets(project, declaration)):
        for old, path in traces:
            if _is_lost(project, declaration, old):
                found.setdefault(old, path)
    return found


def _is_lost(project: Project, declaration: Declaration, script_guid: str) -> bool:
    cls = class_of(Script(script_guid))
    is_anothers = cls and is_built_in(cls) and cls.script.name != declaration.name
    return not is_anothers and not project.path_of(script_guid, ".cs")


def _in_twins(declaration: Declaration, twins: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    heading = rf"class {re.escape(declaration.short_name)}_?\([^)]*\bguid *= *[\"']([0-9a-f]{{32}})"
    for twin in twins:
        yield from ((old.decode(), twin) for old in re.findall(heading.encode(), files.read_bytes(twin)))


def _left_behind(project: Project, declaration: Declaration) -> Iterator[tuple[str, Path]]:
    """The `.meta` of a script that was moved without it."""
    for meta in map(Path, project.guids.files(f"{declaration.path.name}.meta")):
        if meta.stem == declaration.path.name and (old := read_guid(meta)):
            yield old, meta


def _in_assets(project: Project, declaration: Declaration) -> list[tuple[str, Path]]:
    likeness, scored = _Likeness(project, declaration), []
    for path in map(Path, project.guids.files(".asset")):
        try:
            data = files.read_bytes(path)
            used = map(bytes.decode, set(_SCRIPT.findall(data)))
            lost = {old for old in used if _is_lost(project, declaration, old)}
            objects = UnityFile.from_bytes(data).objects if lost else []
        except BridgeError:
            continue  # What cannot be read tells nothing.
        for entry in objects:
            if (old := guid(entry.fields.get("m_Script"))) in lost and (score := likeness.score(entry.fields)):
                scored.append((-score, old, path))
    return [(old, path) for _, old, path in sorted(scored)]


class _Likeness:
    """Guesses whether a saved object is of a class. It errs towards yes, which only makes the user choose."""

    def __init__(self, project: Project, declaration: Declaration) -> None:
        root, task = project.scripts.lineage(declaration).root, read_task(project.scripts, declaration)
        fields = serialized_fields(project.scripts, declaration)
        self._name, self._title = declaration.short_name, task.title if task else None
        self._inherited = {field.key for field in root.fields().values()} if root else set()
        self._own = {*fields, *(old for former in fields.values() for old in former)}

    def score(self, fields: Fields) -> int:
        """How closely the saved fields fit the class, from 0 for not at all to 4."""
        named = re.split("[:.]", str(fields.get(_LAST_OF_HEADER, "")))[-1]
        if self._name in (named, fields.get("m_Name")) or (self._title and fields.get("title") == self._title):
            return 4
        keys = list(fields)
        saved = set(keys[keys.index(_LAST_OF_HEADER) + 1 :] if _LAST_OF_HEADER in keys else keys)
        own = saved - self._inherited
        # Fields may have been added or removed since the object was saved.
        if not self._inherited <= saved or 2 * len(own & self._own) < len(own):
            return 0
        return 3 if own == self._own else 2 if own else 1
