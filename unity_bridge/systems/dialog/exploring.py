"""A dialog's part in `explore`."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from pyruntime.dialog import Action, Host, Plan, Set, TalkMultiple
from pyruntime.dialog.context import ActionRun, External
from pyruntime.running import Event
from pyruntime.schema import Serialized
from pyruntime.vars.conditions import compile_conditions
from unity_bridge.assets.externals import Externals
from unity_bridge.structure.exploring.explorer import Subject
from unity_bridge.structure.exploring.settings import settings_of
from unity_bridge.structure.exploring.world import ImpossibleError, World
from unity_bridge.structure.targets import Target
from unity_bridge.systems.vars.boxes import Boxes
from unity_bridge.systems.vars.exploring import ComponentExplorer, variable_of


class DialogExplorer(ComponentExplorer, Host):
    """Plays the first eligible option, and also each other one, since the package lets the game choose."""

    plan_class = Plan

    def __init__(self, subject: Subject, world: World) -> None:
        super().__init__(subject, world)
        for action in self.model.owned_objects():
            if type(action) is Set and (value := self.variables.get(action.var_name)):
                world.constants[variable_of(value)].add(action.constant(value.type) or value.value)

    def _stub(self, part: Serialized) -> Any:
        return None

    def _stand_in(self, part: Serialized) -> Serialized:
        return _AnyAction(_explorer=self)

    def _create(self, plan: Any, **options: Any) -> Any:
        files = Externals(self.model.path)

        def external(guid: str) -> External | None:
            return External(guid, path) if (path := files.path_of(guid)) else None

        return super()._create(plan, host=self, external=external)

    def _prepare(self) -> None:
        lists = [option.conditions for option in self.model.options]
        self._tests = [self._lazy(each, compile_conditions(each, self.agent.table)) for each in lists]
        self._may_throw = [test for each, test in zip(lists, self._tests, strict=True) if not self._are_sound(each)]
        self.agent.eligible = lambda: self._picked  # Testing every option would fork at each.

    def _advance(self) -> None:
        world, slots, entry = self.world, self.agent.slots, self.move.entry
        entry["play"], self._picked = True, list[int]()
        for test in self._may_throw:
            test(slots)
        is_thorough = world.is_proof or world.effort > 0
        if (content := world.pick_once("option", self._menu) if is_thorough else None) is None:
            # In a proof of one dialog the picks cover the first eligible option, so this stands for silence alone.
            tests = [] if world.is_proof and len(world.sides) == 1 else self._tests
            self._picked = next(([number] for number, test in enumerate(tests) if test(slots)), [])
            self.move.is_silent = not self._picked
        elif (number := self._by_content.get(content)) is not None and self._tests[number](slots):
            entry["play"], self._picked = number, [number]
        elif len(world.sides) == 1:
            raise ImpossibleError
        else:
            entry["play"] = False
        # To cancel only cuts an option short, which matters only to variables that the game does not set itself.
        can_cancel = is_thorough and self._picked and (self._fixed_slots or len(world.sides) > 1)
        if (wait := world.pick_once("cancel", [None, *range(self._waits())]) if can_cancel else None) is not None:
            entry["cancelAtWait"] = wait
        self.agent.step(cancel_at_wait=wait)

    def answer(self, prompt: str, choices: Sequence[str]) -> str | None:
        answer = self.world.pick_once(self.pick_key("answer"), [*dict.fromkeys(choices), None])
        self.move.entry.setdefault("choose", []).append(answer)
        return answer

    def _menu(self) -> list[Hashable]:
        sides = [side for side in self.world.sides if isinstance(side, DialogExplorer)]
        if len(sides) == 1:
            return [None, *(content for content, number in self._by_content.items() if self._may_hold(number))]
        return [None, *dict.fromkeys(content for side in sides for content in side._by_content)]

    def _may_hold(self, number: int) -> bool:
        conditions = self.model.options[number].conditions
        return self._tests[number] in self._may_throw or bool(self._boxes(conditions, self.agent.slots))

    @cached_property
    def _by_content(self) -> dict[Hashable, int]:
        """Each option's index, keyed by its actions, which identify it across two versions."""
        seen, found = Counter[Hashable](), dict[Hashable, int]()
        for number, option in enumerate(self.model.options):
            seen[content := tuple(action and settings_of(action) for action in option.actions)] += 1
            found[content, seen[content]] = number
        return found

    def _waits(self) -> int:
        actions = self.model.options[self._picked[0]].actions
        return sum(
            len(action.entries) if type(action) is TalkMultiple else type(action) is not Set for action in actions
        )

    def settle(self) -> Hashable:
        return self._fixed_values()

    def active(self) -> list[str]:
        return list(map(self.model.option_id, self._picked))

    def acts(self, events: Iterable[Event]) -> Iterator[Hashable]:
        for event in events:
            yield from (
                [("call", event.value[0], repr(list(event.value[1:])))]
                if event.kind == "call"
                else super().acts([event])
            )

    def why_unreachable(self, target: Target) -> str | None:
        if target.kind != "option":
            return None
        conditions = self.subject.structure.by_id[target.element].source.conditions
        if Boxes(conditions, self.variables).of(conditions) == []:
            return "its conditions cannot all hold"
        return "its conditions never hold" + (", as the game sets no fixed variable" if self.subject.fixed else "")


class _AnyAction(Action, abstract=True):
    _explorer: ComponentExplorer

    def execute(self, run: ActionRun) -> Iterator[None]:
        self._explorer.run_own_code(self, "execute")
        yield
