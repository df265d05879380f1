"""The calls that a UnityEvent has saved."""

import contextlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge.project.hierarchy import ScenePart
from unity_bridge.project.instances import file_id, guid, overrides_of
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.structure.rules.findings import Place
from unity_bridge.unityyaml import FieldPath, Fields, UnityFile, UnityObject, path_text
from unity_bridge.validation.rules.leftovers import is_never_loaded
from unity_bridge.validation.rules.mentions import Mentions
from unity_bridge.validation.rules.wording import words

_MAY_CALL = re.compile(rb"m_PersistentCalls")
_OVERRIDDEN_CALL = re.compile(r"(.+\.m_Calls\.Array\.data\[\d+\])\.m_(?:MethodName|Target)")
_OFF = "0"
_PARAMETERS = {"1": 0, "2": 1, "3": 1, "4": 1, "5": 1, "6": 1}
"""By `m_Mode`. In mode 0 the event passes its own arguments, and the file does not say how many."""


@rule("UNI025", "missing-method", Severity.WARNING)
def missing_method(mentions: Mentions, file: UnityFile, site: Site) -> Iterator[Finding]:
    """A UnityEvent, such as a button's On Click, calls a method that its target's script does not have.

    The method was renamed or removed, or takes another number of parameters now. Unity skips the call without a word.
    Calls that a prefab instance overrides count. Only scripts whose bases all have their source in the project are
    checked.
    """
    for entry in mentions.matching(_MAY_CALL) if site.project else ():
        for place, event, call, parts in (*_own_calls(entry), *_overridden_calls(entry, file, site)):
            method, script = call.get("m_MethodName"), _script_of(call.get("m_Target"), parts, file, site)
            if not (method and isinstance(method, str) and script) or call.get("m_CallState", _OFF) == _OFF:
                continue
            outline, count = site.guids.outline(script), _PARAMETERS.get(str(call.get("m_Mode")))
            if outline and outline.lacks_method(method, count) and not is_never_loaded(entry, place.steps, site):
                given = "one argument" if count else "no argument"
                fault = ", which is gone" if outline.lacks_method(method) else f" with {given}, which it does not take"
                yield Finding(
                    place,
                    f"{path_text(event)} of {words(entry, file)} calls {outline.name}.{method}{fault}",
                    "choose the method again in the Inspector, or remove the call",
                )


Call = tuple[Place, FieldPath, Fields, Mapping[int, ScenePart]]
"""Where a call is saved, the field of its event, the call, and the objects of the instance that it is in."""


def _own_calls(entry: UnityObject) -> Iterator[Call]:
    for path, call in _calls_in(entry.fields):
        yield at(entry, *path, "m_MethodName"), path[:-3], call, {}


def _overridden_calls(instance: UnityObject, file: UnityFile, site: Site) -> Iterator[Call]:
    """The calls whose method or target a prefab instance overrides. Any other is reported in the prefab."""
    overridden = {
        (file_id(change.get("target")), found[1].replace(".Array.data", "")): index
        for index, change in enumerate(overrides_of(instance))
        if (found := _OVERRIDDEN_CALL.fullmatch(str(change.get("propertyPath"))))
    }
    if not overridden:
        return
    with contextlib.suppress(BridgeError):  # A prefab that cannot be read is that file's finding.
        parts = site.guids.expansion.parts(UnityFile([instance]))
        targets = {target for target, _ in overridden}
        for part in parts.values():
            target = part.source[1] if part.source else 0
            for path, call in _calls_in(part.fields) if target in targets else ():
                if (index := overridden.get((target, path_text(path)))) is not None:
                    yield at(instance, "m_Modification", "m_Modifications", index), path[:-3], call, parts


def _calls_in(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Fields]]:
    if isinstance(value, dict) and path[-3:-1] == ("m_PersistentCalls", "m_Calls"):
        yield path, value
    elif isinstance(value, dict | list):
        for step, child in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(child, str):
                yield from _calls_in(child, (*path, step))


def _script_of(reference: Any, parts: Mapping[int, ScenePart], file: UnityFile, site: Site) -> str:
    """The GUID of the script of the object that a reference names, or "" if that is not known."""
    if not guid(reference):
        target = file.get(file_id(reference)) or parts.get(file_id(reference))
        if not (isinstance(target, UnityObject) and target.stripped):
            return guid(target.fields.get("m_Script")) if target else ""
        reference = target.fields.get("m_CorrespondingSourceObject")  # Its own m_Script may be out of date.
    return site.guids.objects.of(guid(reference)).scripts.get(file_id(reference), "")
