"""Results go to standard output; progress and errors go to standard error."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import TextIO

import click

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.structure.escaping import printable, without_ci_commands

FOUND_SOMETHING = 1
COULD_NOT_DO_THE_JOB = 2
INTERRUPTED = 130

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as an invalid argument.


def print_text(text: str) -> None:
    print_ci_commands(without_ci_commands(text))


def print_ci_commands(text: str) -> None:
    if text:
        write(printable(text) + "\n")


def print_json(data: object) -> None:
    """Prints JSON in pieces, since the whole text of a long run would take several times the memory of its trace."""
    import json  # Most small runs do without it.

    tokens = json.JSONEncoder(indent=2).iterencode(data)
    while piece := "".join(islice(tokens, 50_000)):
        write(piece)
    write("\n")


def print_note(text: str) -> None:
    write(printable(without_ci_commands(text)) + "\n", err=True)


def print_error(error: BridgeError) -> None:
    if error.path and Path(error.path).is_absolute():
        with contextlib.suppress(OSError):  # The working folder may be gone.
            error.path = files.shortened(Path(error.path), Path.cwd())
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    write("error: " if is_plain else click.style("error: ", fg="red", bold=True), err=True)
    print_note(str(error))


def print_written(paths: Iterable[StrPath], output_format: str) -> None:
    names = sorted(map(from_here, paths))
    if output_format == "json":
        print_json({"written": names})
    else:
        print_text("\n".join(f"Wrote {name}" for name in names))


def from_here(path: StrPath) -> str:
    """A path as a result names it: from the working folder if it lies there, and with the same slashes everywhere."""
    return files.shortened(Path(path), Path.cwd()).as_posix()


def write(text: str | bytes, *, err: bool = False) -> None:
    """Writes text as it is. If the reader has left, as `head` does, the command still finishes with its exit code."""
    try:
        click.echo(text, err=err, nl=False)
    except OSError as error:
        discard(sys.stderr if err else sys.stdout)
        if not err and error.errno not in _READER_LEFT:
            raise BridgeError(f"cannot write the result: {error.strerror}") from None


def discard(stream: TextIO) -> None:
    """Sends the rest nowhere, with what is still buffered, which Python would try to write again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
