"""The behaviour assets and variables that nothing uses. Whatever might be a use counts as one."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema.asset import MAIN_FILE_ID
from unity_bridge.project.meta import guid_in, meta_path, read_guid
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import references
from unity_bridge.usage.assets import folder_guids, loadable
from unity_bridge.usage.behaviours import Behaviour, Occurrence, read_behaviour
from unity_bridge.usage.places import offsets
from unity_bridge.usage.sources import Source, binary_has_guid, binary_has_text, paths_under, read_all
from unity_bridge.usage.use import Use, shown
from unity_bridge.usage.variables import Variables

_ONLY_WORDS = bytes(byte if byte > 127 or byte == ord("_") or chr(byte).isalnum() else 32 for byte in range(256))
_ESCAPE = re.compile(rb"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|[nrt])")
# From a line's first quote to its last, so that no nesting hides a literal; and what can become a name at run time.
_CSHARP_TEXT = re.compile(rb'@\$?"(?:[^"]|"")*+"[^\n]*|"[^\n]*"|nameof\([^)]*\)|\benum\s[^{;]*\{[^}]*')
_FRAGMENT = re.compile(rb'["}]([^"{}\n]+)(?=["{])')
_PIECE_STARTS = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=\D)(?=\d)|(?<=[\W_])|(?=[\W_])")
_QUOTED_VALUE = re.compile(rb""": ("[^"]*+"|'[^']*+')""")
_LONGEST_NAME = 255
_PROSE_AND_SHADERS = (".md", ".shader", ".hlsl", ".cginc", ".compute")


class Unused(NamedTuple):
    found: list[Use]
    checked: int
    """How many behaviour assets were under the paths."""


def unused(paths: Sequence[StrPath], project: Project | None) -> Unused:
    """Lists the unused assets and variables under the paths. Their users are looked for in the whole project."""
    if project is None:
        raise BridgeError(
            "this is not inside a Unity project, so there is no way to tell what is unused",
            path=paths[0] if paths else None,
            help="a project has the folders Assets and ProjectSettings",
        )
    # Other projects may use what a package holds.
    asked = {path for path in paths_under(paths or [project.root], project) if _is_in_assets(path, project)}
    everything = paths_under([project.root], project)
    variables, texts = Variables(project), {}
    assets: list[_Asset] = []
    idle: list[_Variable] = []
    for source in read_all(path for path in everything if path.lower().endswith(".asset")):
        if asset := read_behaviour(source, project):
            found = list(variables.occurrences(asset))
            texts[source.path] = _other_strings(asset, found)
            if source.path in asked:
                idle += _idle_variables(asset, found)
                assets += _unless_loadable(asset, project)
    checked = len(asked.intersection(texts))
    if not assets and not idle:
        return Unused([], checked)
    mentions = _Mentions(chain(*(each.words() for each in assets), *(each.words() for each in idle)))
    for text in texts.values():
        mentions.add_text(text)
    for source in read_all(path for path in everything if path not in texts):
        if source.form == "unread":
            message = f"cannot tell what is unused without this file: {source.data.decode()}"
            raise BridgeError(message, path=shown(source.path))
        if source.form == "binary":
            idle = [each for each in idle if not binary_has_text(source.data, each.use.object)]
            assets = [each for each in assets if not any(binary_has_guid(source.data, guid) for guid in each.guids)]
        else:
            mentions.add_file(source)
    candidates: list[_Asset | _Variable] = [*assets, *idle]
    return Unused(sorted(each.use for each in candidates if not each.may_be_among(mentions)), checked)


class _Variable(NamedTuple):
    use: Use
    file_id: int

    def words(self) -> list[bytes]:
        """The words to search for: its fileID, and then the words of its name."""
        return [b"%d" % abs(self.file_id), *self.use.object.encode(errors="replace").translate(_ONLY_WORDS).split()]

    def may_be_among(self, mentions: "_Mentions") -> bool:
        """Whether another file refers to it, a string has its name, or the C# may put that name together."""
        (file_id, *words), name = self.words(), self.use.object
        pieces = (piece for cut in _PIECE_STARTS.finditer(name) for piece in (name[: cut.start()], name[cut.end() :]))
        return file_id in mentions.words or mentions.words >= set(words) or not mentions.fragments.isdisjoint(pieces)


