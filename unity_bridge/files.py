"""Reading and writing bytes, such that a file is never lost or half written."""

import contextlib
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from pyruntime.errors import BridgeError, LimitError, StrPath, closest

MAX_FILE_SIZE = 2**30
_LOCK_SECONDS = 60

_IN_USE = (5, 32)  # The errors of Windows for replacing a file that is open: access denied, sharing violation.
_locks_held = ContextVar[Mapping[Path, int]]("locks_held")
"""Each file that this thread has locked, and a number made from its path."""

# The methods of `Path` raise for a name that is too long or a folder that cannot be entered. These say no.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


@contextlib.contextmanager
def os_errors(path: StrPath, action: str) -> Iterator[None]:
    """Turns the system's refusal into an error that names the file: "cannot {action}: {reason}"."""
    try:
        yield
    except OSError as error:
        raise _refusal(error, path, action) from error


def _refusal(error: OSError, path: StrPath, action: str) -> BridgeError:
    hint = _meant(Path(path)) if isinstance(error, FileNotFoundError) else None
    return BridgeError(f"cannot {action}: {error.strerror or error}", path=path, help=hint)


def _meant(path: Path) -> str | None:
    """A hint at the file that was meant, since Unity shows names without their endings and ignores their case."""
    if not exists(path.parent):
        return f"there is no folder {path.parent}"
    with contextlib.suppress(OSError):
        others = [other for other in sorted(path.parent.iterdir()) if other != path and other.suffix != ".meta"]
        alike = (other.name for other in others if path.name.lower() in (other.name.lower(), other.stem.lower()))
        misspelt = {other.stem: other.name for other in others if other.suffix == path.suffix}
        if name := next(alike, None) or misspelt.get(closest(path.stem, misspelt, cutoff=0.8) or ""):
            return f"did you mean {name!r}?"
    return None


def namesake(path: Path) -> str | None:
    """The name of an entry beside `path` that is the same but for its case."""
    wanted = path.name.lower()
    with contextlib.suppress(OSError):
        return next((name for name in os.listdir(path.parent) if name.lower() == wanted), None)  # noqa: PTH208 - speed
    return None


def listed(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """Turns an argument that is one path, or several, into a list."""
    given = [paths] if isinstance(paths, str) or not isinstance(paths, Iterable) else list(paths)
    for path in given:
        if not isinstance(path, str | os.PathLike):
            raise BridgeError(f"expected a path, but got {type(path).__name__}", help="save a model, and give its path")
    return given


def portable(name: str) -> str:
    """Spells a name the same on every system, as macOS may list an accent as a character of its own."""
    from unicodedata import normalize

    return normalize("NFC", name)


def read_bytes(path: StrPath) -> bytes:
    try:
        status = os.stat(path)  # noqa: PTH116 - making a Path costs more than the call
        if stat.S_ISDIR(status.st_mode):
            raise BridgeError("this is a folder, not a file", path=path, help="name one of the files in it")
        if status.st_size <= MAX_FILE_SIZE:
            is_regular = stat.S_ISREG(status.st_mode)
            with open(path, "rb", buffering=0 if is_regular else -1) as stream:  # noqa: PTH123
                # A pipe or a device has no size to check beforehand.
                data = stream.read() if is_regular else stream.read(MAX_FILE_SIZE + 1)
            if len(data) <= MAX_FILE_SIZE:
                return data
    except OSError as error:
        raise _refusal(error, path, "read the file") from error
    raise LimitError("the file is larger than the limit of 1 GiB", path=path)


def read_or_empty(path: StrPath) -> bytes:
    """Reads a file, or gives no bytes if it cannot: one bad file must not stop a search through a project."""
    with contextlib.suppress(BridgeError):
        return read_bytes(path)
    return b""


def decode(data: bytes, path: StrPath | None, encoding: str = "utf-8-sig") -> str:
    """The text, without its byte order mark."""
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BridgeError("the file is not UTF-8 text", path=path, line=line, help="save it as UTF-8") from None


def text_of(data: bytes) -> str:
    """The text of JSON or C#, which Windows tools may write in UTF-16. Bytes that do not fit are replaced."""
    import json  # A run of an asset does without it.

    return data.decode(json.detect_encoding(data), "replace")


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path), path)


