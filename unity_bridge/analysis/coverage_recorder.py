"""Measures the coverage of whatever runs while it is on, such as a test suite."""

import zlib
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.running import Event, observing
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.analysis.coverage_report import Coverage
from unity_bridge.analysis.coverage_sources import Sources, models_in
from unity_bridge.assets.origin import Model, unity_file
from unity_bridge.assets.writer import as_saved
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.targets import Signal
from unity_bridge.systems import system_of

Version = tuple[str, int | None]
"""A file's real path and the checksum of its bytes. That is None for a model that differs from its file."""
Counts = dict[Version, dict[Signal, int]]


class Recorder:
    def __init__(self) -> None:
        self._signals: dict[Version, Counter[Signal]] = {}
        self._lock = RLock()

    def start(self) -> None:
        observing.observers.append(self._sink_for)

    def stop(self) -> None:
        if self._sink_for in observing.observers:
            observing.observers.remove(self._sink_for)

    def counts(self) -> Counts:
        """The counts so far, as plain values that another process can `add`."""
        observing.flush()
        with self._lock:
            return {version: dict(signals) for version, signals in list(self._signals.items())}

    def add(self, counts: Counts) -> None:
        for version, signals in counts.items():
            self._count(version, signals)

    def report(self, sources: Sources) -> Coverage:
        """Reports on the sources. A run counts only if its model was what the file holds now."""
        counts, assets, notes = self.counts(), {}, []
        versions = Counter(path for path, _ in counts)
        for subject in sources:
            for model in models_in(subject):
                path = files.real_path(model.path or "")
                signals = counts.get((str(path), zlib.crc32(files.read_bytes(path))))
                asset = assets[path] = sources.measured(model, signals)
                if versions[str(path)] > (signals is not None):
                    notes.append(f"{asset.name}: runs of a model that differs from this file were not counted")
        return Coverage(assets.values(), errors=sources.errors, notes=dict.fromkeys(notes))

    def _sink_for(self, model: Model) -> observing.Sink | None:
        if model.path is None or not files.is_file(model.path):
            return None
        path = files.real_path(model.path)
        data = files.read_or_empty(path)
        if not _is_as_in_file(model, data, path):
            self._count((str(path), None), ())
            return None
        version, signals_of = (str(path), zlib.crc32(data)), system_of(model).criteria().signals

        def sink(events: Iterable[Event]) -> None:
            self._count(version, Counter(signals_of(events)))

        return sink

    def _count(self, version: Version, signals: Any) -> None:
        with self._lock:
            self._signals.setdefault(version, Counter()).update(signals)


def _is_as_in_file(model: Model, data: bytes, path: Path) -> bool:
    try:
        return (content := _content(model)) == data or content == _content_of_file(data, path)
    except BridgeError:  # It cannot be saved, or the file can no longer be read.
        return False


@lru_cache(maxsize=64)
def _content_of_file(data: bytes, path: Path) -> bytes:
    """For a file that a save would not give back byte for byte, such as an imported dialog."""
    return _content(from_bytes(data, path))


def _content(model: Model) -> bytes:
    if isinstance(model, Asset):
        file = unity_file(as_saved(model))
        return file.to_bytes() if file else b""
    own_format = system_of(model).own_format
    return own_format().write(model, model.path or "", True, None) if own_format else b""
