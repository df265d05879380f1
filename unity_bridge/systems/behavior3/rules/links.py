"""Faults in how nodes are named and connected."""

from collections import Counter
from collections.abc import Iterator

from pyruntime.behavior3 import COMPOSITE, DECORATOR, Document, NodeSpec
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.errors import did_you_mean
from unity_bridge.assets.jsontext import JsonDocument
from unity_bridge.structure.rules import Finding, Severity, at_json, rule
from unity_bridge.systems.behavior3.rules.survey import Survey, at_link, at_node, named

_RECONNECT = "remove the id, or connect the node that was meant"
_MOST_SUGGESTIONS = 50  # Each one compares a name with all the others.


@rule("BHV001", "unknown-node-id", Severity.ERROR)
def unknown_node_id(survey: Survey) -> Iterator[Finding]:
    """A root or a link names an id that no node of the tree has.

    behavior3js loads the tree. It throws a `TypeError` when a tick reaches such a root or such a child of a composite.
    A decorator with such a child gives ERROR. This usually follows a merge or an edit by hand.
    """
    for tree, nodes in survey.by_tree.items():
        if tree.root is not None and tree.root not in nodes:
            yield Finding(
                at_json(*tree.at, "root"), f"the root of {tree.title!r} is the unknown id {tree.root!r}", _RECONNECT
            )
        for node in nodes.values():
            for index, key in enumerate(survey.links[node]):
                if key not in nodes:
                    yield Finding(at_link(node, index), f"{named(node)} links to the unknown id {key!r}", _RECONNECT)


@rule("BHV002", "node-cycle", Severity.ERROR)
def node_cycle(survey: Survey) -> Iterator[Finding]:
    """A node is below itself, through links or through subtrees.

    A tick that goes round the cycle overflows the stack.
    """
    for node, above in dict.fromkeys(survey.cycles):
        message = f"{named(node)} leads back to {named(above)}, which makes a cycle"
        yield Finding(
            at_link(node, survey.below[node].index(above)), message, "remove the link; to loop, use a Repeater"
        )


@rule("BHV003", "nothing-at-root", Severity.ERROR)
def nothing_at_root(survey: Survey) -> Iterator[Finding]:
    """Nothing is connected to a tree's root, so its first tick throws.

    This is only a warning for an empty tree that no node stands for.
    """
    used = {node.subtree for node in survey.nodes}
    for tree, nodes in survey.by_tree.items():
        if tree.root is None:
            severity = None if nodes or tree in used else Severity.WARNING
            message = f"the tree {tree.title!r} has no root node"
            yield Finding(at_json(*tree.at, "root"), message, "connect a node to the root block", severity)


@rule("BHV004", "unconnected-node", Severity.WARNING)
def unconnected_node(survey: Survey) -> Iterator[Finding]:
    """The root does not lead to a node, so it never runs.

    behavior3js still constructs it, so an unknown name or a missing setting in it stops the whole tree from loading.
    Only the top node of each loose piece is reported.
    """
    if len(survey.connected) < len(survey.nodes):
        for tree in survey.trees:
            for node in tree.unconnected():
                yield Finding(at_node(node), f"{named(node)} is unconnected, and never runs", "connect it or delete it")


@rule("BHV005", "undeclared-node-name", Severity.WARNING)
def undeclared_node_name(survey: Survey) -> Iterator[Finding]:
    """A node's name is not built in, not in `custom_nodes`, and not the id of a tree in the project.

    behavior3js refuses the tree unless the game passes a class of that name. The usual causes are a misspelling, and a
    subtree that was deleted or left out of an export. Each name is reported once.
    """
    first: dict[str, NodeSpec] = {}
    for node in survey.nodes:
        if not (node.built_in or node.subtree or node.name in node.tree.custom_nodes):
            first.setdefault(node.name, node)
    for number, (name, node) in enumerate(first.items()):
        advice = "declare it as a custom node, or correct the name"
        if number < _MOST_SUGGESTIONS:
            advice += f"; {did_you_mean(name, [*BUILT_IN, *node.tree.custom_nodes])}"
        yield Finding(
            at_node(node, "name"), f"the node name {name!r} is unknown: neither built in nor declared", advice
        )


@rule("BHV006", "decorator-without-child", Severity.WARNING)
def decorator_without_child(survey: Survey) -> Iterator[Finding]:
    """A built-in decorator has no child, so it gives ERROR, which stops a Sequence and a Priority alike."""
    for node in survey.connected:
        if not survey.links[node] and node.built_in and node.category == DECORATOR:
            yield Finding(at_node(node), f"{named(node)} has no child, so it always gives ERROR", "connect a child")


@rule("BHV007", "ignored-link", Severity.WARNING)
def ignored_link(survey: Survey) -> Iterator[Finding]:
    """Only a composite has `children`, and only a decorator a `child`. On any other node, behavior3js ignores them."""
    for node in survey.nodes:
        for key, category in (("children", COMPOSITE), ("child", DECORATOR)):
            if node.data.get(key) and node.category != category:
                message = f"{named(node)} is not a {category}, so its `{key}` is ignored"
                yield Finding(at_node(node, key), message, f"make it a {category}, or remove the link")


@rule("BHV008", "shared-node-memory", Severity.WARNING)
def shared_node_memory(survey: Survey) -> Iterator[Finding]:
    """A node is linked from two places, or two nodes have one id.

    Memory is kept by id, so both share one open flag, one counter and one start time. The editor makes neither.
    """
    back = set(survey.cycles)
    for nodes in survey.by_tree.values():
        uses = Counter(
            key for node in nodes.values() for key in survey.links[node] if (node, nodes.get(key)) not in back
        )
        first: dict[str, NodeSpec] = {}
        for key, node in nodes.items():
            if uses[key] > 1:
                message = f"{named(node)} is linked from {uses[key]} places, which share its memory"
                yield Finding(at_node(node), message, "give each place a copy")
            if (other := first.setdefault(node.id, node)) is not node:
                message = f"{named(node)} has the id of {named(other)}, so they share their memory"
                yield Finding(at_node(node, "id"), message, f"make its id {key!r}, as its key is")


@rule("BHV009", "repeated-json-key", Severity.WARNING)
def repeated_json_key(document: Document) -> Iterator[Finding]:
    """An object has the same key twice, as a merge can leave it.

    behavior3js reads the last one only, and the editor drops the others when it saves.
    """
    text = document.origin.document if document.origin else None
    for path in text.repeated_keys() if isinstance(text, JsonDocument) else ():
        yield Finding(at_json(*path), f"the key {path[-1]!r} is repeated, and only this value counts", "keep one")
