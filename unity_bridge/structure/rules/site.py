"""What a rule can know about a file beyond its content."""

from collections.abc import Set

from unity_bridge.project.evidence import Guids
from unity_bridge.unityyaml import Fields


class Site:
    """The surroundings of the file that is being checked. A rule gets it through a parameter of this type.

    Attributes:
        path: The file's path. None for a model that has no file.
        project: The Unity project that the file is in, or None.
        meta: The fields of the file's `.meta`. None if there is none, and empty if it cannot be read.
        guids: What the project proves about each GUID.
        used_by_other_files: The fileIDs that other files refer to, or None if any may be. Other files are searched only
            once an object seems to be an orphan.
        unchecked: The GUIDs that `is_missing` could not decide.
    """

    def __init__(
        self, path: str | None, guids: Guids, meta: Fields | None, used_by_other_files: Set[int] | None
    ) -> None:
        self.path = path
        self.guids = guids
        self.project = guids.project
        self.meta = meta
        self.used_by_other_files = used_by_other_files
        self.unchecked: set[str] = set()

    def is_missing(self, guid: str) -> bool:
        """Whether it is certain that no file has the GUID. If that is unknown, it is added to `unchecked`.

        Args:
            guid: The 32 hexadecimal digits of a reference.
        """
        if (is_missing := self.guids.is_missing(guid, self.path)) is None:
            self.unchecked.add(guid)
        return bool(is_missing)

    def prefab_has_component(self, guid: str) -> bool:
        """Whether a prefab has a component that runs a behaviour.

        Args:
            guid: The prefab's GUID.
        """
        return self.guids.prefab_has_component(guid, self.path or "")
