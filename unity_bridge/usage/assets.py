"""Who refers to a file or a script, and how a game could load a file without a reference."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from unity_bridge import files
from unity_bridge.project.meta import guid_in, meta_path, read_guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import FieldPath
from unity_bridge.usage.behaviours import Occurrence, readable_behaviour
from unity_bridge.usage.places import Labels, UnityText, lines_at, offsets, strings
from unity_bridge.usage.sources import Source, binary_has_guid
from unity_bridge.usage.use import Kind, Use, shown

_LOADED_BY_NAME = ("resources", "streamingassets", "editor default resources")
_BUNDLE = re.compile(rb"^ *assetBundleName: *(\S[^\r\n]*)", re.MULTILINE)
_REPEAT_THE_SOURCE = ("m_CorrespondingSourceObject", "m_PrefabParentObject")


class SoughtFile(NamedTuple):
    guid: str
    path: Path | None = None


class FileSearch:
    def __init__(self, target: SoughtFile, project: Project | None) -> None:
        self._guid, self._project, self._labels = target.guid, project, Labels(project)
        self._needles = {target.guid.encode(), target.guid.upper().encode()}
        self._path, self._asset_path, self._class, self._in_code = target.path, "", "", None
        self._folders: set[str] = set()
        if path := target.path:
            self._asset_path = (project and project.asset_path(path)) or ""
            self._class = path.stem if path.suffix == ".cs" else ""
            stem, ending = (re.escape(text.encode(errors="replace")) for text in (path.stem, path.suffix))
            literal = rb'%b(?<=["/]%b)(?:%b)?"' % (stem, stem, ending)
            self._in_code = re.compile(rb"%b(?<!\w%b)\b" % (stem, stem) if self._class else literal)
            self._folders = folder_guids(path)

    def search(self, source: Source) -> Iterator[Use]:
        data = source.data
        if source.form == "binary":
            yield from [Use(shown(source.path), 0, "binary")] if binary_has_guid(data, self._guid) else []
        elif source.form == "unity":
            if hits := offsets(data, *self._needles, *self._other_needles(data)):
                yield from self._in_unity_file(source, hits)
        elif source.form == "csharp":
            is_own = self._class and Path(source.path) == self._path
            named = [] if is_own or not self._in_code else [hit.start() for hit in self._in_code.finditer(data)]
            uses = lines_at(source, sorted(offsets(data, *self._needles) + named), "code")
            yield from (use for use in uses if not use.detail.startswith("//"))
        elif hits := offsets(data, *self._needles):
            is_own = source.form == "meta" and guid_in(data) == self._guid
            yield from () if is_own else lines_at(source, hits, "reference")
        elif source.form == "text" and self._asset_path:
            yield from lines_at(source, offsets(data, self._asset_path.encode(errors="replace")), "string")

    def _in_unity_file(self, source: Source, hits: list[int]) -> Iterable[Use]:
        if not (asset := readable_behaviour(source, self._project)):
            return UnityText(source, self._labels).uses(hits, self._classify)
        texts = ((entry, steps, text) for entry in asset.file for steps, text in strings(entry.fields))
        return asset.uses(
            [
                Occurrence(text, kind, entry, steps)
                for entry, steps, text in texts
                if (kind := self._classify(steps, text))
            ]
        )

    def _other_needles(self, data: bytes) -> list[bytes]:
        """More text to search for: the GUID of an Addressable folder, and a `[SerializeReference]` class name."""
        texts = [*self._folders] if b"m_SerializeEntries" in data else []
        texts += [f"class: {self._class},"] if self._class else []
        return [text.encode(errors="replace") for text in texts]

    def _classify(self, steps: FieldPath, text: str) -> Kind | None:
        if len(text) >= len(self._guid) and self._guid in text.lower():
            # An instance names its prefab again in each override, and in each object that stands in for one of its own.
            is_override = steps[0] == "m_Modification" and "objectReference" not in steps and steps[-1] != "value"
            return None if is_override or steps[0] in _REPEAT_THE_SOURCE else "reference"
        if text in self._folders and steps[-1] == "m_GUID":
            return "loadable"
        return "string" if text and text == self._class and steps[-2:] == ("type", "class") else None


def loadable(path: Path) -> Iterator[Use]:
    """The ways in which a game could load the file by name: from a folder such as Resources, or an AssetBundle."""
    for place in _imported_as(path):
        if place != path and place.name.lower() in _LOADED_BY_NAME:
            yield Use(shown(str(path)), 0, "loadable", detail=f"it is in a {place.name} folder")
        if bundle := _BUNDLE.search(files.read_or_empty(meta_path(place))):
            name = bundle[1].decode(errors="replace").strip()
            yield Use(shown(str(path)), 0, "loadable", detail=f"it is in the AssetBundle {name}")


def folder_guids(path: Path) -> set[str]:
    return {guid for folder in _imported_as(path)[1:] if (guid := read_guid(meta_path(folder)))}


def _imported_as(path: Path) -> list[Path]:
    """The file, and the folders around it up to the top of its project or package."""
    places = [path]
    for folder in path.parents:
        if not folder.name or files.exists(folder / "ProjectSettings") or files.exists(folder / "package.json"):
            break
        places.append(folder)
    return places
