"""`NAME.expected.json`: the inputs of one run, and what the original runtime gave for them."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.running import ScenarioFile
from unity_bridge import files
from unity_bridge.assets.jsontext import JsonDocument, parse_json
from unity_bridge.assets.jsontext.lines import laid_out
from unity_bridge.conformance.equality import same, with_mono_text
from unity_bridge.project.changes import Changes
from unity_bridge.project.project import Project, find_root

ENDING = ".expected.json"
VERSION = 1

INPUTS = ("set", "dt", "host", "externals", "choose", "play", "requires", "stubs", "scenario")
RESULTS = ("start", "frames", "steps", "saved", "log", "calls", "values", "error")

_NOT_RESULTS = (*INPUTS, "draws", "tree", "step_ms", "version", "note", "recorded")
_ASSET_ENDINGS = (".asset", ".json", ".b3")
_TOP_FOLDERS = ("Assets", "Packages")


class _RecordedScenario(ScenarioFile):
    def __init__(self, document: JsonDocument, path: Path) -> None:
        super().__init__(document.data)
        self._document, self._path = document, path

    def blame(self, error: BridgeError, keys: Sequence[str | int]) -> BridgeError:
        if error.line is None:  # Or else a narrower entry has been blamed already.
            error.path, error.line = self._path, self._document.locate(*keys)[0]
            error.help = error.help or "edit the recording, or delete it and record again"
        return error


class Recording:
    def __init__(self, path: Path) -> None:
        self.path = path
        document = parse_json(files.read_bytes(path), path)
        about = document.data.get("recorded", {}) if isinstance(document.data, dict) else None
        if not isinstance(about, dict) or not isinstance(about.get("asset", ""), str):
            raise BridgeError("this is not a recording", path=path, help="delete it, and record again (--record)")
        if about.get("version", VERSION) != VERSION:
            raise BridgeError(
                f"the recording has version {about['version']!r}, but this unity-bridge reads version {VERSION}",
                path=path,
                help="update unity-bridge",
            )
        self.data = _RecordedScenario(document, path)
        self.runtime = about.get("runtime")
        self.pulled = about.get("pulled")
        """For a graph, what each call gave if it was a pull."""
        self.named_asset = about.get("asset")

    @property
    def asset(self) -> Path:
        """The asset beside the recording, or else the one that it names or that its path implies. It may not exist."""
        beside = [sibling(self.path, ending) for ending in _ASSET_ENDINGS]
        named = [Path(os.path.normpath(self.path.parent / self.named_asset))] if self.named_asset else []
        return next(filter(files.is_file, chain(beside, named or self._implied())), (named or beside)[0])

    def _implied(self) -> Iterator[Path]:
        """The assets that the path suggests: `Recordings/Assets/A.low.expected.json` stands for `Assets/A.asset`."""
        root, parts = find_root(self.path), files.absolute(self.path).parts
        mirrored = [root.joinpath(*parts[at:]) for at, part in enumerate(parts) if root and part in _TOP_FOLDERS]
        for place in (self.path, *mirrored):
            yield from (sibling(plain, ending) for plain in plainer_names(place) for ending in _ASSET_ENDINGS)

    @property
    def results(self) -> dict[str, Any]:
        return {key: value for key, value in self.data.items() if key not in _NOT_RESULTS}

    def is_outdated_by(self, trace: Mapping[str, Any], runtime: str) -> bool:
        """Whether the C# now gives another result. CoreCLR's other text for a float is none."""
        held = {key: value for key, value in self.data.items() if key in trace and key in (*self.results, "draws")}
        now = {key: trace[key] for key in held}
        if runtime == "coreclr":
            now = with_mono_text(now, held)
        elif self.runtime == "coreclr":
            held = with_mono_text(held, now)
        return not same(held, now)


def is_unchecked(scenario: Mapping[str, Any]) -> bool:
    """Whether the scenario is a recording whose steps go to the C#'s setters without being checked."""
    is_recording = "scenario" in scenario and not scenario.keys().isdisjoint(RESULTS)
    return is_recording and not (scenario.get("recorded") or {}).get("checked")


def plainer_names(recording: Path) -> list[Path]:
    """The recording's name with ever fewer dotted parts: `A.low.expected.json`, then `A.expected.json`."""
    words = recording.name.removesuffix(ENDING).split(".")
    return [recording.with_name(".".join(words[:count]) + ENDING) for count in range(len(words), 0, -1)]


def sibling(recording: Path, ending: str) -> Path:
    return recording.with_name(recording.name.removesuffix(ENDING) + ending)


def write_recording(path: Path, asset: Path, trace: Mapping[str, Any], runtime: str, note: Any = None) -> None:
    about = {"version": VERSION, "runtime": runtime, "asset": files.relative(asset, path.parent)}
    data = ({"note": note} if note else {}) | dict(trace)
    text = laid_out(data | {"recorded": about | trace["recorded"]}) + "\n"
    changes = Changes(project := Project.find(path))
    if project and project.imports(path):
        changes.add_meta(path)
    changes.add_text(path, text, replace=True)
    changes.write()
