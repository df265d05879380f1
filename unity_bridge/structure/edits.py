"""How an asset is changed, in terms that no system owns. Elements are given by id."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.schema import kinds
from unity_bridge.structure.elements import Element, Kind, Structure


class Add(NamedTuple):
    kind: Kind
    parent: str | None = None
    """By default, the asset."""
    label: str = ""
    class_name: str = ""
    """That of the state, task, service, action or Behavior3 node."""
    fields: Mapping[str, Any] = {}
    place: tuple[float, float] | None = None


class Remove(NamedTuple):
    element: str


class Link(NamedTuple):
    """Makes a transition, a wire between two ports of a graph, or a parent's link to a last child."""

    source: str
    target: str
    output: str = ""
    input: str = ""
    """The titles of a graph's ports. By default they are those that `>>` takes."""


class Unlink(NamedTuple):
    """Removes every link from one element to another or, in a graph, only those between the ports named."""

    source: str
    target: str
    output: str = ""
    input: str = ""


class Set(NamedTuple):
    element: str
    field: str
    """By its name or its key. `when` is the conditions, and `default`, `any` and `exit` take the id of a state."""
    value: Any


class Move(NamedTuple):
    """To another place on the canvas, to another parent, or to another position among its siblings."""

    element: str
    place: tuple[float, float] | None = None
    parent: str | None = None
    position: int | None = None


class Rename(NamedTuple):
    element: str
    label: str


Edit = Add | Remove | Link | Unlink | Set | Move | Rename

COPY_OFFSET = 30
"""How far a copy lies from its original, to the right and down."""


class Addition(NamedTuple):
    """An entry of a palette."""

    title: str
    group: str
    edit: Add
    help: str = ""


class Setting(NamedTuple):
    """Something that `Set` can change, as a form needs to know it."""

    field: str
    value: Any
    kind: kinds.Kind | None = kinds.STRING
    """None for text that can only be read."""
    parse: Callable[[str], Any] | None = None
    """Turns the text into what `Set` takes, where that is not the kind's own value."""
    choices: Sequence[tuple[str, Any]] = ()
    """The title and the value of all that it can be."""
    suggestions: Sequence[str] = ()
    help: str = ""


class BaseEditor(ABC):
    """Finds the elements that an edit names, and hands them to the system. What a system leaves out is refused."""

    named_kinds: Sequence[Kind] = ()
    """The kinds of element that can be renamed."""

    def __init__(self, structure: Structure) -> None:
        self.structure = structure

    def apply(self, edit: Edit) -> str | None:
        match edit:
            case Add():
                return self.add(edit, self.element(edit.parent or self.structure.main))
            case Link():
                return self.link(self.element(edit.source), self.element(edit.target), edit)
            case Unlink():
                self.unlink(self.element(edit.source), self.element(edit.target), edit)
            case Remove():
                self.remove(self.element(edit.element))
            case Set():
                self.set(self.element(edit.element), edit.field, edit.value)
            case Rename():
                if (element := self.element(edit.element)).kind not in self.named_kinds:
                    raise refusal("rename", element)
                self.rename(element, edit.label)
            case Move():
                element = self.element(edit.element)
                if edit.place and (edit.parent or edit.position is not None):
                    raise BridgeError("a move is either on the canvas or among the elements, so make it two")
                if abs(edit.position or 0) > sys.maxsize:
                    raise refusal("move", element, " that far")
                if edit.place:
                    self.place(element, edit.place)
                else:
                    self.move(element, self._new_parent(element, edit.parent), edit.position)
            case _:
                raise BridgeError(f"expected an edit, but got {edit!r}")
        return None

    def element(self, element_id: str | None) -> Element:
        if element_id not in self.structure.by_id:
            raise BridgeError(f"there is no element {element_id!r}")
        return self.structure.by_id[element_id]

    def name_of(self, element: Element) -> str:
        """The text that `Rename` replaces. A label may be a class instead, or have values filled in."""
        return str(getattr(element.source, "title", element.label))

    def with_descendants(self, elements: Iterable[Element]) -> list[Element]:
        ids = {element.id for element in elements}
        for element in self.structure.elements:
            if element.parent in ids and element.kind != "remark":
                ids.add(element.id)
        return [element for element in self.structure.elements if element.id in ids]

    @abstractmethod
    def additions(self, parent: Element) -> Iterable[Addition]:
        """All that can be added to the element."""

    @abstractmethod
    def settings(self, element: Element) -> Iterable[Setting]:
        """All that can be set on the element."""

    @abstractmethod
    def duplicate(self, elements: Sequence[Element]) -> list[str]:
        """Copies elements with what they hold and the links among them. Gives the ids of the outermost copies."""

    @abstractmethod
    def add(self, edit: Add, parent: Element) -> str: ...

    @abstractmethod
    def remove(self, element: Element) -> None: ...

    @abstractmethod
    def set(self, element: Element, field: str, value: Any) -> None: ...

    @abstractmethod
    def rename(self, element: Element, label: str) -> None: ...

    @abstractmethod
    def place(self, element: Element, place: tuple[float, float]) -> None: ...

    @abstractmethod
    def move(self, element: Element, parent: Element, index: int | None) -> None: ...

    def link(self, source: Element, target: Element, edit: Link) -> str | None:
        raise refusal("link", source)

    def unlink(self, source: Element, target: Element, edit: Unlink) -> None:
        raise refusal("unlink", source)

    def _new_parent(self, element: Element, parent_id: str | None) -> Element:
        if element.parent is None:
            raise refusal("move", element)
        above = parent = self.element(parent_id or element.parent)
        while above.parent:
            if above is element:
                raise BridgeError(f"{element.label!r} cannot be moved into itself")
            above = self.element(above.parent)
        return parent


def refusal(verb: str, element: Element, detail: str = "") -> BridgeError:
    return BridgeError(f"cannot {verb} the {element.kind} {element.label!r}{detail}")
