"""Finds the files to check, and tells which of them are Unity's or ours."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.folders import is_generated, is_skipped, walk
from unity_bridge.project.project import Project, find_root

META = ".meta"
ALWAYS_OURS = (".asset", ".unity", ".prefab", ".mat", ".anim", ".controller", ".playable", ".b3")
"""A file with such an ending is a finding if it cannot be read. Any other goes by its content."""

_UNITY_HEAD = re.compile(rb"(?:\xef\xbb\xbf)?(?:(?:[ \t]*+|(?:%|<{7})[^\r\n]*+)[\r\n])*?(?:%TAG !u! |--- !u!)")
_HEAD_SIZE = 256
_OUR_JSON = re.compile(r'"(?:format"\s*:\s*"unity-bridge|scope"\s*:\s*"(?:tree|project)"|custom_nodes"\s*:)')


def discover(paths: Iterable[StrPath], excludes: Callable[[str], bool]) -> dict[str, bool]:
    """Maps each path to whether the caller named it, and did not only name its folder.

    A `.meta` is listed as the file or folder that it belongs to.
    """
    found: dict[str, tuple[str, bool]] = {}
    for given in paths:
        top = str(Path(given))
        with files.os_errors(given, "read the file"):
            os.stat(given)  # noqa: PTH116 - Path("") would be the working folder
            named = not Path(top).is_dir()
            if not named:
                os.scandir(top).close()
        for path in [top] if named else _walked(top, excludes):
            owner = path.removesuffix(META)
            key = os.path.abspath(owner)  # noqa: PTH100 - making a Path costs more than the call
            if key not in found and not excludes(owner):
                found[key] = owner, named and owner == path
    return dict(sorted(found.values()))


def without_metas(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """The paths, with each `.meta` standing for its file or folder. Tab completion and wildcards bring those in."""
    return list(dict.fromkeys(os.fspath(path).removesuffix(META) for path in files.listed(paths)))


def discover_models(paths: Iterable[StrPath], excludes: Callable[[str], bool] = lambda _: False) -> dict[str, bool]:
    """As `discover`, but a folder gives only the files that may be models, and a project only what Unity imports."""
    tops = without_metas(paths)
    given, root_of, project_at = set(map(files.absolute, tops)), cache(find_root), cache(Project)

    def is_wanted(path: Path) -> bool:
        if (root := root_of(path.parent)) is None:
            return True
        return any(top in given for top in path.parents if root in top.parents) or project_at(root).imports(path)

    found = discover(tops, excludes).items()
    return {path: named for path, named in found if named or (may_be_a_model(path) and is_wanted(files.absolute(path)))}


def is_unity_text(path: str) -> bool:
    """Whether the file starts as Unity's YAML does. Its ending cannot tell, as packages keep adding new ones."""
    with files.os_errors(path, "read the file"), open(path, "rb") as stream:  # noqa: PTH123
        return _UNITY_HEAD.match(stream.read(_HEAD_SIZE)) is not None


def may_be_our_json(data: bytes) -> bool:
    """Whether the text has the keys of a saved model or a Behavior3 file. It is asked of broken JSON too."""
    text = files.text_of(data)
    return all(key in text for key in ('"root"', '"nodes"', '"title"')) or _OUR_JSON.search(text) is not None


def may_be_a_model(path: StrPath) -> bool:
    """Whether a file in a folder is worth loading as a graph, machine, tree, dialog or Behavior3 file."""
    name = os.fspath(path).lower()
    if not name.endswith((".asset", ".b3", ".json")) or name.endswith(".expected.json") or not files.is_file(path):
        return False
    return not name.endswith(".json") or may_be_our_json(files.read_or_empty(path))


def _walked(top: str, excludes: Callable[[str], bool]) -> Iterator[str]:
    def enters(folder: str) -> bool:
        return not is_generated(folder) and not excludes(folder)

    for prefix, names in walk([top], enters):
        start = prefix.removeprefix(f".{os.sep}")
        yield from [start + name for name in names if not is_skipped(name.removesuffix(META))]
