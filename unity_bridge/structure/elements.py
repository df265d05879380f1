"""What an asset is made of, in terms that no system owns."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from pyruntime.schema import Serialized
from unity_bridge.structure.looks import LINK, Look, WireDirection
from unity_bridge.structure.wording import margin_at, setting_texts

Kind = Literal["asset", "variable", "state", "transition", "service", "task", "node", "option", "action", "remark"]
"""A `task` is a Unity graph's or tree's, and a `node` is Behavior3's. A `remark` is only a line of the outline."""

BOX_KINDS = ("state", "task", "node", "option", "action")
"""Those that a diagram shows as boxes."""

_LONGEST_PATH = 8


class Element(NamedTuple):
    id: str
    """The fileID as text, or a Behavior3 node's id."""
    kind: Kind
    parent: str | None
    label: str
    text: str = ""
    """What it does, in a designer's words."""
    source: Any = None
    """The object of the model that it stands for."""
    parts: Sequence[Serialized] = ()
    """The objects whose settings `text` words. The first has its `fields`."""
    place: tuple[float, float] | None = None
    """Where it is on its parent's canvas, if the file says."""
    holder: tuple[str, str] = ("", "")
    """The object that lists it, and the keys there that change when it moves, between spaces."""

    lines: Sequence[str] = ()
    """How an outline shows it."""
    section: str = ""
    """The heading of the outline under which it stands."""
    name: str = ""
    """What a message calls it, if its label is not enough."""
    where: str = ""
    """Its parent in words, if it can move to another."""
    pitfalls: Sequence[str] = ()
    """Where the original runtime does not do what this seems to say."""
    look: Callable[[], Look] | None = None
    """For an element that a diagram shows as a box. Most tools never ask."""
    canvas: WireDirection | None = None
    """How the wires run on its own canvas, if it has one."""
    diff_id: str = ""
    """What tells it from others across versions of the file, if its id does not."""

    @property
    def object_ids(self) -> list[str]:
        """Its own id and those of its objects, any of which an event or a finding may give."""
        return [self.id, *(each.element_id for each in (self.source, *self.parts) if isinstance(each, Serialized))]

    @property
    def fields(self) -> dict[str, str]:
        """Its settings as text, by their keys in the file."""
        return setting_texts(self.parts[0]) if self.parts else {}


class Edge(NamedTuple):
    kind: Literal["child", "transition", "link", "role", "subtree"]
    source: str
    target: str | None
    id: str | None = None
    """That of the transition, or of the port at which a run follows the link."""
    label: str = ""
    saved_in: tuple[str, str] | None = None
    """The object and the keys that name the target."""
    ports: tuple[int | None, int | None] = (None, None)
    """The rows of the output and of the input."""
    style: str = LINK
    remark: str = ""
    """How it differs from what the editor shows."""


class Structure:
    """Elements are in the order of an outline, each after its parent. Each one without a parent is a whole asset."""

    def __init__(self, title: str, kind: str) -> None:
        self.title, self.kind = title, kind
        self.elements: list[Element] = []
        self.edges: list[Edge] = []
        self.by_id: dict[str | None, Element] = {}
        self.outsiders: dict[str | None, str] = {}
        """Words for each end of an edge that is not an element."""
        self.notes: list[str] = []
        self.main: str | None = None
        """The id of the asset that a run takes. A Behavior3 project has several."""
        self._looks: dict[int, Look] = {}

    def look_of(self, element: Element) -> Look | None:
        """Worked out once, for the diagram and the replay alike."""
        if element.look and id(element) not in self._looks:
            self._looks[id(element)] = element.look()
        return self._looks.get(id(element))

    def add(self, element: Element) -> Element:
        self.elements.append(element)
        self.by_id.setdefault(element.id, element)
        return element

    def remark(self, parent: str | None, line: str, section: str = "") -> None:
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
        """`Combat/Aim`, without the asset."""
        labels: list[str] = []
        while element.parent is not None and len(labels) <= _LONGEST_PATH:
            labels.append(element.label)
            element = self.by_id[element.parent]
        return path_text(labels[::-1])


def path_text(labels: Sequence[str]) -> str:
    return "/".join(labels if len(labels) <= _LONGEST_PATH else ["...", *labels[-_LONGEST_PATH:]])
