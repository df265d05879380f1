"""`DialogJsonExporter.ImportFromJson`, with a note of all that it loses."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from pyruntime.dialog import Action, Choice, Dialog, Effect, Input, Option, Set, Talk, TalkMultiple, TextRange
from pyruntime.dialog.actions import clip_at, cutscene_at
from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import AssetRef, Record
from pyruntime.schema.records import RecordT
from pyruntime.vars import Condition, Operand, Value
from pyruntime.vars.model import SLOTS
from unity_bridge.assets.externals import Externals
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.systems.dialog.json import newtonsoft
from unity_bridge.systems.dialog.json.losses import Loss, loss_error
from unity_bridge.unityyaml import FieldPath

FORMAT = "dialog-json"

ACTIONS = {cls.script.short_name: cls for cls in (Talk, TalkMultiple, Set, Input)}
_CONSTANTS = {"b_constant": False, "i_constant": 0, "f_constant": 0.0, "s_constant": ""}
FIELDS: dict[type[Record], dict[str, Any]] = {
    Condition: {"operation": 0, **_CONSTANTS},
    Talk: {"text": "", "duration": 0.0, "audio_clip": AssetRef},
    TalkMultiple: {"entries": TextRange, "audio_clip": AssetRef},
    TextRange: {"text": "", "duration": 1.0},
    Set: {"var_name": "", **_CONSTANTS},
    Input: {"prompt": "", "options": Choice},
    Choice: {"text": "", "actions": Effect},
    Effect: {"type": 0, "var_name": "", "state_name": "", "cutscene": AssetRef},
}
"""The fields that the JSON holds, in its order, with the importer's defaults.

`AssetRef` stands for a file that is given by its path, and any other class for a list of its objects.
"""

_CONVERTERS: dict[type, Callable[[Any], Any]] = {
    bool: newtonsoft.to_bool,
    int: newtonsoft.to_int,
    float: newtonsoft.to_float,
    str: newtonsoft.to_text,
}


class UnlinkedPath(NamedTuple):
    """A path that has yet to be found in a project."""

    owner: Record
    field: str
    path: str
    steps: FieldPath


class Import:
    """The dialog that the package's importer makes of some JSON. Before each save it checks for losses."""

    def __init__(self, document: JsonDocument) -> None:
        self.document, repeats = document, document.repeated_keys()
        self.losses = [Loss(steps, "the key is repeated, and only its last value counts") for steps in repeats]
        self.warnings: list[str] = []
        self.unlinked: list[UnlinkedPath] = []
        self.null_texts: set[Record] = set()
        """The objects whose `sConstant` is null. An asset has no such value, but the next export shows it."""
        self._variables: dict[str, Value] = {}
        self.dialog = self._dialog(_Entry(document.data, (), self))
        self.link(Externals(document.path))

    def link(self, externals: Externals) -> None:
        pending, self.unlinked = self.unlinked, []
        for link in pending:
            if getattr(link.owner, link.field):
                continue
            if guid := externals.guid_of(link.path):
                setattr(link.owner, link.field, (cutscene_at if link.field == "cutscene" else clip_at)(link.path, guid))
            else:
                self.unlinked.append(link)

    def all_losses(self) -> list[Loss]:
        return self.losses + [Loss(link.steps, f"no project here has {link.path!r}") for link in self.unlinked]

    def before_save(self, path: StrPath, format: str, lossy: bool) -> None:
        self.link(Externals(path))
        losses = self.losses if format == FORMAT else self.all_losses()  # That format can keep a path as it is.
        if losses and not lossy:
            raise loss_error(losses).at(self.document.path, self.document.locate(*losses[0].steps)[0])

    def _dialog(self, entry: "_Entry") -> Dialog:
        dialog = Dialog(name=entry.get("name", "Imported Dialog"), enabled=entry.get("enabled", True))
        dialog.values = [self._value(value) for value in entry.objects("values")]
        self._variables = {value.name: value for value in reversed(dialog.values) if value and value.name}
        dialog.options = [self._option(option, dialog) for option in entry.objects("options")]
        entry.close()
        return dialog

    def _value(self, entry: "_Entry") -> Value:
        value = Value(name=entry.get("name", "Unnamed Value"), type=entry.get("type", 0), line=entry.line)
        if value.type in SLOTS:
            value.value = entry.get("value", value.value)
        return value

    def _option(self, entry: "_Entry", dialog: Dialog) -> Option:
        conditions = [self._condition(condition) for condition in entry.objects("conditions")]
        actions = [action for source in entry.objects("actions") if (action := self._action(source))]
        return Option(conditions, actions, dialog)

    def _condition(self, entry: "_Entry") -> Condition:
        name = entry.get("valueName", "")
        if name and name not in self._variables:
            entry.lose(f"no variable is named {name!r}, so the condition gets none", "valueName")
        if entry.unread.pop("nextOperand", Operand.AND) not in (Operand.AND, "And"):
            entry.lose("an Or becomes an And", "nextOperand")
        return self._filled(Condition(value=self._variables.get(name), line=entry.line), entry)

    def _action(self, entry: "_Entry") -> Action | None:
        if (kind := entry.get("type", "")) in ACTIONS:
            return self._filled(ACTIONS[kind](line=entry.line), entry)
        self.warnings.append(f"Unknown action type: {kind}")
        entry.lose(f"the action {kind!r} is none of the package's four, and is dropped")
        entry.unread.clear()
        return None

    def _filled(self, record: RecordT, entry: "_Entry") -> RecordT:
        for name, default in FIELDS[type(record)].items():
            key = record.fields()[name].key
            if default is AssetRef:
                if path := entry.get(f"{key}Path", ""):
                    self.unlinked.append(UnlinkedPath(record, name, path, (*entry.steps, f"{key}Path")))
            elif isinstance(default, type):
                setattr(record, name, [self._filled(default(), item) for item in entry.objects(key, keep_others=True)])
            else:
                if key == "sConstant" and key not in entry.unread:
                    self.null_texts.add(record)
                setattr(record, name, entry.get(key, default))
        return record


