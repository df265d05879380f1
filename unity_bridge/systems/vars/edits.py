"""The edits that all four Unity systems make alike."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, Generic

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import Record, Serialized, kinds
from pyruntime.vars import Value, ValueType
from pyruntime.vars.authoring import AuthoredLayer
from pyruntime.vars.model import SLOTS
from pyruntime.vars.plan import LayerT
from unity_bridge.assets.script_resolver import with_csharp_fields
from unity_bridge.project.project import Project
from unity_bridge.structure.edits import COPY_OFFSET, Add, Addition, BaseEditor, Setting, refusal
from unity_bridge.structure.elements import Element, Kind, Structure
from unity_bridge.structure.wording import class_name, setting_texts
from unity_bridge.systems.vars.classes import PartT, class_named, offered_classes
from unity_bridge.systems.vars.condition_edits import parse_conditions, set_conditions
from unity_bridge.systems.vars.copying import copy_elements, list_holding
from unity_bridge.systems.vars.description import UNTITLED, conditions_text

_VARIABLE_TYPES = {each.label: each for each in (ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT, ValueType.STRING)}
_HOLDS = {
    "Bool": "Holds true or false.",
    "Integer": "Holds a whole number.",
    "Float": "Holds a number, which may have a fraction.",
    "String": "Holds a text.",
}
_HOLDERS = {
    "variable": ["asset"],
    "option": ["asset"],
    "action": ["option"],
    "transition": ["state"],
    "service": ["state", "task"],
}
_GUARDED = ("transition", "option")


class LayerEditor(BaseEditor, Generic[LayerT]):
    named_kinds = ("variable", "state", "task")

    def __init__(self, model: LayerT, describe: Callable[[LayerT], Structure], project: Project | None) -> None:
        model.assign_file_ids()
        super().__init__(describe(model))
        self.model: Any = model
        self._project = project

    @abstractmethod
    def part_additions(self, parent: Element) -> Iterator[Addition]:
        """Yields what can be added to the element, other than variables."""

    def replace_part(self, element: Element, class_name: str) -> None:
        """Gives a node a new state or task, of that class."""
        raise refusal("change the class of", element)

    def detach(self, copies: Collection[Serialized]) -> None:
        """Cuts the references that copies must not have to objects that were not copied."""

    def name_of(self, element: Element) -> str:
        """A node that still has Unity's placeholder title shows its class instead."""
        return element.label if (title := super().name_of(element)) in UNTITLED else title

    def additions(self, parent: Element) -> Iterator[Addition]:
        yield from self.part_additions(parent)
        for label in _VARIABLE_TYPES if parent.kind == "asset" else ():
            names = chain([f"new{label}"], (f"new{label}{number}" for number in count(2)))
            name = next(name for name in names if not self.model.variables_named(name))
            yield Addition(f"{label} variable", "Variables", Add("variable", parent.id, name, label), _HOLDS[label])

    def class_additions(self, kind: Kind, parent: Element, base: type[Serialized]) -> Iterator[Addition]:
        for offer in offered_classes(base, self._project):
            which = " of this project" if offer.is_own else " with a pitfall" if offer.has_pitfall else ""
            group = f"{kind.title()}s{which}"
            yield Addition(offer.title, group, Add(kind, parent.id, class_name=offer.name), offer.help)

    def settings(self, element: Element) -> Iterator[Setting]:
        if element.kind == "variable":
            if slot := SLOTS.get(element.source.type):
                yield Setting("value", element.source.value, Value.fields()[slot].kind)
            return
        variables = self.model.bound_variables()
        if element.kind in _GUARDED:
            parse, example = partial(parse_conditions, self.model), "Such as: (seen or heard) and hp < 10"
            text = conditions_text(element.source.conditions)
            yield Setting("when", text, parse=parse, suggestions=list(variables), help=example)
        if not element.parts or element.kind == "option":
            return
        part = with_csharp_fields(element.parts[0])
        for declared in part.settings():
            setting = Setting(declared.key, getattr(part, declared.name), declared.kind)
            if isinstance(declared.kind, kinds.Reference) and declared.kind.target is Value:
                yield setting._replace(choices=[("(none)", None), *variables.items()])
            elif declared.key == self.model.variable_key:
                yield setting._replace(suggestions=list(variables))
            elif (element.kind, declared.key) != ("transition", "conditions"):
                yield setting
        keys = {*(declared.key for declared in part.settings()), *part.former_keys.values()}
        yield from (Setting(key, text, None) for key, text in setting_texts(part).items() if key not in keys)

    def class_setting(self, element: Element, base: type[Serialized], but: type[Serialized] | None = None) -> Setting:
        part = element.parts[0] if element.parts else None
        name = part.script.name if part else ""
        offers = {offer.name: offer.title for offer in offered_classes(base, self._project) if offer.root is not but}
        offers = offers if name in offers else {name: class_name(part) if part else "(none)"} | offers
        return Setting("class", name, choices=[(title, name) for name, title in offers.items()])

    def duplicate(self, elements: Sequence[Element]) -> list[str]:
        copied = self.with_descendants(elements)
        ids = {element.id for element in copied}
        outermost = [element for element in copied if element.parent not in ids]
        lists = [list_holding(self.model, element) for element in outermost]
        others = [element for element in self.structure.elements if element.id not in ids]
        tops, copies = copy_elements(outermost, others)
        self.detach(copies)
        for element, siblings, copy in zip(outermost, lists, tops, strict=True):
            if element.place:  # Among these the order is that of creation, and a state's role is saved as an index.
                self.place(element._replace(source=copy), tuple(each + COPY_OFFSET for each in element.place))  # type: ignore[arg-type]
                siblings.append(copy)
            else:
                siblings.insert(_index_in(siblings, element) + 1, copy)
        self.model.forget_caches()
        return [self.id_of_copy(element, copy) for element, copy in zip(outermost, tops, strict=True)]

    def id_of_copy(self, element: Element, copy: Any) -> str:
        """Returns the element id of a copy. For a graph's node, that is the id of its task."""
        return self.id_of(copy if element.id == element.source.element_id else copy.task)

    @abstractmethod
    def add_element(self, edit: Add, parent: Element) -> Serialized | str | None:
        """Gives the new object or its id, or None if such an element cannot go there."""

    def siblings(self, element: Element, parent: Element) -> list[Any] | None:
        """The list in which `parent` holds such elements, if it can."""
        if parent.kind not in _HOLDERS.get(element.kind, ()):
            return None  # A question has `options` too, and a user's class may have a field of any name.
        return getattr(parent.source, "values" if element.kind == "variable" else f"{element.kind}s", None)

    def add(self, edit: Add, parent: Element) -> str:
        if edit.kind == "variable":
            value, value_type = edit.fields.get("value"), _VARIABLE_TYPES.get(edit.class_name)
            if edit.fields.keys() - {"value"} or (value is None and value_type is None):
                raise BridgeError("a new variable needs one field, its `value`, or a type such as Float as its class")
            return self.id_of(self.model.var(edit.label, value, type=value_type).definition)
        if (added := self.add_element(edit, parent)) is None:
            raise refusal(f"add {'an' if edit.kind in ('action', 'asset', 'option') else 'a'} {edit.kind} to", parent)
        return added if isinstance(added, str) else self.id_of(added)

    def remove(self, element: Element) -> None:
        if element.kind == "variable":
            self.model.remove_var(element.source)
        else:
            self.model.remove(element.source)

    def set(self, element: Element, field: str, value: Any) -> None:
        if field == "when" and element.kind in _GUARDED and isinstance(self.model, AuthoredLayer):
            set_conditions(self.model, element.source, value, "" if element.kind == "option" else "Condition")
        elif field == "class" and element.kind in ("state", "task"):
            self.replace_part(element, value)
        elif element.parts and element.kind != "option":
            part = with_csharp_fields(element.parts[0])
            setattr(part, _field_name(part, field), value)
        else:
            raise refusal(f"set {field!r} on", element)

    def rename(self, element: Element, label: str) -> None:
        if element.kind == "variable":
            self.model.rename_var(element.source, label)
        else:
            element.source.title = label

    def place(self, element: Element, place: tuple[float, float]) -> None:
        if element.kind not in ("state", "task"):
            raise refusal("place", element)
        element.source.rect = (*place, element.source.rect.width, element.source.rect.height)

    def move(self, element: Element, parent: Element, index: int | None) -> None:
        old, new = self.siblings(element, self.element(element.parent)), self.siblings(element, parent)
        if old is None or new is None or (old is not new and element.kind in ("transition", "service")):
            raise refusal("move", element, f" to {parent.label!r}, which cannot hold it")
        del old[_index_in(old, element)]
        new.insert(len(new) if index is None else index, element.source)

    def new_part(self, edit: Add, base: type[PartT]) -> PartT:
        """An object of the class that the edit names, with its fields."""
        cls = self.class_named(edit.class_name, base)
        return cls(**{_field_name(cls, field): value for field, value in edit.fields.items()})

    def class_named(self, name: str, base: type[PartT]) -> type[PartT]:
        return class_named(name, base, self._project)

    def id_of(self, added: Serialized) -> str:
        self.model.assign_file_ids()
        return added.element_id


def _index_in(siblings: list[Any], element: Element) -> int:
    """By identity, as two options can be equal."""
    return next(index for index, each in enumerate(siblings) if each is element.source)


def _field_name(record: Record | type[Record], field: str) -> str:
    names = {declared.key: declared.name for declared in record.settings()}
    if field in record.fields() and record.fields()[field].internal:
        raise BridgeError(f"{field!r} is not a setting; {did_you_mean(field, names)}")
    return names.get(field, field)
