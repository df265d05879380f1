"""Saved values that Unity no longer loads."""

from collections.abc import Iterator

from unity_bridge.project.instances import file_id, guid, overrides_of
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.unityyaml import FieldPath, Fields, UnityFile, UnityObject
from unity_bridge.validation.rules.mentions import Mentions
from unity_bridge.validation.rules.wording import words


@rule("UNI023", "stale-override", Severity.NOTE)
def stale_override(mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """A prefab instance overrides an object that has left its prefab, so the value has no effect.

    Unity keeps such overrides, in case the object comes back. There is one finding for each object.
    """
    for instance in file.objects if mentions.prefabs else ():
        stale: dict[int, list[int]] = {}
        changes = overrides_of(instance)
        for index, change in enumerate(changes):
            if has_lost_its_target(change, site):
                stale.setdefault(file_id(change["target"]), []).append(index)
        for target, (first, *others) in stale.items():
            properties = f"{changes[first].get('propertyPath')}{f' and {len(others):,} more' if others else ''}"
            yield Finding(
                at(instance, "m_Modification", "m_Modifications", first, "target"),
                f"{words(instance, file)} overrides {properties} of &{target}, which its prefab no longer has",
                "in Unity, choose Prefab > Remove Unused Overrides on the instance",
            )


@rule("UNI024", "stale-field", Severity.NOTE)
def stale_field(mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """An object has a saved field that its script no longer declares, so Unity drops the value.

    If the field was renamed, `[FormerlySerializedAs]` keeps the value. There is one finding for each field of a script
    in a file. A script is checked if each of its bases has its source in the project, or is a class of the Behaviour
    packages. The fields inside a field are not checked.
    """
    if not any(site.guids.outline(script.decode()) for script in mentions.guids):
        return
    seen = set()
    for entry in file.objects:
        script = guid(entry.fields.get("m_Script"))
        if script and not entry.stripped and (outline := site.guids.outline(script)):
            for key in entry.fields:
                if (script, key) not in seen and outline.lacks_field(key):
                    yield Finding(
                        at(entry, key),
                        f"{words(entry, file)} has a value for {key}, which {outline.name} no longer declares",
                        f'if the field was renamed, give it [FormerlySerializedAs("{key}")]; or save the file in Unity',
                    )
                seen.add((script, key))


def names_override_target(path: FieldPath) -> bool:
    """Whether a reference only says which object of a prefab is changed or removed."""
    return path[0] == "m_Modification" and path[-1] not in ("objectReference", "m_TransformParent")


def has_lost_its_target(override: Fields, site: Site) -> bool:
    target = override.get("target")
    return bool(guid(target)) and site.guids.objects.lacks(guid(target), file_id(target))


def is_never_loaded(entry: UnityObject, path: FieldPath, site: Site) -> bool:
    """Whether a value is in a stale field or a stale override, where a broken reference does no harm."""
    match path:
        case ("m_Modification", "m_Modifications", int(index), *_):
            override = overrides_of(entry)[index]
            if has_lost_its_target(override, site):
                return True
            target = override.get("target")
            script = site.guids.objects.of(guid(target)).scripts.get(file_id(target), "")
            key = str(override.get("propertyPath")).partition(".")[0]
        case _:
            script, key = guid(entry.fields.get("m_Script")), str(path[0])
    outline = site.guids.outline(script) if script else None
    return bool(outline and outline.lacks_field(key))
