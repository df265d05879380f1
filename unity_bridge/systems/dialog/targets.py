"""What to cover in a dialog: its options, lines, choices and other actions."""

from collections.abc import Iterable, Iterator
from itertools import count

from pyruntime.dialog import Input, Talk, TalkMultiple
from pyruntime.running import Event
from pyruntime.schema.scripts import is_built_in
from unity_bridge.structure.elements import Element
from unity_bridge.structure.rules.findings import at
from unity_bridge.structure.targets import Criteria, Signal, Target, element_target, outcome_target
from unity_bridge.structure.wording import literal


class DialogCriteria(Criteria):
    def targets(self) -> Iterator[Target]:
        numbers = count()
        for element in self.structure.elements:
            if element.kind == "option":
                option = element_target(element, "option", "never played", name=f"{element.label} ({element.text})")
                yield option._replace(place=at(self.model, "options", next(numbers)))
            elif element.kind == "action":
                yield from _of_action(element)

    @staticmethod
    def signals(events: Iterable[Event]) -> Iterator[Signal]:
        lines_said = 0
        for _, kind, element, value in events:
            if kind == "start":
                lines_said = 0
                yield kind, element
            elif kind == "answer":
                yield kind, element, value
            elif kind == "call" and value[0] == "ShowSubtitle":
                lines_said += 1
                yield "line", element, lines_said


def _of_action(element: Element) -> Iterator[Target]:
    action, where = element.source, element.where
    match action if is_built_in(type(action)) else None:  # A subclass may do anything.
        case Talk(text=text):
            line = element_target(element, "line", "was never said", name=f"line {literal(text)} {where}")
            yield line._replace(label=text)
        case TalkMultiple(entries=[_, *_] as entries):
            speech = element_target(element, "line", "")
            for number, entry in enumerate(entries, 1):
                line = outcome_target(speech, "line", f"line {number}", "was never said", ("line", element.id, number))
                name, place = f"line {literal(entry.text)} {where}", at(action, "entries", number - 1)
                yield line._replace(label=entry.text, name=name, place=place)
        case Input(prompt=prompt, options=choices):
            question = element_target(element, "action", "was never asked", name=f"question {literal(prompt)} {where}")
            yield question._replace(label=prompt)
            texts = [choice.text for choice in choices]
            for text in dict.fromkeys(texts):  # Of two choices with one text, only the first can be picked.
                never = f"was never answered with {literal(text)}"
                choice = outcome_target(question, "choice", text, never, ("answer", element.id, text))
                yield choice._replace(label=text, place=at(action, "options", texts.index(text)))
        case _:
            yield element_target(element, "action", "never ran", name=f"{element.text} {where}")
