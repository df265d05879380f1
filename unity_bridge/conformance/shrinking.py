"""Makes a generated sample smaller, for as long as it still shows a difference."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import partial
from itertools import islice
from operator import delitem
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.schema import Field, Record, Struct
from pyruntime.schema.records import with_structs
from pyruntime.vars import Value
from unity_bridge.structure.edits import Remove
from unity_bridge.structure.samples import Cut, Generator, Sample
from unity_bridge.systems import apply, describe


def shrink(sample: Sample, generator: type[Generator], still_differs: Callable[[Sample], bool]) -> Sample:
    """Tries each cut in turn, until a whole round keeps none. A cut that raises a `BridgeError` is not kept."""
    position, at_start = 0, sample
    while True:
        candidate = Sample(sample.model.copy(), deepcopy(sample.scenario))
        if cut := next(islice(_cuts(candidate, generator), position, None), None):
            with suppress(BridgeError):
                cut()
                # A model that has been compared holds the text of its file, which later cuts would not reach.
                if still_differs(candidate._replace(model=candidate.model.copy())):
                    sample = candidate
                    continue
            position += 1
        elif sample is at_start:
            return sample
        else:
            position, at_start = 0, sample


def _cuts(sample: Sample, generator: type[Generator]) -> Iterator[Cut]:
    """The ways to make a sample smaller, largest first. None adds anything, so shrinking always ends."""
    model, scenario = sample
    yield from _deletions(scenario.get("scenario"))
    yield from (partial(delitem, scenario, key) for key in scenario if key != "scenario")
    for element in describe(model).elements[1:]:
        yield partial(apply, model, Remove(element.id))
    yield from generator.shortcuts(model)
    for entry in model.owned_objects():
        for record in () if isinstance(entry, generator.structural) else with_structs(entry):
            for field in record.settings():
                yield from _simplifications(record, field)


def _deletions(data: Any) -> Iterator[Cut]:
    """Cuts that delete a mapping's keys or ever shorter runs of a list, and then the same within what is left."""
    if isinstance(data, dict):
        yield from (partial(delitem, data, key) for key in data)
        for value in data.values():
            yield from _deletions(value)
    elif isinstance(data, list):
        for size in (2**power for power in reversed(range(len(data).bit_length()))):
            yield from (partial(delitem, data, slice(max(end - size, 0), end)) for end in range(len(data), 0, -size))
        for item in data:
            yield from _deletions(item) if isinstance(item, dict) else ()


def _simplifications(record: Record, field: Field) -> Iterator[Cut]:
    value, default = getattr(record, field.name), field.new_default()
    if isinstance(value, list):
        yield from _deletions(value)
    elif isinstance(value, Struct) or field.kind.holds_references or field is Value.fields()["type"]:
        return
    elif repr(value) != repr(default):  # `==` takes -0.0 for 0.0.
        simpler = [0, 1] if type(value) in (int, float) and value not in (0, 1) else []
        halved = [int(value / 2)] if simpler and type(value) is int else []
        yield from (partial(setattr, record, field.name, new) for new in dict.fromkeys([default, *simpler, *halved]))
