"""A few scenarios that together cover all that was reached, and the files that hold them."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.analysis.explore.scenarios import Scenario, scenario_of
from unity_bridge.analysis.explore.search import State, Step
from unity_bridge.analysis.explore.verdicts import Verdicts
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.assets.jsontext.lines import laid_out
from unity_bridge.project.changes import Changes
from unity_bridge.project.project import Project

_NOTE = "Written by `explore`. The results are those of the Python runner."
_LONGEST_TOUR = 2000

Ways = Mapping[State, Sequence[tuple[Step, frozenset[str]]]]


def suite_of(verdicts: Verdicts) -> list[Scenario]:
    """Scenarios that together hit every reached target, each with its results, as in a recording."""
    missing, suite = set(verdicts.scenarios), []

    def keep(scenario: Scenario) -> None:
        trace = verdicts.replayer.replay(scenario)
        if trace and (hits := missing.intersection(verdicts.targets.hits(trace.events))):
            missing.difference_update(hits)
            suite.append(scenario | trace.to_dict())

    for tour in _tours(verdicts, set(missing)):
        keep(scenario_of(verdicts.first, tour))
    for target, scenario in sorted(verdicts.scenarios.items(), key=lambda each: -len(each[1]["scenario"])):
        if target in missing:
            keep(scenario)
    return suite


def _tours(verdicts: Verdicts, missing: set[str]) -> Iterator[list[Step]]:
    """Yields paths from the start. Each keeps going to the nearest step that hits a missing target."""
    ways: dict[State, list[tuple[Step, frozenset[str]]]] = defaultdict(list)
    for step, hits in verdicts.steps.values():
        ways[step.source].append((step, hits))
    start = next(iter(ways), None)
    while True:
        tour, state = list[Step](), start
        while state and len(tour) < _LONGEST_TOUR and (leg := _nearest(ways, state, missing)):
            tour += leg
            state = leg[-1].target
        if not tour:
            return
        yield tour


def _nearest(ways: Ways, start: State, missing: set[str]) -> list[Step]:
    queue, seen = deque[tuple[State, list[Step]]]([(start, [])]), {start}
    while queue:
        state, leg = queue.popleft()
        best = max(ways.get(state, ()), key=lambda way: len(way[1] & missing), default=None)
        if best and best[1] & missing:
            missing -= best[1]
            return [*leg, best[0]]
        for step, _ in ways.get(state, ()):
            if step.target and step.target not in seen:
                seen.add(step.target)
                queue.append((step.target, [*leg, step]))
    return []


def write_suites(folder: StrPath, explorations: Sequence[Exploration], places: Sequence[Path]) -> None:
    """`places` are the assets' paths within the folder. Only files that an earlier call wrote are replaced."""
    changes, stale = Changes(project := Project.find(folder)), set[Path]()
    taken: set[Path] = set()
    for exploration, place in zip(explorations, places, strict=True):
        if exploration.error:
            continue
        base = Path(folder, place.with_suffix(""))
        while base in taken:  # Two assets with one name.
            base = base.with_name(f"{base.name}-")
        taken.add(base)
        about: dict[str, Any] = {"version": 1, "runtime": "python", "checked": True}
        about |= {"asset": files.relative(exploration.path, base.parent)} if exploration.path else {}
        own = _written_before(base, about.get("asset"))
        stale |= own
        for number, recording in enumerate(exploration.suite, 1):
            path = base.with_name(f"{base.name}.explored-{number}.expected.json")
            if project and project.imports(path):
                changes.add_meta(path)
            text = laid_out({"note": _NOTE, **recording, "recorded": about}) + "\n"
            changes.add_text(path, text, replace=path in own)
            stale.discard(path)
            exploration.written.append(files.shortened(files.absolute(path), Path.cwd()).as_posix())
    changes.write()
    for path in stale:
        with files.os_errors(path, "delete the file"):
            path.unlink()
            Path(f"{path}.meta").unlink(missing_ok=True)


def _written_before(base: Path, asset: str | None) -> set[Path]:
    """The files that an earlier call wrote for this asset. Any other is left out, so writing over it is refused."""
    name, found = re.compile(re.escape(base.name) + r"\.explored-\d+\.expected\.json"), set()
    for path in base.parent.glob("*.expected.json"):
        with suppress(BridgeError):
            match parse_json(files.read_bytes(path)).data if name.fullmatch(path.name) else None:
                case {"note": note, "recorded": {"runtime": "python", **about}}:
                    found |= {path} if (note, about.get("asset")) == (_NOTE, asset) else set()
    return found