def absolute(path: StrPath) -> Path:
    """The absolute path, with links left as they are: a linked folder belongs to the project that holds the link."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def real_path(path: StrPath) -> Path:
    """The file that `path` names, whatever the working folder and through any links."""
    return Path(os.path.realpath(path))


def relative(path: StrPath, start: StrPath = ".") -> str:
    """The way from `start` to `path`, with forward slashes. There is none to another drive, so that path is whole."""
    try:
        way = os.path.relpath(path, start)
    except ValueError:
        way = str(absolute(path))
    return way.replace(os.sep, "/")


def shortened(path: Path, folder: Path) -> Path:
    """The path from the folder if it lies there, and otherwise the path as it is."""
    return path.relative_to(folder) if path.is_relative_to(folder) else path


def existing_bytes(path: StrPath) -> bytes | None:
    """The file's bytes, or None if nothing is there. A named pipe is refused, since no one may ever write to it."""
    if is_file(path):
        return read_bytes(path)
    if exists(path):
        raise BridgeError("this is a folder or a device, not a file", path=path)
    return None


def write_bytes(path: StrPath, data: bytes) -> None:
    """Replaces the file in one step and keeps its permissions. A link is written through, not replaced."""
    target = real_path(path)
    if os.path.lexists(path) and not exists(path):
        raise BridgeError(
            f"this is a link to {target}, which is not there", path=path, help="restore or delete the link"
        )
    # Unity skips names that start with a dot, so an open editor never imports the half-written file.
    # Under a lock the name is always the same, so that the next write clears what a killed one has left.
    temporary = target.parent / f".{_locks_held.get({}).get(target) or int.from_bytes(os.urandom(8)):x}.tmp"
    with os_errors(path, "write the file"), uninterrupted():
        mode = _mode_to_keep(target, path)
        try:
            temporary.unlink(missing_ok=True)
            if not _create_whole(temporary, data, mode):
                with temporary.open("xb") as stream:
                    if mode is not None:
                        temporary.chmod(mode)
                    _write_through(stream, data)
            _replace(temporary, target, path)
        finally:
            temporary.unlink(missing_ok=True)


def _create_whole(path: Path, data: bytes, mode: int | None) -> bool:
    """Names the file only once it is written, so that a kill leaves nothing. False if the system cannot do that."""
    if sys.platform != "linux":
        return False
    try:
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except OSError:
        return False
    with os.fdopen(descriptor, "wb") as stream:
        if mode is not None:
            os.fchmod(descriptor, mode)
        _write_through(stream, data)
        try:  # Python follows the link only if it is given a `src_dir_fd`, which a whole path ignores.
            os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor)
        except OSError:
            return False
    return True


