from typing import Any

import click

from unity_bridge.analysis.coverage import coverage
from unity_bridge.cli import options
from unity_bridge.cli.output import (
    COULD_NOT_DO_THE_JOB,
    FOUND_SOMETHING,
    from_here,
    print_error,
    print_json,
    print_note,
    print_text,
)
from unity_bridge.cli.progress import progress


@click.command("coverage")
@options.paths
@options.scenarios
@options.exclude
@click.option("--fail-under", type=click.FloatRange(0, 100), metavar="PERCENT", help="Exit with 1 if less is covered.")
@click.option("--xml", type=options.PATH, metavar="FILE", help="Write Cobertura XML.")
@click.option("--html", type=options.PATH, metavar="DIR", help="Write each asset's page, with what was missed dimmed.")
@options.run_settings
@options.output_format()
def command(
    paths: tuple[str, ...],
    scenarios: tuple[str, ...],
    fail_under: float | None,
    xml: str | None,
    html: str | None,
    output_format: str,
    **run_options: Any,
) -> None:
    """Tell which states, branches and lines some runs did not reach.

    Among several assets, a scenario goes to the one that its file is named after, or else to each that accepts it.
    Exits with 1 under the threshold or if a run threw, and with 2 if an asset could not be read or run.

    \b
    Examples:
      unity-bridge coverage Assets/Machines/Guard.asset --scenario ambush.yaml
      unity-bridge coverage Assets --scenario scenarios --fail-under 80 --xml coverage.xml
    """
    with progress("Running") as report:
        measured = coverage(paths or ["."], scenarios, progress=report, **run_options)
    written = [from_here(measured.save_html(html))] if html else []
    if xml:
        measured.save_xml(xml)
        written.append(from_here(xml))
    if output_format == "json":
        print_json(measured.to_dict() | {"written": written})
    else:
        print_text("\n".join([measured.text(with_errors=False), *(f"Wrote {path}" for path in written)]))
    for error in measured.errors:
        print_error(error)
    if measured.errors:
        raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB)
    if shortfall := measured.shortfall(fail_under):
        print_note(shortfall)
    if shortfall or measured.problems:
        raise click.exceptions.Exit(FOUND_SOMETHING)
