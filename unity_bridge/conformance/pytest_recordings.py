"""`pytest --unity-recorded`: collects each `NAME.expected.json` as a test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pyruntime.schema import MissingScripts
from unity_bridge.conformance.conform import conform
from unity_bridge.conformance.report import result_lines
from unity_bridge.structure.escaping import printable


class RecordingFile(pytest.File):
    def __init__(self, *, missing_scripts: MissingScripts, **node: Any) -> None:
        super().__init__(**node)
        self.missing_scripts = missing_scripts

    def collect(self) -> Iterator[pytest.Item]:
        yield Replay.from_parent(self, name="replay")


class Replay(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, RecordingFile)
        (result,) = conform(self.path, recorded=True, missing_scripts=self.parent.missing_scripts).results
        text = printable("\n".join(result_lines(result)))
        if result.status == "skipped":
            pytest.skip(text)
        if result.status != "agrees":
            pytest.fail(text, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