class _Entry:
    """A JSON object. Each key is read once, and those that are left over are lost."""

    def __init__(self, data: dict[str, Any], steps: FieldPath, owner: Import) -> None:
        self.unread, self.steps, self._owner = dict(data), steps, owner

    @property
    def line(self) -> int:
        return self._owner.document.locate(*self.steps)[0]

    def get(self, key: str, default: Any) -> Any:
        """The value, converted to the type of the default."""
        if key not in self.unread:
            return default
        token = self.unread.pop(key)
        try:
            value = _CONVERTERS[type(default)](token)
        except BridgeError as error:
            problem = Loss((*self.steps, key), error.message)
            line = self._owner.document.locate(*problem.steps)[0]
            raise BridgeError(f"cannot import the dialog: {problem}", line=line) from None
        if isinstance(token, str) and isinstance(value, str) and token != value:
            self.lose(f"the date-like text {token!r} becomes {value!r}", key)
        elif isinstance(token, float) and type(value) is int and token != value:
            self.lose(f"{token} is rounded to {value}", key)
        return value

    def objects(self, key: str, *, keep_others: bool = False) -> Iterator["_Entry"]:
        """The objects in a list. Any other item is skipped or, with `keep_others`, is taken for an empty object."""
        items = self.unread.pop(key, None)
        if not isinstance(items, list | None):
            self.lose("this is not a list, and is dropped", key)
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if not isinstance(item, dict):
                self.lose("this is not an object, and is dropped", key, index)
            if isinstance(item, dict) or keep_others:
                yield (entry := _Entry(item if isinstance(item, dict) else {}, (*self.steps, key, index), self._owner))
                entry.close()

    def close(self) -> None:
        for key in self.unread:
            self.lose("the importer does not read this key", key)

    def lose(self, what: str, *steps: str | int) -> None:
        self._owner.losses.append(Loss((*self.steps, *steps), what))
