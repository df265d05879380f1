"""Assets outside a file, such as audio clips: from a GUID to the project path, and back."""

from functools import cached_property
from typing import TYPE_CHECKING

from pyruntime.errors import StrPath
from pyruntime.schema import AssetRef

if TYPE_CHECKING:
    from unity_bridge.project.evidence import Guids
    from unity_bridge.project.project import Project


class Externals:
    """Looks in the projects around some files, in order. Nothing is read until the first question."""

    def __init__(self, *files: StrPath | None) -> None:
        self._files = files

    def __reduce__(self) -> tuple[type, tuple[StrPath | None, ...]]:
        return Externals, self._files

    @cached_property
    def _projects(self) -> "list[Project]":
        from unity_bridge.project.project import Project

        return list({project.root: project for project in map(Project.find, self._files) if project}.values())

    def path_of(self, guid: str) -> str | None:
        """The project path of the asset with this GUID, as Unity writes it: `Assets/Audio/Hello.wav`."""
        from unity_bridge.assets.references import path_of_reference

        return next(filter(None, (path_of_reference(guid, project) for project in self._projects)), None)

    def guid_of(self, path: str) -> str | None:
        for project in self._projects:
            # Unity finds an asset only by the path that it would write itself.
            if project.asset_path(project.locate(path)) == path and (guid := project.guid_of(path)):
                return guid
        return None

    def is_gone(self, reference: AssetRef) -> bool | None:
        """Whether Unity would load the reference as null. None if its file is not on disk, but may be in a package."""
        return self._evidence.is_gone(reference, None) if self._projects else False

    @cached_property
    def _evidence(self) -> "Guids":
        """What is known of the GUIDs in the first project, which is the one that the file itself is in."""
        from unity_bridge.project.evidence import Guids

        return Guids(self._projects[0])
