"""A Python script that rebuilds a Behavior3 file. The builder makes each tree, and the rest is the file's own JSON."""

import math
from collections import Counter
from collections.abc import Container, Iterator
from typing import Any

from pyruntime.allocation import collector_paused
from pyruntime.behavior3 import (
    Action,
    Behavior3Model,
    BehaviorTree,
    Composite,
    Condition,
    Decorator,
    Document,
    NodeSpec,
    TreeSpec,
)
from pyruntime.behavior3.builtin import BUILT_IN
from pyruntime.behavior3.dumping import DEFAULT_DESCRIPTION, refuse_lost_settings
from pyruntime.behavior3.shapes import check_shape
from pyruntime.errors import BridgeError, StrPath
from unity_bridge.assets.codegen.shell import Obstacle, Shell
from unity_bridge.assets.codegen.source import Source, call, listed

_BASES = {cls.category: cls for cls in (Action, Condition, Composite, Decorator)}
_OWN_KEYWORDS = {"id", "name", "title", "description", "properties", "children", "child"}
_MOST_NESTED_LINES = 30
_AS_DRAWN = (
    "# What the editor saved of each node, by its id. It orders children by position, so drop this if you reorder."
)


class _Code(str):
    """Python source that is written as it is, in place of a JSON value."""


@collector_paused()
def write(model: Behavior3Model, path: StrPath, lossy: bool) -> bytes:
    if isinstance(model, BehaviorTree) and not lossy:
        refuse_lost_settings(model)
    document = model.as_document()
    check_shape(document)
    trees = document.trees
    shell = Shell(model, path, "Behavior3 file", "document", ".b3" if document.shape == "b3" else ".json")
    losses = (Obstacle(None, f"the unconnected node {node.label!r}") for tree in trees for node in tree.unconnected())
    shell.check((Obstacle(None, what) for tree in trees for what in _obstacles(tree)), losses, lossy=lossy)
    return shell.script(lambda: _write_document(shell.source, document))


def _obstacles(tree: TreeSpec) -> Iterator[str]:
    nodes, entries = tree.walk(), tree.nodes
    keys = Counter([*([] if tree.root is None else [tree.root]), *(key for node in nodes for key in node.links)])
    for key, uses in keys.items():
        if key not in entries:
            yield f"the id {key!r}, which stands for no node"
        elif uses > 1:
            yield f"the node {entries[key].label!r}, which has two parents or is in a cycle"
    ids = Counter(node.id for node in nodes)
    for node in nodes:
        if ids[node.id] > 1:
            yield f"the id {node.id!r}, which several nodes have"
        if len(node.links) < len(node.children) + bool(node.child):
            yield f"the children of {node.label!r}, which a node of its category cannot have"


def _write_document(source: Source, document: Document) -> None:
    source.taken |= {"as_drawn", "key", "entry"}
    trees = document.trees
    subtrees = {node.name: subtree for tree in trees for node in tree.walk() if (subtree := node.subtree)}
    ids = {key: _Code(source.assign(f"{tree.title} id", source.literal(key))) for key, tree in subtrees.items()}
    names = [_write_tree(source, tree, ids) for tree in trees]
    body = document.body | {"trees": names} if "trees" in document.body else names[0]
    data = document.data if document.shape == "nodes" else document.data | {"data": body} if document.at else body
    source.paragraph(f"document = {source.name_of(Document)}({_json(source, data)})")


