"""Where a variable is declared and used, and what else spells its name."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from pyruntime.errors import closest
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ILayer, Value
from unity_bridge.project.project import Project
from unity_bridge.unityyaml import FieldPath, references
from unity_bridge.usage.behaviours import Behaviour, Occurrence, readable_behaviour
from unity_bridge.usage.places import Labels, UnityText, lines_at, strings
from unity_bridge.usage.sources import Source, binary_has_text, read_all
from unity_bridge.usage.use import Kind, Use, shown


class Variables:
    def __init__(self, project: Project | None) -> None:
        self.project, self._labels = project, Labels(project)
        self._fields_of = cache(self._read_fields)

    def occurrences(self, asset: Behaviour, only: str | None = None) -> Iterator[Occurrence]:
        """Every string of the asset, and every reference to one of its variables. `only` picks those of one name."""
        declared = {value.name for value in asset.model.values if value and not value.external_ref}
        values = {str(part.file_id): part.name for part in asset.model.stored if isinstance(part, Value)}
        for part in asset.model.stored:
            entry = asset.file[part.file_id or 0]
            for steps, text in strings(entry.fields):
                if (only is None or text == only) and steps[-1] != "fileID":
                    kind = self._kind(asset.model, part, steps) if text in declared else "string"
                    yield Occurrence(text, kind, entry, steps)
            for steps, reference in references(entry.fields):
                name = None if "guid" in reference else values.get(reference["fileID"])
                if name is not None and only in (None, name) and (part is not asset.model or steps[0] != "values"):
                    yield Occurrence(name, "use", entry, steps, is_text=False)

    def search(self, source: Source, name: str) -> list[Use]:
        """Every use of the name in one file. A damaged asset is searched as text."""
        if source.form == "binary":
            return [Use(shown(source.path), 0, "binary")] if binary_has_text(source.data, name) else []
        if not (hits := hits_of(source, name)):
            return []
        if source.form != "unity":
            return list(lines_at(source, hits, "code" if source.form == "csharp" else "string"))
        if asset := readable_behaviour(source, self.project):
            return asset.uses(list(self.occurrences(asset, name)))
        return list(UnityText(source, self._labels).uses(hits, lambda _, text: "string" if text == name else None))

    def _kind(self, model: ILayer, part: Serialized, steps: FieldPath) -> Kind:
        if isinstance(part, Value):
            return "variable" if steps == ("m_Name",) else "string"
        is_custom = part.unknown or not is_built_in(type(part))
        verdicts = self._fields_of(part.script.guid) if is_custom and len(steps) == 1 else {}
        return "use" if verdicts.get(str(steps[0]), steps[-1] == model.variable_key) else "string"

    def _read_fields(self, guid: str) -> dict[str, bool]:
        from unity_bridge.project.csharp.lookups import variable_fields  # Only a custom class needs the parser.

        return variable_fields(self.project.scripts, guid) if self.project else {}


def spelling_hint(name: str, paths: Iterable[str], project: Project | None, others: Iterable[str] = ()) -> str | None:
    """Suggests the variable of the assets at these paths, or the one of the other names, that was probably meant."""
    sources = read_all(path for path in paths if path.lower().endswith(".asset"))
    assets = filter(None, (readable_behaviour(source, project) for source in sources))
    names = {*others, *(declared for asset in assets for declared in asset.model.bound_variables())}
    close = closest(name, sorted(names - {name}))
    return close and f"did you mean {close!r}?"


def hits_of(source: Source, name: str) -> list[int]:
    """Where a text file may have a string that equals the name."""
    if source.form not in ("unity", "csharp", "text"):
        return []
    quoted, plain = _patterns(name)
    if source.form == "unity":
        return [match.start() for match in plain.finditer(source.data)]
    return [match.start() for match in quoted.finditer(source.data)] if _may_spell(source.data, name) else []


def _may_spell(data: bytes, name: str) -> bool:
    return not name.isascii() or not name.isidentifier() or name.encode() in data


@cache
def _patterns(name: str) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Two patterns for the name: as a literal in C# or JSON, and as a value in Unity's YAML."""
    import json

    exact = re.escape(name.encode(errors="replace"))
    escaped = re.escape(json.dumps(name)[1:-1].encode())
    quoted = re.compile(rb'"(?:%b|%b)\\?"|nameof\((?:[\w.]+\.)?%b\)' % (exact, _any_hex_case(escaped), exact))
    if re.fullmatch(r"\w+", name, re.ASCII):
        # With the name first, the search skips ahead to it. Looking behind comes after.
        return quoted, re.compile(rb"""%b(?<=[ "'\[]%b)(?=["']?[ \t]*(?:[\r\n,}\]]|\Z))""" % (exact, exact))
    # Unity may escape such a name or fold it over lines, so any object with a piece of it is parsed.
    piece = max(re.findall(r"\w+", name, re.ASCII), key=len, default="").encode()
    return quoted, re.compile(piece or rb"""%b|\\[xuU]|''|\\[\\"]""" % exact)


def _any_hex_case(pattern: bytes) -> bytes:
    return re.sub(rb"(?<=\\u)[0-9a-f]{4}", rb"(?i:\g<0>)", pattern)
