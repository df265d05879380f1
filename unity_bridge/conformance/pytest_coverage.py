"""`pytest --unity-coverage`. With xdist, each worker counts, and the controller adds up and reports."""

from pathlib import Path
from typing import Any

import pytest

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.analysis.coverage_recorder import Recorder
from unity_bridge.analysis.coverage_sources import Sources
from unity_bridge.conformance.pytest_plugin import project_folder
from unity_bridge.structure.escaping import printable, without_ci_commands

_COUNTS = "unity_coverage"


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config, self._recorder = config, Recorder()
        self._lines: list[str] = []
        self._failures: list[str] = []
        self._lost_workers: list[str] = []
        self._recorder.start()
        config.add_cleanup(self._recorder.stop)

    def pytest_sessionstart(self) -> None:
        """Refuses a bad setting before the tests take their time."""
        self._fail_under()
        for path in self._sources():
            if not path.exists():
                raise pytest.UsageError(f"there is no {path} to measure the coverage of")

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        if (counts := getattr(node, "workeroutput", {}).get(_COUNTS)) is None:
            self._lost_workers.append(f"the worker {node.gateway.id} crashed, so its runs were not counted")
        else:
            self._recorder.add(counts)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        self._recorder.stop()
        if (output := getattr(self._config, "workeroutput", None)) is not None:
            output[_COUNTS] = self._recorder.counts()
        elif session.exitstatus != pytest.ExitCode.INTERRUPTED and not self._config.getoption("collectonly"):
            try:
                self._report()
            except BridgeError as error:
                self._failures.append(str(error))
            if self._failures and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines or self._failures:
            terminalreporter.write_sep("=", "coverage of Unity assets")
        for text in self._lines:
            terminalreporter.write_line(printable(without_ci_commands(text)))
        for text in self._failures:
            terminalreporter.write_line(printable(without_ci_commands(f"FAILED: {text}")), red=True, bold=True)

    def _report(self) -> None:
        config, paths = self._config, self._sources()
        root = config.rootpath if config.getini("unity_project") else project_folder(config)
        coverage = self._recorder.report(Sources(paths, self._setting("exclude")[0] or (), root))
        if not coverage.assets and not coverage.errors:
            raise BridgeError(f"there is no asset to cover in {', '.join(map(str, paths))}")
        coverage.notes += self._lost_workers
        self._lines.append(coverage.text())
        self._failures += filter(None, [coverage.shortfall(self._fail_under())])
        if xml := self._path("xml"):
            coverage.save_xml(xml, root)
            self._lines.append(self._wrote(xml))
        if html := self._path("html"):
            self._lines.append(self._wrote(coverage.save_html(html)))

    def _wrote(self, path: Path) -> str:
        return f"Wrote {files.shortened(path, self._config.invocation_params.dir).as_posix()}"

    def _sources(self) -> list[Path]:
        paths, folder = self._setting("source")
        return [folder / path for path in paths] or [project_folder(self._config)]

    def _fail_under(self) -> float | None:
        if not (given := self._setting("fail_under")[0]):
            return None
        if not given.replace(".", "", 1).isdecimal() or float(given) > 100:
            raise pytest.UsageError(f"the coverage to fail under must be a number from 0 to 100, not {given!r}")
        return float(given)

    def _path(self, name: str) -> Path | None:
        path, folder = self._setting(name)
        return folder / path if path else None

    def _setting(self, name: str) -> tuple[Any, Path]:
        """Its value, and the folder that a path in it starts from."""
        config, name = self._config, f"unity_coverage_{name}"
        given = config.getoption(name)
        return (given, config.invocation_params.dir) if given else (config.getini(name), config.rootpath)
