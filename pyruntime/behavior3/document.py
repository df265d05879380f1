"""A file of the Behavior3 editor. These are views of its JSON, so nothing in it is lost, and edits go straight in."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NoReturn, TypeVar

from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.javascript import is_truthy
from pyruntime.behavior3.nodes import fill_title
from pyruntime.behavior3.status import ACTION, CATEGORIES, COMPOSITE, DECORATOR
from pyruntime.display import Drawable
from pyruntime.errors import BridgeError, StrPath, not_found

if TYPE_CHECKING:
    from pyruntime.behavior3.nodes import Names
    from pyruntime.behavior3.tree import BehaviorTree, Clock
    from pyruntime.schema import MissingScripts, Stubs

SUBTREE = "tree"
_LINK_KEYS = {COMPOSITE: "children", DECORATOR: "child"}

DataPath = tuple[str | int, ...]
ValueT = TypeVar("ValueT")


class _Key(Generic[ValueT]):
    """An entry of `data`. Reading one that is absent or null gives the default, and adds nothing to the file."""

    def __init__(self, default: ValueT) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, spec: "_Spec", owner: type) -> ValueT:
        value: ValueT | None = spec.data.get(self._name)
        return self._default if value is None else value

    def __set__(self, spec: "_Spec", value: ValueT) -> None:
        spec.data[self._name] = value


class _Spec:
    __slots__ = ("data",)  # So that a setting assigned as an attribute is an error, and not an edit that is lost.

    data: dict[str, Any]

    title = _Key("")
    description = _Key("")
    properties = _Key[Any](MappingProxyType({}))
    display = _Key[Any](MappingProxyType({}))


class NodeSpec(_Spec):
    """One entry of a tree's `nodes`. Links refer to its `key`, which the editor makes the same as its `id`."""

    __slots__ = ("key", "tree")

    children = _Key[Any](())
    child = _Key[Any](None)

    def __init__(self, tree: "TreeSpec", key: str, data: dict[str, Any]) -> None:
        self.tree, self.key, self.data = tree, key, data

    @property
    def name(self) -> str:
        """Its type: a built-in, a custom node or the id of a tree."""
        name: str = self.data["name"]
        return name

    @name.setter
    def name(self, name: str) -> None:
        self.data["name"] = name

    @property
    def id(self) -> str:
        return str(self.data.get("id") or self.key)

    @property
    def element_id(self) -> str:
        """Its id, after that of its tree if an earlier tree of the project has a node with that key too."""
        return f"{self.tree.element_id}/{self.key}" if self.key in self.tree.repeated_keys() else self.id

    @property
    def at(self) -> DataPath:
        """Where it is in the file's JSON."""
        return (*self.tree.at, "nodes", self.key)

    @property
    def subtree(self) -> "TreeSpec | None":
        """The tree of the same project that this node stands for."""
        return self.tree.project.get(self.name)

    @property
    def built_in(self) -> bool:
        return (name := self.name) in BUILT_IN and name not in self.tree.custom_nodes

    @property
    def category(self) -> str:
        """Composite, decorator, action, condition, or `tree` for a subtree. If the file does not say, its links do."""
        if self.built_in:
            return BUILT_IN[self.name].category
        if self.subtree:
            return SUBTREE
        stated = self.tree.custom_nodes.get(self.name, self.data).get("category")
        implied = COMPOSITE if "children" in self.data else DECORATOR if "child" in self.data else ACTION
        return str(stated) if stated in CATEGORIES else implied

    @property
    def links(self) -> list[str]:
        """The keys of its children or its child, in order, whether or not such nodes exist."""
        return self.links_as(self.category)

    def links_as(self, category: str) -> list[str]:
        if category == COMPOSITE:
            return [str(key) for key in self.children]
        return [str(self.child)] if category == DECORATOR and self.child else []

    @property
    def label(self) -> str:
        """The title as the editor shows it, with the value of each `<property>` filled in."""
        known = BUILT_IN[self.name] if self.built_in else None
        title = self.title or (known and known.title) or (self.subtree and self.subtree.title) or self.name
        return fill_title(title, {**known.properties, **self.properties} if known else self.properties)

    @property
    def read_from_null(self) -> str | None:
        """If `properties` is null, the key on which a built-in's constructor throws in behavior3js."""
        if self.data.get("properties", {}) is not None or not self.built_in:
            return None
        settings = () if self.name == "Limiter" else BUILT_IN[self.name].property_keys.values()
        return next(iter(settings), _LINK_KEYS.get(self.category))

    @property
    def link_in_properties(self) -> str | None:
        """The property that a built-in's constructor in behavior3js would keep as its link."""
        if self.properties.keys().isdisjoint(_LINK_KEYS.values()) or not self.built_in:
            return None
        if self.category == COMPOSITE and self.properties.get("children", []) != []:
            return "children"
        is_kept = self.category == DECORATOR and not self.child and is_truthy(self.properties.get("child"))
        return "child" if is_kept else None

    def __repr__(self) -> str:
        return f"<NodeSpec {self.name} {self.key}>"


