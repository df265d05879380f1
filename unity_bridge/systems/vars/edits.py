"""The edits that all four Unity systems make alike."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import Record, Serialized
from pyruntime.schema.scripts import declared_classes
from pyruntime.vars.authoring import AuthoredLayer
from pyruntime.vars.plan import LayerT
from unity_bridge.project.project import Project
from unity_bridge.structure.edits import Add, BaseEditor, refusal
from unity_bridge.structure.elements import Element, Structure

PartT = TypeVar("PartT", bound=Serialized)


class LayerEditor(BaseEditor, Generic[LayerT]):
    def __init__(self, model: LayerT, describe: Callable[[LayerT], Structure]) -> None:
        model.assign_file_ids()
        super().__init__(describe(model))
        self.model: Any = model

    @abstractmethod
    def add_element(self, edit: Add, parent: Element) -> Serialized | str | None:
        """Gives the new object or its id, or None if such an element cannot go there."""

    def siblings(self, element: Element, parent: Element) -> list[Any] | None:
        """The list in which `parent` holds such elements, if it can."""
        if element.kind in ("variable", "option") and parent.kind != "asset":
            return None  # A question has `options` too, but those are its answers.
        return getattr(parent.source, "values" if element.kind == "variable" else f"{element.kind}s", None)

    def add(self, edit: Add, parent: Element) -> str:
        if edit.kind == "variable":
            if edit.fields.keys() != {"value"}:
                raise BridgeError("a new variable needs one field, its `value`")
            return self.id_of(self.model.var(edit.label, edit.fields["value"]).definition)
        if (added := self.add_element(edit, parent)) is None:
            raise refusal(f"add a {edit.kind} to", parent)
        return added if isinstance(added, str) else self.id_of(added)

    def remove(self, element: Element) -> None:
        if element.kind == "variable":
            self.model.remove_var(element.source)
        else:
            self.model.remove(element.source)

    def set(self, element: Element, field: str, value: Any) -> None:
        if field == "when" and element.kind in ("transition", "option") and isinstance(self.model, AuthoredLayer):
            old, name = element.source.conditions, "" if element.kind == "option" else "Condition"
            element.source.conditions = self.model.conditions(value, name)
            self.model.discard(*filter(None, old))
        elif element.parts and element.kind != "option":
            setattr(element.parts[0], _field_name(element.parts[0], field), value)
        else:
            raise refusal(f"set {field!r} on", element)

    def rename(self, element: Element, label: str) -> None:
        if element.kind == "variable":
            self.model.rename_var(element.source, label)
        elif element.kind in ("state", "task"):
            element.source.title = label
        else:
            raise refusal("rename", element)

    def place(self, element: Element, place: tuple[float, float]) -> None:
        if element.kind not in ("state", "task"):
            raise refusal("place", element)
        element.source.rect = (*place, element.source.rect.width, element.source.rect.height)

    def move(self, element: Element, parent: Element, index: int | None) -> None:
        old, new = self.siblings(element, self.element(element.parent)), self.siblings(element, parent)
        if old is None or new is None or (old is not new and element.kind in ("transition", "service")):
            raise refusal("move", element, f" to {parent.label!r}")
        del old[next(position for position, each in enumerate(old) if each is element.source)]
        new.insert(len(new) if index is None else index, element.source)

    def new_part(self, edit: Add, base: type[PartT]) -> PartT:
        """An object of the class that the edit names, with its fields."""
        cls = self.class_named(edit.class_name, base)
        return cls(**{_field_name(cls, field): value for field, value in edit.fields.items()})

    def class_named(self, name: str, base: type[PartT]) -> type[PartT]:
        """A declared class, or else one made from the project's C#."""
        declared = (cls for cls in declared_classes() if issubclass(cls, base))
        named = {spelling: cls for cls in declared for spelling in (cls.__name__, cls.script.name)}
        if name not in named and (project := Project.find(self.model.path)):
            with suppress(BridgeError):
                named |= {name: cls} if issubclass(cls := project.task(name), base) else {}
        if name not in named:
            raise BridgeError(f"there is no such class as {name!r} here; {did_you_mean(name, named)}")
        return named[name]

    def id_of(self, added: Serialized) -> str:
        self.model.assign_file_ids()
        return added.element_id


def _field_name(record: Record | type[Record], field: str) -> str:
    names = {declared.key: declared.name for declared in record.settings()}
    if field in record.fields() and record.fields()[field].internal:
        raise BridgeError(f"{field!r} is not a setting; {did_you_mean(field, names)}")
    return names.get(field, field)
