"""A Python script that rebuilds a tree."""

from pyruntime.errors import StrPath
from pyruntime.tree import Node, Tree
from unity_bridge.assets.codegen.layers import write_layer, write_variables
from unity_bridge.assets.codegen.source import Source, call


def write(model: Tree, path: StrPath, lossy: bool) -> bytes:
    return write_layer(model, path, lossy, noun="tree", variable="tree", write_lines=_write_tree)


def _write_tree(source: Source, tree: Tree) -> None:
    root = _arguments(source, tree.root) if tree.root else []
    source.lines.append("tree = " + call(source.name_of(Tree), [source.literal(tree.name), *root]))
    write_variables(source, tree, "tree")
    for node, parent in tree.parents().items():
        if parent is None:
            source.names[node] = "tree.root"
        else:
            added = call(f"{source.names[parent]}.add", _arguments(source, node))
            if node.children or node.services:
                source.names[node] = source.assign(node.label, added)
            else:
                source.lines.append(added)
        source.lines += [f"{source.names[node]}.add_service({source.construct(one)})" for one in node.services]
    if any(node.rect != Node().rect for node in tree.nodes()):
        source.lines.append("tree.lay_out()")


def _arguments(source: Source, node: Node) -> list[str]:
    return [source.construct(node.task), *([] if node.title == "Node" else [source.literal(node.title)])]
