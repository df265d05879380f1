from functools import partial
from typing import Any

import click

from pyruntime import ASSET_SYSTEMS
from unity_bridge.cli import options
from unity_bridge.cli.output import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, print_json, print_text
from unity_bridge.cli.own_code import tasks_option
from unity_bridge.cli.progress import progress
from unity_bridge.conformance.conform import conform
from unity_bridge.conformance.report import junit, report_lines


@click.command("conform")
@options.paths
@options.csharp_settings
@click.option("--record", is_flag=True, help="Write what the C# did to NAME.expected.json.")
@click.option("--recorded", is_flag=True, help="Replay recordings, even if there are assemblies.")
@click.option(
    "--recordings",
    type=options.PATH,
    metavar="DIR",
    help="Keep the recordings in this folder, and not beside the assets.",
)
@click.option(
    "--generate", type=click.IntRange(min=0), default=0, metavar="N", help="Also compare N random assets a system."
)
@click.option(
    "--system", "systems", type=click.Choice(ASSET_SYSTEMS), multiple=True, help="Generate only for this system."
)
@click.option("--seed", type=int, default=0, metavar="N", help="Seed the random assets and the random draws.")
@click.option("--out", type=options.PATH, default=".", metavar="DIR", help="Where to save a random asset that differs.")
@options.settings
@options.scenarios
@options.exclude
@tasks_option(runs_csharp=lambda given: not given["recorded"])
@options.missing_scripts
@options.max_calls
@options.output_format("junit")
@click.option("-v", "--verbose", is_flag=True, help="Also list the cases that agree.")
def command(
    paths: tuple[str, ...],
    settings: dict[str, str],
    output_format: str,
    verbose: bool,
    **chosen: Any,
) -> None:
    """Compare Python's traces with the C#'s, live or recorded.

    An asset runs live if your compiled assemblies have its package. Otherwise it is compared with its
    NAME.expected.json, which needs no .NET. Among several assets, a scenario goes to the one that its file is named
    after, or else to each that accepts it.

    \b
    Examples:
      unity-bridge conform Assets/Graphs --record --recordings Recordings
      unity-bridge conform Assets --scenario scenarios
      unity-bridge conform Recordings --recorded
      unity-bridge conform --generate 1000 --seed 1 --tasks my_tasks
    """
    if not paths and not chosen["generate"]:
        raise click.UsageError("name at least one file or folder, or use --generate")
    if settings:
        chosen["scenario"] = partial(options.scenario_for, scenario_path=None, settings=settings)
    with progress("Comparing") as report_progress:
        report = conform(paths, progress=report_progress, **chosen)
    if output_format == "json":
        print_json(report.to_dict())
    else:
        print_text(junit(report) if output_format == "junit" else "\n".join(report_lines(report, verbose=verbose)))
    if not report.passed:
        raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB if report.incomplete else FOUND_SOMETHING)
