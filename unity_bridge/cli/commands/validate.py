from typing import Any

import click

from unity_bridge.assets.plugins import import_tasks
from unity_bridge.cli import options
from unity_bridge.cli.findings import finding_text, patch, summary
from unity_bridge.cli.options import split_at_commas
from unity_bridge.cli.output import (
    COULD_NOT_DO_THE_JOB,
    FOUND_SOMETHING,
    from_here,
    print_ci_commands,
    print_error,
    print_json,
    print_note,
    print_text,
    print_written,
)
from unity_bridge.cli.progress import progress
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.structure.wording import count
from unity_bridge.validation import Severity
from unity_bridge.validation.baseline import can_accept, write_baseline
from unity_bridge.validation.catalogue import matching
from unity_bridge.validation.check import Report, check
from unity_bridge.validation.reference import explanation
from unity_bridge.validation.rules.files import READING_RULES


@click.command("validate")
@options.paths
@options.output_format("github", "sarif", "junit")
@click.option("--notes", is_flag=True, help="Show harmless findings too.")
@click.option(
    "--select", multiple=True, metavar="RULES", callback=split_at_commas, help="Only these names, codes or prefixes."
)
@click.option("--ignore", multiple=True, metavar="RULES", callback=split_at_commas, help="Leave these rules out.")
@options.exclude
@click.option("--config", type=options.PATH, help="Use this file in place of the nearest unity-bridge.toml.")
@click.option("--baseline", type=options.PATH, help="Hide the findings that this file accepts.")
@click.option("--write-baseline", "new_baseline", type=options.PATH, help="Accept all of today's findings into a file.")
@click.option("--staged", is_flag=True, help="Also check that the next commit keeps each file with its .meta.")
@click.option("--fix", is_flag=True, help="Fix what no run reads.")
@click.option("--unsafe-fixes", is_flag=True, help="With --fix or --diff: also delete data or change behaviour.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option("--rules", multiple=True, metavar="MODULE", help="Import your own rules, as --tasks imports classes.")
@options.jobs
@click.option("--explain", metavar="RULE", help="Describe a rule, by its code or name.")
@click.option("--list-rules", is_flag=True, help="List the rules.")
@click.option("--list-unchecked", is_flag=True, help="List the GUIDs that could not be checked, in place of findings.")
@options.tasks
def command(
    paths: tuple[str, ...],
    output_format: str,
    rules: tuple[str, ...],
    explain: str | None,
    list_rules: bool,
    list_unchecked: bool,
    new_baseline: str | None,
    diff: bool,
    **settings: Any,
) -> None:
    """Check files and folders for faults.

    With no path, check the working folder, or with --staged only the next commit. Exits with 1 if there are errors or
    warnings.

    \b
    Examples:
      unity-bridge validate Assets
      unity-bridge validate Assets --diff --unsafe-fixes
      unity-bridge validate --explain orphan-object
    """
    for source in rules:
        import_tasks(source)
    if explain is not None or list_rules:
        _print_rules(matching("ALL" if explain is None else explain), output_format, in_full=explain is not None)
        return
    if diff and output_format not in ("text", "json"):
        raise click.UsageError("--diff prints a patch, as text or json")
    if new_baseline and settings["staged"]:
        raise click.UsageError("--staged checks one commit, so it writes no baseline")
    settings["fix"] |= diff
    if list_unchecked and (settings["fix"] or new_baseline or output_format not in ("text", "json")):
        raise click.UsageError("--list-unchecked only prints a list, as text or json")
    if not paths and not settings["staged"]:
        paths = (".",)
    if new_baseline:
        settings["baseline"] = False
    with progress("Checking") as report_progress:
        report = check(paths, write=not diff, progress=report_progress, **settings)
    if list_unchecked:
        _print_unchecked(report, output_format)
        return
    faults = [entry for entry in report.findings if entry.severity != Severity.NOTE]
    if new_baseline:
        _write_baseline(new_baseline, report, output_format)
    else:
        (_print_patches if diff else _print_findings)(report, output_format)
        for path in report.absent_baselines:
            print_note(f"note: the config's baseline {from_here(path)} does not exist; --write-baseline makes it")
        print_note(summary(report, previewed=diff, staged=settings["staged"]))
    for error in report.unwritten:
        print_error(error)
    if report.unwritten:
        raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB)
    if not new_baseline and (faults or (diff and report.repairs)):
        raise click.exceptions.Exit(FOUND_SOMETHING)


def _write_baseline(path: str, report: Report, output_format: str) -> None:
    accepted = write_baseline(path, report.findings, report.visited)
    for entry in report.findings:
        if entry.code in READING_RULES:
            outcome = "accepted, but the rest of this file is unchecked" if can_accept(entry) else "not accepted"
            print_note(f"warning: {entry}\n  {outcome}; {entry.help}")
    print_note(f"{path} accepts {count(accepted, 'finding')}.")
    if output_format == "json":
        print_written([path], output_format)


def _print_patches(report: Report, output_format: str) -> None:
    patches = "\n".join(map(patch, report.repairs))
    if output_format == "json":
        print_json({"written": [], "diff": patches})
    else:
        print_text(patches)


def _print_findings(report: Report, output_format: str) -> None:
    if output_format == "text":
        print_text("\n".join(map(finding_text, report.findings)))
    elif output_format == "json":
        print_json([entry.to_dict() for entry in report.findings])
    else:
        from unity_bridge.validation import formats

        if output_format == "sarif":
            print_json(formats.sarif(report.findings))
        elif output_format == "junit":
            print_text(formats.junit(report.findings, report.checked))
        else:
            print_ci_commands(formats.github(report.findings))


def _print_unchecked(report: Report, output_format: str) -> None:
    if output_format == "json":
        print_json([entry._asdict() for entry in report.unchecked_guids])
    else:
        print_text("\n".join(f"{entry.guid}  {path}" for entry in report.unchecked_guids for path in entry.paths))
    print_note(f"{count(len(report.unchecked_guids), 'GUID')} could not be checked.")


def _print_rules(rules: list[Rule], output_format: str, *, in_full: bool) -> None:
    if output_format == "json":
        keys = ("code", "name", "severity", "documentation")
        print_json([{key: getattr(rule, key) for key in keys} for rule in rules])
    elif in_full:
        print_text("\n\n".join(map(explanation, rules)))
    else:
        width = max(len(rule.name) for rule in rules)
        print_text("\n".join(f"{rule.code}  {rule.name:{width}}  {rule.severity:7}  {rule.summary}" for rule in rules))
