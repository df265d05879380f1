"""Tells whether a project certainly has a GUID, certainly lacks it, or cannot say."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pyruntime.schema import AssetRef
from unity_bridge import files
from unity_bridge.project.behaviour_packages import (
    PREFIX,
    SAMPLE_SCRIPTS,
    WORKING_TASKS,
    may_have_unseen_copy,
    package_of,
    uses,
)
from unity_bridge.project.components import finder_in
from unity_bridge.project.hierarchy import prefab_path
from unity_bridge.project.object_index import ObjectIndex
from unity_bridge.project.packages import MANIFEST, TASKS_PACKAGE
from unity_bridge.project.prefabs import PrefabSurvey
from unity_bridge.project.project import Project

if TYPE_CHECKING:
    from unity_bridge.project.csharp.outline import ClassOutline
    from unity_bridge.project.csharp.variable_needs import VariableNeed
    from unity_bridge.project.expansion import Expansion
    from unity_bridge.project.history import History, Loss

_BUILT_IN = re.compile("0{16}[0def]0{15}")
# What a file can refer to in these is known without them. The second has only DLLs.
_KNOWN_PACKAGES = (PREFIX, "com.unity.nuget.newtonsoft-json")


class Guids:
    """Answers questions about the GUIDs of one project. With no project, it knows only the built-in ones."""

    def __init__(self, project: Project | None, *, asks_git: bool = False) -> None:
        self.project = project
        self._asks_git = asks_git
        self.path_of = cache(lambda guid: project.path_of(guid) if project and self._may_be_on_disk(guid) else None)
        """The file with a GUID, unless that is built in or in a stale copy of a package."""
        self.objects = ObjectIndex(self.path_of)
        self._names_in = cache(lambda folder: {_caseless(path.name): path.name for path in folder.glob("*")})
        self.outline = cache(self._outline)
        self.variable_needs = cache(self._variable_needs)
        self._found: set[str] = set()
        self._survey = cache(lambda folder: PrefabSurvey(project.path_of if project else finder_in(folder)))
        self.task_script = cache(lambda guid: project.task_script(guid) if project and self._is_current(guid) else None)
        # Unlike `objects`, it reads only the `.meta` files of prefabs, which keeps a run quick.
        self._prefab_objects = ObjectIndex(
            lambda guid: prefab_path(guid, project.path_of) if project and self._is_current(guid) else None
        )

    def resolves(self, guid: str) -> bool:
        if guid not in self._found and (self._is_provided(guid) or self._is_on_disk(guid)):
            self._found.add(guid)
        return guid in self._found

    def is_missing(self, guid: str, user: str | None) -> bool | None:
        """Whether `user` refers to a GUID that no file has. None if there is an `unverifiable_reason`."""
        if self.resolves(guid):
            return False
        if project := self.project:
            if package_of(guid):
                if not user or not project.imports(user):
                    return False  # Unity does not load it where it is. It may be the sample itself.
                if not may_have_unseen_copy(project.packages):
                    return True
            elif project.guids.is_taken(guid.lower()):
                if not project.guids.is_present(guid.lower()):
                    return True  # Its .meta was left behind.
            elif guid in WORKING_TASKS and TASKS_PACKAGE not in project.packages.missing:
                return True
        return True if not self.unverifiable_reason or self.loss_of(guid) else None

    def loss_of(self, guid: str) -> "Loss | None":
        """What Git knows of a GUID that does not resolve."""
        return self._history.loss_of(guid.lower()) if self._history else None

    def why_unchecked(self) -> str:
        """The `unverifiable_reason`, and why Git could not make up for it."""
        return ", and ".join(
            filter(None, [self.unverifiable_reason, self._history.why_incomplete if self._history else None])
        )

    def is_gone(self, reference: AssetRef, user: str | None) -> bool | None:
        """As `is_missing`, for an object of another file. A prefab that is there may have lost the object."""
        objects = self._prefab_objects.of(reference.guid)
        if objects.is_complete:
            return reference.file_id not in objects.scripts
        return self.is_missing(reference.guid, user)

    def in_another_case(self, absent: Path) -> str | None:
        """The name of a file that differs from this one only in case, which Windows and macOS overlook."""
        return self._names_in(absent.parent).get(_caseless(absent.name))

    def prefab_has_component(self, guid: str, user: str) -> bool:
        """Outside a project, prefabs are looked for beside the file `user`."""
        folder = None if self.project else Path(user).parent
        return self._survey(folder).has_component(guid) and self._is_current(guid)

    @cached_property
    def unverifiable_reason(self) -> str | None:
        """Why a GUID that does not resolve may yet be sound. None if every place for one can be searched."""
        if self.project is None:
            return "their files are in no Unity project"
        if self.project.is_package:
            return f"{self.project.root} is a package, which may use the files of others"
        if self.project.predates_packages:
            return None
        if not (self.project.root / "Library/PackageCache").is_dir():
            return f"{self.project.root} has no Library/PackageCache, where Unity keeps packages"
        missing = {
            name: why for name, why in self.project.packages.missing.items() if not name.startswith(_KNOWN_PACKAGES)
        }
        for name, reason in (missing | self.project.packages.stale).items():
            return f"{self.project.root} needs {name}, but {reason}"
        return None

    @cached_property
    def expansion(self) -> "Expansion":
        from unity_bridge.project.expansion import Expansion

        return Expansion(lambda guid, *_: self.path_of(guid))

    @cached_property
    def _history(self) -> "History | None":
        from unity_bridge.project.history import History

        return History(self.project) if self.project and self._asks_git else None

    def _outline(self, guid: str) -> "ClassOutline | None":
        if not (self.project and self._is_own_script(guid)):
            return None
        from unity_bridge.project.csharp.outline import ClassOutline

        return ClassOutline.of(self.project.scripts, guid)

    def _variable_needs(self, guid: str) -> "list[VariableNeed]":
        if not (self.project and self._is_own_script(guid)):
            return []
        from unity_bridge.project.csharp.variable_needs import variable_needs

        return variable_needs(self.project.scripts, guid)

    def _is_own_script(self, guid: str) -> bool:
        path = None if guid in WORKING_TASKS else self.path_of(guid)
        return bool(path and path.suffix == ".cs")

    def _may_be_on_disk(self, guid: str) -> bool:
        return not self._is_provided(guid) and self._is_current(guid)

    def _is_provided(self, guid: str) -> bool:
        """Whether the GUID is the editor's own, or that of a script in a Behaviour package that the project uses."""
        if _BUILT_IN.fullmatch(guid):
            return True
        if not (package := package_of(guid)):
            return False
        if self.project is None or MANIFEST in self.project.packages.missing:
            return True
        return guid not in SAMPLE_SCRIPTS and uses(self.project.packages, package)

    def _is_on_disk(self, guid: str) -> bool:
        return bool(self.project and self.project.guids.is_present(guid.lower()) and self._is_current(guid))

    def _is_current(self, guid: str) -> bool:
        """False for a file in a stale copy of a package, which the right copy may lack or have otherwise."""
        if not self.project or not (packages := self.project.packages).stale:
            return True
        path = self.project.path_of(guid)
        return not (path and any(path.is_relative_to(packages.folders[name]) for name in packages.stale))


def _caseless(name: str) -> str:
    return files.portable(name).casefold()