class _Nodes(Mapping[str, NodeSpec]):
    def __init__(self, tree: "TreeSpec") -> None:
        self._tree = tree
        self._entries: dict[str, Any] = tree.data.get("nodes") or {}

    def __getitem__(self, key: str) -> NodeSpec:
        return NodeSpec(self._tree, key, self._entries[key])

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class TreeSpec(_Spec):
    __slots__ = ("_repeated", "at", "custom_nodes", "earlier", "project")

    def __init__(
        self, data: dict[str, Any], at: DataPath, project: "dict[str, TreeSpec]", custom_nodes: Mapping[str, Any]
    ) -> None:
        self.data, self.at, self.custom_nodes = data, at, custom_nodes
        self.project = project
        """The trees that its nodes may stand for, by id."""
        self.earlier: Sequence[TreeSpec] = ()
        """The trees before it in its project."""
        self._repeated: set[str] | None = None

    @property
    def element_id(self) -> str:
        return f"tree {len(self.earlier)}"

    def repeated_keys(self) -> set[str]:
        if self._repeated is None:
            own = (self.data.get("nodes") or {}).keys()
            self._repeated = set().union(*(own & (tree.data.get("nodes") or {}).keys() for tree in self.earlier))
        return self._repeated

    @property
    def id(self) -> str:
        return str(self.data.get("id") or "")

    @property
    def root(self) -> str | None:
        return None if self.data.get("root") is None else str(self.data["root"])

    @root.setter
    def root(self, key: str | None) -> None:
        self.data["root"] = key

    @property
    def nodes(self) -> Mapping[str, NodeSpec]:
        """By key, unconnected ones included."""
        return _Nodes(self)

    def walk(self, starts: Iterable[str | None] | None = None) -> list[NodeSpec]:
        """The nodes that the root, or `starts`, lead to: each once, parents first. Does not enter subtrees."""
        nodes = self.nodes
        reached: dict[str, NodeSpec] = {}
        pending = [self.root] if starts is None else list(starts)[::-1]
        while pending:
            if (key := pending.pop()) is not None and key not in reached and key in nodes:
                node = reached[key] = nodes[key]
                pending += reversed(node.links)
        return list(reached.values())

    def unconnected(self) -> list[NodeSpec]:
        """The top node of each piece that the root does not lead to."""
        nodes, seen = self.nodes, {node.key for node in self.walk()}
        links = {key: nodes[key].links for key in nodes if key not in seen}
        below = {far for keys in links.values() for far in keys}
        tops = []
        for top in sorted(links, key=below.__contains__):  # What is left after the true tops hangs from a cycle.
            tops += [nodes[top]] if top in links else []
            pending = [top]
            while pending:
                pending += links.pop(pending.pop(), ())
        return tops

    def __repr__(self) -> str:
        return f"<TreeSpec {self.title!r}, {len(self.nodes)} nodes>"


