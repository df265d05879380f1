"""`DialogJsonExporter.ExportToJson`, with a note of all that an import would not bring back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pyruntime.dialog import Action, Dialog, Option
from pyruntime.errors import BridgeError
from pyruntime.schema import Record, Serialized, kinds
from pyruntime.vars import Condition, Operand, Value
from pyruntime.vars.model import CONSTANTS, SLOTS
from unity_bridge.systems.dialog.json.importer import ACTIONS, FIELDS, Import
from unity_bridge.systems.dialog.json.losses import Loss
from unity_bridge.systems.dialog.json.newtonsoft import Single, as_date
from unity_bridge.unityyaml import FieldPath

ItemT = TypeVar("ItemT")


class Export:
    """The `data` that the package makes of a dialog. `imported` is how the dialog was read, if it was from JSON."""

    def __init__(
        self, dialog: Dialog, path_of: Callable[[str], str | None], imported: Import | None, *, keep_unlinked: bool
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
        return head | self._fields(condition, slots, steps)

    def _action(self, action: Action, steps: FieldPath) -> dict[str, Any]:
        kind = action.script.short_name
        if type(action) not in ACTIONS.values():
            self.losses.append(Loss(steps, f"the custom action {kind} loses its fields, and an import drops it"))
        return {"type": kind} | self._record(action, steps)

    def _record(self, record: Record, steps: FieldPath) -> dict[str, Any]:
        """A subclass is written as the package's class that it derives from."""
        return self._fields(record, next((FIELDS[cls] for cls in type(record).__mro__ if cls in FIELDS), ()), steps)

    def _fields(self, record: Record, names: Iterable[str], steps: FieldPath) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for name in names:
            declared, value = record.fields()[name], getattr(record, name)
            if isinstance(value, list):
                data[declared.key] = self._each(self._record, value, (*steps, declared.key))
            elif declared.kind is not kinds.EXTERNAL:
                is_null = name == "s_constant" and not value and record in self._null_texts
                data[declared.key] = None if is_null else _token(value)
            elif path := self._path(record, name, steps):
                data[f"{declared.key}Path"] = path
        return data

    def _path(self, owner: Record, field: str, steps: FieldPath) -> str | None:
        if not (reference := getattr(owner, field)):
            return self._unlinked.get(id(owner))
        path: str | None = self._path_of(reference.guid) if reference.guid else reference.path
        if not path:
            what = field.replace("_", " ")
            self.losses.append(Loss(steps, f"no project here has the {what} {reference.guid}, so it has no path"))
        return path


def _token(value: Any) -> Any:
    return Single(value) if isinstance(value, float) else value


def _dates(data: Any, steps: FieldPath) -> Iterator[Loss]:
    if isinstance(data, dict | list):
        for step, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _dates(item, (*steps, step))
    elif isinstance(data, str) and (date := as_date(data)):
        yield Loss(steps, f"an import turns the date-like text {data!r} into {date!r}")
