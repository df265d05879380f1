"""What an asset is made of, in terms that no system owns."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from pyruntime.schema import Serialized
from unity_bridge.structure.looks import LINK, Look, WireDirection
from unity_bridge.structure.wording import margin_at, setting_texts

Kind = Literal["asset", "variable", "state", "transition", "service", "task", "node", "option", "action", "remark"]
"""A `task` is a Unity graph's or tree's, and a `node` is Behavior3's. A `remark` is only a line of the outline."""

BOX_KINDS = ("state", "task", "node", "option", "action")
"""The kinds that a diagram shows as boxes."""

_LONGEST_PATH = 8


class Element(NamedTuple):
    """One part of an asset, such as a state, a transition or a variable.

    Attributes:
        id: The fileID as text, a Behavior3 node's id, or `option 0` and so on for a dialog's options.
        kind: What it is. See `Kind`.
        parent: The id of the element that holds it. None for an asset.
        label: Its title or name. For an action, a service, a graph's task or an untitled tree node, its class.
        text: What it does, in a designer's words.
        source: The model's own object.
        parts: The objects whose settings `text` describes. `fields` are those of the first.
        place: Its top left corner on its parent's canvas, if the file has one.
        holder: The id of the object that lists it, and the space-separated keys there that change when it moves.
        lines: Its lines in the outline.
        section: The heading of the outline under which it stands.
        name: What a message calls it, if the label is not enough.
        where: Its parent in words, such as `in Combat`, if it can move to another.
        pitfalls: The ways in which the original runtime does not do what the element seems to say.
        look: Returns its box in a diagram, if it has one. It is a function because most tools never need it.
        canvas: The direction of the wires on its own canvas, if it has one.
        diff_id: What identifies it across versions of the file, if its id does not.
        properties: Returns the `fields` of an element that has no `parts`.
    """

    id: str
    kind: Kind
    parent: str | None
    label: str
    text: str = ""
    source: Any = None
    parts: Sequence[Serialized] = ()
    place: tuple[float, float] | None = None
    holder: tuple[str, str] = ("", "")

    lines: Sequence[str] = ()
    section: str = ""
    name: str = ""
    where: str = ""
    pitfalls: Sequence[str] = ()
    look: Callable[[], Look] | None = None
    canvas: WireDirection | None = None
    diff_id: str = ""
    properties: Callable[[], Sequence[tuple[str, str]]] | None = None

    @property
    def object_ids(self) -> list[str]:
        """Every id by which an event or a finding may refer to the element."""
        return [self.id, *(each.element_id for each in (self.source, *self.parts) if isinstance(each, Serialized))]

    @property
    def fields(self) -> dict[str, str]:
        """Its settings as text, by their keys in the file."""
        return setting_texts(self.parts[0]) if self.parts else dict(self.properties() if self.properties else ())


class Edge(NamedTuple):
    """A connection between two elements.

    Attributes:
        kind: `child` from a parent, `transition` between states, `link` between a graph's ports, `role` from a group to
            its default, any or exit state, or `subtree` from a Behavior3 node to the tree that it runs.
        source: The id of the element at which it starts.
        target: The id of the element to which it leads. None if that is null in the file.
        id: The id of the transition, or of the port at which a run follows the link.
        label: A transition's conditions, or the name of a role.
        saved_in: The id of the object that stores the target, and the space-separated keys that do.
        ports: The indexes of a link's output and input among their tasks' ports.
        style: The CSS class of its wire.
        remark: How it differs from what Unity's editor shows.
    """

    kind: Literal["child", "transition", "link", "role", "subtree"]
    source: str
    target: str | None
    id: str | None = None
    label: str = ""
    saved_in: tuple[str, str] | None = None
    ports: tuple[int | None, int | None] = (None, None)
    style: str = LINK
    remark: str = ""


class Structure:
    """What `describe` returns: the elements of a model and the edges between them.

    Attributes:
        title: The asset's name.
        kind: What the asset is, such as `State machine`.
        elements: In the order of the outline, each after its parent. One without a parent is a whole asset.
        by_id: The elements by their ids.
        edges: The connections between elements.
        outsiders: A description, by id, of each end of an edge that is not an element.
        notes: Remarks about the asset as a whole.
        main: The id of the asset that a run starts from. A Behavior3 project has several trees to choose from.
    """

    def __init__(self, title: str, kind: str) -> None:
        self.title, self.kind = title, kind
        self.elements: list[Element] = []
        self.edges: list[Edge] = []
        self.by_id: dict[str | None, Element] = {}
        self.outsiders: dict[str | None, str] = {}
        self.notes: list[str] = []
        self.main: str | None = None
        self._looks: dict[int, Look] = {}

    def look_of(self, element: Element) -> Look | None:
        """Returns the element's look, cached because both the diagram and the replay need it."""
        if element.look and id(element) not in self._looks:
            self._looks[id(element)] = element.look()
        return self._looks.get(id(element))

    def add(self, element: Element) -> Element:
        self.elements.append(element)
        self.by_id.setdefault(element.id, element)
        return element

    def remark(self, parent: str | None, line: str, section: str = "") -> None:
        """Adds a line that only the outline shows."""
        self.elements.append(Element("", "remark", parent, line, lines=[line], section=section))

    def outline(self) -> list[str]:
        """The lines of each element, indented under those of its parent. An asset's children start at the margin."""
        lines: list[str] = []
        depths: dict[str | None, int] = {None: -1}
        heading = ""
        for element in self.elements:
            if (depth := depths[element.parent] + 1) <= 0 or element.section:
                lines += [f"{element.section}:"] if element.section and element.section != heading else []
                heading, depth = element.section, 1 if element.section else 0
            depths[element.id] = depth if element.parent else -1
            lines += [margin_at(depth) + line for line in element.lines]
        return lines

    def path(self, element: Element) -> str:
        """Returns the labels from the top down to the element, such as `Combat/Aim`."""
        labels: list[str] = []
        while element.parent is not None and len(labels) <= _LONGEST_PATH:
            labels.append(element.label)
            element = self.by_id[element.parent]
        return path_text(labels[::-1])


def path_text(labels: Sequence[str]) -> str:
    return "/".join(labels if len(labels) <= _LONGEST_PATH else ["...", *labels[-_LONGEST_PATH:]])
