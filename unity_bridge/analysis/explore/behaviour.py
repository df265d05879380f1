"""`diff --behaviour`: whether two versions of an asset can be told apart by running them."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, Literal, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import Event, Trace
from pyruntime.running.observing import unobserved
from pyruntime.schema import Asset, MissingScripts
from unity_bridge.analysis.explore.asset import as_list, check_names, variable_types
from unity_bridge.analysis.explore.budget import SECONDS, Budget
from unity_bridge.analysis.explore.scenarios import MAX_REPLAYS, Replayer, Scenario, scenario_of
from unity_bridge.analysis.explore.search import Search, Searches
from unity_bridge.assets.origin import Model
from unity_bridge.changes.diff import diff
from unity_bridge.storage.io import load
from unity_bridge.structure.elements import Element, Structure
from unity_bridge.structure.exploring.explorer import Explorer, Subject
from unity_bridge.structure.exploring.settings import settings_of
from unity_bridge.structure.system import with_ids
from unity_bridge.systems import describe


class BehaviourDiff(NamedTuple):
    verdict: Literal["different", "same", "unknown"]
    scenario: Scenario | None = None
    """For the new version."""
    old_scenario: Scenario | None = None
    """The same inputs for the old one. It differs only in what one version has no name for."""
    old: str | None = None
    new: str | None = None
    """What each does in the first step in which they differ."""
    reason: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


@unobserved()
def diff_behaviour(
    old: Model | StrPath,
    new: Model | StrPath,
    *,
    fixed: str | Iterable[str] = (),
    budget: float = SECONDS,
    missing_scripts: MissingScripts = "error",
) -> BehaviourDiff:
    """Looks for a scenario in which two versions of an asset act differently.

    Args:
        old: The earlier version, as a model or a file.
        new: The later version, of the same system.
        fixed: The variables that the game never sets.
        budget: The seconds that the search may take.
        missing_scripts: With "null", a script without a Python class loads as Unity loads a script that is gone.

    Returns:
        The verdict "different" with a scenario, "same" if that is proved, or "unknown" with a reason.
    """
    before, after = (with_ids(load(each) if isinstance(each, str | os.PathLike) else each) for each in (old, new))
    structures, names = (describe(before), describe(after)), frozenset(as_list(fixed))
    if before.system != after.system:
        raise BridgeError("the two are not of one system, so no scenario runs both", path=after.path)
    check_names("variable", sorted(names), {**variable_types(before), **variable_types(after)})
    subjects = [
        Subject(before, structures[0], names, missing_scripts),
        Subject(after, structures[1], names, missing_scripts, _old_ids(*structures)),
    ]
    searches, replayers = Searches(subjects, Budget(budget)), list(map(Replayer, subjects))
    first = searches.first()
    old_print, new_print = (side.fingerprint() for side in first.sides)
    is_provable = _start_alike(before, after) and _hold_alike(first.sides)
    if (is_provable and old_print is not None and old_print == new_print) or not diff(before, after):
        return BehaviourDiff("same")
    if found := _difference_in(first, replayers):
        return found
    doubt = "no scenario tells them apart, but one could not be ruled out"
    for proof in searches.proofs() if is_provable else ():
        if any(step.is_flagged for step in proof.steps(_act_differently)):
            calls = zip(*(side.own_calls for side in proof.sides), strict=False)
            if any(one[0] == other[0] and one[2] != other[2] for one, other in calls):
                doubt = "a class of the project's own, or its settings, differ"
            break
        if proof.is_exhaustive:
            return BehaviourDiff("same")
        doubt = next(iter(proof.world.doubts))
    found = next(filter(None, (_difference_in(search, replayers) for search in searches.harder())), None)
    return found or BehaviourDiff("unknown", reason=doubt)


def _start_alike(before: Any, after: Any) -> bool:
    """Whether shared variables start with equal values. A proof lets the game set each, so it would not notice."""
    old, new = (
        {name: repr(model.find_variable(name).value) for name in variable_types(model)} for model in (before, after)
    )
    return all(old[name] == new[name] for name in old.keys() & new.keys())


def _hold_alike(sides: Sequence[Explorer]) -> bool:
    """Whether the objects outside the asset's structure are equal, if the project's own classes could read them."""

    def others(subject: Subject) -> list[str]:
        known = {id(part) for each in subject.structure.elements for part in (each.source, *each.parts)}
        objects = {*subject.model.stored, *subject.model.objects()} if isinstance(subject.model, Asset) else ()
        return sorted(repr(settings_of(entry)) for entry in objects if id(entry) not in known)

    has_own_classes = any(side.stubbed or side.has_twins for side in sides)
    return not has_own_classes or others(sides[0].subject) == others(sides[1].subject)


def _act_differently(sides: Sequence[Explorer], thrown: Sequence[Exception | None]) -> bool:
    old, new = (
        (
            list(side.acts(side.events())),
            side.own_calls,
            side.random.asked,
            type(error),
            error is None and side.outcome(),
        )
        for side, error in zip(sides, thrown, strict=True)
    )
    return old != new


def _difference_in(search: Search, replayers: Sequence[Replayer]) -> BehaviourDiff | None:
    found = (_difference_on(pair, search.sides, replayers) for pair in islice(_scenario_pairs(search), MAX_REPLAYS))
    return next(filter(None, found), None)


def _scenario_pairs(search: Search) -> Iterator[list[Scenario]]:
    """The scenarios, for the old and the new version, that may tell them apart."""
    for number, step in enumerate(search.steps(_act_differently)):
        if step.is_flagged or number == 0:
            pair = [scenario_of(search, step.path(), side) for side in (0, 1)]
            # A search gives both the same variables. Only a run that sets none shows how they start.
            if number == 0 and any("set" in each for each in pair):
                yield [{key: value for key, value in each.items() if key != "set"} for each in pair]
            yield pair


def _difference_on(
    scenarios: Sequence[Scenario], sides: Sequence[Explorer], replayers: Sequence[Replayer]
) -> BehaviourDiff | None:
    old, new = (replayer.replay(scenario) for replayer, scenario in zip(replayers, scenarios, strict=True))
    if not (old and new):
        return None
    shared = old.variables.keys() & new.variables.keys()
    stories = [_story(side, trace, shared) for side, trace in zip(sides, (old, new), strict=True)]
    for one, other in zip_longest(*stories, fillvalue={}):
        if list(one) != list(other):
            for_old = _unless_alike(scenarios, replayers[0], old)
            reason = _unshared_names(old.variables, new.variables) if for_old != scenarios[1] else None
            return BehaviourDiff(
                "different", scenarios[1], for_old, _unshared(one, other), _unshared(other, one), reason
            )
    return None


def _unshared_names(old: Collection[str], new: Collection[str]) -> str | None:
    """A renamed variable makes a difference too, since the game sets variables by name."""
    owned = {"old": sorted(set(old).difference(new)), "new": sorted(set(new).difference(old))}
    return "; ".join(f"only the {which} one has {', '.join(names)}" for which, names in owned.items() if names) or None


def _unless_alike(scenarios: Sequence[Scenario], replayer: Replayer, old: Trace[Any]) -> Scenario:
    """The scenario to report for the old version: the new one's if it gives the same trace, or else its own."""
    trace = replayer.replay(scenarios[1])
    return scenarios[1] if trace and repr(trace.to_dict()) == repr(old.to_dict()) else scenarios[0]


