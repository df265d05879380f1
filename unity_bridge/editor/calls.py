"""What the page can ask for. Each public method takes a request's JSON, and gives the answer's."""

from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import Asset, MissingScripts
from unity_bridge.editor.arranging import arranged
from unity_bridge.editor.forms import form
from unity_bridge.editor.open_asset import OpenAsset
from unity_bridge.editor.picture import picture
from unity_bridge.editor.play import Play
from unity_bridge.editor.protocol import apply_edits, argument
from unity_bridge.editor.workspace import Workspace
from unity_bridge.project.install import missing_tasks_notice
from unity_bridge.runner import RunOptions
from unity_bridge.structure.elements import BOX_KINDS
from unity_bridge.validation.check import check_model

Json = dict[str, Any]


class StaleError(BridgeError):
    """The page showed an older revision. `state` is the current one."""

    state: Json


class Calls:
    def __init__(self, workspace: Workspace, missing_scripts: MissingScripts, options: RunOptions) -> None:
        self.workspace, self._missing_scripts, self._options = workspace, missing_scripts, options

    def assets(self, body: Json) -> Json:
        return {"root": self.workspace.root.name, "assets": self.workspace.listing()}

    def open(self, body: Json) -> Json:
        """A page that has just been loaded has no revision."""
        asset = self._asset(body) if body.get("revision") else self.workspace.load_page(argument(body, "asset", str))
        notices = []
        try:
            asset.follow_disk()
        except BridgeError as error:
            notices.append(f"This shows the file as it was before. Now: {error.message}.")
        return _state(asset, notices, with_picture=body.get("revision") != asset.revision)

    def edit(self, body: Json) -> Json:
        added = apply_edits(asset := self._current(body), argument(body, "edits", list))
        return _state(asset) | {"added": added}

    def duplicate(self, body: Json) -> Json:
        editor = (asset := self._current(body)).editor()
        with asset.changing():
            added = editor.duplicate([editor.element(str(id)) for id in argument(body, "elements", list)])
        return _state(asset) | {"added": added}

    def arrange(self, body: Json) -> Json:
        editor = (asset := self._current(body)).editor()
        with asset.changing():
            for move in arranged(editor.structure, editor.element(argument(body, "group", str))):
                editor.apply(move)
        return _state(asset)

    def undo(self, body: Json) -> Json:
        (asset := self._current(body)).undo()
        return _state(asset)

    def redo(self, body: Json) -> Json:
        (asset := self._current(body)).redo()
        return _state(asset)

    def discard(self, body: Json) -> Json:
        (asset := self._current(body)).discard()
        return _state(asset)

    def changes(self, body: Json) -> Json:
        findings = check_model((asset := self._asset(body)).model)
        errors = [f"{each.code} {each.message}" for each in findings if each.severity == "error"]
        return {"changes": asset.changes(), "errors": errors, "changed_on_disk": asset.has_changed_on_disk}

    def save(self, body: Json) -> Json:
        if (prefer := body.get("prefer")) not in (None, "ours", "theirs"):
            raise BridgeError(f"expected 'ours' or 'theirs' to prefer, but got {prefer!r}")
        conflicts, can_merge = (asset := self._current(body)).save(prefer) or ([], True)
        return _state(asset) | {"saved": not conflicts, "conflicts": conflicts, "can_merge": can_merge}

    def findings(self, body: Json) -> Json:
        asset = self._asset(body)
        elements = asset.editor().structure.elements
        owners = {id: element.id for element in elements for id in element.object_ids}
        keys = ("severity", "code", "message", "help")
        findings = [
            {"element": owners.get(str(finding.object)), **{key: getattr(finding, key) for key in keys}}
            for finding in check_model(asset.model, notes=True)
        ]
        return {"revision": asset.revision, "findings": findings}

    def form(self, body: Json) -> Json:
        editor = (asset := self._asset(body)).editor()
        return form(editor, editor.element(argument(body, "element", str)), asset.project)

    def palette(self, body: Json) -> Json:
        editor = self._asset(body).editor()
        entries = [
            {"title": title, "group": group, "help": help, "is_box": edit.kind in BOX_KINDS}
            | {"add": {"edit": "Add", **edit._asdict()}}
            for title, group, edit, help in editor.additions(editor.element(argument(body, "parent", str)))
        ]
        return {"entries": entries}

    def play(self, body: Json) -> Json:
        play = Play(asset := self._asset(body), body, self._missing_scripts, self._options)
        return play.shown(self.workspace.located) | {"revision": asset.revision}

    def scenario_path(self, body: Json) -> Json:
        return {"path": self.workspace.new_scenario(self._asset(body).path.stem)}

    def save_play(self, body: Json) -> Json:
        path = self.workspace.locate(name := argument(body, "path", str))
        Play(self._asset(body), body, self._missing_scripts, self._options).save(path)
        return {"written": name}

    def _asset(self, body: Json) -> OpenAsset:
        return self.workspace.asset(argument(body, "asset", str))

    def _current(self, body: Json) -> OpenAsset:
        """The asset, if the page shows it as it is. Otherwise an edit could hit something else than was meant."""
        if (asset := self._asset(body)).revision != argument(body, "revision", str):
            error = StaleError("the asset was changed in another tab or on disk", help="look at it, and try again")
            error.state = _state(asset)
            raise error
        return asset


def _state(asset: OpenAsset, notices: list[str] | None = None, *, with_picture: bool = True) -> Json:
    model, structure = asset.model, asset.editor().structure
    notices = [*(notices or ()), *structure.notes]
    if isinstance(model, Asset) and asset.project and (notice := missing_tasks_notice(model, asset.project)):
        notices.append(notice)
    state: Json = {
        "revision": asset.revision,
        "title": structure.title or asset.path.stem,
        "kind": structure.kind,
        "system": model.system,
        "main": structure.main,
        "unsaved": asset.is_unsaved,
        "undo": bool(asset.undo_history),
        "redo": bool(asset.redo_history),
        "changed_on_disk": asset.has_changed_on_disk,
        "notices": notices,
    }
    if with_picture:
        state["picture"] = picture(structure)
    return state
