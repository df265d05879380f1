"""Keeps the Graph Window's own state when a built graph replaces a file, since a script does not contain it."""

from collections import defaultdict
from collections.abc import Iterator

from pyruntime.graph import Graph, Input, Node, Output
from pyruntime.graph.canvas import children, groups_under, ports_of
from pyruntime.schema import Serialized, links
from unity_bridge.assets.replacing.objects import Counterparts


def editor_state(graph: Graph, old: Graph, counterparts: Counterparts) -> Iterator[tuple[Serialized, str]]:
    groups, old_groups = _groups(graph), _groups(old)
    _release_misapplied_places(groups, old_groups, counterparts)
    uses, old_uses = _uses(groups), _uses(old_groups)
    removed = set(old.owned_objects()).difference(counterparts.values())
    for node, group in groups.items():
        counterpart = counterparts.get(node)
        if not isinstance(counterpart, Node) or old_groups.get(counterpart) is not counterparts.get(group):  # type: ignore[arg-type]
            continue
        for entry in (node, node.task, *ports_of(node.task)):
            if entry and entry in counterparts:
                stale = {field.key for field, target in links(counterparts[entry]) if target in removed}
                keys = [field.key for field in entry.fields().values() if field.back]
                if isinstance(entry, Input | Output):
                    keys.append("order")
                if isinstance(entry, Output) and isinstance(was := counterparts[entry], Output):
                    now = {counterparts.get(use) for use in uses[entry]}
                    is_relinked = now != set(old_uses[was])
                    stale |= {"inputs"} if is_relinked else set()
                    # Of a value's uses, the editor draws the one that the output names.
                    if entry.input and not (entry.followed or was.followed):
                        keys += ["input"] if (was.input in now if was.input else not is_relinked) else []
                yield from ((entry, key) for key in keys if key not in stale)


def _groups(graph: Graph) -> dict[Node, Node | None]:
    """Each node, with the Composite's node that lists it."""
    listed = {node: group for group in groups_under(graph.root) for node in children(group)}
    return {graph.root: None, **listed} if graph.root else {}


def _uses(nodes: dict[Node, Node | None]) -> dict[Output, list[Input]]:
    uses = defaultdict(list)
    for node in nodes:
        for port in ports_of(node.task):
            if isinstance(port, Input) and port.output:
                uses[port.output].append(port)
    return uses


def _release_misapplied_places(
    nodes: dict[Node, Node | None], old: dict[Node, Node | None], counterparts: Counterparts
) -> None:
    """Lets the layout move a node that `arrange` gave the position of a similar node.

    `arrange` tells nodes that look alike apart by number, which an edit can shift. The fileID shows when it has.
    """
    owners = {(node.task.file_id, node.rect.x, node.rect.y): node for node in old if node.task}
    staying = set(counterparts.values())
    for node in nodes:
        owner = owners.get((node.task.file_id, node.rect.x, node.rect.y)) if node.task else None
        if owner and counterparts.get(node) is not owner and (node in counterparts or owner in staying):
            node.rect.suggest(x=node.rect.x, y=node.rect.y)
            node.laid_out_at = (node.rect.x, node.rect.y)
