"""Facts about a tree: what each node does, and where it stands."""

from collections.abc import Iterator

from pyruntime.tree import Composite, IService, Task, Tree
from unity_bridge.changes.facts import Fact, order, own_keys, places, script_key, variable_facts
from unity_bridge.views.outlines.tree import service_text, task_text


def facts(tree: Tree) -> Iterator[Fact]:
    yield from variable_facts(tree)
    nodes = tree.nodes()
    parents = {child: node for node in nodes for child in node.children if child}
    siblings = {node: {child: child.label for child in node.children if child} for node in nodes}
    sibling_position = {child: words for labels in siblings.values() for child, words in places(labels).items()}
    for node in nodes:
        task, parent = node.task, parents.get(node)
        place = f"under {parent.label}" if parent else "as the root"
        keys = own_keys(task, Composite if isinstance(task, Composite) else Task)
        covers = [(node, "task"), (task, f"{script_key(task)} m_Name {keys}")]
        yield Fact(
            node, f"{node.label} {place}{sibling_position.get(node, '')}", task_text(task), covers=covers, things=()
        )
        yield Fact(node, f"{node.label} {place}", task_text(task), "the task", covers=covers)
        yield Fact(node, f"{task_text(task) or 'a node'} {place}", node.title, "the title", covers=[(node, "title")])
        holder = (parent.task, "nodes") if parent else (tree, "root")
        yield Fact(
            node,
            node.label,
            place + sibling_position.get(node, ""),
            "place",
            "stands",
            [holder, (node, "parent")],
            [parent],
        )
        children = {child: child.title if child.is_titled else task_text(child.task) for child in siblings[node]}
        yield order(node, node.label, "children", children, [(task, "nodes")])
        for service in filter(None, node.services):
            keys = f"ticksPerSecond {own_keys(service, IService)}"
            yield Fact(service, f"service on {node.label}", service_text(service), covers=[(service, keys)])
