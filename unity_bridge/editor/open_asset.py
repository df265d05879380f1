"""An asset while it is being edited. Each state of it is the bytes that a save would write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.schema import Asset
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.assets.references import name_references
from unity_bridge.assets.script_resolver import with_csharp_fields
from unity_bridge.changes.diff import diff
from unity_bridge.changes.merge import Side, merge
from unity_bridge.editor.drafts import Draft, Version
from unity_bridge.project.project import Project
from unity_bridge.storage.io import from_bytes, to_bytes, with_baseline
from unity_bridge.structure.edits import BaseEditor
from unity_bridge.systems import system_of

_UNDO_BYTES = 500 * 2**20


class Conflicts(NamedTuple):
    lines: list[str]
    can_merge: bool = True
    """False if the file on disk can only be replaced as a whole."""


class OpenAsset:
    def __init__(self, path: Path, project: Project | None) -> None:
        self.path, self.project, self._draft = path, project, Draft(path)
        self.undo_history: list[Version] = []
        self.redo_history: list[Version] = []
        self._disputed: tuple[bytes, Version] | None = None
        """The file and the edits whose conflicts were last shown."""
        self._editor: BaseEditor | None = None
        self._draft.claim()
        try:
            draft = self._draft.read()
            if not draft or draft.data == files.read_or_empty(path):  # A save may have been killed as it ended.
                draft = Version(data := files.read_bytes(path), data)
            self._go_to(draft)
        except BridgeError:
            self.close()
            raise

    @property
    def is_unsaved(self) -> bool:
        return self._version.data != self._version.base

    @property
    def has_changed_on_disk(self) -> bool:
        return files.read_or_empty(self.path) != self._version.base

    def close(self) -> None:
        self._draft.release()

    def editor(self) -> BaseEditor:
        """For the model as it is now. It is made again when the elements or their order have changed."""
        self._editor = self._editor or system_of(self.model).editor(self.model, self.project)
        return self._editor

    def forget_structure(self) -> None:
        self._editor = None

    def model_bytes(self) -> bytes:
        return to_bytes(self.model, self.path, self.project)

    def replace_model(self, data: bytes) -> None:
        """For use inside `changing`, by an edit that works on the file's text."""
        self._show(self._load(data))

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Makes what happens to the model inside it one step to undo. After any error, none of it has happened."""
        before = self._version
        try:
            yield
            after = before._replace(data=self.model_bytes())
            self._go_to(after, self.model)
        except BaseException:
            self._show(self._load(before.data))
            raise
        self._remember(before)

    def undo(self) -> None:
        self._step(self.undo_history, self.redo_history)

    def redo(self) -> None:
        self._step(self.redo_history, self.undo_history)

    def discard(self) -> None:
        before = self._version
        self._go_to(Version(data := files.read_bytes(self.path), data))
        self._remember(before)

    def refresh(self, project: Project | None) -> None:
        """Takes in the project's scripts and files as they are now."""
        self.project = project
        self._show(self._load(self._version.data))

    def follow_disk(self) -> None:
        """With nothing unsaved, takes in what another program has written."""
        if not self.is_unsaved and (data := files.read_bytes(self.path)) != self._version.base:
            self._start_again(data)

    def changes(self) -> list[str]:
        return [change.message for change in diff(self._load(self._version.base), self._load(self._version.data))]

    def save(self, prefer: Side | None = None) -> Conflicts | None:
        """Merges with what is on disk by now. If there are conflicts, it gives them and writes nothing.

        `prefer` settles only the conflicts that the call before gave.
        """
        ours, base = self._version
        with files.locked(self.path):
            if (theirs := files.existing_bytes(self.path)) is None:
                hint = "put it back, and save again; your edits are kept"
                raise BridgeError("the file has been moved or deleted; nothing was written", path=self.path, help=hint)
            data = ours
            if theirs not in (base, ours):
                prefer = prefer if self._disputed == (theirs, self._version) else None
                data, conflicts = self._merged(theirs, prefer)
                if conflicts:
                    self._disputed = theirs, self._version
                    return conflicts
                self._load(data)  # Nothing is written that cannot be read back.
            if data != theirs:
                files.write_bytes(self.path, data)
        if data != ours:
            self._start_again(data)
            return None
        for history in (self.undo_history, self.redo_history):
            history[:] = [each._replace(base=data) if each.base == base else each for each in history]
        self._go_to(Version(data, data), self.model)
        return None

    def _merged(self, theirs: bytes, prefer: Side | None) -> tuple[bytes, Conflicts | None]:
        ours, base = self._version
        try:
            result = merge(base, ours, theirs, path=self.path, prefer=prefer)
        except BridgeError as error:
            return ours if prefer == "ours" else theirs, None if prefer else Conflicts([error.message], can_merge=False)
        return result.data, Conflicts([each.message for each in result.conflicts]) if result.conflicts else None

    def _start_again(self, data: bytes) -> None:
        """To undo past another person's change would take that back too."""
        self._go_to(Version(data, data))
        self.undo_history.clear()
        self.redo_history.clear()

    def _step(self, source: list[Version], target: list[Version]) -> None:
        if source:
            before = self._version
            self._go_to(source[-1])
            source.pop()
            target.append(before)

    def _remember(self, before: Version) -> None:
        if before != self._version:
            self.undo_history.append(before)
            del self.undo_history[: -max(1, _UNDO_BYTES // len(before.data))]
            self.redo_history.clear()

    def _go_to(self, version: Version, model: Model | None = None) -> None:
        """The draft is on disk before anyone hears that the edit was made."""
        model = model or self._load(version.data)
        self._draft.keep(version)
        self._version, self.revision = version, os.urandom(8).hex()
        self._show(model)

    def _show(self, model: Model) -> None:
        self.model = model
        self.forget_structure()

    def _load(self, data: bytes) -> Model:
        model = from_bytes(data, self.path, self.project)
        name_references(model, self.project)
        for entry in model.stored if isinstance(model, Asset) else ():
            with_csharp_fields(entry)
        return with_baseline(model)
