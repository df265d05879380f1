"""Joins a user's own engine sources to the stand-in's. Where both have a member, the user's counts."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from tree_sitter import Node

from unity_bridge import files
from unity_bridge.project.csharp.syntax import syntax_tree

_TYPES = ("class_declaration", "struct_declaration")


def merge_sources(ours: Sequence[Path], theirs: Sequence[Path], scratch: Path) -> list[Path]:
    """Writes copies of both sets of sources that compile together. Errors still name the user's file and line."""
    taken: set[tuple[bytes, ...]] = set()
    copies: list[Path] = []
    for path in (*theirs, *ours):
        text = bytearray(files.read_text(path).encode())
        for declaration in reversed(list(_types_in(syntax_tree(bytes(text))))):
            body = declaration.child_by_field_name("body")
            name = _text(declaration, "name") + _text(declaration, "type_parameters")
            members = {(name, *_signature(member)): member for member in (body.named_children if body else ())}
            if path in theirs:
                taken.update(members)
            for key in reversed([key for key in members if key in taken and key[1] and path not in theirs]):
                del text[members[key].start_byte : members[key].end_byte]
            if not any(child.text == b"partial" for child in declaration.children):
                keyword = next(child for child in declaration.children if child.type in ("class", "struct"))
                text[keyword.start_byte : keyword.start_byte] = b"partial "
        copies.append(scratch / f"{len(copies)}.cs")
        copies[-1].write_bytes(f'#line 1 "{path.as_posix()}"\n'.encode() + text)
    return copies


def _types_in(node: Node) -> Iterator[Node]:
    for child in node.named_children:
        yield from [child] if child.type in _TYPES else _types_in(child)


def _signature(member: Node) -> list[bytes]:
    """Its name and the types of its parameters. A field has no name here, and so is never replaced."""
    parameters = member.child_by_field_name("parameters")
    types = [_text(each, "type").rpartition(b".")[2] for each in (parameters.named_children if parameters else ())]
    return [_text(member, "name") + _text(member, "operator"), _text(member, "type_parameters"), *types]


def _text(node: Node, field: str) -> bytes:
    child = node.child_by_field_name(field) or next(
        (each for each in node.children if each.type == f"{field[:-1]}_list"), None
    )
    return (child and child.text) or b""
