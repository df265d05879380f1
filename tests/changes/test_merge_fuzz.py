"""Random edits of the fields and lists of any Unity file, and random damage to any file that `merge` takes."""

from collections import Counter
from copy import deepcopy
from random import Random

import pytest
from changes.merging import disputed
from changes.test_merge_properties import branch
from contract.samples import FILES

import unity_bridge as ub
from unity_bridge.storage.io import any_from_bytes

from support import FIXTURE

PLAIN_FILES = ["Scenes/Arena.unity", "Prefabs/Goblin.prefab", "GraphTasks/RollDice.cs.meta"]
HIERARCHY = "m_RootOrder", "m_Children", "m_Component", "m_Roots", "propertyPath"


def places(value):
    """Each map or list, with a key or an index in it. Links and the hierarchy have tests of their own."""
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in HIERARCHY and not (isinstance(child, dict) and "fileID" in child):
            yield value, key
            yield from () if isinstance(child, str) else places(child)


def edited(base, random, focus, mark):
    """Each new text has the side's mark, so that no two edits are alike."""
    file = ub.UnityFile.from_bytes(base)
    for text in (f"{mark}{number}" for number in range(random.randint(1, 4))):
        holder, key = random.choice(list(places(file[random.choice(focus)].fields)))
        if isinstance(holder, list) and random.random() < 0.5:
            del holder[key]
        elif isinstance(holder, list) and "propertyPath" in holder[key]:
            holder.insert(key, deepcopy(holder[key]) | {"propertyPath": text})
        elif isinstance(holder[key], str):
            holder[key] = random.choice([text, f"é {text}: #", f"{text}\nline"])
        elif isinstance(holder[key], dict):
            holder[key][text] = text
    return file.to_bytes()


def versions(name, random):
    base = (FIXTURE / "Assets" / name).read_bytes()
    if name not in PLAIN_FILES:
        return [base, branch(base, random)[0], branch(base, random)[0]]
    objects = [entry for entry in ub.UnityFile.from_bytes(base) if any(places(entry.fields))]
    focus = [entry.file_id for entry in objects if entry.type_name == "PrefabInstance"]
    focus.append(random.choice(objects).file_id)
    return [base, edited(base, random, focus, "ours"), edited(base, random, focus, "theirs")]


def values(data):
    """Each value, with the object and the keys that lead to it."""

    def leaves(value, path):
        if isinstance(value, str):
            yield *path, value
        elif isinstance(value, dict):
            for key, child in value.items():
                yield from leaves(child, (*path, value.get("propertyPath"), key))
        else:
            for child in value:
                yield from leaves(child, path)

    return Counter(leaf for entry in ub.UnityFile.from_bytes(data) for leaf in leaves(entry.fields, (entry.file_id,)))


@pytest.mark.parametrize("name", PLAIN_FILES)
def test_a_clean_merge_has_the_edits_of_both_sides_and_no_other(name):
    outcomes = Counter()
    for seed in range(60):
        base, ours, theirs = versions(name, Random(seed))
        result, swapped = ub.merge(base, ours, theirs), ub.merge(base, theirs, ours)
        assert result.clean == swapped.clean, seed
        outcomes[result.clean] += 1
        if result.clean:
            was, mine, other = map(values, (base, ours, theirs))
            expected = was - ((was - mine) | (was - other)) + ((mine - was) | (other - was))
            assert values(result.data) == values(swapped.data) == expected, seed
        else:
            assert all(map(values, disputed(base, ours, theirs)[1:])), seed
    assert outcomes[True] > 20


def damaged(data, random):
    lines = data.split(b"\n")
    line = lines.pop(at := random.randrange(len(lines)))
    value = random.choice([b"[]", b"{}", b"{fileID: x}", b"-1", b"'", b"\xff", b"null,"])
    forms = [b" " + line, b"  " + line, b"- " + line, line[2:], line.partition(b":")[0] + b": " + value]
    lines.insert(random.choice([at, at, random.randrange(len(lines))]), random.choice(forms))
    return b"\n".join(lines)


@pytest.mark.parametrize("name", [*PLAIN_FILES, *FILES.values()])
@pytest.mark.filterwarnings("ignore::unity_bridge.ProjectWarning")
def test_a_damaged_version_is_refused_by_name_or_gives_a_file_that_loads(name):
    refusals = []
    for seed in range(30):
        random = Random(seed)
        given = versions(name, random)
        given[seed % 3] = damaged(given[seed % 3], random)
        try:
            data = ub.merge(*given, prefer=random.choice(["ours", "theirs"])).data
        except ub.BridgeError as error:
            refusals.append((error.path, ("base", "ours", "theirs")[seed % 3]))
        else:
            (any_from_bytes if name.endswith((".b3", ".json")) else ub.UnityFile.from_bytes)(data, None)
    assert refusals and all(blamed == role for blamed, role in refusals)
