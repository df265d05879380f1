from typing import Any

import click

from unity_bridge import files
from unity_bridge.analysis.explore import explore
from unity_bridge.analysis.explore.report import report
from unity_bridge.cli import options
from unity_bridge.cli.output import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, print_error, print_json, print_text
from unity_bridge.cli.progress import progress
from unity_bridge.validation.discovery import without_metas


@click.command("explore")
@options.paths
@options.fixed
@click.option("--final", multiple=True, metavar="STATE", help="This state is meant to have no way out.")
@click.option("--never", multiple=True, metavar="RULE", help='Look for a run in which this is true: "Dead and hp > 0".')
@click.option("--write", type=options.PATH, metavar="DIR", help="Save scenarios that cover all that is reachable.")
@options.budget
@options.exclude
@options.jobs
@options.missing_scripts
@options.tasks
@options.output_format()
@click.option("-v", "--verbose", is_flag=True, help="Print the scenario of each element that is reached.")
def command(paths: tuple[str, ...], output_format: str, verbose: bool, **given: Any) -> None:
    """Find what the game could make an asset do: what is unreachable, and where it throws or hangs.

    Without a PATH, it explores the assets in the working folder.

    \b
    Examples:
      unity-bridge explore Assets/AI/Guard.asset --never "Dead and hp > 0"
      unity-bridge explore Assets --write Recordings
    """
    chosen = without_metas(paths or ".")
    is_one = len(chosen) == 1 and not files.is_folder(chosen[0])
    with progress("Exploring") as shown:
        found: Any = explore(chosen[0] if is_one else chosen, progress=shown, **given)
    explorations = [found] if is_one else found
    if output_format == "json":
        print_json(found.to_dict() if is_one else {"assets": [each.to_dict() for each in explorations]})
    else:
        print_text(report(explorations, verbose=verbose))
    for error in (errors := [each.error for each in explorations if each.error]):
        print_error(error)
    is_ok = all(each.ok for each in explorations)
    raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB if errors else 0 if is_ok else FOUND_SOMETHING)
