"""The components through which a scene or prefab runs an asset."""

from collections.abc import Iterator

from pyruntime.errors import BridgeError
from unity_bridge.project.components import COMPONENTS, Component, read_scene, why_it_throws
from unity_bridge.project.instances import guid, override_path
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.structure.rules.findings import Place
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation.rules.mentions import Mentions

_SCRIPTS = {script.encode() for script in COMPONENTS}


@rule("UNI014", "component-throws", Severity.ERROR)
def component_throws(mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """A Flowgraph has no graph, or an HFSM Animator was saved as initialized, so it throws when it starts.

    One that is disabled or inactive is not reported, as a script may set it up first. In a prefab this is a warning,
    since each use may override the field. Prefab instances count, with their overrides, through variants and nesting.
    """
    entries = [] if _SCRIPTS.isdisjoint(mentions.guids) else file.objects
    kinds = ((COMPONENTS.get(guid(entry.fields.get("m_Script"))), entry) for entry in entries if not entry.stripped)
    has_suspect = any(kind and why_it_throws(kind, entry.fields) for kind, entry in kinds)
    if not has_suspect and not any(map(site.prefab_has_component, mentions.prefabs)):
        return
    try:
        components = read_scene(file, site.project, site.prefab_has_component).components
    except BridgeError:
        return  # A prefab in it cannot be read, which is that file's finding.
    is_prefab = str(site.path).lower().endswith(".prefab")
    for component in components:
        if component.throws:
            kind = component.type
            key = kind.traps[0] if component.reference else kind.field
            yield Finding(
                _cause(component, key, file),
                f"the {kind.name} on {component.game_object} throws when it starts, since {component.throws}",
                f"turn {key} off" if component.reference else f"assign a {key}, or disable the component",
                Severity.WARNING if is_prefab else Severity.ERROR,
            )


def _cause(component: Component, key: str, file: UnityFile) -> Place:
    """Where to report the fault: at the field or, in a prefab instance, at an override or the prefab."""
    if component.source is None:
        return at(file[component.file_id], key)
    instance, target = file[component.source[0]], component.source[1]
    paths = (override_path(instance, target, name) for name in (key, "m_Enabled", *component.type.switches))
    return at(instance, *next(filter(None, paths), ("m_SourcePrefab",)))
