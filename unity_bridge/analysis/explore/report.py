"""The results of `explore` and `diff --behaviour`, as text."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.structure.wording import count

if TYPE_CHECKING:
    from unity_bridge.analysis.explore.behaviour import BehaviourDiff


def report(explorations: Sequence[Exploration], *, verbose: bool = False) -> str:
    done = [each for each in explorations if not each.error]
    lines = [line for exploration in done for line in _section(exploration, verbose)]
    lines += [f"Wrote {path}" for exploration in done for path in exploration.written]
    if len(explorations) > 1:
        lines.append(f"Explored {count(len(done), 'asset')}: {_summary(done)}")
    return "\n".join(lines)


def _section(exploration: Exploration, verbose: bool) -> list[str]:
    lines = [f"{exploration.path}: {_summary([exploration])}"]
    for problem in exploration.problems:
        lines += [f"  problem: {problem.message}", f"    scenario: {scenario_text(problem.scenario)}"]
        lines += [f"    help: {problem.help}"] if problem.help else []
    for verdict in ("unreachable", "unknown"):
        lines += [
            f"  {verdict}: {each.name}: {each.reason}" for each in exploration.elements if each.verdict == verdict
        ]
    for element in exploration.with_verdict("reached") if verbose else ():
        lines += [f"  reached: {element.name}", f"    scenario: {scenario_text(element.scenario)}"]
    for rule in exploration.rules:
        if rule.verdict != "broken":
            lines.append(
                f"  unknown: `{rule.rule}`: {rule.reason}" if rule.reason else f"  never happens: `{rule.rule}`"
            )
    return lines + [f"  note: {note}" for note in exploration.notes]


def _summary(explorations: Sequence[Exploration]) -> str:
    verdicts = [element.verdict for each in explorations for element in each.elements]
    counts = [f"{verdicts.count(verdict)} {verdict}" for verdict in ("reached", "unreachable", "unknown")]
    return f"{', '.join(counts)}; {count(sum(len(each.problems) for each in explorations), 'problem')}"


def scenario_text(scenario: Any) -> str:
    """One line, which is a scenario file as it stands."""
    return json.dumps(scenario["scenario"] if len(scenario) == 1 else scenario, ensure_ascii=False)


def behaviour_report(result: "BehaviourDiff") -> str:
    if result.verdict != "different":
        return f"Could not tell: {result.reason}." if result.reason else "No difference in behaviour."
    lines = ["They act differently.", f"  scenario: {scenario_text(result.scenario)}"]
    if result.old_scenario != result.scenario:
        lines.append(f"  for the old version: {scenario_text(result.old_scenario)}")
    acts = [f"  the old one {result.old}", f"  the new one {result.new}"]
    lines += reversed(acts) if result.old == "does not" else acts
    return "\n".join([*lines, f"  note: {result.reason}"] if result.reason else lines)
