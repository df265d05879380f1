"""A scene or prefab as a tree of GameObjects, with their components and what those refer to."""

from collections import defaultdict
from collections.abc import Iterator

from unity_bridge.project.components import has_component
from unity_bridge.project.instances import (
    TRANSFORMS,
    file_id,
    is_instance,
    mappings,
    modification,
    overrides_of,
    source_of,
)
from unity_bridge.structure.scene_names import BOOKKEEPING, SceneNames, property_text
from unity_bridge.structure.wording import margin_at, section
from unity_bridge.unityyaml import UnityObject, path_text, references


def outline(names: SceneNames) -> list[str]:
    """Returns the lines of the tree. A prefab instance shows its overrides, and not the prefab's own objects."""
    components: dict[int, list[UnityObject]] = defaultdict(list)
    for entry in names.file.objects:
        if not entry.stripped and entry.file_id not in names.fathers:
            components[names.node_of(entry.file_id)].append(entry)
    children = names.children
    lines, shown = [], set()
    # After the roots come those that no root leads to, as when a merge has made two objects each other's parent.
    pending = [(node, 0) for node in reversed([*children[0], *names.fathers])]
    while pending:
        node, depth = pending.pop()
        if node not in shown:
            shown.add(node)
            margin = margin_at(depth)
            lines += [margin + line for line in _node_lines(names, names.file[node], components[node])]
            pending += [(child, depth + 1) for child in reversed(children[node])]
    others = [line for entry in components[0] for line in (names.name(entry.file_id), *_references(names, entry, "  "))]
    return lines + section("other objects", others)


def may_run_assets(names: SceneNames) -> bool:
    """Whether the file or a prefab in it may have a behaviour. If not, nothing needs to be expanded."""
    pending, seen = [names], set[str]()
    for each in pending:
        if has_component(each.file, names.assets.project):
            return True
        for source in {source_of(instance) for instance in each.instances} - seen:
            seen.add(source)
            if prefab := names.assets.prefab(source):
                pending.append(prefab)
            elif (names.assets.path(source, ".prefab") or "").endswith(".prefab"):
                return True  # It cannot be read, and the expansion says why.
    return False


def _node_lines(names: SceneNames, node: UnityObject, components: list[UnityObject]) -> Iterator[str]:
    heading, father_id = names.own_name(node.file_id), names.fathers[node.file_id]
    if father_id and not names.node_of(father_id):
        heading += f" (its parent &{father_id} is missing)"
    elif father_id and names.file[father_id].stripped and (place := names.place(father_id)):
        holder = names.place(names.node_of(father_id))
        heading = "/".join([*(name for _, name in place.steps[len(holder.steps) if holder else 0 :]), heading])
    if is_instance(node):
        yield f"{heading}: instance of {names.source_name(node)}"
        yield from _instance_lines(names, node, components)
        return
    components = names.in_listed_order(node.file_id, components)
    listed = [
        names.component_name(each) + (" (disabled)" if each.fields.get("m_Enabled") == "0" else "")
        for each in components
        if each.type_name != "Transform"
    ]
    heading += " (inactive)" if node.fields.get("m_IsActive") == "0" else ""
    yield f"{heading}: {', '.join(listed)}" if listed else heading
    for each in components:
        if each.type_name not in TRANSFORMS:
            yield from _references(names, each, f"  - {names.component_name(each)}.")


def _instance_lines(names: SceneNames, instance: UnityObject, added: list[UnityObject]) -> Iterator[str]:
    top = names.place(instance.file_id)
    depth = len(top.steps) - 1 if top else 0

    def target(source_id: int) -> str:
        place = names.target(instance, source_id)
        return str(place._replace(steps=place.steps[depth:]))

    values: dict[int, dict[str, None]] = defaultdict(dict)
    lines = []
    for each in filter(None, overrides_of(instance)):
        source_id, path = file_id(each.get("target")), property_text(str(each.get("propertyPath")))
        if file_id(reference := each.get("objectReference", {})):
            lines.append(f"  - {target(source_id)}: {path} -> {names.reference(reference)}")
        elif not names.is_placement(instance, source_id, path):
            values[source_id][path.partition(".")[0].partition("[")[0]] = None
    lines += [f"  - {target(source_id)}: overrides {', '.join(paths)}" for source_id, paths in values.items()]
    yield from sorted(lines, key=lambda line: line.partition(": ")[0])
    for key in ("m_RemovedComponents", "m_RemovedGameObjects"):
        yield from (f"  - removed {target(file_id(gone))}" for gone in mappings(modification(instance).get(key)))
    for component in added:
        place = names.place(component.file_id)
        yield f"  - added {place._replace(steps=place.steps[depth:]) if place else names.name(component.file_id)}"
        yield from _references(names, component, f"  - {names.component_name(component)}.")


def _references(names: SceneNames, entry: UnityObject, prefix: str) -> Iterator[str]:
    own = {key: value for key, value in entry.fields.items() if key not in BOOKKEEPING and not isinstance(value, str)}
    return (f"{prefix}{path_text(path)} -> {names.reference(found)}" for path, found in references(own))
