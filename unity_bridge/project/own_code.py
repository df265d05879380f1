"""The `[code]` table of a config, which names a project's Python and C#, and whether this user lets that code run."""

import os
from collections.abc import Iterable, Mapping
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.config import CONFIG_NAME, config_table, strings


class OwnCode(NamedTuple):
    """What a `[code]` table names. `tasks` start from the config's folder, and the other paths are absolute."""

    config: Path
    tasks: tuple[str, ...]
    assemblies: tuple[str, ...]
    unity: str | None
    engine_sources: tuple[str, ...]

    @property
    def is_trusted(self) -> bool:
        return files.read_or_empty(_approval_path(self.config)) == _approval(self)

    def missing(self) -> list[str]:
        """The names and paths that lead to nothing yet. No code is run to find out."""
        from importlib.util import find_spec

        def is_there(source: str) -> bool:
            top = source.partition(".")[0]  # Finding a submodule would import its package.
            is_beside = any(files.exists(self.config.parent / name) for name in (source, top, f"{top}.py"))
            return is_beside or (top.isidentifier() and find_spec(top) is not None)

        paths = filter(None, (*self.assemblies, self.unity, *self.engine_sources))
        return [*filterfalse(is_there, self.tasks), *filterfalse(files.exists, paths)]

    def csharp_options(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Adds the table's settings to those of a run of the C#. What is given comes last, and so wins."""
        sources = (*self.engine_sources, *given.get("engine_sources", ()))
        return {
            **given,
            "assemblies": (*self.assemblies, *given["assemblies"]),
            "engine_sources": tuple(dict.fromkeys(map(files.real_path, sources))),
            "unity": given["unity"] or self.unity,
        }


def read_own_code(config: StrPath) -> OwnCode | None:
    real = files.real_path(config)

    def resolved(*paths: str) -> tuple[str, ...]:
        return tuple(str(real.parent / os.path.expanduser(path)) for path in paths)  # noqa: PTH111 - it never raises

    with config_table(Path(config), "code") as table:
        if not table:
            return None
        return OwnCode(
            real,
            strings(table, "tasks"),
            resolved(*strings(table, "assemblies")),
            resolved(table["unity"])[0] if "unity" in table else None,
            resolved(*strings(table, "engine-sources")),
        )


def find_own_code(paths: Iterable[StrPath]) -> list[OwnCode]:
    """The nearest `[code]` table at or above each path, each once."""
    found, searched = [], set()
    for path in paths:
        folder = os.path.abspath(path)  # noqa: PTH100 - a hook names thousands of files, and a Path is slow to make
        while folder not in searched:
            searched.add(folder)
            config = f"{folder}{os.sep}{CONFIG_NAME}"
            if files.is_file(config) and (code := read_own_code(config)):
                found.append(code)
                break
            folder = os.path.dirname(folder)  # noqa: PTH120
    return found


def trust(path: StrPath = ".", *, revoke: bool = False) -> OwnCode:
    """Lets the commands use the code that a project's config names, for this user and in this folder.

    It lasts until the `[code]` table changes. Edits to the code itself do not end it.

    Args:
        path: The config's folder, or any path under it.
        revoke: Take the trust back.
    """
    if not (found := find_own_code([path])):
        raise BridgeError(
            f"no {CONFIG_NAME} at or above this path has a [code] table, so there is nothing to trust",
            path=path,
            help=f'write [code] and then tasks = ["tasks"] in {CONFIG_NAME}, beside Assets',
        )
    code, approval = found[0], _approval_path(found[0].config)
    with files.os_errors(approval, "write"):
        if revoke:
            approval.unlink(missing_ok=True)
        else:
            approval.parent.mkdir(parents=True, exist_ok=True)
            files.write_bytes(approval, _approval(code))
    return code


def _approval_path(config: Path) -> Path:
    """It lies among the user's settings, where no project can bring one along."""
    from hashlib import sha256

    from click import get_app_dir

    return Path(get_app_dir("unity-bridge"), "trusted", sha256(os.fsencode(config)).hexdigest())


def _approval(code: OwnCode) -> bytes:
    import json

    return json.dumps(code._asdict(), default=str, indent=2).encode()
