"""Makes random dialogs."""

from typing import Any

from pyruntime.dialog import Action, Choice, Dialog, Option
from pyruntime.schema import Serialized, kinds
from unity_bridge.structure.samples import Sample
from unity_bridge.systems.vars.generator import LayerGenerator


class DialogGenerator(LayerGenerator):
    noun, rare = "dialog", (Action,)
    max_calls = 500  # A turn has few waits, and an action that waits for ever asks the C# at each.

    @staticmethod
    def can_use(cls: type[Serialized]) -> bool:
        return issubclass(cls, Action)

    def build(self) -> Sample | None:
        self._answers: list[str] = []
        if not (actions := self.choices(Action)):
            return None
        dialog = Dialog(values=self.values)
        for later in reversed(range(self.random.randint(4, 6))):
            option = Option(self.conditions(1, 1, 2, 2, 3) if later else self.conditions(0, 0, 1), [], dialog)
            for _ in range(self.random.choice((0, 1, 1, 2, 2, 2, 3, 4))):
                option.add(self.part(actions))
            dialog.options.append(option)
        turns = [self._turn() for _ in range(self.random.randint(6, 12))]
        return Sample(dialog, {"scenario": turns, "recorded": {"checked": True}})  # Only then can any answer be given.

    def value(self, kind: kinds.Kind) -> Any:
        value = super().value(kind)
        if isinstance(value, Choice):
            self._answers.append(value.text)
        return value

    def _turn(self) -> dict[str, Any]:
        turn: dict[str, Any] = {"set": self.sets(3)} if self.chance(0.8) else {}
        if self.chance(0.85):  # None dismisses the question.
            answers = [*self._answers * 2, None, self.value(kinds.STRING).upper()]
            turn["choose"] = self.random.choices(answers, k=self.random.randint(1, 3))
        if self.chance(0.25):
            turn["cancelAtWait"] = self.random.choice((0, 0, 1, 2, 3))
        if self.chance(0.45):
            turn["play"] = "all" if self.chance(0.85) else False
        return turn
