"""What lies around a file: its `.meta`, its project, and what they prove about a GUID."""

import re
from collections.abc import Set
from functools import cache, cached_property, partial
from importlib import import_module

from pyruntime.graph.working import WorkingTask
from pyruntime.schema import Script
from pyruntime.schema.scripts import CS_FILE_ID, class_of, is_built_in
from unity_bridge.project.components import COMPONENTS
from unity_bridge.project.packages import TASKS_PACKAGE
from unity_bridge.project.prefabs import object_ids
from unity_bridge.project.project import Project
from unity_bridge.systems import ASSET_SYSTEMS
from unity_bridge.unityyaml import Fields

_WORKING_TASKS = {task.script.guid for task in WorkingTask.__subclasses__()}
_BUILT_IN = re.compile("0{16}[0def]0{15}")
_KNOWN_PACKAGES = "com.deathbygravitystudio.behaviour."


class Guids:
    """The GUIDs of one project, or of no project."""

    def __init__(self, project: Project | None) -> None:
        self.project = project
        self._found: set[str] = set()
        self.task_script = cache(project.task_script) if project else lambda guid: None
        self.prefab_objects = cache(partial(object_ids, project)) if project else lambda guid: None

    def resolves(self, guid: str) -> bool:
        if guid not in self._found:
            if not (_is_known(guid) or (self.project and self.project.guids.is_present(guid.lower()))):
                return False
            self._found.add(guid)
        return True

    @cached_property
    def doubt(self) -> str | None:
        """Why a GUID that does not resolve may yet be sound. None if every place for one can be searched."""
        if self.project is None:
            return "their files are in no Unity project"
        if not (self.project.root / "Library/PackageCache").is_dir():
            return f"{self.project.root} has no Library/PackageCache, where Unity keeps packages"
        for name, reason in self.project.packages.missing.items():
            if not name.startswith(_KNOWN_PACKAGES):
                return f"{self.project.root} needs {name}, but {reason}"
        return None


class Site:
    def __init__(self, path: str | None, guids: Guids, meta: Fields | None, used_elsewhere: Set[int] | None) -> None:
        self.path = path
        self.guids = guids
        self.project = guids.project
        self.meta = meta
        """The fields of the file's `.meta`. None if there is none, and empty if it cannot be read."""
        self.used_elsewhere = used_elsewhere
        """The objects that other files refer to, or None for any. They are searched for once one seems an orphan."""
        self.unchecked: set[str] = set()

    def is_missing(self, guid: str) -> bool:
        """Whether it is certain that no file has this GUID. One that is in doubt is added to `unchecked`."""
        if self.guids.resolves(guid):
            return False
        if self.project and self.project.guids.is_taken(guid.lower()):
            return True  # Its .meta was left behind.
        if self.project and guid in _WORKING_TASKS and TASKS_PACKAGE not in self.project.packages.missing:
            return True
        if self.guids.doubt:
            self.unchecked.add(guid)
        return not self.guids.doubt


def _is_known(guid: str) -> bool:
    """Whether the GUID is the editor's own, or that of a script in one of the packages that this one mirrors."""
    if _BUILT_IN.fullmatch(guid) or guid in COMPONENTS:
        return True
    for system in ASSET_SYSTEMS:
        import_module(f"pyruntime.{system}")
        if cls := class_of(Script(guid, CS_FILE_ID)):
            # The script of any other class has to be in the project.
            return is_built_in(cls) and not issubclass(cls, WorkingTask)
    return False
