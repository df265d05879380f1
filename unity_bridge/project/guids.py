"""An index of which file has which GUID. It reads only as far as a question needs, and nothing twice."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import tee
from pathlib import Path

from unity_bridge import files
from unity_bridge.project.folders import Folder, is_skipped, walk
from unity_bridge.project.meta import is_of_a_folder, read_guid


class GuidIndex:
    def __init__(self, roots: Callable[[], Iterable[Path]]) -> None:
        self._roots = roots
        self._scans: dict[tuple[str, ...], Iterator[str]] = {}
        self._read: set[str] = set()
        self._metas: dict[str, list[str]] = {}

    def path_of(self, guid: str, *endings: str) -> Path | None:
        """A file or folder with this GUID. The search stops at the first.

        With `endings`, such as ".cs", it reads only the `.meta` of such files, though it may answer with another.
        """
        scan = self._scan(endings)
        while not (found := self._existing(guid)) and guid in scan:
            pass
        return found[0] if found else None

    def duplicates(self) -> dict[str, list[Path]]:
        """The files and folders that share a GUID."""
        for _ in self._scan(()):
            pass
        shared = {guid: self._existing(guid) for guid, metas in self._metas.items() if len(metas) > 1}
        return {guid: paths for guid, paths in shared.items() if len(paths) > 1}

    def is_taken(self, guid: str) -> bool:
        """Whether a `.meta` has this GUID, even one whose file is gone, since the file may come back."""
        return guid in self._metas or guid in self._scan(())

    def is_present(self, guid: str) -> bool:
        """Whether a file has this GUID. Git keeps no empty folder, so for a folder its `.meta` is enough."""
        if self.path_of(guid):
            return True
        return any(is_of_a_folder(files.existing_bytes(meta) or b"") for meta in self._metas.get(guid, ()))

    def files(self, *endings: str) -> Iterator[str]:
        """The paths that Unity imports and that end in one of `endings`. No file is opened."""
        for prefix, names in copy(self._folders):
            yield from [prefix + name for name in names if name.endswith(endings) and not is_skipped(name)]

    def add(self, meta: Path, guid: str) -> None:
        """Takes note of a `.meta` that was written after the index was begun."""
        if str(meta) not in self._read:
            self._read.add(str(meta))
            self._metas.setdefault(guid, []).append(str(meta))

    def _existing(self, guid: str) -> list[Path]:
        paths = sorted(meta.removesuffix(".meta") for meta in self._metas.get(guid, ()))
        existing = [Path(path) for path in paths if files.exists(path)]
        return [path for path in existing if not is_skipped(path.name, folder=path.is_dir())]

    def _scan(self, endings: tuple[str, ...]) -> Iterator[str]:
        """Yields each GUID as it is read, and goes on from where the last question left it."""
        if endings not in self._scans:
            self._scans[endings] = self._read_metas(tuple(f"{ending}.meta" for ending in endings or ("",)))
        return self._scans[endings]

    def _read_metas(self, endings: tuple[str, ...]) -> Iterator[str]:
        for meta in self.files(*endings):
            if meta not in self._read:
                self._read.add(meta)
                if guid := read_guid(meta):
                    self._metas.setdefault(guid, []).append(meta)
                    yield guid

    @cached_property
    def _folders(self) -> Iterator[Folder]:
        """One lazy walk. Each copy of a `tee` starts from the top, and no folder is listed twice."""
        return tee(walk(self._roots()), 1)[0]
