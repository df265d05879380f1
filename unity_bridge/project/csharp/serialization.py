"""Unity's rules for which fields it saves. A field is only ruled out where the source makes that certain."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from unity_bridge.project.csharp.library import LIBRARY_TYPES, SAVED_SYSTEM_TYPES, UNSAVED_TYPES, VALUE_TYPES
from unity_bridge.project.csharp.scripts import Lineage, Scripts
from unity_bridge.project.csharp.syntax import Declaration, Member

Storage = Literal["enum", "reference", "inline", "unknown", "never"]

_CONTAINER = re.compile(r"(?:[\w.]+\.)?List<(.+)>\??|(.+)\[\]\??")
_WIDE_INTEGERS = {"long", "ulong", "Int64", "UInt64"}
# A base that has no source here can only be told by its name.
_INTERFACE_NAME = re.compile(r"(?:[\w.]+\.)?I[A-Z][a-z].*")


class FieldType(NamedTuple):
    item: str
    """The type itself or, for a list or an array, that of its items. An alias is spelled out, and a `?` is cut off."""
    is_listed: bool
    is_nullable: bool


def field_type(member: Member, context: Declaration) -> FieldType:
    name = context.unaliased(member.type)
    container = _CONTAINER.fullmatch(name)
    item = context.unaliased(container[1] or container[2]) if container else name
    return FieldType(item.removesuffix("?"), bool(container), item.endswith("?"))


def serialized_members(scripts: Scripts, lineage: Lineage) -> Iterator[tuple[Member, Declaration]]:
    """In the order in which they are saved, each with the part that declares it."""
    for part in lineage.parts(bases_first=True):
        yield from ((member, part) for member in part.members if _is_serialized(scripts, member, part))


def serialized_fields(
    scripts: Scripts, declaration: Declaration, keys: Sequence[str] = ()
) -> dict[str, tuple[str, ...]]:
    """The key of each field that a class adds to its root, with its former names.

    With `keys`, it follows those fields to a nested type, and gives the fields of that.
    """
    members = list(serialized_members(scripts, scripts.lineage(declaration)))
    if not keys:
        return {member.name: member.former_names for member, _ in members}
    holders = ((member, part) for member, part in members if member.name == keys[0])
    types = (scripts.resolve_plain(field_type(member, part).item, part) for member, part in holders)
    inner = next(types, None)
    return serialized_fields(scripts, inner, keys[1:]) if isinstance(inner, Declaration) else {}


def storage_of(scripts: Scripts, declaration: Declaration) -> Storage:
    """How a field of one of the project's types is saved."""
    if declaration.kind == "interface":
        return "never"
    if declaration.kind == "enum":
        return "never" if any(base.rpartition(".")[2] in _WIDE_INTEGERS for base in declaration.bases) else "enum"
    lineage = scripts.lineage(declaration)
    base, parts = lineage.foreign_base, lineage.classes[0]
    if lineage.root or base.rpartition(".")[2] in LIBRARY_TYPES:
        return "reference"
    has_unseen_base = declaration.kind == "class" and base and not _INTERFACE_NAME.fullmatch(base)
    if has_unseen_base or any(part.is_broken for part in parts):
        return "unknown"
    if any("abstract" in part.modifiers for part in parts):
        return "never"
    if any(attribute.name == "Serializable" for part in parts for attribute in part.attributes):
        return "inline"
    return "unknown" if any(part.is_conditional for part in parts) else "never"


def _is_serialized(scripts: Scripts, member: Member, context: Declaration) -> bool:
    if member.modifiers & {"static", "const", "readonly"} or "NonSerialized" in member.attributes:
        return False
    if "SerializeReference" in member.attributes:
        return True
    is_offered = "public" in member.modifiers or "SerializeField" in member.attributes
    return is_offered and _has_serializable_type(scripts, member, context)


def _has_serializable_type(scripts: Scripts, member: Member, context: Declaration) -> bool:
    item, _, is_nullable = field_type(member, context)
    if _CONTAINER.fullmatch(item) or item.endswith(("]", ")", "*")):
        return False  # A nested container, an array of several dimensions, a tuple or a pointer.
    namespace, _, name = item.partition("<")[0].rpartition(".")
    if name == "Dictionary" and "SerializeField" in member.attributes:
        return True  # It depends on the editor's version.
    if namespace.partition(".")[0] == "System":
        return name in SAVED_SYSTEM_TYPES and not (is_nullable and name != "String")
    if name in LIBRARY_TYPES or name in VALUE_TYPES:  # To rule out a namesake would mean reading every script.
        return not (is_nullable and name in VALUE_TYPES)
    found = scripts.resolve(item, context)
    if isinstance(found, Declaration):
        return storage_of(scripts, found) != "never" and not (is_nullable and found.kind != "class")
    return bool(found) or name not in UNSAVED_TYPES
