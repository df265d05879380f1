"""One object of a Unity file."""

import re
from typing import TYPE_CHECKING, Final, Self

from pyruntime.errors import BridgeError
from unity_bridge.unityyaml.layout import Positions
from unity_bridge.unityyaml.scanner import Scanner
from unity_bridge.unityyaml.templates import Row
from unity_bridge.unityyaml.values import Fields

if TYPE_CHECKING:
    from unity_bridge.unityyaml.splice import Splicer

MONO_BEHAVIOUR = 114

_HEADER = re.compile(r"--- !u!(-?\d{1,10}) &(-?\d{1,20})( stripped)?\s*", re.ASCII)
_IN_THE_ROW: Fields = {}


class UnityObject:
    """An object and its `fields`, which are nested `dict`, `list` and `str` values that can be edited in place.

    A file without objects, such as a `.meta`, is one object with fileID 0 and no type name.
    """

    __slots__ = (
        "_data", "_end", "_positions", "_start", "_view",
        "class_id", "file_id", "line", "may_be_edited", "row", "stripped", "type_name",
    )  # fmt: skip

    def __init__(self, file_id: int, class_id: int, type_name: str, fields: Fields, *, stripped: bool = False) -> None:
        self.file_id: Final = file_id
        self.class_id: Final = class_id
        self.type_name: Final = type_name
        self.stripped: Final = stripped
        self.line = 0
        """The line of the object's header in the file as it was loaded; 0 for a new object."""
        self._view = fields
        self.row: Row | None = None
        """The values of an object that fits a template. They stand in for its `fields` until those are used."""
        self._data = b""  # The whole file, shared by its objects.
        self._start = self._end = 0
        self.may_be_edited = False
        """Whether `fields` has been used. A save passes over the other objects."""
        self._positions: Positions | None = None

    @classmethod
    def scan(cls, data: bytes, span: slice, lines: list[str], line: int, scanner: Scanner) -> Self:
        """Reads an object from its `lines`, which are that `span` of a file's bytes."""
        header = _HEADER.fullmatch(lines[0])
        if not header:
            raise BridgeError("expected an object header such as `--- !u!114 &11400000`", line=line)
        body = scanner.scan(lines[1:], line + 1)
        if len(body) != 1:
            raise BridgeError("an object needs exactly one type name under its header", line=line)
        type_name, fields = body.popitem()
        if not isinstance(fields, dict) or not type_name:
            raise BridgeError(f"the object {type_name} has no fields", line=line + 1)
        class_id, file_id, stripped = header.groups()
        self = cls(int(file_id), int(class_id), type_name, fields, stripped=stripped is not None)
        self._data, self._start, self._end, self.line = data, span.start, span.stop, line
        return self

    @classmethod
    def of_row(cls, data: bytes, start: int, end: int, file_id: int, row: Row, line: int) -> Self:
        self = cls(file_id, MONO_BEHAVIOUR, "MonoBehaviour", _IN_THE_ROW)
        self._data, self._start, self._end, self.line, self.row = data, start, end, line, row
        return self

    @classmethod
    def scan_headless(cls, data: bytes, span: slice) -> Self:
        self = cls(0, 0, "", Scanner(len(data)).scan(data[span].decode().split("\n")))
        self._data, self._start, self._end, self.line = data, span.start, span.stop, 1
        return self

    @property
    def view(self) -> Fields:
        """The `fields`, for code that only reads them."""
        return self.row.fields() if self.row else self._view

    @property
    def fields(self) -> Fields:
        self.may_be_edited = True
        if self.row:
            self._view, self.row = self.row.fields(), None
        return self._view

    @fields.setter
    def fields(self, fields: Fields) -> None:
        self.may_be_edited = True
        self._view, self.row = fields, None

    def locate(self, *path: str | int) -> tuple[int, int]:
        """The line and column of a value in the file as it was loaded, or of the nearest value around it."""
        if not self._data or not path:
            return self.line, 1
        if self._positions is None:
            scanner, (header, lines) = Scanner(), self._lines()
            self._positions = Positions(lines, scanner.scan(lines), self.line + len(header), scanner.tokens)
        return self._positions.find((self.type_name, *path) if self.type_name else path) or (self.line, 1)

    def has_in_source(self, pattern: re.Pattern[bytes]) -> bool:
        """Whether the pattern occurs in the object's text as it was loaded."""
        return pattern.search(self._data, self._start, self._end) is not None

    def render(self, splicer: "Splicer") -> bytes:
        """The object's text, without the last LF."""
        if self._data and not self.may_be_edited:
            return self._data[self._start : self._end]
        body = {self.type_name: self.view} if self.type_name else self.view
        if not self._data:
            header = [f"--- !u!{self.class_id} {self._anchor}"] if self.type_name else []
            return "\n".join(splicer.new_object(header, body)).encode()
        header, lines = self._lines()
        return "\n".join(header + splicer.edited(lines, body)).encode()

    @property
    def _anchor(self) -> str:
        return f"&{self.file_id} stripped" if self.stripped else f"&{self.file_id}"

    def _lines(self) -> tuple[list[str], list[str]]:
        """The source of the header, if there is one, and of the rest."""
        lines = self._data[self._start : self._end].decode().split("\n")
        return (lines[:1], lines[1:]) if self.type_name else ([], lines)

    def __repr__(self) -> str:
        return f"<{self.type_name or 'UnityObject'} {self._anchor}>"
