"""Where a dialog can get to by itself: the first eligible option plays, and the game sets nothing."""

from collections.abc import Mapping
from typing import Any

from pyruntime.dialog import Action, Dialog, EffectType, Input, Set, Talk, TalkMultiple
from pyruntime.dotnet import NullReferenceException
from pyruntime.vars import ValueType
from pyruntime.vars.conditions import compile_conditions
from pyruntime.vars.variables import VariableTable
from unity_bridge.structure import analysis

Slots = tuple[Any, ...]

_MAX_WORK = 300_000


@analysis
class Walk:
    """Tries every answer. It knows nothing if an action is the project's own, or if there are too many states."""

    def __init__(self, dialog: Dialog) -> None:
        self.played: set[int] = set()
        self.silence: dict[str, Any] | None = None
        """The variables, the first time that no option is eligible."""
        actions = [action for option in dialog.options for action in option.actions]
        self.knows_all_actions = all(type(action) in (Talk, TalkMultiple, Set, Input) for action in actions)
        self._work_left = _MAX_WORK
        try:
            self.is_complete = self.knows_all_actions and self._explore(dialog, VariableTable(dialog.values))
        except NullReferenceException:
            self.is_complete = False

    def _explore(self, dialog: Dialog, table: VariableTable) -> bool:
        tests = [compile_conditions(option.conditions, table) for option in dialog.options]
        queue, seen = [table.initial], {table.initial}
        for state in queue:
            if self._work_left < 0:
                return False
            slots = list(state)
            number = next((number for number, test in enumerate(tests) if test(slots)), None)
            if number is None:
                self.silence = self.silence or table.read(slots)
            else:
                self.played.add(number)
            self._work_left -= len(tests) if number is None else number
            states = [state]
            for action in () if number is None else dialog.options[number].actions:
                outcomes = _outcomes(action, table)
                self._work_left -= len(states) * len(outcomes) * (1 + len(state) // 16)
                if self._work_left < 0:
                    return False
                states = list({_written(before, writes): None for before in states for writes in outcomes})
            queue += [after for after in states if after not in seen]
            seen.update(states)
        return True


def _outcomes(action: Action | None, table: VariableTable) -> list[Mapping[int | None, Any]]:
    """For each way that an action can go, what it writes to which slots."""
    if isinstance(action, Set) and (constant := action.constant(table.types.get(action.var_name))) is not None:
        return [{table.slot(action.var_name, table.types[action.var_name]): constant}]
    outcomes: list[Mapping[int | None, Any]] = [{}]
    if isinstance(action, Input):
        for choice in {choice.text: choice for choice in reversed(action.options)}.values():
            names = [effect.var_name for effect in choice.actions if effect.type == EffectType.CHANGE_VALUE]
            outcomes.append({table.slot(name, ValueType.BOOL): True for name in names})
    return outcomes


def _written(slots: Slots, writes: Mapping[int | None, Any]) -> Slots:
    return tuple(writes.get(slot, value) for slot, value in enumerate(slots)) if writes else slots
