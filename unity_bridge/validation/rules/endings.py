"""Files that can be read, although their end is missing."""

from collections.abc import Iterator
from typing import Any

from pyruntime.schema import Asset, Record, kinds
from pyruntime.schema.scripts import is_built_in
from unity_bridge.assets.decoding import packed_code
from unity_bridge.structure.rules import Finding, Severity, at, at_line, rule
from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.unityyaml.errors import RESTORE
from unity_bridge.validation.contents import Contents
from unity_bridge.validation.rules.wording import words


@rule("UNI015", "cut-short", Severity.ERROR)
def cut_short(contents: Contents, file: UnityFile) -> Iterator[Finding]:
    """The file seems to have lost its end, so its last object has wrong values.

    Unity writes every field of an object, and then a newline. This is an error if the last object stops before a field
    that its class always has. It is a warning if it stops before one that all others of its kind in the file have, or
    if only the newline is missing, since a text editor may have removed just that.
    """
    last = file.objects[-1]
    if not last.file_id:
        return
    typed = contents.model.stored[-1] if isinstance(contents.model, Asset) else None
    certain = None if last.stripped else _missing_from_header(last) or (typed and _missing_from_class(typed))
    if missing := certain or _missing_beside_siblings(last, file):
        message = f"the file seems cut short: it ends before the {missing} of {words(last, file)}"
        place = at(last, next(reversed(last.fields)))
        yield Finding(place, message, RESTORE, None if certain else Severity.WARNING)
    elif not file.ends_in_newline:
        yield Finding(
            at_line(contents.data.count(b"\n") + 1),
            "the file does not end in a newline, so its last value may have been cut short",
            f"{RESTORE} or, if nothing is missing, add the newline",
            Severity.WARNING,
        )


def _missing_from_header(last: UnityObject) -> str | None:
    keys = ("m_Script", "m_Name") if last.type_name == "MonoBehaviour" and "m_ObjectHideFlags" in last.fields else ()
    return next((key for key in keys if key not in last.fields), None)


def _missing_from_class(record: Record) -> str | None:
    """Follows the last value inwards. A user's class may have gained fields since the save, so those do not count."""
    known = next(base for base in type(record).__mro__ if is_built_in(base) and issubclass(base, Record))
    saved, declared = record.raw or {}, list(known.fields().values())
    last_key = next(reversed(saved), None)
    present = [position for position, field in enumerate(declared) if field.key in saved]
    if missing := declared[max(present, default=-1) + 1 :]:
        # A key of another version after the known ones shows that the object went on.
        return missing[0].key if not present or last_key == declared[max(present)].key else None
    if not declared or last_key != declared[-1].key:
        return None
    kind, value = declared[-1].kind, getattr(record, declared[-1].name)
    if isinstance(kind, kinds.ListOf):
        if saved[last_key] == "" and not packed_code(kind):  # An empty list is `[]`.
            return f"entries in {last_key}"
        kind, value = kind.item, value[-1] if value else None
    return _missing_from_class(value) if isinstance(kind, kinds.Inline) and value else None


def _missing_beside_siblings(last: UnityObject, file: UnityFile) -> str | None:
    def kind(entry: UnityObject) -> tuple[bool, Any]:
        return entry.stripped, entry.fields.get("m_Script")

    keys, following = list(last.fields), None
    for other in file.objects[-2::-1]:
        if other.class_id == last.class_id and kind(other) == kind(last):
            others = list(other.fields)
            if len(others) <= len(keys) or others[: len(keys)] != keys:
                return None
            following = others[len(keys)]
    return following
