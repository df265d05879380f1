"""The files that references lead to, as a revision has them."""

import os
import re
from functools import cached_property

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.git import Repository
from unity_bridge.project.project import Project
from unity_bridge.structure.scene_names import ProjectAssets
from unity_bridge.unityyaml.errors import LFS_POINTER

_GUID_LINE = re.compile(rb"^[0-9a-f]+:([^\0]+)\.meta\0guid: *([0-9a-fA-F]{32})", re.MULTILINE)


class RevisionAssets(ProjectAssets):
    """What the revision lacks, such as a package or a submodule, is taken from the disk."""

    def __init__(self, project: Project, repository: Repository, tree: str) -> None:
        super().__init__(project)
        self._repository, self._tree = repository, tree
        self._prefix = f"{files.relative(files.real_path(project.root), repository.root)}/".removeprefix("./")

    @cached_property
    def _stored_paths(self) -> dict[str, str]:
        folder = re.sub(r"[*?\[\\]", r"\\\g<0>", self._prefix)
        options = "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules", "-z", "-G", "-e", "^guid:"
        try:
            found = self._repository.run(
                "--no-literal-pathspecs", "grep", *options, self._tree, "--", f":(top){folder}Assets/*.meta"
            )
        except BridgeError:  # Git also fails when it finds nothing.
            return {}
        return {
            guid.decode().lower(): os.fsdecode(name).removeprefix(self._prefix)
            for name, guid in _GUID_LINE.findall(found)
        }

    def _find(self, guid: str, *endings: str) -> str | None:
        return self._stored_paths.get(guid.lower()) or super()._find(guid, *endings)

    def _read(self, path: str) -> bytes:
        try:
            data = self._repository.run("cat-file", "blob", f"{self._tree}:{self._prefix}{path}")
        except BridgeError:
            return super()._read(path)
        return super()._read(path) if data.startswith(LFS_POINTER) else data  # A name is not worth a download.
