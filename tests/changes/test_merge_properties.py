"""Two random edit sequences in each system: a clean merge equals making both in turn."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from changes.merging import disputed, saved
from contract.samples import FILES, every_system

import unity_bridge as ub
from pyruntime.schema.scripts import declared_classes
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.edits import Add, Link, Move, Remove, Rename, Set, Unlink
from unity_bridge.systems import system_named
from unity_bridge.validation.check import check_model

from support import FIXTURE

ROUNDS = 40
NEW = {
    "graph": ("task", "Float", "value"),
    "hfsm": ("state", "ITimedState", "duration"),
    "tree": ("task", "Wait", "time"),
    "dialog": ("action", "Talk", "duration"),
    "behavior3": ("node", "Wait", "milliseconds"),
}


def base_of(system, random):
    if (make := system_named(system).generator) and random.random() < 0.5:
        generator = make()
        built_in = (cls for cls in declared_classes() if cls.__module__.startswith("pyruntime."))
        classes = {cls: cls.script for cls in sorted(filter(generator.can_use, built_in), key=str)}
        return saved(generator(classes, random).build().model)
    return (FIXTURE / "Assets" / FILES[system]).read_bytes()


def random_edit(model, random):
    elements = [each for each in ub.describe(model).elements if each.kind != "remark"]
    one, number = random.choice(elements), random.randrange(10, 10**6)
    other = random.choice([each for each in elements if each.parent == one.parent])
    kind, class_name, field = NEW[model.system]
    settings = getattr(one.source, "properties", None) or one.fields
    numeric = [key for key, value in settings.items() if str(value).replace(".", "").isdecimal() and key != "type"]
    edits = [
        Add(kind, one.id, f"New {number}", class_name, {field: number}),
        Add("variable", None, f"v{number}", fields={"value": 1.5}),
        Add("option"),
        Remove(one.id),
        Link(one.id, other.id),
        Unlink(one.id, other.id),
        Rename(one.id, f"name{number}"),
        Move(one.id, place=(number, 5)),
        Move(one.id, position=0),
        Move(one.id, parent=random.choice([each for each in elements if each.kind != "action"]).id),
        Set(one.parent, "default", one.id),
        *(Set(one.id, key, number) for key in numeric[:2]),
    ]
    return random.choice(edits)


def branch(base, random):
    """A side, and its edits with the id of what each added."""
    model, edits = from_bytes(base), []
    for _ in range(random.randint(1, 3)):
        for _ in range(50):
            with suppress(ub.BridgeError):
                edit = random_edit(model, random)
                edits.append((edit, ub.apply(model, edit)))
                break
    return saved(model), edits


def in_turn(first, first_edits, edits):
    """None if an edit is no longer possible, or names by its index an option that may have moved."""
    if "'option " in str(first_edits) and "'option " in str(edits):
        return None
    model, ids = from_bytes(first), {}
    for edit, added in edits:
        edit = edit._make(ids.get(value, value) if isinstance(value, str) else value for value in edit)
        try:
            ids[added] = ub.apply(model, edit)
        except ub.BridgeError:
            return None
    return saved(model)


def meaning(data):
    """What the asset is made of, without ids, places or the order of siblings."""
    structure = ub.describe(from_bytes(data))

    def name(id):
        element = structure.by_id.get(id)
        return element and (element.kind, element.label, element.text, getattr(element.source, "title", ""))

    elements = Counter((name(each.id), name(each.parent)) for each in structure.elements if each.kind != "remark")
    edges = (edge for edge in structure.edges if edge.kind != "child")
    return elements, Counter(
        (edge.kind, name(edge.source), name(edge.target), edge.label, edge.ports) for edge in edges
    )


def errors(data):
    return {finding.code for finding in check_model(from_bytes(data)) if finding.severity == "error"}


@every_system
@pytest.mark.filterwarnings("ignore::unity_bridge.ProjectWarning")
def test_a_clean_merge_equals_both_edit_sequences_in_turn(system):
    outcomes = Counter()
    for seed in range(ROUNDS):
        random = Random(seed)
        base = base_of(system, random)
        (ours, our_edits), (theirs, their_edits) = branch(base, random), branch(base, random)
        story = seed, our_edits, their_edits
        result, swapped = ub.merge(base, ours, theirs), ub.merge(base, theirs, ours)
        assert result.clean == swapped.clean, story
        for data in [result.data] if result.clean else disputed(base, ours, theirs)[1:]:
            assert errors(data) <= errors(ours) | errors(theirs), story
        if result.clean:
            assert sorted(result.data.split(b"\n")) == sorted(swapped.data.split(b"\n")) or (
                meaning(result.data) == meaning(swapped.data)
            ), story
            # A side may have changed a thing and changed it back, which only matters if it goes second.
            if expected := list(
                filter(None, (in_turn(ours, our_edits, their_edits), in_turn(theirs, their_edits, our_edits)))
            ):
                assert meaning(result.data) in map(meaning, expected), story
                outcomes["compared"] += 1
    assert outcomes["compared"] > ROUNDS / 3
