"""Cuts a Unity file into parts without parsing them, and puts merged parts together from the sides' own lines."""

import codecs
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge.structure.merging import Part, Parts, Traits
from unity_bridge.unityyaml import Fields, UnityFile, UnityObject
from unity_bridge.unityyaml.emitter import Emitter
from unity_bridge.unityyaml.layout import entry_spans, first_filled, indent_of, inner_block
from unity_bridge.unityyaml.scanner import Scanner

HEADLESS = "0"

_HEADER = re.compile(rb"(-?\d{1,10}) &(-?\d{1,20})( stripped)?[ \t\r]*\n(\w+):")
_START = b"\n--- !u!"
_LINK = re.compile(rb"\n[ -]*+(?:(\w++):[ \r]*+(?=\n|\{fileID: -?\d++\}))?(?:(?<!\n)\{fileID: (-?\d++)\}|(?=\n *+- ))")
_LINK_TARGET = re.compile(rb"(?<=[:-] \{fileID: )-?\d+(?=\}[ \r]*(?:\n|\Z))")


class TextPart(Part):
    """An object that is parsed only when its fields are asked for."""

    text: bytes

    def __init__(self, kind: str, text: bytes, traits: Traits) -> None:
        """`kind` is the class ID, the type's name and whether it is stripped. `text` starts with the type's name."""
        self.kind, self.text, self.traits = kind, text, traits

    @cached_property
    def lines(self) -> list[str]:
        return self.text.decode().split("\n")

    @cached_property
    def body(self) -> Fields:
        """The fields, under the type's name if there is one."""
        body = Scanner(len(self.text)).scan(self.lines)
        if self.kind and not (len(body) == 1 and isinstance(body.get(type_name(self)), dict)):
            raise BridgeError("an object needs one type name, with fields under it")
        return body

    @property
    def fields(self) -> Fields:
        return self.body[type_name(self)] if self.kind else self.body

    @cached_property
    def links(self) -> list[tuple[str, str]]:
        found, key = [], b""
        for own_key, target in _LINK.findall(self.text):
            key = own_key or key
            if target and target != b"0":
                found.append((key.decode(), target.decode()))
        return found

    def renumbered(self, ids: Mapping[str, str]) -> "TextPart":
        text = _LINK_TARGET.sub(lambda found: ids.get(id := found[0].decode(), id).encode(), self.text)
        return self if text == self.text else self.with_text(text)

    def with_text(self, text: bytes) -> "TextPart":
        return TextPart(self.kind, text, self.traits)


def type_name(part: Part) -> str:
    return part.kind.partition(" ")[2].removesuffix(" stripped")


def is_stripped(part: Part) -> bool:
    return part.kind.endswith(" stripped")


def as_object(id: str, part: Part) -> UnityObject:
    return UnityObject(int(id), int(part.kind.split()[0]), type_name(part), part.fields, stripped=is_stripped(part))


class Style(NamedTuple):
    """What an editor or a checkout may change without changing the content."""

    bom: bytes
    newline: bytes
    ends_in_newline: bool

    @classmethod
    def of(cls, data: bytes) -> "Style":
        newline = b"\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else b"\n"
        return cls(codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b"", newline, data.endswith(b"\n"))


def split_objects(data: bytes, newline: bytes, traits_of: Callable[[str], Traits]) -> tuple[bytes, Parts]:
    """The directives and the objects, with this line ending. An unusual file is parsed, as a check."""
    style = Style.of(data)
    text = data.removeprefix(style.bom)
    if not (text.startswith(b"%YAML") and _START in text and style.ends_in_newline and _is_utf8(text)):
        UnityFile.from_bytes(data)
    if style.newline != newline:
        text = text.replace(b"\r\n", b"\n").replace(b"\n", newline)
    text = text[:-1] if style.ends_in_newline else text + newline[:-1]
    directives, *sections = (b"\n" + text).split(_START)
    if not sections:
        return b"", {HEADLESS: TextPart("", text, traits_of(""))}
    parts: Parts = {}
    kinds: dict[tuple[bytes, ...], tuple[str, Traits]] = {}
    for section in sections:
        if not (header := _HEADER.match(section)):
            raise BridgeError("expected an object header such as `--- !u!114 &11400000`")
        if (key := header.group(1, 4, 3)) not in kinds:
            kinds[key] = (b"%b %b%b" % (key[0], key[1], key[2] or b"")).decode(), traits_of(key[1].decode())
        kind, traits = kinds[key]
        parts[header[2].decode()] = TextPart(kind, section[header.start(4) :], traits)
    if len(parts) < len(sections) or any(line.rstrip()[:1] not in b"%" for line in directives.split(b"\n")):
        UnityFile.from_bytes(data)
    return directives[1:], parts


