"""What lies around a file: its `.meta`, its project, and what they prove about a GUID."""

from collections.abc import Set

from unity_bridge.project.evidence import Guids
from unity_bridge.unityyaml import Fields


class Site:
    def __init__(
        self, path: str | None, guids: Guids, meta: Fields | None, used_by_other_files: Set[int] | None
    ) -> None:
        self.path = path
        self.guids = guids
        self.project = guids.project
        self.meta = meta
        """The fields of the file's `.meta`. None if there is none, and empty if it cannot be read."""
        self.used_by_other_files = used_by_other_files
        """The objects that other files refer to, or None for any. They are searched for once one seems an orphan."""
        self.unchecked: set[str] = set()

    def is_missing(self, guid: str) -> bool:
        """Whether it is certain that no file has this GUID. One that is in doubt is added to `unchecked`."""
        if (is_missing := self.guids.is_missing(guid, self.path)) is None:
            self.unchecked.add(guid)
        return bool(is_missing)

    def prefab_has_component(self, guid: str) -> bool:
        return self.guids.prefab_has_component(guid, self.path or "")
