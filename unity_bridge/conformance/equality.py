"""Compares traces: numbers by their float32 bits, and everything else exactly."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import zip_longest
from typing import Any

from pyruntime.dotnet import float32, float_text, float_to_json
from pyruntime.schema import Asset
from unity_bridge.assets.origin import Model
from unity_bridge.conformance.results import Divergence
from unity_bridge.live.toolchain import INSTALL_EXTRA
from unity_bridge.structure.wording import literal
from unity_bridge.unityyaml import FieldPath, path_text

_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?(?:E[+-]\d+)?)")
_ITEMS_IN_DETAIL = 20
_LINES_OF_DETAIL = 12


class _Absent:
    def __repr__(self) -> str:
        return "nothing"


ABSENT = _Absent()


def same(reference: Any, ours: Any) -> bool:
    return next(differences(reference, ours), None) is None


def differences(reference: Any, ours: Any, steps: FieldPath = ()) -> Iterator[tuple[FieldPath, Any, Any]]:
    """Each place where the two differ, in order, with both values."""
    if isinstance(reference, dict) and isinstance(ours, dict):
        if repr(reference) != repr(ours):  # Far quicker than the walk, and unlike `==` it tells 0.0 from -0.0.
            for key in reference | ours:
                yield from differences(reference.get(key, ABSENT), ours.get(key, ABSENT), (*steps, key))
    elif isinstance(reference, (list, tuple)) and isinstance(ours, (list, tuple)):
        if repr(reference) != repr(ours):
            for index, pair in enumerate(zip_longest(reference, ours, fillvalue=ABSENT)):
                yield from differences(*pair, (*steps, index))
    elif not _same_scalar(reference, ours):
        yield steps, reference, ours


def first_difference(model: Model, reference: Mapping[str, Any], ours: Mapping[str, Any]) -> Divergence:
    """Where two traces first differ, as a path into the trace such as `frames[3].active[1]`."""
    steps, *values = next(differences(reference, ours))
    names = {entry.file_id: literal(entry) for entry in model.stored} if isinstance(model, Asset) else {}
    theirs, mine = (
        f"{names[value]} (&{value})" if type(value) is int and value in names else spelled(value) for value in values
    )
    return Divergence(path_text(steps), theirs, mine)


def spelled(value: Any) -> str:
    return repr(value) if value is ABSENT else json.dumps(value, ensure_ascii=False, default=repr)


def floats_as_json(value: Any, convert: Callable[[float], Any] = float_to_json) -> Any:
    """`value` with each float as a trace holds it, or as `convert` gives it."""
    if isinstance(value, dict):
        return {key: floats_as_json(item, convert) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [floats_as_json(item, convert) for item in value]
    return convert(value) if isinstance(value, float) else value


def with_mono_text(reference: Any, ours: Any) -> Any:
    """Copies a CoreCLR trace, and takes our text wherever the only difference is how the runtimes print a float."""
    if isinstance(reference, dict) and isinstance(ours, dict):
        return {key: with_mono_text(value, ours.get(key)) for key, value in reference.items()}
    if isinstance(reference, list) and isinstance(ours, list):
        return [*map(with_mono_text, reference, ours), *reference[len(ours) :]]
    if isinstance(reference, str) and isinstance(ours, str) and reference != ours:
        pieces = enumerate(zip_longest(_NUMBER.split(reference), _NUMBER.split(ours)))
        if all(
            core == mono or (at % 2 and core and float_text(float32(float(core))) == mono)
            for at, (core, mono) in pieces
        ):
            return ours
    return reference


def details(reference: Mapping[str, Any], ours: Mapping[str, Any], label: str) -> list[str]:
    """deepdiff's account of the differences. It is slow, so it sees only a part of each long list."""
    try:
        from deepdiff import DeepDiff
        from deepdiff.helper import notpresent
    except ImportError:
        return [f"for deepdiff's detail, {INSTALL_EXTRA}"]
    windows: tuple[dict[str, Any], dict[str, Any]] = {}, {}
    for key in reference:
        pair: tuple[Any, Any] = reference[key], ours.get(key)
        if first := next(differences(*pair), None):
            for window, value in zip(windows, pair, strict=True):
                if first[0] and isinstance(start := first[0][0], int):
                    value = dict(enumerate(value[start : start + _ITEMS_IN_DETAIL], start))
                window[key] = value
    left, right = floats_as_json(windows, lambda number: _Float32(float_to_json(number)))
    tree = DeepDiff(left, right, view="tree", threshold_to_diff_deeper=0, zip_ordered_iterables=True)
    lines = []
    for kind, changes in tree.items():
        for change in changes:
            theirs, mine = (repr(ABSENT if side is notpresent else side) for side in (change.t1, change.t2))
            lines.append(f"{kind} {change.path()}: {label} {theirs}, Python {mine}")
    return [*lines[:_LINES_OF_DETAIL], "and more"] if len(lines) > _LINES_OF_DETAIL else lines


class _Float32(str):
    """A float as text, since deepdiff would take 0.0 and -0.0 for equal."""

    __repr__ = str.__str__


def _same_scalar(reference: Any, ours: Any) -> bool:
    types = {type(reference), type(ours)}
    if float in types and types <= {int, float}:  # Some JSON writers drop the `.0`.
        return _bits(reference) == _bits(ours)
    return bool(reference == ours) and isinstance(reference, bool) == isinstance(ours, bool)


def _bits(number: float) -> str:
    return float32(float(str(number))).hex()  # Through text, an integer too large for a float becomes infinite.