def _is_utf8(text: bytes) -> bool:
    return b"\0" not in text and (text.isascii() or text.decode(errors="replace").encode() == text)


def joined(directives: bytes, texts: Mapping[str, tuple[str, bytes]], style: Style) -> bytes:
    """The file with these objects, each given as its kind and text."""
    pieces, ending = [directives] if directives else [], style.newline[:-1].decode()
    for id, (kind, text) in texts.items():
        if kind:
            stripped = " stripped" if kind.endswith(" stripped") else ""
            pieces.append(f"--- !u!{kind.partition(' ')[0]} &{id}{stripped}{ending}".encode())
        pieces.append(text)
    data = style.bom + b"\n".join(pieces) + b"\n"
    return data if style.ends_in_newline else data.removesuffix(style.newline)


class _Block(NamedTuple):
    lines: list[str]
    value: Any
    is_base: bool


class ObjectWriter:
    """Writes a merged object. Each value that some version has keeps the lines that it has there."""

    def __init__(self, newline: bytes, wraps: Callable[[], bool]) -> None:
        self._ending, self._emitter, self._tokens = newline[:-1].decode(), Emitter(wraps), Scanner().tokens

    def text(self, part: Part, versions: Sequence[Part | None]) -> bytes:
        """`versions` are the base's, ours and theirs."""
        if part.text is not None:
            return part.text
        blocks = [
            _Block(version.lines, version.body, at == 0)
            for at, version in enumerate(versions)
            if isinstance(version, TextPart) and version.kind == part.kind
        ]
        body = {type_name(part): part.fields} if part.kind else part.fields
        return "\n".join(self._intact(blocks, body) or self._block(blocks, body)).encode()

    def _intact(self, blocks: list[_Block], value: Any) -> list[str] | None:
        """The lines of a side that has the value. If both have, it is one that has spelled it anew."""
        old = [block.lines for block in blocks if block.is_base]
        found = [block.lines for block in blocks if not block.is_base and block.value == value]
        found += [block.lines for block in blocks if block.is_base and block.value == value]
        return next((lines for lines in found if lines not in old), found[0] if found else None)

    def _block(self, blocks: list[_Block], value: Any) -> list[str]:
        first = blocks[-1].lines
        start = first_filled(first)
        lines, column = first[:start], indent_of(first[start])
        # A list's items are found by their content, and a map's entries by their keys.
        entries: dict[str, list[_Block]] = {}
        for block in blocks:
            if indent_of(block.lines[first_filled(block.lines)]) == column:
                for step, span in entry_spans(block.lines, block.value).items():
                    entry = _Block(block.lines[span], block.value[step], block.is_base)
                    entries.setdefault(str(step) if isinstance(step, str) else repr(entry.value), []).append(entry)
        steps = list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]
        wanted = {repr(item) for key, item in steps if key is None}
        edited = [entry for text, found in entries.items() if text not in wanted for entry in found]
        for key, item in steps:
            known = entries.get(repr(item) if key is None else str(key))
            lines += self._entry(known or (_most_alike(edited, item) if key is None else []), key, item, column)
        return lines

    def _entry(self, entries: list[_Block], key: str | None, value: Any, column: int) -> list[str]:
        if lines := self._intact(entries, value):
            return lines
        blocks, head, is_flow = [], [], False
        for entry in entries:
            if value and entry.value and type(entry.value) is type(value) and not isinstance(value, str):
                if inner := inner_block(entry.lines, self._tokens):
                    head = entry.lines[: inner[0]]
                    blocks.append(entry._replace(lines=inner[1]))
                is_flow = not inner
        if not blocks:
            return [line + self._ending for line in self._emitter.entry(key, value, column, flow=is_flow)]
        lines = head + self._block(blocks, value)
        return lines if head else [f"{' ' * column}-{lines[0][column + 1 :]}", *lines[1:]]


def _most_alike(entries: list[_Block], item: Any) -> list[_Block]:
    """The versions of an item that both sides have edited."""
    if not isinstance(item, dict) or len(entries) > 1000:
        return []
    maps = [entry for entry in entries if isinstance(entry.value, dict)]
    return sorted(maps, key=lambda entry: sum(entry.value.get(key) == value for key, value in item.items()))[-3:]
