"""Runs random graphs on both sides until they differ."""

from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from random import Random

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, LimitError
from pyruntime.graph import Graph, Task
from pyruntime.schema import Script
from pyruntime.schema.scripts import declared_classes
from unity_bridge import files
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.writer import write_asset
from unity_bridge.conformance.generator import can_generate, generate
from unity_bridge.conformance.host import LackError
from unity_bridge.conformance.live import Live
from unity_bridge.conformance.recordings import ENDING, write_recording
from unity_bridge.conformance.results import Result
from unity_bridge.conformance.sketch import Sketch, shrink
from unity_bridge.conformance.toolchain import SetUpError
from unity_bridge.storage.io import load, save
from unity_bridge.structure.wording import count

_MAX_CALLS = 50_000  # A random loop count can be two billion.
_MAX_ERRORS = 3  # Each hang costs a whole timeout.


class Search:
    def __init__(self, live: Live, seed: int, out: Path) -> None:
        self._live, self._seed, self._out = live, seed, out
        self._tasks: dict[type[Task], Script] = {}
        self.notes: list[str] = []

    def results(self, graphs: int) -> Iterator[Result]:
        """A result for each faulty class, then one for each graph, up to the first that differs."""
        yield from self._gather_tasks()
        errors = 0
        for number in range(1, graphs + 1):
            random = Random(f"{self._seed}/{number}")
            name, draw_seed = f"generated graph {number}", random.getrandbits(64)
            sketch = generate(self._tasks, random)
            if not sketch.parts:
                raise SetUpError("no task that both sides have can be run from Start, so no graph can be generated")
            try:
                result = self._compare(name, sketch, draw_seed)
            except SetUpError:
                raise
            except LimitError:
                result = Result(name, "skipped", problem=BridgeError(f"it makes more than {_MAX_CALLS:,} calls"))
            except BridgeError as error:
                result = Result(name, "error", "live", problem=error)
                if not self._drop_lacking_task(error):
                    errors += 1
                    result = result._replace(name=str(self._save(sketch, "error")), notes=[f"this is {name}"])
            yield self._shrunk(name, sketch, draw_seed) if result.status == "differs" else result
            if result.status == "differs" or errors == _MAX_ERRORS:
                self.notes.append(f"the search stopped at graph {number:,} of {graphs:,}")
                return

    def _gather_tasks(self) -> Iterator[Result]:
        load_entry_points()
        absent = []
        tasks = [cls for cls in declared_classes() if issubclass(cls, Task) and can_generate(cls)]
        for task in sorted(tasks, key=lambda task: task.script.name):
            script = self._script_of(task)
            twin = self._live.twin(script)
            if not twin.exists:
                absent.append(script.short_name)
            elif twin.problem or not script.guid:
                no_guid = BridgeError("its script's GUID is not known", help='declare the class with guid="..."')
                yield Result(twin.name, "error", "live", problem=twin.problem or no_guid)
            else:
                self._tasks[task] = script
                self.notes += twin.mismatches.cosmetic
                if twin.mismatches.faults:
                    yield Result(twin.name, "differs", "live", declarations=twin.mismatches.faults)
        used = ", ".join(script.short_name for script in self._tasks.values())
        self.notes.append(f"generated with seed {self._seed} from {count(len(self._tasks), 'task')}: {used}")
        if absent:
            self.notes.append(f"left out, as the assemblies lack them: {', '.join(absent)}")

    def _script_of(self, task: type[Task]) -> Script:
        """A class that is declared by name alone gets its GUID from the project."""
        project = self._live.project
        if task.script.guid or project is None:
            return task.script
        try:
            declaration = project.scripts.by_name(task.script.name)
        except BridgeError:
            return task.script
        return Script(project.guid_of(declaration.path) or "", name=declaration.name)

    def _drop_lacking_task(self, error: BridgeError) -> bool:
        """A task that needs more of the engine is reported once, and the search goes on without it."""
        name = error.class_name if isinstance(error, LackError) else None
        lacking = [task for task, script in self._tasks.items() if self._live.twin(script).name == name]
        for task in lacking:
            del self._tasks[task]
        return bool(lacking)

    @collector_paused()
    def _compare(self, name: str, sketch: Sketch, seed: int) -> Result:
        graph = sketch.graph()
        trace = self._live.trace(graph, {}, seed=seed, max_calls=_MAX_CALLS)
        return self._live.compare(name, graph, trace, max_calls=_MAX_CALLS)

    def _shrunk(self, name: str, sketch: Sketch, seed: int) -> Result:
        def still_differs(candidate: Sketch) -> bool:
            try:
                return self._compare(name, candidate, seed).status == "differs"
            except BridgeError:
                return False

        small = shrink(sketch, still_differs)
        path = self._save(small, "difference")
        graph, recording = load(path, Graph), path.with_name(path.stem + ENDING)
        trace = self._live.trace(graph, {}, seed=seed, max_calls=_MAX_CALLS)
        write_recording(recording, path, trace, self._live.host.runtime)
        result = self._live.compare(str(path), graph, trace, max_calls=_MAX_CALLS)
        notes = [f"shrunk from {name}: {count(len(sketch.parts) + 1, 'node')} to {len(small.parts) + 1}"]
        if result.status == "agrees":
            notes.append("this file agreed when run again: a task keeps state between runs, or depends on its fileID")
        return result._replace(status="differs", notes=notes, recording=str(recording))

    def _save(self, sketch: Sketch, kind: str) -> Path:
        """Saves a graph under a hash of its content, so that it never replaces an earlier one."""
        digest = blake2b(write_asset(sketch.graph()).to_bytes(), digest_size=4).hexdigest()
        path = self._out / f"{kind}-{digest}.asset"
        if files.existing_bytes(path) is None:
            save(sketch.graph(for_people=True), path)
        return path
