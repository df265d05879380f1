"""Cuts a file's bytes into its objects, and notices when the end of the file is missing."""

import codecs
import re

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, LimitError
from unity_bridge import files
from unity_bridge.unityyaml.errors import UnclosedValueError, root_cause, truncated
from unity_bridge.unityyaml.objects import UnityObject
from unity_bridge.unityyaml.scanner import Scanner
from unity_bridge.unityyaml.templates import Row, match_head
from unity_bridge.unityyaml.values import references

_DIRECTIVES = re.compile(rb"(?:[ \t\r]*+\n|%.*+\n)*+")
_SMALL = 2**14


def scan_file(data: bytes, newline: str) -> tuple[bytes, list[UnityObject]]:
    """The bytes before the first object, and the objects."""
    if b"\0" in data[:64] and (binary := root_cause(data[:64])):
        raise binary  # At once, as such a file can be large.
    if not data.isascii():
        files.decode(data, None)  # For its error, as objects are decoded one at a time.
    ends_in_newline = data.endswith(b"\n")
    if not ends_in_newline:
        data += newline.encode()
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    first = directives.end() if (directives := _DIRECTIVES.match(data, start)) else start
    if b"%" not in data[:first] and not data.startswith(b"--- ", first):
        return data[:start], [_scan_headless(data, start)]
    # A small file makes too few objects for the pause to pay.
    objects = (_scan_objects if len(data) < _SMALL else collector_paused()(_scan_objects))(data, first)
    if not ends_in_newline:
        _refuse_if_cut_mid_line(objects, data)
    return data[:first], objects


def _scan_headless(data: bytes, start: int) -> UnityObject:
    try:
        if (only := UnityObject.scan_headless(data, slice(start, -1))).fields:
            return only
    except BridgeError as error:
        if error.line != 1 or isinstance(error, LimitError):
            raise
    raise BridgeError("this is not a Unity text file", line=1, help="such a file starts with `%YAML 1.1`")


def _scan_objects(data: bytes, start: int) -> list[UnityObject]:
    line, last = data.count(b"\n", 0, start) + 1, len(data) - 1
    if start > last:
        raise truncated("it has no objects", line - 1)
    scanner, objects = Scanner(len(data)), []
    templates = scanner.tokens.templates
    while start <= last:
        head = match_head(data, start)
        end = data.find(b"\n--- !u!", head.end() if head else start)
        if end < 0:
            end = last
        if head and (template := templates.get(head[2])):
            rest = data[head.end() : end].decode()
            if found := template.pattern.fullmatch(rest):
                row = Row(template, found.groups(""))
                objects.append(UnityObject.of_row(data, start, end, int(head[1]), row, line))
                start, line = end + 1, line + template.lines_to_name + rest.count("\n")
                continue
        lines = data[start:end].decode().split("\n")
        try:
            objects.append(UnityObject.scan(data, slice(start, end), lines, line, scanner))
        except MemoryError:
            objects.clear()  # CPython needs memory to leave this block, and would try for ever.
            raise
        except BridgeError as error:
            ran_out = (error.line or 0) >= line + len(lines) - 1 or isinstance(error, UnclosedValueError)
            if end == last and ran_out and not isinstance(error, LimitError):
                raise truncated(error.message, error.line) from None
            raise
        if head:
            templates.learn(head[2], objects[-1].view, len(data))
        start, line = end + 1, line + len(lines)
    return objects


def _refuse_if_cut_mid_line(objects: list[UnityObject], data: bytes) -> None:
    """A file cut inside a plain value still scans. What gives it away is that parts of it are missing too."""
    last, last_line = objects[-1], data.count(b"\n")
    if data[data.rfind(b"\n", 0, -1) + 1 :].isspace() and data.rstrip(b"\r\n").endswith(b" "):
        raise truncated("it ends in the indentation of a line", last_line)
    if last.type_name == "MonoBehaviour" and not last.stripped and "m_Name" not in last.fields:
        raise truncated("it ends in the middle of a line, inside an object's header fields", last_line)
    present = {str(entry.file_id) for entry in objects}
    for entry in objects:
        for _, reference in references(entry.fields):
            if "guid" not in reference and reference["fileID"] not in present:
                detail = f"it has no final newline, and lacks the object &{reference['fileID']} that it refers to"
                raise truncated(detail, last_line)
