import json
import sys

import pytest

from pyruntime import ASSET_SYSTEMS
from pyruntime.registry import scope
from unity_bridge.project.meta import derive_guid, meta_bytes


class Game:
    """A small project to add files to."""

    def __init__(self, root):
        self.root = root
        self.add("ProjectSettings/EditorSettings.asset", "%YAML 1.1\n", meta=False)
        packages = {f"com.deathbygravitystudio.behaviour.{system}": "0.1.0" for system in ASSET_SYSTEMS}
        self.add("Packages/manifest.json", json.dumps({"dependencies": packages}), meta=False)
        (root / "Assets").mkdir()

    def __truediv__(self, name):
        return self.root / name

    def add(self, name, text="", *, guid=None, meta=True):
        path, guid = self.root / name, guid or derive_guid(f"test {name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        if meta:
            path.with_name(f"{path.name}.meta").write_bytes(meta_bytes(path.name, guid))
        return guid

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path / "Mon Jeu é")


@pytest.fixture(autouse=True)
def only_built_in_classes(monkeypatch):
    """A test neither sees the classes and task modules of other tests, nor leaves its own."""
    for name in ("tasks", "tasks.roll_dice", "roll_dice"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    with scope(inherit=False):
        yield
