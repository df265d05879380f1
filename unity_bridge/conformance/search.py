"""Runs random graphs, state machines, trees or dialogs on both sides until they differ."""

import json
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from random import Random
from typing import Any

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, LimitError, UnknownVariableError
from pyruntime.schema import Script, Serialized
from pyruntime.schema.scripts import declared_classes
from unity_bridge import files
from unity_bridge.assets.plugins import load_entry_points
from unity_bridge.assets.writer import write_asset
from unity_bridge.conformance.game_variables import GameVariables
from unity_bridge.conformance.live import LiveComparer
from unity_bridge.conformance.recordings import ENDING, write_recording
from unity_bridge.conformance.results import Result
from unity_bridge.conformance.shrinking import shrink
from unity_bridge.live.errors import LackError, SetUpError
from unity_bridge.storage.io import load, save
from unity_bridge.structure.samples import Generator, Sample
from unity_bridge.systems import describe, system_named

_MAX_ERRORS = 3  # Each hang costs a whole timeout.


class RandomSearch:
    def __init__(self, live: LiveComparer, seed: int, out: Path) -> None:
        self._live, self._seed, self._out = live, seed, out
        self._generator: type[Generator]
        self._classes: dict[type[Serialized], Script] = {}
        self._variables: GameVariables
        self.notes: list[str] = []

    def results(self, system_name: str, count: int) -> Iterator[Result]:
        """A result for each faulty class, then one for each sample, up to the first that differs."""
        system = system_named(system_name)
        if not system or not system.generator:
            raise BridgeError(f"nothing can be generated for the system {system_name!r}")
        self._generator, self._classes = system.generator(), {}
        yield from self._gather_classes()
        self._variables = GameVariables(self._live.project, self._classes)
        errors, noun = 0, self._generator.noun
        for number in range(1, count + 1):
            name = f"generated {noun} {number}"
            try:
                result = self._compare(name, *self._generate(number))
            except SetUpError:
                raise
            except LimitError:
                endless = BridgeError(f"it makes more than {self._generator.max_calls:,} calls")
                result = Result(name, "skipped", problem=endless)
            except UnknownVariableError:
                result = Result(name, "skipped", problem=BridgeError("it lacks a variable that a twin asks for"))
            except BridgeError as error:
                result = Result(name, "error", "live", problem=error)
                if not self._drop_lacking_class(error):
                    errors += 1
                    result = self._kept(result, self._generate(number)[0])
            yield self._shrunk(name, *self._generate(number)) if result.status == "differs" else result
            if result.status == "differs" or errors == _MAX_ERRORS:
                self.notes.append(f"the search stopped at {noun} {number:,} of {count:,}")
                return

    @collector_paused()
    def _generate(self, number: int) -> tuple[Sample, int]:
        """Makes a sample and the seed of its draws. Comparing ties a model to its saved text, so call it per use."""
        random = Random(f"{self._seed}/{number}")
        seed, sample = random.getrandbits(64), self._generator(self._classes, random).sample()
        if sample is None:
            raise SetUpError(f"no {self._generator.noun} that runs can be made of the classes that both sides have")
        self._variables.declare_in(sample.model)
        return sample, seed

    def _gather_classes(self) -> Iterator[Result]:
        load_entry_points()
        absent = []
        for cls in sorted(filter(self._generator.can_use, declared_classes()), key=lambda cls: cls.script.name):
            script = self._script_of(cls)
            csharp = self._live.csharp_class(script)
            if not csharp.exists:
                absent.append(script.short_name)
            elif csharp.problem or not script.guid:
                no_guid = BridgeError("its script's GUID is not known", help='declare the class with guid="..."')
                yield Result(csharp.name, "error", "live", problem=csharp.problem or no_guid)
            else:
                self._classes[cls] = script
                self.notes += csharp.mismatches.cosmetic
                if csharp.mismatches.faults:
                    yield Result(csharp.name, "differs", "live", declarations=csharp.mismatches.faults)
        used = ", ".join(script.short_name for script in self._classes.values())
        self.notes.append(f"generated {self._generator.noun}s with seed {self._seed} from: {used}")
        if absent:
            self.notes.append(f"left out, as the assemblies lack them: {', '.join(absent)}")

    def _script_of(self, cls: type[Serialized]) -> Script:
        """A class that is declared by name alone gets its GUID from the project."""
        project = self._live.project
        if cls.script.guid or project is None:
            return cls.script
        try:
            declaration = project.scripts.by_name(cls.script.name)
        except BridgeError:
            return cls.script
        return Script(project.guid_of(declaration.path) or "", name=declaration.name)

    def _drop_lacking_class(self, error: BridgeError) -> bool:
        """A class that needs more of the engine is reported once, and the search goes on without it."""
        name = error.class_name if isinstance(error, LackError) else None
        lacking = [cls for cls, script in self._classes.items() if self._live.csharp_class(script).name == name]
        for cls in lacking:
            del self._classes[cls]
        return bool(lacking)

    @collector_paused()
    def _compare(self, name: str, sample: Sample, seed: int, recording: Path | None = None) -> Result:
        model: Any = sample.model
        trace = self._live.trace(model, sample.scenario, seed=seed, max_calls=self._generator.max_calls)
        if recording:
            write_recording(recording, Path(model.path), trace, self._live.runtime)
        return self._live.compare(name, model, trace, max_calls=self._generator.max_calls, is_generated=True)

    def _kept(self, result: Result, sample: Sample) -> Result:
        """Saves a sample that could not be compared. It has no recording, so its scenario gets a file of its own."""
        path, note = self._save(sample, "error"), f"this is {result.name}"
        written = [str(path)]
        if sample.scenario:
            inputs = path.with_suffix(".scenario.json")
            files.write_bytes(inputs, json.dumps(sample.scenario, indent=1).encode())
            note += f", with the scenario {inputs}"
            written.append(str(inputs))
        return result._replace(name=str(path), notes=[note], written=written)

    def _shrunk(self, name: str, sample: Sample, seed: int) -> Result:
        small = shrink(sample, self._generator, lambda each: self._compare(name, each, seed).status == "differs")
        path = self._save(small, "difference")
        recording = path.with_name(path.stem + ENDING)
        result = self._compare(str(path), small._replace(model=load(path, type(small.model))), seed, recording)
        before, after = (len(describe(each.model).elements) - 1 for each in (sample, small))
        notes = [f"shrunk from {name}: {before} elements to {after}", *result.notes]
        if result.status == "agrees":
            notes.append("this file agreed when run again: a class keeps state between runs, or depends on its fileID")
        return result._replace(
            status="differs", notes=notes, recording=str(recording), written=[str(path), str(recording)]
        )

    def _save(self, sample: Sample, kind: str) -> Path:
        """Saves a model under a hash of it and its scenario, so that it never replaces an earlier one."""
        model = sample.model.copy()
        for entry in model.objects():
            entry.file_id = None
        self._generator.lay_out(model)
        content = write_asset(model.copy()).to_bytes() + json.dumps(sample.scenario).encode()
        path = self._out / f"{kind}-{blake2b(content, digest_size=4).hexdigest()}.asset"
        if files.existing_bytes(path) is None:
            save(model, path)
        return path
