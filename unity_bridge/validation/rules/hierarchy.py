"""Links that a scene or prefab saves at both ends."""

from collections.abc import Iterator

from unity_bridge.project.instances import TRANSFORMS, file_id, indexed_mappings
from unity_bridge.structure.rules import Finding, Severity, at, rule
from unity_bridge.unityyaml import UnityFile, UnityObject
from unity_bridge.validation.rules.wording import target_of, words

_REMEDY = "make the two agree, or redo the merge that made them differ"
_LINKS = _TO_GAME_OBJECT, _TO_PARENT = ("m_GameObject", "m_Component"), ("m_Father", "m_Children")
_HOLDERS = ("GameObject", *TRANSFORMS)


@rule("UNI026", "broken-hierarchy", Severity.ERROR)
def broken_hierarchy(file: UnityFile) -> Iterator[Finding]:
    """A parent and its child, or a GameObject and its component, disagree about whether they belong together.

    Unity saves such a link at both ends. This follows a merge that took each end from another side. Unity then
    complains as it loads the file, and may drop or move the object.
    """
    holders = [entry for entry in file.objects if entry.type_name in _HOLDERS and not entry.stripped]
    if not holders:
        return
    listed: set[tuple[UnityObject, UnityObject]] = set()
    for holder in holders:
        back, key = _TO_GAME_OBJECT if holder.type_name == "GameObject" else _TO_PARENT
        for index, item in enumerate(indexed_mappings(holder.fields.get(key))):
            # A component is listed under `component`, or in old files under its class ID.
            reference = next(iter(item.values()), None) if key == "m_Component" else item
            if not (member := target_of(reference, file)):
                continue
            listed.add((holder, member))
            if member.stripped or back not in member.fields:
                continue
            other = file_id(member.fields[back])
            if other != holder.file_id and (not other or other in file):  # Otherwise it is a dangling reference.
                owner = words(file[other], file) if other else "nothing"
                message = f"{words(holder, file)} lists {words(member, file)}, which belongs to {owner}"
                yield Finding(at(holder, key, index), message, _REMEDY)
    for entry in file.objects:
        for back, key in () if entry.stripped else _LINKS:
            above = target_of(entry.fields.get(back), file)
            if above and not above.stripped and key in above.fields and (above, entry) not in listed:
                message = f"{words(entry, file)} belongs to {words(above, file)}, whose {key} does not list it"
                yield Finding(at(entry, back), message, _REMEDY)
