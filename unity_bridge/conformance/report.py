"""Formats the report of `conform` as text and as JUnit XML."""

from unity_bridge.conformance.results import Report, Result
from unity_bridge.structure.wording import count

_WIDTH = 300  # Of one value. The JSON form has all of it.


def report_lines(report: Report, *, verbose: bool = False) -> list[str]:
    lines = []
    for result in report.results:
        if verbose or result.status != "agrees" or result.notes:
            lines += result_lines(result)
    lines += [f"Wrote {path}" for path in report.written]
    return [*lines, *(f"note: {note}" for note in report.notes), summary(report)]


def result_lines(result: Result) -> list[str]:
    divergence, problem = result.parting, result.problem
    line = divergence.line if divergence else problem.line if problem and str(problem.path) == result.name else None
    lines = [f"{result.name}{f':{line}' if line else ''}: {_verdict(result)}"]
    if divergence:
        place = f"node {divergence.node} (&{divergence.task}), port {divergence.port}: " if divergence.node else ""
        label = "C#:" if result.against == "live" else "recorded:"
        lines += [
            f"  first difference: {place}{divergence.what}",
            f"    {label:<9} {_cut(divergence.reference)}",
            f"    {'Python:':<9} {_cut(divergence.python)}",
        ]
    for title, entries in (("declarations", result.declarations), ("deepdiff", result.details)):
        lines += [f"  {title}:", *(f"    {_cut(entry)}" for entry in entries)] if entries else []
    if problem and problem.help:
        lines.append(f"  help: {problem.help}")
    return lines + [f"  note: {note}" for note in result.notes]


def summary(report: Report) -> str:
    compared = [result for result in report.results if result.status in ("agrees", "differs")]
    live = [result for result in compared if result.against == "live"]
    sources = [f"{count(len(live), 'case')} with the live C# under {report.runtime}"] if live else []
    if len(compared) > len(live):
        sources.append(f"{count(len(compared) - len(live), 'case')} with recordings")
    counts = report.counts
    more = "more " if compared else ""
    outcomes = {
        "agree": counts["agrees"],
        "differ": counts["differs"],
        f"{more}could not be compared": counts["error"],
        f"{more}skipped": counts["skipped"],
    }
    tally = ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.items() if number)
    return f"Compared {' and '.join(sources) or 'nothing'}: {tally}."


def junit(report: Report) -> str:
    from unity_bridge.validation.junit import JUnitCase, junit_xml

    cases = []
    for result in report.results:
        lines = result_lines(result)
        name = result.recording if result.recording and result.against == "recorded" else result.name
        name += f" with {result.inputs}" if result.inputs else ""
        case = JUnitCase(name, f"conform.{result.against or 'not-compared'}", "passed", _verdict(result))
        if result.status != "agrees":
            case = case._replace(outcome="failure" if result.status == "differs" else result.status)
        line = result.parting.line if result.parting else None
        cases.append(case._replace(detail="\n".join(lines), file=result.name, line=line))
    if not any(result.status != "skipped" for result in report.results):
        cases.append(JUnitCase("anything to compare", "conform", "error", summary(report)))
    return junit_xml("unity-bridge conform", cases)


def _verdict(result: Result) -> str:
    if problem := result.problem:
        is_in_other_file = problem.path and str(problem.path) != result.name
        place = f"{problem.path}{f':{problem.line}' if problem.line else ''}: " if is_in_other_file else ""
        return f"{result.status}: {place}{problem.message}"
    inputs = f", on the inputs of {result.inputs}" if result.inputs else ""
    other = f"the live C#{inputs}" if result.against == "live" else f"the recording {result.recording}"
    return f"{'agrees with' if result.status == 'agrees' else 'differs from'} {other}"


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else f"{text[:_WIDTH]}..."
