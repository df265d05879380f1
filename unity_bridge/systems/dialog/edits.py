"""Edits a dialog through its builder. Nothing links its options, so there is no linking."""

from pyruntime.dialog import Action, Dialog
from pyruntime.schema import Serialized
from unity_bridge.structure.edits import Add, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.structure.narration import override
from unity_bridge.systems.dialog.description import describe
from unity_bridge.systems.vars.edits import LayerEditor


class Editor(LayerEditor[Dialog]):
    def __init__(self, model: Dialog) -> None:
        super().__init__(model, describe)

    @override
    def add_element(self, edit: Add, parent: Element) -> Serialized | str | None:
        if (edit.kind, parent.kind) == ("option", "asset") and edit.fields.keys() <= {"when"}:
            self.model.option(edit.fields.get("when"))
            return Dialog.option_id(len(self.model.options) - 1)
        if (edit.kind, parent.kind) == ("action", "option"):
            parent.source.add(action := self.new_part(edit, Action))
            return action
        return None

    @override
    def remove(self, element: Element) -> None:
        if element.kind == "action":
            self.element(element.parent).source.actions.remove(element.source)
            self.model.discard(element.source)
        elif element.kind == "asset":
            raise refusal("remove", element)
        else:
            super().remove(element)
