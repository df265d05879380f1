"""The components through which a scene or prefab runs an asset."""

from collections.abc import Iterator

from pyruntime.errors import BridgeError
from unity_bridge.project.components import COMPONENTS, read_scene, why_it_throws
from unity_bridge.project.hierarchy import guid
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation import Finding, Severity, Site, at, rule
from unity_bridge.validation.rules.unity.mentions import Mentions

_SCRIPTS = {script.encode() for script in COMPONENTS}


@rule("UNI014", "component-throws", Severity.ERROR)
def component_throws(mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """A Flowgraph has no graph, or an HFSM Animator was saved as initialized, so it throws when it starts.

    One that is disabled or inactive is not reported, as a script may set it up first. In a prefab this is a warning,
    since each use may override the field. The components inside a prefab instance are not looked at.
    """
    entries = [] if _SCRIPTS.isdisjoint(mentions.guids) else file.objects
    kinds = {
        entry.file_id: COMPONENTS.get(guid(entry.fields.get("m_Script"))) for entry in entries if not entry.stripped
    }
    suspects = {key for key, kind in kinds.items() if kind and why_it_throws(kind, file[key].fields)}
    is_prefab = str(site.path).lower().endswith(".prefab")
    try:
        components = read_scene(file, site.project).components if suspects else []
    except BridgeError:
        return  # A prefab in it cannot be read, which is that file's finding.
    for component in components:
        if component.throws and component.file_id in suspects:
            kind = component.type
            key = kind.traps[0] if component.reference else kind.field
            yield Finding(
                at(file[component.file_id], key),
                f"the {kind.name} on {component.game_object} throws when it starts, since {component.throws}",
                f"turn {key} off" if component.reference else f"assign a {key}, or disable the component",
                Severity.WARNING if is_prefab else Severity.ERROR,
            )
