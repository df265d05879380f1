"""The classes that nodes derive from."""

import json
import re
from abc import ABCMeta
from collections.abc import Iterable, Mapping
from types import MethodType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple
from uuid import uuid4

from pyruntime.behavior3.errors import BrokenLinkError
from pyruntime.behavior3.lifecycle import lifecycle
from pyruntime.behavior3.program import invalidate
from pyruntime.behavior3.status import ACTION, COMPOSITE, CONDITION, DECORATOR, Status
from pyruntime.behavior3.tick import HOOKS, Hook, Tick
from pyruntime.errors import BridgeError, closest
from pyruntime.registry import Registry
from pyruntime.running import check_keys
from pyruntime.schema.hooks import refuse_misspelt_hooks
from pyruntime.schema.kinds import from_numpy
from pyruntime.schema.scripts import is_built_in

if TYPE_CHECKING:
    from pyruntime.behavior3.document import NodeSpec

Names = Mapping[str, "type[BaseNode]"]

declared: "Registry[str, type[BaseNode]]" = Registry("Behavior3 nodes")
"""Users' classes by name, so that importing a module is enough to supply them."""

_USED_BY_A_VISIT = frozenset(("__class__", "execute", "id", *HOOKS))


class InitCall(NamedTuple):
    """The call that made a node with an `__init__` of the user's, so that its settings can be saved."""

    by_position: tuple[Any, ...]
    by_name: dict[str, Any]
    attributes: dict[str, Any]
    """As that call left them."""


