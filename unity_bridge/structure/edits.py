"""How an asset is changed, in terms that no system owns. Elements are given by id."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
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


class BaseEditor(ABC):
    """Finds the elements that an edit names, and hands them to the system. What a system leaves out is refused."""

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
                self.rename(self.element(edit.element), edit.label)
            case Move():
                element = self.element(edit.element)
                if edit.place and (edit.parent or edit.position is not None):
                    raise BridgeError("a move is either on the canvas or among the elements, so make it two")
                if edit.place:
                    self.place(element, edit.place)
                else:
                    self.move(element, self._new_parent(element, edit.parent), edit.position)
            case _:
                raise BridgeError(f"expected an edit, but got {edit!r}")
        return None

    def element(self, element_id: str | None) -> Element:
        if element_id not in self.structure.by_id:
            raise BridgeError(f"there is no element {element_id!r}", help="`describe` lists them with their ids")
        return self.structure.by_id[element_id]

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
