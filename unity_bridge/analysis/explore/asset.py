"""Explores one asset."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from pyruntime.errors import not_found
from pyruntime.running.observing import unobserved
from pyruntime.schema import MissingScripts
from pyruntime.vars import ILayer, ValueType
from unity_bridge.analysis.explore.budget import SECONDS, Budget, Progress
from unity_bridge.analysis.explore.never import check_rule
from unity_bridge.analysis.explore.never_rules import NeverRule, Predicate, UnknownNameError
from unity_bridge.analysis.explore.results import Exploration, Problem
from unity_bridge.analysis.explore.suite import suite_of
from unity_bridge.analysis.explore.verdicts import Verdicts
from unity_bridge.analysis.targets import Targets
from unity_bridge.assets.origin import Model
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.exploring.explorer import Subject
from unity_bridge.structure.system import with_ids


class Question(NamedTuple):
    fixed: Sequence[str] = ()
    final: Sequence[str] = ()
    never: Sequence[str | Predicate] = ()
    budget: float = SECONDS
    missing_scripts: MissingScripts = "error"
    wants_suite: bool = False


@unobserved()
def explore_model(
    model: Model, question: Question, progress: Progress | None = None, used: set[object] | None = None
) -> Exploration:
    """Explores one model.

    Without `used`, a name in the question that the model lacks is an error. With it, such a name may be meant for
    another asset, and the names that this one has are added to `used`.
    """
    model = with_ids(model)
    targets, variables = Targets(model), variable_types(model)
    states = _states_by_name(targets.structure)
    for kind, given, known in (("variable", question.fixed, variables), ("state", question.final, states)):
        if used is None:
            check_names(kind, given, known)
        else:
            used.update((kind, name) for name in given if name in known)
    subject = Subject(model, targets.structure, frozenset(question.fixed), question.missing_scripts)
    rules = []
    for number, rule in enumerate(question.never):
        try:
            rules.append(NeverRule(rule, targets.structure, variables))
        except UnknownNameError:
            if used is None:
                raise
        else:
            (set() if used is None else used).add(("rule", number))

    verdicts = Verdicts(subject, targets, {state for name in question.final for state in states.get(name, ())})

    def report() -> None:
        if progress:
            progress(verdicts.count_decided(), len(targets))

    verdicts.decide(Budget(question.budget, report))
    results = [check_rule(rule, subject, Budget(question.budget, report), verdicts.problems) for rule in rules]
    problems = list(verdicts.problems.found.values())
    problems += [Problem("never", f"`{each.rule}` can happen", each.scenario) for each in results if each.scenario]
    suite = suite_of(verdicts) if question.wants_suite else []
    report()
    path = None if model.path is None else str(model.path)
    return Exploration(path, verdicts.elements(), problems, results, list(verdicts.notes), suite)


def variable_types(model: Model) -> dict[str, ValueType]:
    return {name: value.type for name, value in model.bound_variables().items()} if isinstance(model, ILayer) else {}


def check_names(kind: str, given: Sequence[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise not_found(kind, name, known)


def as_list(given: Any) -> list[Any]:
    return [] if given is None else [given] if isinstance(given, str) or callable(given) else list(given)


def _states_by_name(structure: Structure) -> Mapping[str, list[str]]:
    states: dict[str, list[str]] = {}
    for element in structure.elements:
        for name in {element.label, structure.path(element)} if element.kind == "state" else ():
            states.setdefault(name, []).append(element.id)
    return states