def _story(side: Explorer, trace: Trace[Any], variables: Iterable[str]) -> list[dict[Hashable, str]]:
    """For each step, what a game could notice, mapped to a description of it."""
    story = []
    for frame, events in trace.steps_with_events():
        acts = side.acts(_without_inputs(events))
        step: dict[Hashable, str] = {(number, act): side.words(act) for number, act in enumerate(acts)}
        draws = [f"draws {event.value[:-1]}" for event in events if event.kind == "draw"]
        step |= {(number, words): words for number, words in enumerate(draws)}
        if frame:
            facts = [f"has {name} = {frame.values.get(name)!r}" for name in sorted(variables)]
            facts += [] if frame.status is None else [f"gives {frame.status.name.lower()}"]
            step |= {fact: fact for fact in facts}
        elif trace.error:
            step[trace.error.type] = f"throws {trace.error.type}"
        story += [step] if frame or step else []
    return story + ([{trace.error.type: f"throws {trace.error.type}"}] if trace.error else [])


def _without_inputs(events: Sequence[Event]) -> list[Event]:
    """Drops the changes that the scenario itself makes, since only one version may have that variable."""
    after_input = [False, *(event.kind == "input" for event in events)]
    return [event for event, is_set in zip(events, after_input, strict=False) if not (is_set and event.kind == "value")]


def _unshared(step: dict[Hashable, str], other: dict[Hashable, str]) -> str:
    return ", ".join([words for act, words in step.items() if act not in other][:6]) or "does not"


def _old_ids(old: Structure, new: Structure) -> dict[str, str]:
    """Maps new element ids to old ones. It pairs those that were kept, then remade, and then renamed."""
    keys: list[Callable[[Structure, Element], Hashable]] = [
        lambda structure, each: (each.id, each.label),
        lambda structure, each: (structure.path(each), each.text),
        lambda structure, each: structure.path(each),
        lambda structure, each: each.id,
        lambda structure, each: (each.label, each.text),
    ]
    pairs: dict[str, Element] = {}
    for key in keys:
        taken, free = {each.id for each in pairs.values()}, defaultdict[Hashable, deque[Element]](deque)
        for each in (each for each in old.elements if each.id and each.id not in taken):
            free[each.kind, key(old, each)].append(each)
        for each in (each for each in new.elements if each.id and each.id not in pairs):
            if partners := free[each.kind, key(new, each)]:
                pairs[each.id] = partners.popleft()
    ids = {each.id: f"new {each.id}" for each in new.elements}
    for each in new.elements:
        if partner := pairs.get(each.id):  # What a node does is an object with an id of its own.
            ids |= {part.element_id: its.element_id for part, its in zip(each.parts[:1], partner.parts, strict=False)}
            ids[each.id] = partner.id
    return ids