class Behavior3Model(Drawable, ABC):
    """What can be saved, run, shown and checked: a `Document`, or a `BehaviorTree`."""

    system: ClassVar[str] = "behavior3"
    path: StrPath | None = None
    origin: Any = None

    @abstractmethod
    def as_document(self) -> "Document": ...

    def remove_var(self, variable: str) -> NoReturn:
        """Always refuses, as the other systems do for a name that is not declared."""
        raise BridgeError(
            f"there is no variable {variable!r}, since a Behavior3 file declares none",
            path=self.path,
            help="the keys of the blackboard are in the code of its nodes",
        )

    def rename_var(self, variable: str, name: str) -> NoReturn:
        self.remove_var(variable)


class Document(Behavior3Model):
    """What `load` gives for a tree export, a project, a `.b3` file or a node export. `data` is its JSON."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def as_document(self) -> "Document":
        return self

    @property
    def shape(self) -> Literal["tree", "project", "b3", "nodes"]:
        if isinstance(self.data, list):
            return "nodes"
        if "trees" in self.data:
            return "project"
        return "b3" if "data" in self.data and "nodes" not in self.data else "tree"

    @property
    def body(self) -> dict[str, Any]:
        """The object that has `custom_nodes`, and `trees` or `nodes`."""
        if self.shape == "nodes":
            return {"trees": [], "custom_nodes": self.data}
        body: dict[str, Any] = self.data["data"] if self.shape == "b3" else self.data
        return body

    @property
    def at(self) -> DataPath:
        """Where `body` is in the JSON."""
        return ("data",) if self.shape == "b3" else ()

    @property
    def custom_nodes(self) -> Mapping[str, dict[str, Any]]:
        """The file's declarations of custom nodes, by name."""
        return MappingProxyType({entry["name"]: entry for entry in self.body.get("custom_nodes") or ()})

    @property
    def trees(self) -> tuple[TreeSpec, ...]:
        project: dict[str, TreeSpec] = {}
        custom_nodes = dict(self.custom_nodes)  # A proxy could not be copied or pickled.
        if "trees" not in self.body:
            return (TreeSpec(self.body, self.at, project, custom_nodes),)
        trees = [
            TreeSpec(data, (*self.at, "trees", at), project, custom_nodes) for at, data in enumerate(self.body["trees"])
        ]
        for number, tree in enumerate(trees):
            tree.earlier = trees[:number]
        project.update({tree.id: tree for tree in trees if tree.id})
        return tuple(trees)

    def tree(self, title_or_id: str | None = None) -> TreeSpec:
        """The tree with this `title_or_id`. By default it is the one selected in the editor, or else the first."""
        if not (trees := self.trees):
            raise BridgeError("the file holds no tree", path=self.path)
        if title_or_id is None:
            return next((tree for tree in trees if tree.id == self.body.get("selectedTree")), trees[0])
        found = [tree for tree in trees if tree.id == title_or_id] or [t for t in trees if t.title == title_or_id]
        if not found:
            raise not_found("tree", title_or_id, (tree.title for tree in trees)).at(self.path)
        if len(found) > 1:
            ids = ", ".join(tree.id for tree in found)
            raise BridgeError(f"several trees are called {title_or_id!r}", path=self.path, help=f"use an id: {ids}")
        return found[0]

    def build(
        self,
        tree: str | None = None,
        *,
        names: "Names | None" = None,
        stubs: "Stubs | None" = None,
        missing_scripts: "MissingScripts" = "error",
        clock: "Clock | None" = None,
    ) -> "BehaviorTree":
        """Makes a tree to tick, which later edits to the document do not reach.

        Args:
            tree: The title or the id of a tree. By default it is the one selected in the editor.
            names: The class for each custom node's name. By default it is any imported class of that name.
            stubs: What to do in place of a node, keyed by its class, name, title or id.
            missing_scripts: For a node with no class, "error" raises `MissingScriptError`, and "null" raises the
                `LoadError` of behavior3js.
            clock: A function that gives the time in milliseconds. By default it is the wall clock.
        """
        from pyruntime.behavior3.loading import Loader
        from pyruntime.behavior3.tree import BehaviorTree

        try:
            return Loader(names, stubs, missing_scripts).fill(BehaviorTree(clock=clock), self.tree(tree))
        except BridgeError as error:
            raise error.at(self.path) from None

    def __repr__(self) -> str:
        return f"<Behavior3 {self.shape} {[tree.title for tree in self.trees]}>"
