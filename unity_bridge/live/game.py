"""A project's compiled C#, ready to run. Its process is kept for later runs, until the assemblies change."""

import atexit
import os
import re
import threading
import time
from collections.abc import Hashable
from pathlib import Path

from pyruntime.schema.scripts import CS_FILE_ID, Script, class_of, is_built_in
from unity_bridge import files
from unity_bridge.live.assemblies import find_assemblies, refuse_stale
from unity_bridge.live.cache import stamps
from unity_bridge.live.engines import prepare_engine
from unity_bridge.live.errors import SetUpError, error_for
from unity_bridge.live.options import COMPILED, CSharpOptions
from unity_bridge.live.process import DotNetProcess
from unity_bridge.live.toolchain import choose_runtime
from unity_bridge.project.behaviour_packages import package_of
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.meta import meta_path
from unity_bridge.project.project import Project

PACKAGES = {
    "graph": "Behaviour.Graph",
    "hfsm": "Behaviour.HFSM",
    "tree": "Behaviour.Tree",
    "dialog": "Behaviour.Dialog",
}

_GAMES_KEPT = 2
_WORK_PER_SURVEY = 20  # Checking a large project for changes is slow, so it gets at most 1/20 of the time.

_games: "dict[Hashable, Game]" = {}
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):  # A forked process must not talk to its parent's child.
    os.register_at_fork(after_in_child=_games.clear)


class Game:
    def __init__(self, root: Path | None, options: CSharpOptions) -> None:
        self.root, self._options = root, options
        self.lock = threading.RLock()
        """Held for the whole of a run, since the process has one world at a time."""
        self._process: DotNetProcess | None = None
        self._stamps: object = None
        self._next_survey = 0.0
        self._project: Project | None = None
        self._stale: SetUpError | None = None
        self._scripts: dict[Script, tuple[str, int] | None] = {}
        self.assemblies: dict[str, Path] = {}

    @property
    def process(self) -> DotNetProcess:
        """The running process. Raises if a script is newer than its assembly."""
        if self._stale:
            raise self._stale
        if not self._process:
            self._process = self.new_process()
        return self._process

    def new_process(self, *, watched: bool = True) -> DotNetProcess:
        options, paths = self._options, list(self.assemblies.values())
        runtime, sources = choose_runtime(options.get("runtime")), files.listed(options.get("engine_sources", ()))
        engine = prepare_engine(runtime, options.get("unity"), sources, paths)
        for path in paths:  # The host would pass over such a file, as it does a native plug-in.
            if path.stem.startswith("Behaviour.") and not files.read_bytes(path).startswith(b"MZ"):
                raise error_for("unreadable", "it is not a DLL", str(path))
        return DotNetProcess(engine, paths, watched=watched)

    def has(self, system: str) -> bool:
        return PACKAGES.get(system) in self.assemblies

    def require(self, system: str) -> None:
        if absent := [f"{name}.dll" for name in (PACKAGES[system], "Behaviour.Vars") if name not in self.assemblies]:
            raise SetUpError(
                f"there are no compiled assemblies with {' or '.join(absent)}",
                help=f"let Unity compile the project, which fills {COMPILED}, or name their folder (--assemblies DIR)",
            )

    def class_of(self, script: Script) -> tuple[str, int]:
        """The name by which the host finds a script's class, if known, and the execution order in its `.meta`."""
        if script.guid in COMPONENTS:
            return COMPONENTS[script.guid].class_name, 0
        package_of(script.guid)  # For its imports, which declare the packages' classes.
        twin = class_of(script)
        if script not in self._scripts and not (twin and is_built_in(twin)):
            self._scripts[script] = self._look_up(script)
        return self._scripts.get(script) or (twin.script.name if twin else script.name, 0)

    def refresh(self) -> None:
        """Looks for changed assemblies and scripts, and ends the process if the assemblies have changed."""
        began = time.monotonic()
        if began < self._next_survey and self._stamps == self._current_stamps():
            return
        self._project = Project.find(self.root)
        self.assemblies = find_assemblies(self._project, files.listed(self._options.get("assemblies", ())))
        if self._stamps != (current := self._current_stamps()):
            self.close()
            self._stamps, self._scripts = current, {}
        self._stale = None
        try:
            if self._project and "Behaviour.Vars" in self.assemblies:
                refuse_stale(self._project, self.assemblies)
        except SetUpError as stale:
            self._stale = stale
        self._next_survey = began + _WORK_PER_SURVEY * (time.monotonic() - began)

    def close(self) -> None:
        with self.lock:
            if self._process:
                self._process.close()
            self._process = None

    def _current_stamps(self) -> object:
        places = map(Path, files.listed(self._options.get("engine_sources", ())))
        sources = [path for place in places for path in (place, *place.rglob("*.cs"))]
        return stamps([*self.assemblies.values(), *sources])

    def _look_up(self, script: Script) -> tuple[str, int] | None:
        project = self._project if script.guid else None
        path = project and project.path_of(script.guid, ".cs" if script.file_id == CS_FILE_ID else ".dll")
        if path and path.suffix == ".dll":
            return f"{path.stem}#{script.file_id}", 0
        if not (project and path and (declaration := project.scripts.by_guid(script.guid))):
            return None
        order = re.search(rb"executionOrder: (-?\d{1,9})", files.read_or_empty(meta_path(path)))
        return declaration.name, int(order[1]) if order else 0


def game_for(root: Path | None, options: CSharpOptions) -> Game:
    """The cached `Game` for these options and the project at `root`, which is None outside a project."""
    absolute: CSharpOptions = {
        "assemblies": tuple(map(files.real_path, files.listed(options.get("assemblies", ())))),
        "engine_sources": tuple(map(files.real_path, files.listed(options.get("engine_sources", ())))),
        "unity": (unity := options.get("unity")) and files.real_path(unity),
        "runtime": options.get("runtime"),
    }
    key = root, *absolute.values()
    with _lock:
        game = _games[key] = _games.pop(key) if key in _games else Game(root, absolute)
        while len(_games) > _GAMES_KEPT:
            _games.pop(next(iter(_games))).close()
    with game.lock:
        game.refresh()
    return game


@atexit.register
def close_games() -> None:
    while _games:
        _games.popitem()[1].close()