class _NodeType(ABCMeta):
    """Keeps each class's `execute` in step with its hooks, also when one is patched in later."""

    def __init__(cls, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        cls._fit_lifecycle()

    if not TYPE_CHECKING:  # Type checkers would take any arguments for valid.

        def __call__(cls, /, *by_position, **by_name):
            node = super().__call__(*by_position, **by_name)
            if not is_built_in(cls.__init__):
                node.init_call = InitCall(by_position, by_name, dict(vars(node)))
            return node

    def __setattr__(cls, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name in HOOKS:
            cls._fit_lifecycle()
        if name in _USED_BY_A_VISIT or (is_built_in(cls) and name != "__slotnames__"):  # `copy` and `pickle` set that.
            invalidate(cls)

    def __delattr__(cls, name: str) -> None:
        super().__delattr__(name)
        invalidate(cls)

    def overridden_hooks(cls) -> list[Hook]:
        return [hook for hook in HOOKS if getattr(getattr(cls, hook), "__module__", None) != __name__]

    def _fit_lifecycle(cls) -> None:
        if getattr(cls, "execute").__module__ in (__name__, lifecycle.__module__):  # noqa: B009
            has_links = getattr(cls, "category") in (COMPOSITE, DECORATOR)  # noqa: B009
            cls.execute = lifecycle(cls.overridden_hooks(), may_be_compiled=has_links and is_built_in(cls))
        subclasses: list[Any] = cls.__subclasses__()
        for subclass in subclasses:
            subclass._fit_lifecycle()


class BaseNode(metaclass=_NodeType):
    """A node holds no run state, so one tree serves any number of agents. Keep state in `self.memory(tick)`.

    A subclass may set `name` (the key for loading; by default the class's name), `title`, `description` and default
    `properties`. Keyword arguments that no `__init__` takes go into `properties`.
    """

    category: str = ""
    property_keys: ClassVar[Mapping[str, str]] = {}
    """The attributes that hold a property's value, each with its key. On a built-in, assigning changes both."""

    name = ""
    title = ""
    description = ""
    properties: dict[str, Any] = {}  # noqa: RUF012 - each node gets a copy
    source: "NodeSpec | None" = None
    """The entry that the node was loaded from."""
    entered_through: tuple[str, ...] = ()
    """If it is the top of a subtree, the element ids of the blocks and trees that lead to it."""
    init_call: InitCall | None = None
    id_owner: str | None = None
    """The id of the tree that derives this node's id from its place; "" if none does yet. None if it was given one."""
    was_compiled = False

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls.name = vars(cls).get("name") or cls.__name__
        cls.title = vars(cls).get("title", "")
        if not is_built_in(cls):
            refuse_misspelt_hooks(cls)
            declared.add(cls.name, cls, cls.__module__)

    def __init__(
        self,
        /,
        *,
        id: str = "",
        name: str = "",
        title: str = "",
        description: str = "",
        properties: Mapping[str, Any] | None = None,
        **settings: Any,
    ) -> None:
        """A node, which any number of agents can share.

        Args:
            id: Its id in the file and on blackboards. By default it is derived from its place in the tree.
            name: The name of its type. By default it is the class's.
            title: What the editor shows, with the value of each `<property>` filled in.
            description: Its description in the editor.
            properties: Its properties, over the class's defaults.
            **settings: More properties, by keyword.
        """
        if self.property_keys and is_built_in(type(self)):
            check_keys(settings, self.property_keys.values(), f"a {self.name}")
        self.id, self.id_owner = id or str(uuid4()), None if id else ""
        self.name = name or self.name
        self.title = title or self.title or self.name
        self.description = description or self.description
        self.properties = {
            **self.properties,
            **(properties or {}),
            **{key: from_numpy(value) for key, value in settings.items()},
        }

    def __setattr__(self, name: str, value: Any) -> None:
        for attribute, key in self.property_keys.items():
            if hasattr(self, attribute) and is_built_in(type(self)):
                if name in (attribute, key):
                    name, self.properties[key] = attribute, from_numpy(value)
                elif not hasattr(self, name) and closest(name, [attribute], cutoff=0.8):
                    raise BridgeError(f"a {self.name} has no setting {name!r}; did you mean {attribute!r}?")
        if name == "id" and self.id_owner is not None:
            self.id_owner = None
        # Compiled code reads a setting at each visit, and takes all else of a built-in node as it was.
        if self.was_compiled and (
            name in _USED_BY_A_VISIT or (is_built_in(type(self)) and name not in self.property_keys)
        ):
            invalidate(self)
        object.__setattr__(self, name, value)
        if name in HOOKS:
            self.execute = MethodType(lifecycle(HOOKS), self)  # type: ignore[method-assign]

    def execute(self, tick: Tick) -> Status:
        """Visits this node. A composite or a decorator calls it on its children."""
        raise NotImplementedError

    def _execute(self, tick: Tick) -> Status:
        """`execute`, as behavior3js and behavior3py spell it."""
        return self.execute(tick)

    def enter(self, tick: Tick) -> None:
        """Starts every visit."""

    def open(self, tick: Tick) -> None:
        """Follows `enter` unless the node is still open from an earlier visit."""

    def tick(self, tick: Tick) -> Status:
        """Does the node's work."""
        raise BridgeError(f"{type(self).__name__} has no tick method", help="define tick(self, tick) to give a status")

    def close(self, tick: Tick) -> None:
        """Follows a `tick` that gave anything but RUNNING. Also fires alone, and maybe twice, on forced closing."""

    def exit(self, tick: Tick) -> None:
        """Ends every visit."""

    def memory(self, tick: Tick) -> dict[str, Any]:
        """The blackboard's dictionary for this node, in this tree, for the agent of this `tick`."""
        return tick.node_memory[self.id]

    @property
    def element_id(self) -> str:
        """The id in the file, which the copies in each use of a subtree share."""
        return self.source.element_id if self.source else self.id

    @property
    def label(self) -> str:
        return fill_title(self.title, self.properties)

    @property
    def links(self) -> "list[BaseNode]":
        """The children or the child, as one list for every category."""
        return []

    def link(self, nodes: "list[BaseNode]") -> None:
        """Replaces `links`."""

    def __repr__(self) -> str:
        return f"<{self.name} {self.id}>"


class Composite(BaseNode):
    category = COMPOSITE

    def __init__(self, /, children: Iterable[BaseNode] | None = None, **settings: Any) -> None:
        """A node with a list of `children`. `settings` are as for `BaseNode`."""
        super().__init__(**settings)
        self.children = [_checked(child, self) for child in children or ()]

    @property
    def links(self) -> list[BaseNode]:
        return self.children

    def link(self, nodes: list[BaseNode]) -> None:
        self.children = nodes


class Decorator(BaseNode):
    category = DECORATOR

    def __init__(self, /, child: BaseNode | None = None, **settings: Any) -> None:
        """A node with one `child`. `settings` are as for `BaseNode`."""
        super().__init__(**settings)
        self.child = None if child is None else _checked(child, self)

    @property
    def links(self) -> list[BaseNode]:
        return [] if self.child is None else [self.child]

    def link(self, nodes: list[BaseNode]) -> None:
        self.child = nodes[0] if nodes and not isinstance(nodes[0], Missing) else None


class Action(BaseNode):
    category = ACTION


class Condition(BaseNode):
    category = CONDITION


class Missing(BaseNode):
    """Holds the place of an id that names no node. behavior3js loads that, and throws if a tick gets there."""

    def tick(self, tick: Tick) -> Status:
        raise BrokenLinkError(
            f"the tick reached the id {self.id!r}, which stands for no node", help="connect a node there, or unlink it"
        )


def reach(starts: Iterable[BaseNode]) -> list[BaseNode]:
    """These nodes and all below them, each once, parents first."""
    reached: dict[int, BaseNode] = {}
    pending = list(starts)[::-1]
    while pending:
        if id(node := pending.pop()) not in reached:
            reached[id(node)] = node
            pending += reversed(node.links)
    return list(reached.values())


def fill_title(title: str, properties: Mapping[str, Any]) -> str:
    """A title as the editor shows it, with the value of each `<property>` in place."""

    def shown(match: re.Match[str]) -> str:
        value = properties.get(match[1], match[0])
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:  # JavaScript prints 200.0 as 200.
            return f"{value or 0:.0f}"
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=repr)

    return re.sub("<([^<>]+)>", shown, title) if "<" in title else title


def _checked(child: Any, parent: BaseNode) -> BaseNode:
    if not isinstance(child, BaseNode):
        hint = f"write {child.__name__}()" if isinstance(child, type) else "pass settings by keyword"
        raise BridgeError(f"the child of a {parent.name} must be a node, not {child!r}", help=hint)
    return child
