"""Statements about a model in a designer's words. `diff` reports those that differ between two versions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.schema import Serialized
from pyruntime.vars import Value
from pyruntime.vars.model import SLOTS
from unity_bridge.structure.elements import Element, Structure
from unity_bridge.structure.wording import short_settings

Thing = Serialized | str | None
"""An object, or the id of an item."""


class Fact(NamedTuple):
    """One statement about a thing. Without an `aspect` it says what the thing is, for when it is added or removed."""

    about: Thing
    subject: str
    text: str
    aspect: str = ""
    verb: str = ""
    covers: Sequence[tuple[Thing, str]] = ()
    """The raw changes that this fact explains, so `diff` omits them: objects, with their space-separated keys."""
    things: Sequence[Thing] | None = None
    """If given, versions are compared by these objects instead of by the text, so a rename is no change."""
    is_order: bool = False
    """Whether only the order of `things` counts, and not which have come or gone."""
    is_cosmetic: bool = False
    """Whether the order has no effect on a run. `diff` then does not spell it out."""
    sibling_position: str = ""
    """Where the thing is among its siblings, which is shown if it was added or removed."""
    part_of: Thing = None
    """The thing with which this one shares a line if both were added, or both removed."""


def id_of(thing: Thing) -> str:
    return thing if isinstance(thing, str) else str(thing.file_id if thing else 0)


def worded_keys(part: Serialized | None) -> str:
    """Returns the keys whose values an object's description already shows, separated by spaces."""
    if isinstance(part, Value):
        return f"type {part.fields()[SLOTS[part.type]].key if part.type in SLOTS else ''}"
    return " ".join([*short_settings(part), *(() if part.unknown else ("m_Script", "m_Name"))]) if part else ""


def order(
    about: Thing, subject: str, what: str, labels: Mapping[Any, str], covers: Sequence[tuple[Thing, str]]
) -> Fact:
    """Returns a fact about the order of the things in `labels`."""
    return Fact(about, subject, ", ".join(labels.values()), f"the order of {what}", "", covers, list(labels), True)


def facts_of(structure: Structure) -> Iterator[Fact]:
    """What each element is, where it stands, and what its edges lead to."""
    elements = [element for element in structure.elements if element.kind != "remark"]
    families: dict[tuple[str | None, str], list[Element]] = {}
    places = []
    for element in elements:
        siblings = families.setdefault((element.parent, element.kind), [])
        places.append((siblings, len(siblings)))
        siblings.append(element)
    for element, place in zip(elements, places, strict=True):
        yield from _element_facts(element, structure.by_id.get(element.parent), _sibling_position(*place))
    for edge in structure.edges:
        if edge.saved_in:
            source, target = structure.by_id[edge.source], structure.by_id.get(edge.target)
            subject, covers = structure.path(source) or source.label, [edge.saved_in]
            text = target.label if target else structure.outsiders.get(edge.target, "")
            if edge.id:
                yield Fact(edge.id, f"a {edge.kind} from {subject}", text, "target", "goes to", covers, [edge.target])
            else:
                yield Fact(edge.source, subject, text, edge.label, covers=covers, things=[edge.target])
    for (parent_id, kind), siblings in families.items():
        if (parent := structure.by_id.get(parent_id)) and kind != "service":
            labels = {_item(each): _brief(each) for each in siblings if each.section != "unconnected"}
            subject = parent.label if kind in ("task", "node") else structure.path(parent) or parent.label
            what = "children" if kind in ("task", "node") else f"{kind}s"
            yield order(_item(parent), subject, what, labels, [siblings[0].holder])


def _element_facts(element: Element, parent: Element | None, position: str) -> Iterator[Fact]:
    item, name = _item(element), element.name or element.label
    covers: list[tuple[Thing, str]] = [(part, worded_keys(part)) for part in element.parts]
    covers += [(item, "conditions")] if element.kind == "option" else []
    # A Behavior3 node's properties are better told one by one.
    is_compared = element.kind not in ("asset", "node")
    text = element.text.removeprefix("when ")
    fact = Fact(item, name, text, covers=covers, things=None if is_compared else (), sibling_position=position)
    yield fact._replace(part_of=_item(parent)) if parent and parent.kind == "option" else fact
    if isinstance(source := element.source, Value):
        yield Fact(item, "variable", source.name, "the name", covers=[(source, "m_Name")])
    elif isinstance(source, Serialized) and parent and element.kind in ("state", "task"):
        yield Fact(item, name, vars(source)["title"], "the title", covers=[(source, "title")])
    if element.where and parent:
        place = element.where if element.kind == "action" else element.where + position
        covers = [element.holder, (item, "parent")]
        yield Fact(item, _brief(element), place, "place", "stands", covers, [element.holder[0] and _item(parent)])


def _item(element: Element) -> str:
    return element.diff_id or element.id


def _brief(element: Element) -> str:
    """The label, or the text of an element whose label is only a number or a class."""
    is_anonymous = element.kind in ("option", "action") or (element.kind == "task" and not element.source.is_titled)
    return element.text.removeprefix("when ") if is_anonymous else element.label


def _sibling_position(siblings: Sequence[Element], index: int) -> str:
    """Words such as `, first` or `, after Aim` to follow the name. Empty where the order does not matter."""
    element = siblings[index]
    if len(siblings) > 1 and element.kind in ("transition", "action"):
        return f", number {index + 1} of {len(siblings)}"
    if len(siblings) > 1 and element.kind in ("task", "node") and element.section != "unconnected":
        return f", after {siblings[index - 1].label}" if index else ", first"
    return ""
