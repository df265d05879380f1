"""`unity-bridge.toml`: its version, its tables and their types."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge import files

CONFIG_NAME = "unity-bridge.toml"
CONFIG_VERSION = 1

_TABLES: dict[str, dict[str, type]] = {
    "code": {"tasks": list, "assemblies": list, "unity": str, "engine-sources": list},
    "validate": {
        "select": list, "ignore": list, "exclude": list, "notes": bool, "baseline": str, "per-path-ignores": dict,
    },
}  # fmt: skip


@contextlib.contextmanager
def config_table(path: Path, name: str) -> Iterator[dict[str, Any]]:
    """Gives one table of a config file, and puts the file's path on any error about it."""
    import tomllib  # Most projects have no config.

    try:
        try:
            document = tomllib.loads(files.read_text(path))
        except (ValueError, RecursionError) as error:
            raise BridgeError(f"this is not valid TOML: {error}") from None
        if document.get("version", CONFIG_VERSION) != CONFIG_VERSION:
            raise BridgeError(f"this config has version {document['version']!r}", help="upgrade unity-bridge")
        _check_keys(document, {"version": int} | dict.fromkeys(_TABLES, dict))
        _check_keys(table := document.get(name, {}), _TABLES[name])
        yield table
    except BridgeError as error:
        raise error.at(path) from None


def strings(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise BridgeError(f"{key} must be a list of strings, but is {value!r}")
    return tuple(value)


def _check_keys(table: dict[str, Any], types: dict[str, type]) -> None:
    for key, value in table.items():
        if key not in types:
            home = next((name for name, keys in _TABLES.items() if key in keys), None)
            hint = f"it belongs under [{home}]" if home else did_you_mean(key, types)
            raise BridgeError(f"there is no setting {key!r}; {hint}")
        if not isinstance(value, types[key]):
            raise BridgeError(f"{key} must be a {types[key].__name__}, but is {value!r}")
