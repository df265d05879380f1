"""The edits that `apply` takes, and the base of each system's editor. Elements are given by their ids."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError
from pyruntime.schema import kinds
from unity_bridge.structure.elements import Element, Kind, Structure


class Add(NamedTuple):
    """Adds an element. `apply` returns its id.

    Attributes:
        kind: `"variable"`, `"state"`, `"service"`, `"task"`, `"option"`, `"action"` or Behavior3's `"node"`. A
            transition is added with `Link`.
        parent: The id of the element that gets it. By default, the asset itself.
        label: Its title, or a variable's name.
        class_name: The class of the state, task, service, action or node, or a variable's type such as `"Float"`.
        fields: Its settings, by Python name or by key in the file. A variable has `value`, and an option `when`.
        place: Its top left corner on the canvas, as (x, y).
    """

    kind: Kind
    parent: str | None = None
    label: str = ""
    class_name: str = ""
    fields: Mapping[str, Any] = {}
    place: tuple[float, float] | None = None


class Remove(NamedTuple):
    """Removes an element, with its links and all that it holds. A Behavior3 node's children stay, unconnected.

    Attributes:
        element: The element's id.
    """

    element: str


class Link(NamedTuple):
    """Adds a transition between states or a wire between a graph's tasks, or makes a node a parent's last child.

    Attributes:
        source: The id of the state, task or parent at which the link starts.
        target: The id of the state, task or child to which it leads.
        output: In a graph, the title of the source's port.
        input: In a graph, the title of the target's port. If neither port is named, they are those that `>>` links. If
            one is, the other is the first that fits.
    """

    source: str
    target: str
    output: str = ""
    input: str = ""


class Unlink(NamedTuple):
    """Removes the links from one element to another. A Unity tree has none to remove, so use `Move` there.

    Attributes:
        source: The id of the element at which the links start.
        target: The id of the element to which they lead.
        output: In a graph, removes only the wires from the port with this title.
        input: In a graph, removes only the wires to the port with this title.
    """

    source: str
    target: str
    output: str = ""
    input: str = ""


class Set(NamedTuple):
    """Sets one field of an element.

    Attributes:
        element: The element's id.
        field: The field's Python name, or its key in the file. `when` is a transition's or option's conditions.
            `default`, `any` and `exit` are a group's roles. `class` is the script of a state or of a tree's node.
        value: The new value. `when` takes an expression such as `model.var("hp") < 10`, a role takes the id of a
            state or None, and `class` takes a class name.
    """

    element: str
    field: str
    value: Any


class Move(NamedTuple):
    """Moves an element on the canvas or within the asset. One edit cannot do both.

    Attributes:
        element: The element's id.
        place: Its new top left corner on the canvas, as (x, y).
        parent: The id of its new parent. By default it keeps its parent.
        position: Its new index among its siblings. By default it goes last.
    """

    element: str
    place: tuple[float, float] | None = None
    parent: str | None = None
    position: int | None = None


class Rename(NamedTuple):
    """Renames a variable, a state, a node or a Behavior3 tree. The uses of a variable are renamed with it.

    In your own classes, that is only the package's own field, such as `valueId`. `unity_bridge.rename` also reads their
    C#, and renames the other fields that hold the name.

    Attributes:
        element: The element's id.
        label: The new name or title.
    """

    element: str
    label: str


Edit = Add | Remove | Link | Unlink | Set | Move | Rename

COPY_OFFSET = 30
"""How far a copy lies from its original, to the right and down."""


class Addition(NamedTuple):
    """An entry in the editor's palette."""

    title: str
    group: str
    edit: Add
    help: str = ""


class Setting(NamedTuple):
    """A field that `Set` can change, with what the editor's form needs to show it."""

    field: str
    value: Any
    kind: kinds.Kind | None = kinds.STRING
    """None for read-only text."""
    parse: Callable[[str], Any] | None = None
    """Converts the form's text to the value that `Set` takes, where `kind` does not."""
    choices: Sequence[tuple[str, Any]] = ()
    """The title and value of each allowed choice."""
    suggestions: Sequence[str] = ()
    help: str = ""
    title: str = ""
    """By default, the field's name in words."""


class BaseEditor(ABC):
    """Looks up the elements that an edit names, and calls the system's method for that edit."""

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
        """Returns the text that `Rename` replaces. Unlike the label, it has no values filled in."""
        return str(getattr(element.source, "title", element.label))

    def with_descendants(self, elements: Iterable[Element]) -> list[Element]:
        ids = {element.id for element in elements}
        for element in self.structure.elements:
            if element.parent in ids and element.kind != "remark":
                ids.add(element.id)
        return [element for element in self.structure.elements if element.id in ids]

    @abstractmethod
    def additions(self, parent: Element) -> Iterable[Addition]:
        """Returns the palette of what can be added to the element."""

    @abstractmethod
    def settings(self, element: Element) -> Iterable[Setting]:
        """Returns the fields that can be set on the element."""

    @abstractmethod
    def duplicate(self, elements: Sequence[Element]) -> list[str]:
        """Copies elements with their contents and the links among them. Returns the outermost copies' ids."""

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

    def draw_link(self, edit: Link) -> str | None:
        """Adds a link for a designer who has drawn it, as it is most likely meant. The caller undoes a refused one."""
        return self.apply(edit)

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
