"""The pytest plugin. Every pytest run in the environment imports it, so the rest is imported only when it is used."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pytest

if TYPE_CHECKING:
    from unity_bridge.conformance.testing import Unity
    from unity_bridge.live.options import CSharpOptions
    from unity_bridge.project.own_code import OwnCode

_CSHARP_SETTINGS: list[tuple[str, str, Literal["bool", "paths", "string"]]] = [
    ("unity_csharp", "`unity.run` runs the project's compiled C#", "bool"),
    ("unity_assemblies", "a folder of assemblies for runs of the C#", "paths"),
    ("unity_engine", "the Unity installation whose engine runs of the C# use", "string"),
]
_COVERAGE_SETTINGS: list[tuple[str, str, Literal["bool", "args", "string"]]] = [
    ("unity_coverage", "report what the tests did not reach in the project's assets", "bool"),
    ("unity_coverage_source", "a folder or file of assets to report on; by default the project", "args"),
    ("unity_coverage_exclude", "a pattern for the paths of assets to leave out", "args"),
    ("unity_coverage_fail_under", "fail if less than this percentage is covered", "string"),
    ("unity_coverage_xml", "write Cobertura XML to this file", "string"),
    ("unity_coverage_html", "write each asset's page, with what was missed dimmed, to this folder", "string"),
]
_COVERAGE_PLUGIN = "unity-bridge-coverage"
_OWN_CODE: "pytest.StashKey[OwnCode]" = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    recorded = "collect each NAME.expected.json as a test"
    missing_scripts = "with null, a script without a Python class loads as Unity loads a script that is gone"
    group = parser.getgroup("unity-bridge")
    group.addoption("--unity-recorded", action="store_true", help=recorded)
    group.addoption("--unity-missing-scripts", choices=["error", "null"], help=missing_scripts)
    for name, explanation, kind in (*_CSHARP_SETTINGS, *_COVERAGE_SETTINGS):
        action = {"bool": "store_true", "string": "store"}.get(kind, "append")
        group.addoption(f"--{name.replace('_', '-')}", action=action, help=explanation)
        parser.addini(name, explanation, type=kind)
    parser.addini("unity_recorded", recorded, type="bool", default=False)
    parser.addini("unity_missing_scripts", missing_scripts, default="error")
    parser.addini(
        "unity_project", "the folder that the `unity` fixture's paths start from; by default the Unity project"
    )


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A `conftest.py` may make a plan as it is imported."""
    _import_own_code(early_config)
    _start_coverage(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    _start_coverage(config, config.option)


def project_folder(config: pytest.Config) -> Path:
    """The folder that `unity_project` names, or else the Unity project around the rootdir, or else the rootdir."""
    root = config.rootpath
    if (named := config.getini("unity_project")) or not any((folder / "Assets").is_dir() for folder in root.parents):
        return root / str(named)
    from unity_bridge.project.project import find_root

    return find_root(root) or root


def _import_own_code(config: pytest.Config) -> None:
    """Uses the config's `[code]` table. It needs no trust, as pytest runs the project's code in any case."""
    places = (project_folder(config), config.rootpath)
    for path in filter(Path.is_file, (folder / "unity-bridge.toml" for folder in places)):
        from pyruntime.errors import BridgeError
        from unity_bridge.assets.plugins import import_tasks
        from unity_bridge.project.own_code import read_own_code

        try:
            if code := read_own_code(path):
                config.stash[_OWN_CODE] = code
                for source in code.tasks:
                    import_tasks(source, config=code.config)
                return
        except BridgeError as error:
            raise pytest.UsageError(str(error)) from None


def _start_coverage(config: pytest.Config, options: object) -> None:
    """On the command line, any of the coverage options turns it on."""
    is_wanted = any(getattr(options, name, None) for name, _, _ in _COVERAGE_SETTINGS)
    if (is_wanted or config.getini("unity_coverage")) and not config.pluginmanager.has_plugin(_COVERAGE_PLUGIN):
        from unity_bridge.conformance.pytest_coverage import CoveragePlugin

        config.pluginmanager.register(CoveragePlugin(config), _COVERAGE_PLUGIN)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.endswith(".expected.json") or not _setting(parent.config, "unity_recorded"):
        return None
    from unity_bridge.conformance.pytest_recordings import RecordingFile

    missing_scripts = _setting(parent.config, "unity_missing_scripts")
    return RecordingFile.from_parent(parent, path=file_path, missing_scripts=missing_scripts)


@pytest.fixture
def unity(request: pytest.FixtureRequest) -> "Unity":
    """Loads and runs assets: `unity.run("Assets/Graphs/Damage.asset", set={"hp": 50}).assert_variables(hp=25)`."""
    from unity_bridge.conformance.testing import Unity

    config = request.config
    here, code = config.invocation_params.dir, config.stash.get(_OWN_CODE, None)
    given: CSharpOptions = {
        "assemblies": [here / folder for folder in _setting(config, "unity_assemblies")],
        "unity": _from(here, config.getoption("unity_engine")) or _from(config.rootpath, config.getini("unity_engine")),
    }
    return Unity(
        project_folder(config),
        _setting(config, "unity_missing_scripts"),
        None if config.getini("unity_project") else config.rootpath,
        csharp=_setting(config, "unity_csharp"),
        **(code.csharp_options(given) if code else given),
    )


def _from(folder: Path, path: str | None) -> Path | None:
    return folder / path if path else None


def _setting(config: pytest.Config, name: str) -> Any:
    return config.getoption(name) or config.getini(name)
