"""Turns a rule's finding into a diagnostic with a line and a column."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from pyruntime.schema import Record, Serialized, kinds
from unity_bridge.assets.formats import looks_like_json
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.assets.reader import script_of
from unity_bridge.files import text_of
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.structure.rules.findings import Diagnostic, Finding, Place
from unity_bridge.unityyaml import FieldPath, UnityFile, UnityObject
from unity_bridge.validation.settings import Selection

_LONGEST_SOURCE = 200


class Locator:
    def __init__(
        self, path: str, data: bytes = b"", document: object = None, file_ids: Mapping[Any, int] | None = None
    ) -> None:
        """`file_ids` gives the fileIDs that objects which are not yet saved will get."""
        self._path, self._data, self._document, self._file_ids = path, data, document, file_ids or {}

    def shown(self, found: Iterable[tuple[Rule, Finding]], selection: Selection) -> list[Diagnostic]:
        """The diagnostics for those findings that the selection shows."""
        return [self._diagnostic(rule, finding) for rule, finding in found if selection.shows(rule, finding.severity)]

    def _diagnostic(self, rule: Rule, finding: Finding) -> Diagnostic:
        line, column = self.position(finding.at)
        owner, fix = finding.at.owner, finding.fix if isinstance(self._document, UnityFile) else None
        source = self._lines[line - 1].rstrip() if line <= len(self._lines) else b""
        return Diagnostic(
            self._path,
            line,
            column,
            rule.code,
            rule.name,
            finding.severity or rule.severity,
            finding.message,
            finding.help,
            object=owner if owner is None or isinstance(owner, str) else self._file_ids.get(owner, owner.file_id),
            label=_label(owner),
            source=source.decode("utf-8-sig", errors="replace") if len(source) <= _LONGEST_SOURCE else "",
            fix=("unsafe" if fix.unsafe else "safe") if fix else None,
        )

    def position(self, place: Place) -> tuple[int, int]:
        owner = place.owner
        if isinstance(self._document, UnityFile) and (source := source_of(owner, self._document)):
            return source.locate(*file_steps(place))
        if isinstance(owner, Serialized):
            return owner.line or 1, 1
        if isinstance(self._document, JsonDocument) and place.steps:
            return self._document.locate(*place.steps)
        return place.line, 1

    @cached_property
    def _lines(self) -> list[bytes]:
        return (text_of(self._data).encode() if looks_like_json(self._data) else self._data).split(b"\n")


def source_of(owner: object, file: UnityFile) -> UnityObject | None:
    return file.get(owner.file_id) if isinstance(owner, Serialized | UnityObject) and owner.file_id else None


def file_steps(place: Place) -> FieldPath:
    """The place's steps, with each field's key in the file in place of its Python name."""
    cls: type[Record] | None = type(place.owner) if isinstance(place.owner, Record) else None
    steps = []
    for step in place.steps:
        if cls and isinstance(step, str):
            by_key = (declared for declared in cls.fields().values() if declared.key == step)
            declared = cls.fields().get(step) or next(by_key, None)
            kind = declared.kind if declared else None
            kind = kind.item if isinstance(kind, kinds.ListOf) else kind
            step = declared.key if declared else "m_Name" if step == "name" else step
            cls = kind.struct if isinstance(kind, kinds.Inline) else None
        steps.append(step)
    return tuple(steps)


def _label(owner: object) -> str:
    if isinstance(owner, Serialized):
        return f"{owner.script.short_name or type(owner).__name__}{f' &{owner.file_id}' if owner.file_id else ''}"
    if isinstance(owner, UnityObject):
        return f"{script_of(owner).short_name or owner.type_name} &{owner.file_id}"
    return "" if owner is None else f"node {owner}"
