"""Edits a dialog through its builder. Nothing links its options, so there is no linking."""

from collections.abc import Iterator

from pyruntime.dialog import Action, Dialog, Set, Talk
from pyruntime.schema import Record, Serialized
from pyruntime.vars.model import CONSTANTS
from unity_bridge.structure.edits import Add, Addition, Setting, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.systems.vars.edits import LayerEditor

_NEW_TALK = {"duration": 2}
"""As `say` has it. The package's default of 0 s would never be read."""


class Editor(LayerEditor[Dialog]):
    def part_additions(self, parent: Element) -> Iterator[Addition]:
        if parent.kind == "asset":
            yield Addition("Option", "Options", Add("option", parent.id), "Something to say, and when.")
        elif parent.kind == "option":
            for entry in self.class_additions("action", parent, Action):
                is_talk = entry.edit.class_name == Talk.script.name
                yield entry._replace(edit=entry.edit._replace(fields=_NEW_TALK)) if is_talk else entry

    def settings(self, element: Element) -> Iterator[Setting]:
        """A Set has a constant for each type, of which only its variable's counts."""
        unused = set()
        if type(action := element.source) is Set:
            variable = self.model.find_variable(action.var_name)
            used = CONSTANTS.get(variable.type) if variable else None
            unused = {Set.fields()[name].key for name in CONSTANTS.values() if name != used}
        return (setting for setting in super().settings(element) if setting.field not in unused)

    def id_of_copy(self, element: Element, copy: Record) -> str:
        if element.kind != "option":
            return super().id_of_copy(element, copy)
        return Dialog.option_id(next(index for index, option in enumerate(self.model.options) if option is copy))

    def add_element(self, edit: Add, parent: Element) -> Serialized | str | None:
        if (edit.kind, parent.kind) == ("option", "asset") and edit.fields.keys() <= {"when"}:
            self.model.option(edit.fields.get("when"))
            return Dialog.option_id(len(self.model.options) - 1)
        if (edit.kind, parent.kind) == ("action", "option"):
            parent.source.add(action := self.new_part(edit, Action))
            return action
        return None

    def remove(self, element: Element) -> None:
        if element.kind == "action":
            self.element(element.parent).source.actions.remove(element.source)
            self.model.discard(element.source)
        elif element.kind == "asset":
            raise refusal("remove", element)
        else:
            super().remove(element)
