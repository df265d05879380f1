"""A package that is in no project, as in a repository of its own."""

from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.packages import MANIFEST, Packages, read_json
from unity_bridge.project.project import Project


class LonePackage(Project):
    """A package that is checked as if it were in a project of which nothing else is known."""

    is_package = True

    @staticmethod
    def _find_root(path: StrPath) -> Path | None:
        return find_package_root(path)

    def _find_packages(self) -> Packages:
        description = read_json(self.root / "package.json") or {}
        needed = description.get("dependencies")
        missing = dict.fromkeys([MANIFEST, *(needed if isinstance(needed, dict) else ())], "it is in no project")
        return Packages({str(description.get("name")): self.root}, missing, {})


def find_package_root(path: StrPath) -> Path | None:
    """The nearest folder with a `package.json` that is Unity's, and not npm's."""
    place = files.absolute(path)
    for folder in (place, *place.parents):
        if files.exists(manifest := folder / "package.json"):
            description = read_json(manifest) or {}
            is_unitys = "unity" in description or files.exists(f"{manifest}.meta")
            if is_unitys and "." in str(description.get("name")):
                return folder
    return None
