"""Searches for a run that breaks a rule of `--never`, or for a proof that there is none."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from unity_bridge.analysis.explore.budget import Budget
from unity_bridge.analysis.explore.never_rules import Moment, NeverRule
from unity_bridge.analysis.explore.problems import Problems
from unity_bridge.analysis.explore.results import RuleResult
from unity_bridge.analysis.explore.scenarios import MAX_REPLAYS, Replayer, Scenario, scenario_of
from unity_bridge.analysis.explore.search import Search, Searches
from unity_bridge.structure.exploring.explorer import Explorer, Subject
from unity_bridge.structure.exploring.world import Variable


def check_rule(rule: NeverRule, subject: Subject, budget: Budget, problems: Problems) -> RuleResult:
    """Adds to `problems` if a twin fails on the values that the rule suggests."""
    hints = [(Variable(*variable), each) for variable in rule.variables.items() for each in rule.constants]
    searches, replayer, flag = Searches([subject], budget, hints), Replayer(subject), partial(_is_broken, rule)

    def broken_in(search: Search) -> Scenario | None:
        flagged = islice((step for step in search.steps(flag) if step.is_flagged), MAX_REPLAYS)
        scenarios = (scenario_of(search, step.path()) for step in flagged)
        found = next((each for each in scenarios if _breaks(rule, each, replayer)), None)
        problems.report_twin_failures(search)
        return found

    scenario, doubt = broken_in(searches.first()), ""
    for proof in () if scenario else searches.proofs():
        if any(step.is_flagged for step in proof.steps(flag)):
            break
        if proof.is_exhaustive:
            return RuleResult(rule.text, "holds")
        doubt = next(iter(proof.world.doubts))
    if scenario := scenario or next(filter(None, map(broken_in, searches.harder())), None):
        return RuleResult(rule.text, "broken", scenario)
    return RuleResult(rule.text, "unknown", reason=doubt or "no scenario breaks it, but one could not be ruled out")


def _is_broken(rule: NeverRule, sides: Sequence[Explorer], thrown: Sequence[Exception | None]) -> bool:
    side = sides[0]
    if side.move.unseen:
        side.world.doubt("a class of the project's own decides what runs")
        return False
    return not thrown[0] and bool(rule.test(Moment(side.active(), rule.variables, side.read)))


def _breaks(rule: NeverRule, scenario: Scenario, replayer: Replayer) -> bool:
    trace = replayer.replay(scenario)
    if not trace or not trace.history or trace.error:
        return False
    return bool(rule.test(Moment(trace.active, trace.variables, trace.variables.__getitem__)))
