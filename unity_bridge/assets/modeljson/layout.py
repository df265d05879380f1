"""How a file's text is laid out, apart from what its objects say."""

import codecs
import re
from typing import NamedTuple, Self

from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.unityyaml.file import DIRECTIVES


class Layout(NamedTuple):
    """A file's line endings, preamble, wrapping and order. The defaults are what the editor writes."""

    newline: str = "\n"
    bom: bool = False
    preamble: str | None = None
    """What comes before the first object, if that is not the usual two lines."""
    final_newline: bool = True
    wrap: bool = True
    sorted: bool = True
    """Whether the objects are in fileID order. If so, the JSON is free to list them in a better one."""

    @classmethod
    def of(cls, data: bytes, file: UnityFile) -> tuple[Self, list[str]]:
        """The layout of a file, and the text of each of its objects."""
        text = data.decode("utf-8-sig")
        preamble, *sources = _split(text if text.endswith("\n") else text + file.newline)
        ids = [entry.file_id for entry in file.objects]
        return cls(
            newline=file.newline,
            bom=data.startswith(codecs.BOM_UTF8),
            preamble=None if preamble == _usual_preamble(file.newline) else preamble,
            final_newline=text.endswith("\n"),
            sorted=ids == sorted(ids),
        ), sources

    def texts(self, objects: list[UnityObject]) -> list[str]:
        """The text of each object."""
        return _split(UnityFile(objects, newline=self.newline, wrap=self.wrap).to_bytes().decode())[1:]

    def to_bytes(self, objects: list[UnityObject]) -> bytes:
        ordered = sorted(objects, key=lambda entry: entry.file_id) if self.sorted else objects
        preamble = _usual_preamble(self.newline) if self.preamble is None else self.preamble
        text = preamble + "".join(self.texts(ordered))
        text = text if self.final_newline else text.removesuffix(self.newline)
        return text.encode("utf-8-sig" if self.bom else "utf-8", "backslashreplace")


def _usual_preamble(newline: str) -> str:
    return "".join(line + newline for line in DIRECTIVES)


def _split(text: str) -> list[str]:
    return re.split(r"^(?=--- )", text, flags=re.MULTILINE)
