"""Short ways to write the editor's JSON."""

from pyruntime.behavior3 import Document


def node(name, *children, child=None, **properties):
    links = {"child": child} if child else {"children": list(children)} if children else {}
    return {"name": name, "properties": properties, **links}


def tree(id="main", /, **nodes):
    """The first node is the root."""
    entries = {key: {"id": key, **entry} for key, entry in nodes.items()}
    return {"scope": "tree", "id": id, "title": id.title(), "root": next(iter(nodes), None), "nodes": entries}


def project(*trees, **custom_nodes):
    declared = [{"name": name, "category": category} for name, category in custom_nodes.items()]
    return Document({"scope": "project", "trees": list(trees), "custom_nodes": declared})


def chain(length):
    links = {f"n{at}": node("Inverter", child=f"n{at + 1}") for at in range(length - 1)}
    return project(tree(**links, **{f"n{length - 1}": node("Runner")}))
