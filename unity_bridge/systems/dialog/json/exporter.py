"""`DialogJsonExporter.ExportToJson`, with a note of all that an import would not bring back."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pyruntime.dialog import Action, Choice, Dialog, Effect, Input, Option, Set, Talk, TalkMultiple
from pyruntime.errors import BridgeError
from pyruntime.schema import Record, Serialized
from pyruntime.vars import Condition, Operand, Value
from pyruntime.vars.model import CONSTANTS, SLOTS
from unity_bridge.systems.dialog.json.importer import Import
from unity_bridge.systems.dialog.json.losses import Loss
from unity_bridge.systems.dialog.json.newtonsoft import Single, as_date
from unity_bridge.unityyaml import FieldPath

ItemT = TypeVar("ItemT")

_IMPORTED_ACTIONS = (Talk, TalkMultiple, Set, Input)


class Export:
    """The `data` that the package makes of a dialog. `imported` is how the dialog was read, if it was from JSON."""

    def __init__(
        self,
        dialog: Dialog,
        path_of: Callable[[str], str | None],
        imported: Import | None,
        *,
        keep_unlinked: bool = False,
    ) -> None:
        self.losses: list[Loss] = []
        self._dialog, self._path_of = dialog, path_of
        self._unlinked = {id(link.owner): link.path for link in imported.unlinked} if imported and keep_unlinked else {}
        self._null_texts = imported.null_texts if imported else set()
        self._types = {value.name: value.type for value in reversed(dialog.values) if value and value.name}
        self.data = {
            "name": dialog.name,
            "enabled": dialog.enabled,
            "values": self._each(self._value, dialog.values, ("values",)),
            "options": self._each(self._option, dialog.options, ("options",)),
        }
        self.losses += _dates(self.data, ())

    def _each(
        self, export: Callable[[ItemT, FieldPath], Any], items: Sequence[ItemT | None], steps: FieldPath
    ) -> list[Any]:
        exported = []
        for index, item in enumerate(items):
            if item is None or (isinstance(item, Serialized) and item.unknown and not item.script.name):
                problem = Loss((*steps, index), "the entry is null" if item is None else "its script is missing")
                raise BridgeError(
                    f"cannot export the dialog, and nor can the package: {problem}",
                    path=self._dialog.path,
                    help="remove the entry, or convert the asset inside the project that has its script",
                )
            exported.append(export(item, (*steps, index)))
        return exported

    def _value(self, value: Value, steps: FieldPath) -> dict[str, Any]:
        held = {"value": _token(value.value)} if value.type in SLOTS else {}
        return {"name": value.name, "type": int(value.type), **held}

    def _option(self, option: Option, steps: FieldPath) -> dict[str, Any]:
        return {
            "conditions": self._each(self._condition, option.conditions, (*steps, "conditions")),
            "actions": self._each(self._action, option.actions, (*steps, "actions")),
        }

    def _condition(self, condition: Condition, steps: FieldPath) -> dict[str, Any]:
        value = condition.value
        if condition.next_operand != Operand.AND and steps[-1] != 0:  # The first condition's operand means nothing.
            self.losses.append(Loss(steps, "an Or becomes an And"))
        if value and self._types.get(value.name) != value.type:
            self.losses.append(Loss(steps, f"an import would not find the condition's variable {value.name!r}"))
        slots = [CONSTANTS[value.type]] if value and value.type in SLOTS else []
        head = {"operation": int(condition.operation), "valueName": value.name if value else None}
        return head | self._fields(condition, *slots)

    def _action(self, action: Action, steps: FieldPath) -> dict[str, Any]:
        data: dict[str, Any] = {"type": action.script.short_name}
        if type(action) not in _IMPORTED_ACTIONS:
            self.losses.append(
                Loss(steps, f"the custom action {data['type']} loses its fields, and an import drops it")
            )
        match action:
            case Talk():
                data |= self._fields(action, "text", "duration")
            case TalkMultiple():
                data["entries"] = [self._fields(entry, "text", "duration") for entry in action.entries]
            case Set():
                data |= self._fields(action, "var_name", "b_constant", "i_constant", "f_constant", "s_constant")
            case Input():
                data["prompt"] = action.prompt
                data["options"] = self._each(self._choice, action.options, (*steps, "options"))
        return data | self._path(action, "audio_clip", steps) if isinstance(action, Talk | TalkMultiple) else data

    def _choice(self, choice: Choice, steps: FieldPath) -> dict[str, Any]:
        return {"text": choice.text, "actions": self._each(self._effect, choice.actions, (*steps, "actions"))}

    def _effect(self, effect: Effect, steps: FieldPath) -> dict[str, Any]:
        return self._fields(effect, "type", "var_name", "state_name") | self._path(effect, "cutscene", steps)

    def _fields(self, record: Record, *names: str) -> dict[str, Any]:
        data = {record.fields()[name].key: _token(getattr(record, name)) for name in names}
        if data.get("sConstant") == "" and record in self._null_texts:
            data["sConstant"] = None
        return data

    def _path(self, owner: Record, field: str, steps: FieldPath) -> dict[str, str]:
        reference = getattr(owner, field)
        path = self._unlinked.get(id(owner))
        if reference:
            path = self._path_of(reference.guid) if reference.guid else reference.path
        if reference and not path:
            what = field.replace("_", " ")
            self.losses.append(Loss(steps, f"no project here has the {what} {reference.guid}, so it has no path"))
        return {f"{owner.fields()[field].key}Path": path} if path else {}


def _token(value: Any) -> Any:
    return Single(value) if isinstance(value, float) else value


def _dates(data: Any, steps: FieldPath) -> Iterator[Loss]:
    if isinstance(data, dict | list):
        for step, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _dates(item, (*steps, step))
    elif isinstance(data, str) and (date := as_date(data)):
        yield Loss(steps, f"an import turns the date-like text {data!r} into {date!r}")
