"""A user's class has a field that the saved object lacks. The C# tells whether Unity would use the default."""

from collections.abc import Callable, Mapping, Sequence

from pyruntime.errors import BridgeError, closest
from pyruntime.schema import Serialized
from unity_bridge.unityyaml import Fields

FormerNames = Mapping[str, Sequence[str]]
"""Each serialized field of a C# class, with the names that its `[FormerlySerializedAs]` give."""

_HEADER = ("m_Name", "m_Script", "m_Enabled", "m_GameObject", "m_PrefabAsset", "m_PrefabInstance")


def reconciled(entry: Serialized, saved: Fields, csharp_fields: Callable[[], FormerNames]) -> Fields:
    """The fields to fill `entry` from. Sets its `former_keys` and, if a default would be a guess, its `obstacle`."""
    keys = [declared.key for declared in entry.fields().values()]
    former: dict[str, str] = {}
    for key in (key for key in keys if key not in saved):
        if key not in (known := csharp_fields()):
            entry.obstacle = entry.obstacle or _near_miss(entry, key, [other for other in saved if other not in keys])
        elif old := next((name for name in known[key] if name in saved and name not in keys), None):
            former[key] = old
    if not former:
        return saved
    entry.former_keys = former
    return saved | {key: saved[old] for key, old in former.items()}


def _stem(key: str) -> str:
    return key.rstrip("0123456789")


def _near_miss(entry: Serialized, key: str, undeclared: list[str]) -> BridgeError | None:
    """Keys that differ only by a number, as `sound1` and `sound2` do, are siblings."""
    unrelated = (other for other in undeclared if other not in _HEADER and _stem(other) != _stem(key))
    others = {other.removeprefix("m_"): other for other in unrelated}
    if (alike := closest(key, others, cutoff=0.8)) is None:
        return None
    return BridgeError(
        f"{type(entry).__name__} has the field {key!r}, but the file has {others[alike]!r}",
        line=entry.line,
        help=f"if the C# field is {others[alike]}, say so with field(key=...); otherwise save the asset in Unity again",
    )
