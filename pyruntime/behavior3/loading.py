"""Makes nodes from a file's entries. Each use of a subtree gets a copy of its nodes, and so memory of its own."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from pyruntime.behavior3.arguments import as_arguments
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.document import NodeSpec, TreeSpec
from pyruntime.behavior3.errors import LoadError
from pyruntime.behavior3.javascript import key_order
from pyruntime.behavior3.nodes import BaseNode, Missing, Names, declared
from pyruntime.behavior3.status import COMPOSITE
from pyruntime.behavior3.stubs import Stub, StubTable
from pyruntime.errors import BridgeError, LimitError
from pyruntime.schema import MissingScriptError, MissingScripts, Stubs
from pyruntime.schema.scripts import is_built_in
from pyruntime.schema.snapshot import check_stand_ins

if TYPE_CHECKING:
    from pyruntime.behavior3.tree import BehaviorTree

MAX_COPIED_NODES = 200_000

_SUPPLY = "declare a class of that name and import it (--tasks MODULE), pass it in names=, or stub it (stubs=, --stub)"

_Maker = Callable[[dict[str, Any]], BaseNode]


class _Recipe(NamedTuple):
    """What each entry of a tree becomes."""

    makers: list[tuple[NodeSpec, _Maker]]
    subtrees: dict[str, TreeSpec]


class _TreeUse:
    """One use of a tree, with nodes of its own. An entry that stands for a subtree holds another use."""

    def __init__(self, tree: TreeSpec, number: int) -> None:
        self.tree, self.suffix = tree, f"@{number}" if number else ""
        self.entries: dict[str, BaseNode | _TreeUse] = {}

    def node(self, key: str) -> BaseNode:
        use, entry = self, self.entries.get(key)
        passed: dict[_TreeUse, tuple[str, str]] = {}
        while isinstance(entry, _TreeUse):
            if entry in passed:  # The root of a tree stands for that very tree.
                endless = Stub(None, COMPOSITE, entry.tree.title)
                endless.link([endless])
                return endless
            passed[entry] = use.tree.nodes[str(use.tree.root) if passed else key].element_id, entry.tree.element_id
            use, entry = entry, None if entry.tree.root is None else entry.entries.get(entry.tree.root)
        if entry is not None and passed:
            entry.entered_through = tuple(chain(*passed.values()))
        return Missing(id=key) if entry is None else entry


class Loader:
    """Fills one tree. With `missing_scripts="null"`, a name that has no class is refused as behavior3js refuses it."""

    def __init__(
        self,
        names: Names | None = None,
        stubs: Stubs | None = None,
        missing_scripts: MissingScripts = "error",
        imported: Names = declared,
    ) -> None:
        check_stand_ins(missing_scripts, stubs)
        self._names, self._imported, self._missing_scripts = names or {}, imported, missing_scripts
        self._stubs = StubTable(stubs or {})
        self._classless: set[NodeSpec] = set()
        self._recipes: dict[TreeSpec, _Recipe] = {}

    def fill(self, tree: "BehaviorTree", top: TreeSpec) -> "BehaviorTree":
        uses = self._uses(top)
        self._stubs.refuse_unused()
        made = [(use, spec, _add(use, spec, make)) for use in uses for spec, make in self._recipe(use.tree).makers]
        for use, spec, node in made:
            if keys := spec.links_as(node.category):
                node.link([use.node(key) for key in keys])
        tree.title, tree.description = top.title or tree.title, top.description or tree.description
        tree.properties = _copied(top.properties) or tree.properties
        tree.root, tree.source = None if top.root is None else uses[0].node(top.root), top
        reached = tree.nodes()
        if names := dict.fromkeys(repr(node.name) for node in reached if node.source in self._classless):
            raise MissingScriptError(f"no Python class implements {', '.join(names)}", help=_SUPPLY)
        connected = set(map(id, reached))
        tree.unconnected = [node for _, _, node in made if id(node) not in connected]
        return tree

    def _uses(self, top: TreeSpec) -> list[_TreeUse]:
        """Depth first. A tree that is used inside itself leads back to the enclosing use, which makes a cycle."""
        uses = [_TreeUse(top, 0)]
        pending, copied = uses.copy(), 0
        enclosing: dict[TreeSpec, _TreeUse] = {}
        while pending:
            use = pending[-1]
            if enclosing.get(use.tree) is use:
                del enclosing[pending.pop().tree]
                continue
            enclosing[use.tree] = use
            for key, subtree in self._recipe(use.tree).subtrees.items():
                inner = use.entries[key] = enclosing.get(subtree) or _TreeUse(subtree, len(uses))
                if subtree not in enclosing:
                    uses.append(inner)
                    pending.append(inner)
                    copied += len(subtree.nodes)
            if copied > MAX_COPIED_NODES:
                raise LimitError(f"the uses of subtrees add up to more than the limit of {MAX_COPIED_NODES:,} nodes")
        return uses

    def _recipe(self, tree: TreeSpec) -> _Recipe:
        if tree not in self._recipes:
            recipe = self._recipes[tree] = _Recipe([], {})
            for key, spec in sorted(tree.nodes.items(), key=lambda entry: key_order(entry[0])):
                if isinstance(chosen := self._choose(spec), TreeSpec):
                    recipe.subtrees[key] = chosen
                else:
                    recipe.makers.append((spec, chosen))
        return self._recipes[tree]

    def _choose(self, spec: NodeSpec) -> _Maker | TreeSpec:
        name, subtree = spec.name, spec.subtree
        # An imported class takes the place of a built-in only where the file declares the name as its own.
        cls = self._names.get(name) or (None if spec.built_in else self._imported.get(name)) or BUILT_IN.get(name)
        if stubs := self._stubs.stubs:
            kind = cls or (subtree.title if subtree else "*")
            if (key := self._stubs.key_for(spec.id, spec.label, spec.title, name, kind)) is not None:
                stub = stubs[key]
                return _maker(stub) if isinstance(stub, type) else lambda _: Stub(stub, spec.category, spec.name)
        if cls:
            return _maker(cls)
        if subtree:
            return subtree
        self._classless.add(spec)
        return lambda _: self._without_class(spec)

    def _without_class(self, spec: NodeSpec) -> BaseNode:
        if self._missing_scripts == "null":
            raise LoadError(f'BehaviorTree.load: Invalid node name + "{spec.name}".', help=_SUPPLY)
        return Stub(None, spec.category, spec.name)


def _add(use: _TreeUse, spec: NodeSpec, make: _Maker) -> BaseNode:
    properties = _copied(spec.properties)
    try:
        if key := spec.read_from_null:
            raise LoadError(f"Cannot read properties of null (reading '{key}')", help="write {} as its properties")
        if key := spec.link_in_properties:
            raise BridgeError(f"behavior3js takes the property {key!r} for a link", help="rename that property")
        node = use.entries[spec.key] = make(properties)
    except BridgeError as error:
        error.help = f"for the node {spec.label!r} ({spec.key})" + (f", {error.help}" if error.help else "")
        raise
    node.id, node.name, node.source = spec.id + use.suffix, spec.name, spec
    node.title, node.description = spec.title or node.title, spec.description or node.description
    node.properties = node.properties if spec.data.get("properties") is None else properties
    return node


def _maker(cls: type[BaseNode]) -> _Maker:
    if not (isinstance(cls, type) and issubclass(cls, BaseNode)):
        raise BridgeError(
            f"{cls!r} is not a node class", help="derive it from Action, Condition, Decorator or Composite"
        )
    if is_built_in(cls.__init__):
        return lambda properties: cls(properties=properties)
    return lambda properties: cls(**as_arguments(cls, properties))


def _copied(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: deepcopy(value) if isinstance(value, dict | list) else value for key, value in properties.items()}
