"""What the tests of `merge` share."""

import re

import unity_bridge as ub
from unity_bridge.assets.writer import write_asset
from unity_bridge.storage.io import from_bytes
from unity_bridge.systems.behavior3.format import write

_HUNK = re.compile(rb"^<{7} ours\r?\n(.*?)^={7}\r?\n(.*?)^>{7} theirs\r?\n", re.MULTILINE | re.DOTALL)


def saved(model):
    if model.system == "behavior3":
        return write(model, "a.json", False)
    model.assign_file_ids()
    return write_asset(model).to_bytes()


def edited(data, *changes):
    """The file after each change, which is a function of its model."""
    model = from_bytes(data)
    for change in changes:
        change(model)
    return saved(model)


def hunks(data):
    return _HUNK.findall(data)


def clean(base, ours, theirs, **options):
    result = ub.merge(base, ours, theirs, **options)
    assert result.conflicts == []
    return result.data


def disputed(base, ours, theirs, **options):
    """The messages, and the file with each side taken, which must be what the markers offer."""
    result = ub.merge(base, ours, theirs, **options)
    assert not result.clean
    assert hunks(result.data)
    taken = [ub.merge(base, ours, theirs, prefer=side, **options).data for side in ("ours", "theirs")]
    for side in (1, 2):
        assert _HUNK.sub(rb"\%d" % side, result.data) == taken[side - 1]
    return [conflict.message for conflict in result.conflicts], *taken
