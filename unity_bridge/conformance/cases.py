"""Pairs the assets under some paths with their recordings."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from glob import escape
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.conformance.recordings import ENDING, Recording, plainer_names
from unity_bridge.project.folders import MADE_BY_UNITY, is_skipped, walk
from unity_bridge.project.project import find_root
from unity_bridge.validation.behaviour_files import may_be_behaviour


class Case(NamedTuple):
    asset: Path | None
    """None if the asset is to be found from the recording."""
    recording: Path
    """Where the recording is, or would be."""
    named: bool = False
    """Whether the user named this file, and not a folder that holds it."""

    @property
    def is_variant(self) -> bool:
        """Whether this is a further recording, such as `Damage.low.expected.json`."""
        asset = self.asset or _asset_of(self.recording, {})
        return asset is not None and self.recording.name != asset.stem + ENDING

    @property
    def asset_file(self) -> Path | None:
        """The asset, also where only the recording was named. None if it is certain to belong to no system."""
        if self.asset is None:
            return _asset_of(self.recording, {}) or self.recording
        return files.absolute(self.asset) if self.named or may_be_behaviour(files.read_or_empty(self.asset)) else None

    def for_scenario(self, asset: Path, scenario: Path | None) -> "Case":
        """The case for one of several scenarios: `ambush.yaml` and `Guard.ambush.yaml` give `Guard.ambush`."""
        variant = f"{scenario.stem.removesuffix('.expected')}.".removeprefix(f"{asset.stem}.") if scenario else ""
        return self._replace(recording=self.recording.with_name(f"{asset.stem}.{variant}{ENDING[1:]}"))


def find_cases(paths: Iterable[StrPath], recordings: StrPath | None = None) -> list[Case]:
    """An asset's recordings are beside it or, given `recordings`, in that folder and nowhere else."""
    assets: dict[Path | None, Case] = {}
    found: list[Path] = []
    for top in map(Path, paths):
        with files.os_errors(top, "read the file"):
            top.stat()
        for path in _files_under(top) if top.is_dir() else [top]:
            if not path.name.endswith(ENDING):
                assets.setdefault(
                    files.absolute(path), Case(path, _place_for(path, top, recordings), named=path == top)
                )
            elif recordings is None or files.absolute(path).is_relative_to(files.absolute(recordings)):
                found.append(path)
            elif path == top:
                raise BridgeError(f"this recording is not in {recordings}", path=path, help="leave --recordings out")
    kept = list(_recordings_near(assets.values(), recordings))
    by_place = {files.absolute(case.recording): asset for asset, case in assets.items()}
    owners = {path: _asset_of(path, by_place) if assets else None for path in (*found, *kept)}
    cases = {
        files.absolute(path): assets.get(owners[path], Case(None, path))._replace(recording=path)
        for path in (*found, *(path for path in kept if owners[path] in assets))
    }
    recorded = set(owners.values())
    unrecorded = [case for asset, case in assets.items() if asset not in recorded]
    claimed = {files.absolute(case.recording) for case in unrecorded}
    others = [case for path, case in cases.items() if case.asset or path not in claimed]
    return sorted([*others, *unrecorded], key=lambda case: (case.asset or case.recording).parts)


def _recordings_near(assets: Iterable[Case], recordings: StrPath | None) -> Iterator[Path]:
    """The recordings that the paths did not lead to, but that may belong to these assets."""
    if recordings:
        yield from (path for path in _files_under(Path(recordings)) if path.name.endswith(ENDING))
    else:
        for asset in (case.asset for case in assets if case.asset and case.named):
            yield from sorted(asset.parent.glob(f"{escape(asset.stem)}*{ENDING}"))


def _asset_of(recording: Path, by_place: Mapping[Path, Path | None]) -> Path | None:
    with contextlib.suppress(BridgeError):  # Its own case reports that.
        if (read := Recording(recording)).named_asset or files.exists(read.asset):
            return files.absolute(read.asset)
    return next(filter(None, map(by_place.get, plainer_names(files.absolute(recording)))), None)


def _place_for(asset: Path, top: Path, recordings: StrPath | None) -> Path:
    if recordings is None:
        return asset.with_name(asset.stem + ENDING)
    root, whole = find_root(asset), files.absolute(asset)
    start = root if root and whole.is_relative_to(root) else files.absolute(top if top.is_dir() else top.parent)
    return Path(recordings, whole.relative_to(start)).with_name(asset.stem + ENDING)


def _files_under(top: Path) -> Iterator[Path]:
    roots = [top]
    if find_root(top) == files.absolute(top):
        yield from sorted(top.glob(f"*{ENDING}"))
        roots = [path for path in sorted(top.glob("[!.]*")) if path.name not in MADE_BY_UNITY and path.is_dir()]
    for folder in walk(roots):
        for name in folder.names:
            if name.endswith((".asset", ENDING)) and not is_skipped(name) and not files.is_folder(folder.prefix + name):
                yield Path(folder.prefix + name)
