"""What the package's JSON and its storage do to a dialog."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from pyruntime.dialog import Dialog
from pyruntime.errors import BridgeError
from pyruntime.vars import Operand
from unity_bridge import files
from unity_bridge.project.project import Project
from unity_bridge.structure.rules import Finding, Severity, at, at_json, rule
from unity_bridge.systems.dialog.json.format import import_of


@rule("DLG020", "cloned-variable", Severity.WARNING)
def cloned_variable(dialog: Dialog) -> Iterator[Finding]:
    """A variable's name ends in `(Clone)`, which is what the inspector's JSON import does to it.

    Conditions and Set actions that go by the old name have lost their variable.
    """
    for value in dialog.values:
        if value and value.name.endswith("(Clone)"):
            message = f"the variable {value.name!r} was renamed by an import"
            yield Finding(at(value, "m_Name"), message, "take `(Clone)` off, and check the conditions that use it")


@rule("DLG021", "or-in-dialog", Severity.WARNING)
def or_in_dialog(dialog: Dialog) -> Iterator[Finding]:
    """A dialog's condition is joined by Or, which the inspector does not show and the package's JSON turns into And."""
    for number, option in enumerate(dialog.options):
        for condition in option.conditions[1:]:
            if condition and condition.next_operand != Operand.AND:
                message = f"option {number} has an Or, which the inspector hides and a JSON export loses"
                yield Finding(at(condition, "next_operand"), message, "make one option for each side of the Or")


@rule("DLG022", "lost-on-import", Severity.WARNING)
def lost_on_import(dialog: Dialog) -> Iterator[Finding]:
    """A dialog's JSON has something that the package's importer drops or rewrites."""
    imported = import_of(dialog)
    for loss in imported.all_losses() if imported else ():
        yield Finding(at_json(*loss.steps), loss.what, "change the JSON, or keep the dialog as an asset")


@rule("DLG023", "dialog-name-shared", Severity.NOTE)
def dialog_name_shared(dialog: Dialog, project: Project) -> Iterator[Finding]:
    """Two dialogs of a project have the same name, so they save their variables under the same keys."""
    for path in _assets_by_name(project).get(dialog.name, ()) if dialog.path and not import_of(dialog) else ():
        if files.real_path(path) != files.real_path(dialog.path or "") and _is_dialog(path):
            message = f"{project.asset_path(path)} is also named {dialog.name!r}"
            yield Finding(at(dialog, "m_Name"), message, "rename one, unless they are meant to share their progress")
            return


@lru_cache(maxsize=1)
def _assets_by_name(project: Project) -> dict[str, list[str]]:
    """The project's assets by the name of their main object, which Unity takes from the file."""
    found: dict[str, list[str]] = {}
    for path in project.guids.files(".asset"):
        found.setdefault(Path(path).stem, []).append(path)
    return found


def _is_dialog(path: str) -> bool:
    try:
        return Dialog.script.guid.encode() in files.read_bytes(path)
    except BridgeError:
        return False
