"""Writes a Python module at run time. Values enter it as literals or by name, so no text of a user's becomes code."""

import builtins
import linecache
import math
import re
import weakref
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

_PLAIN_TEXT = re.compile(r"[A-Za-z :=.,!?-]{0,60}")
_LONGEST_COMMENT = 116
_module_numbers = count(1)


class Source:
    """A module's lines, and the values that they refer to. Tracebacks show the lines for as long as this is kept."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._lines: list[str] = []
        self._indent = ""
        self._uses: Counter[str] = Counter()
        self._constants: dict[str, Any] = {}
        self._names: dict[int, str] = {}

    def name(self, hint: str) -> str:
        """A new identifier, such as `max_hp_1` for "Max HP". Its number keeps it apart from keywords and built-ins."""
        stem = "_".join(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", hint).lower()))[:40] or "value"
        self._uses[stem] += 1
        return f"{stem}_{self._uses[stem]}"

    def constant(self, value: Any, hint: str = "") -> str:
        """An expression for the value: a literal if it is a number or plain words, and otherwise a name bound to it."""
        is_number = type(value) in (bool, int) or (type(value) is float and math.isfinite(value))
        if value is None or is_number or (type(value) is str and _PLAIN_TEXT.fullmatch(value)):
            return repr(value)
        if (own_name := getattr(value, "__name__", "")) in vars(builtins) and vars(builtins)[own_name] is value:
            return own_name
        if id(value) not in self._names:
            name = self._names[id(value)] = self.name(hint or own_name or type(value).__name__)
            self._constants[name] = value
        return self._names[id(value)]

    def line(self, code: str = "") -> None:
        self._lines.append(self._indent + code if code else "")

    def comment(self, text: str) -> None:
        self.line(_comment(text))

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        """Indents what is written inside under a line such as `if ready`."""
        self.line(f"{header}:")
        outer, first = self._indent, len(self._lines)
        self._indent += "    "
        yield
        if all(line.lstrip().startswith("#") for line in self._lines[first:]):
            self.line("pass")
        self._indent = outer

    @property
    def text(self) -> str:
        """The module, headed by what each bound name stands for."""
        legend = [_comment(f"{name} = {_described(value)}") for name, value in self._constants.items()]
        return "\n".join([_comment(self._title), *legend, *self._lines, ""])

    def execute(self) -> dict[str, Any]:
        """Compiles and runs the module, and gives its names."""
        text, filename = self.text, f"<compiled plan {next(_module_numbers)}>"
        linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
        weakref.finalize(self, linecache.cache.pop, filename, None)
        names = {"__name__": __name__, **self._constants}
        exec(compile(text, filename, "exec"), names)
        return names


def _comment(text: str) -> str:
    """The text as a comment, with line breaks and other unprintable characters escaped."""
    printable = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text[:_LONGEST_COMMENT])
    return f"# {printable}{'...' if len(text) > _LONGEST_COMMENT else ''}"


def _described(value: Any) -> str:
    return str(getattr(value, "__qualname__", None) or repr(value))