def _write_through(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()
    os.fsync(stream.fileno())


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Puts off Ctrl-C and a request to terminate until the block has ended. Only the main thread can."""
    import signal

    def deliver() -> None:
        for number in received:
            signal.raise_signal(number)

    received: list[int] = []
    with contextlib.ExitStack() as stack:
        stack.callback(deliver)
        for number in (each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")):
            if (handler := signal.getsignal(number)) is not None:  # Otherwise a host program has set it, in C.
                with contextlib.suppress(ValueError):
                    signal.signal(number, lambda number, _: received.append(number))
                    stack.callback(signal.signal, number, handler)
        yield


def _replace(temporary: Path, target: Path, path: StrPath) -> None:
    """Renames with retries, since Windows refuses while Unity or a virus scanner has the target open."""
    for _ in range(20):
        try:
            temporary.replace(target)
            return
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(0.1)
    raise BridgeError("cannot replace the file: another program may have it open", path=path, help="close it there")


def _mode_to_keep(target: Path, path: StrPath) -> int | None:
    try:
        mode = target.stat().st_mode
    except FileNotFoundError:
        return None
    if not stat.S_ISREG(mode):
        raise BridgeError("cannot write here: this is a folder or a device, not a file", path=path)
    if not mode & 0o222 or not os.access(target, os.W_OK):  # `access` lets root write to anything.
        raise BridgeError("the file is read-only", path=path, help="check it out or make it writable first")
    return stat.S_IMODE(mode)


@contextlib.contextmanager
def locked(*paths: StrPath) -> Iterator[None]:
    """Keeps the user's other processes and threads from saving these files, between a check of them and the write."""
    import tempfile
    import zlib

    from filelock import FileLock, Timeout

    # In the temporary folder, where neither Unity nor Git sees it. Files share a few locks, which stay there.
    user = os.getuid() if hasattr(os, "getuid") else ""
    targets = {real_path(path): path for path in paths}
    checksums = {target: zlib.crc32(os.fsencode(target).lower()) for target in targets}
    numbers = {checksums[target] % 64: path for target, path in targets.items()}
    with contextlib.ExitStack() as stack:
        for number, path in sorted(numbers.items()):  # In one order, so that no two processes wait for each other.
            with os_errors(path, "lock the file"):
                lock = FileLock(f"{tempfile.gettempdir()}/unity-bridge-{user}-{number}.lock")
                try:
                    stack.enter_context(lock.acquire(timeout=_LOCK_SECONDS, poll_interval=0.005))
                except Timeout:
                    raise BridgeError("another process is still saving; nothing was written", path=path) from None
        stack.callback(_locks_held.reset, _locks_held.set(checksums))
        yield


class KnownFiles:
    """What the files that a document was loaded from or saved to held then, so no save undoes another's work."""

    def __init__(self) -> None:
        self._contents: dict[Path, bytes] = {}
        self._unresolved: list[tuple[str, StrPath, bytes]] = []

    def remember(self, path: StrPath, data: bytes) -> None:
        """Links are followed only when a save asks, as that takes longer than reading a small file."""
        self._unresolved.append(("" if os.path.isabs(path) else os.getcwd(), path, data))  # noqa: PTH109, PTH117

    def _known(self, path: StrPath) -> bytes | None:
        self._contents |= {real_path(Path(folder, name)): data for folder, name, data in self._unresolved}
        self._unresolved.clear()
        return self._contents.get(real_path(path))

    @contextlib.contextmanager
    def replacing(
        self, path: StrPath, data: bytes, *, may_replace_others: bool, may_recreate: bool = False
    ) -> Iterator[None]:
        """Surrounds the writing of `data` to `path`. Raises if that would lose what is there, or undo a move."""
        with locked(path):
            current, known = existing_bytes(path), self._known(path)
            if current is None and known is not None and not may_recreate:
                raise BridgeError(
                    "the file has been moved or deleted since it was loaded or saved; nothing was written",
                    path=path,
                    help="load it from where it is now and repeat the edit, or save to another path",
                )
            if current not in (None, data, known) and known is not None:
                raise BridgeError(
                    "the file has changed on disk since it was loaded; nothing was written",
                    path=path,
                    help="load it again and repeat the edit, or save to another path",
                )
            if current not in (None, data, known) and not may_replace_others:
                raise BridgeError(
                    "a different file is already there; nothing was written",
                    path=path,
                    help="to replace it, pass overwrite=True (--force on the command line)",
                )
            yield
        self._contents[real_path(path)] = data

    def write(self, path: StrPath, data: bytes, *, may_replace_others: bool) -> None:
        with self.replacing(path, data, may_replace_others=may_replace_others):
            if existing_bytes(path) != data:  # Unity imports a file again whenever its date changes.
                write_bytes(path, data)
