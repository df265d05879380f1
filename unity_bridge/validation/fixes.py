"""Applies repairs to a file's text, so that only the lines concerned change."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pyruntime.schema import Serialized
from unity_bridge.structure.rules.findings import Fix, Place, Severity
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation.contents import read, read_unity
from unity_bridge.validation.inspection import FileToCheck, Inspector, findings_in
from unity_bridge.validation.places import file_steps, source_of

_MAX_PASSES = 10
_REMOVED = object()


class Repair(NamedTuple):
    path: str
    before: bytes
    after: bytes
    fixed: int


def repair(target: FileToCheck, inspector: Inspector, *, unsafe: bool) -> Repair | None:
    """Works out the repaired bytes of a file, and writes nothing. The rules run again after each round of fixes.

    If the unsafe repairs bring an error of a new kind, such as a link that closes a circle, none of them is made.
    """
    site, _ = inspector.site_of(target)
    first = contents = read(target.path, site, named=target.named)
    fixed = 0
    old_errors = None
    for _pass in range(_MAX_PASSES):
        found = findings_in(contents, site, target.selection)
        errors = {rule.code for rule, finding in found if finding.severity is Severity.ERROR}
        if old_errors is None:
            old_errors = errors
        elif unsafe and errors - old_errors:
            return repair(target, inspector, unsafe=False)
        fixes = [fix for _, finding in found if (fix := finding.fix) and (unsafe or not fix.unsafe)]
        if not fixes or contents.file is None:
            break
        _apply(fixes, contents.file)
        if (data := contents.file.to_bytes()) == contents.data:
            break
        contents, fixed = read_unity(data, target.path, site), fixed + len(fixes)
    return Repair(target.shown, first.data, contents.data, fixed) if contents.data != first.data else None


def _apply(fixes: Iterable[Fix], file: UnityFile) -> None:
    shortened: list[list[Any]] = []
    doomed: set[int] = set()
    for fix in fixes:
        for place, value in fix.assign.items():
            holder, step = _holder(place, file)
            holder[step] = list(map(_reference, value)) if isinstance(value, Sequence) else _reference(value)
        for place in fix.remove:
            if place.steps:
                # Marked first and removed last, so that the other places keep their indexes.
                holder, step = _holder(place, file)
                holder[step] = _REMOVED
                shortened.append(holder)
            elif source := source_of(place.owner, file):
                doomed.add(source.file_id)
    for entries in {id(entries): entries for entries in shortened}.values():
        entries[:] = [entry for entry in entries if entry is not _REMOVED]
    file.remove(*doomed)


def _holder(place: Place, file: UnityFile) -> tuple[Any, str | int]:
    source = source_of(place.owner, file)
    holder: Any = source.fields if source else {}
    *way, last = file_steps(place)
    for step in way:
        holder = holder[step]
    return holder, last


def _reference(target: Serialized | None) -> dict[str, str]:
    return {"fileID": str(target.file_id if target else 0)}