def _write_tree(source: Source, tree: TreeSpec, ids: dict[str, _Code]) -> _Code:
    """Adds the lines that make a tree's JSON, and returns its name."""
    source.paragraph()
    nodes = tree.walk()
    texts: dict[str, str] = {}
    for node in reversed(nodes):
        text = _node(source, node, [texts.pop(key) for key in node.links], ids)
        is_nested = node is not nodes[0] and (text.count("\n") > _MOST_NESTED_LINES)
        texts[node.key] = source.assign(node.label, text) if is_nested else text
    usual = {"title": "", "description": DEFAULT_DESCRIPTION, "properties": {}}
    settings = {key: _json(source, tree.data[key]) for key in usual if tree.data.get(key) not in (None, usual[key])}
    made = call(source.name_of(BehaviorTree), [*texts.values(), *source.keywords(settings)])
    name = source.assign(tree.title or "tree", f"{made}.dump()")
    built = source.run()[name]
    wanted = tree.data | ({"id": ids[tree.id]} if tree.id in ids else {})
    if changes := _changes(wanted, built, ("nodes", "root")):
        source.lines.append(f"{name} |= {_json(source, changes)}")
    source.lines += [f"del {name}[{source.literal(key)}]" for key in built if key not in {*wanted, "nodes", "root"}]
    _write_entries(source, name, nodes, built["nodes"])
    return _Code(name)


def _write_entries(source: Source, name: str, nodes: list[NodeSpec], built: dict[str, dict[str, Any]]) -> None:
    """Writes the code that adds what the built entries lack, such as positions. Both list parents first."""
    new_keys = dict(zip((node.key for node in nodes), built, strict=True))
    table = {}
    for node, (key, entry) in zip(nodes, built.items(), strict=True):
        if [new_keys[link] for link in node.links] != NodeSpec(node.tree, key, entry).links:
            raise BridgeError(f"the links of {node.label!r}")
        ignored = ["id", "children", "child"] if node.links else ["id"]
        if node.data.get("properties") is not None:  # The call has them, and a built-in adds only its defaults.
            ignored.append("properties")
        if changes := _changes(node.data, entry, ignored):
            table[key] = changes
        # Where a custom node lacks one of these, its class supplies it.
        absent = [] if node.built_in else [field for field in ("title", "properties") if field not in node.data]
        source.lines += [f'del {name}["nodes"]["{key}"]["{field}"]' for field in absent]
    if table:
        loop = f'for key, entry in {name}["nodes"].items():\n    entry |= as_drawn.get(key, {{}})'
        source.lines += [_AS_DRAWN, f"as_drawn = {_json(source, table)}", loop]


def _changes(wanted: dict[str, Any], built: dict[str, Any], ignored: Container[str]) -> dict[str, Any]:
    """The entries of `wanted` that `built` does not have. Unlike `==`, this tells `true` from `1`."""
    return {
        key: value
        for key, value in wanted.items()
        if key not in ignored and (key not in built or isinstance(value, _Code) or repr(value) != repr(built[key]))
    }


def _node(source: Source, node: NodeSpec, children: list[str], ids: dict[str, _Code]) -> str:
    cls = BUILT_IN[node.name] if node.built_in else _BASES.get(node.category, Action)
    settings: dict[str, Any] = {} if node.built_in else {"name": ids.get(node.name, node.name)}
    if node.title not in ("", cls.title or node.name):
        settings["title"] = node.title
    if node.description:
        settings["description"] = node.description
    keywords = {key: attribute for attribute, key in cls.property_keys.items()}
    takes_all = node.properties.keys() <= keywords.keys() if keywords else _OWN_KEYWORDS.isdisjoint(node.properties)
    if takes_all:
        settings |= {keywords.get(key, key): value for key, value in node.properties.items()}
    else:
        settings["properties"] = node.properties
    links = [listed("[", children, "]")] if issubclass(cls, Composite) else children
    return call(
        source.name_of(cls), [*links, *source.keywords({key: _json(source, settings[key]) for key in settings})]
    )


def _json(source: Source, value: Any) -> str:
    match value:
        case _Code():
            return value
        case dict():
            return listed("{", [f"{source.literal(key)}: {_json(source, item)}" for key, item in value.items()], "}")
        case list() | tuple():
            return listed("[", [_json(source, item) for item in value], "]")
        case float() if math.isfinite(value):
            return repr(float(value))  # With all the digits of a double.
        case str() | int() | float() | None:
            return source.literal(value)
    raise BridgeError(f"the value {value!r}, which is not JSON")
