"""Scenario files, in JSON or YAML."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import ScenarioFile
from unity_bridge import files
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.unityyaml.errors import BinaryAssetError

Keys = Sequence[str | int]


class _LoadedScenario(ScenarioFile):
    def __init__(self, data: Any, path: StrPath, line_of: Callable[[Keys], int]) -> None:
        if not isinstance(data, dict | list):
            raise _no_scenario(path)
        super().__init__({"scenario": data} if isinstance(data, list) else data)
        self._path, self._line_of, self._steps_only = path, line_of, isinstance(data, list)
        self._own_settings = self.get("set")

    def blame(self, error: BridgeError, keys: Keys) -> BridgeError:
        own = self._own_settings
        if len(keys) > 1 and keys[0] == "set" and not (isinstance(own, dict) and keys[1] in own):
            return error  # It was added after loading, as `--set` does.
        if error.line is None:  # Or else a narrower entry has been blamed already.
            error.path, error.line = self._path, self._line_of(keys[1:] if self._steps_only else keys)
        return error


def load_scenario(path: StrPath) -> dict[str, Any]:
    """Reads a scenario for `run`, which checks it against the asset and gives each mistake its line in this file.

    Args:
        path: A file that ends in `.json` is read as JSON, and any other as YAML. It holds a mapping, or a list of
            steps, which stands for `{"scenario": [...]}`.
    """
    source = files.read_bytes(path)
    if not source.strip():
        raise _no_scenario(path)
    try:
        return _parse(source, path)
    except BinaryAssetError:
        message, line = "a scenario must be text, but this file has a NUL", source.count(b"\n", 0, source.find(0)) + 1
        raise BridgeError(message, path=path, line=line, help="remove it, and save the file as UTF-8") from None


def _parse(source: bytes, path: StrPath) -> _LoadedScenario:
    if os.fspath(path).lower().endswith(".json"):
        document = parse_json(source, path)
        for keys in document.repeated_keys():
            raise BridgeError(f"the key {keys[-1]!r} is repeated", path=path, line=document.locate(*keys)[0])
        return _LoadedScenario(document.data, path, lambda keys: document.locate(*keys)[0])
    from unity_bridge.assets.yamltext import parse_yaml

    top = parse_yaml(source, path)
    return _LoadedScenario(top.data, path, top.line_of)


def _no_scenario(path: StrPath) -> BridgeError:
    hint = "start each step with a dash: `- run for 2 s`"
    return BridgeError("a scenario must be a list of steps, or a mapping", path=path, line=1, help=hint)