class _Asset(NamedTuple):
    use: Use
    guids: set[str]
    """Its own GUID and those of its folders, since a folder can be Addressable."""
    literals: set[str]
    """The string literals with which C# could find it."""

    def words(self) -> list[bytes]:
        return [spelling.encode() for guid in self.guids for spelling in (guid, guid.upper())]

    def may_be_among(self, mentions: "_Mentions") -> bool:
        file_name = Path(self.use.path).name.encode(errors="replace")
        is_named = not self.literals.isdisjoint(mentions.fragments) or any(file_name in path for path in mentions.paths)
        return is_named or not mentions.words.isdisjoint(self.words())


def _is_in_assets(path: str, project: Project) -> bool:
    return path.lower().endswith(".asset") and (project.asset_path(path) or "").startswith("Assets/")


def _other_strings(asset: Behaviour, found: list[Occurrence]) -> bytes:
    """The asset's strings and the fileIDs that it refers to in other files, without its own variables' names."""
    texts = {each.name for each in found if each.kind == "string"}
    texts |= {to["fileID"] for entry in asset.file for _, to in references(entry.fields) if "guid" in to}
    return "\n".join(texts).encode(errors="replace")


def _idle_variables(asset: Behaviour, found: list[Occurrence]) -> list[_Variable]:
    """The variables that their own asset does not use."""
    used = {each.name for each in found if each.kind == "use"}
    idle = [each for each in found if each.kind == "variable" and each.name not in used]
    return [_Variable(use, each.entry.file_id) for use, each in zip(asset.uses(idle), idle, strict=True)]


def _unless_loadable(asset: Behaviour, project: Project) -> list[_Asset]:
    """A list with the asset, or an empty one if a game can load it by name or it has no GUID to search for."""
    path, model = Path(asset.path), asset.model
    if (guid := read_guid(meta_path(path))) is None or any(loadable(path)):
        return []
    use = Use(shown(asset.path), asset.file[MAIN_FILE_ID].line, "asset", model.name, type(model).__name__)
    folders = [folder.as_posix() for folder in Path(project.asset_path(path) or "").parents[:-2]]
    literals = {path.stem, f"t:{model.script.short_name}", *folders, *(f"{folder}/" for folder in folders)}
    return [_Asset(use, {guid, *folder_guids(path)}, literals)]


class _Mentions:
    """The words in a project's strings. One pass gathers them, however many names are asked about."""

    def __init__(self, wanted: Iterable[bytes]) -> None:
        self._wanted = set(wanted)
        self.words: set[bytes] = set()
        """The wanted words that were found."""
        self.fragments: set[str] = set()
        """The literals of the C#, cut where they interpolate."""
        self.paths: set[bytes] = set()
        """The text that leads up to each `.asset`."""

    def add_file(self, source: Source) -> None:
        data = source.data
        if source.form == "csharp":
            text = b"\n".join(_CSHARP_TEXT.findall(data))
            self.fragments.update(piece.decode(errors="replace") for piece in _FRAGMENT.findall(_unescaped(text)))
            self.add_text(text)
        elif source.form == "meta":
            others = data.replace((guid_in(data) or "guid").encode(), b"", 1)
            self.words |= self._wanted.intersection(re.findall(rb"\b[0-9a-f]{32}\b", others))
        elif source.form == "unity":
            # A field's name is no mention, but a word before a colon in a quoted string is.
            self.add_text(b"\n".join([data.replace(b": ", b"_ "), *_QUOTED_VALUE.findall(data)]))
        elif not source.path.lower().endswith(_PROSE_AND_SHADERS):
            self.add_text(data)

    def add_text(self, text: bytes) -> None:
        # A backslash may start an escape, or be part of a Windows path.
        for spelling in {text, _unescaped(text)} if b"\\" in text else [text]:
            self.words |= self._wanted.intersection(spelling.translate(_ONLY_WORDS).split())
            ends = (at + len(b".asset") for at in offsets(spelling, b".asset"))
            self.paths.update(b" ".join(spelling[max(0, end - _LONGEST_NAME) : end].split()) for end in ends)


def _unescaped(text: bytes) -> bytes:
    def character(escape: re.Match[bytes]) -> bytes:
        return chr(int(escape[escape.lastindex], 16)).encode(errors="replace") if escape.lastindex else b" "

    return _ESCAPE.sub(character, text) if b"\\" in text else text
