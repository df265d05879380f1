from functools import partial
from typing import Any

import click

from unity_bridge.cli import options
from unity_bridge.cli.output import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, print_json, print_text
from unity_bridge.cli.progress import progress
from unity_bridge.conformance.conform import conform
from unity_bridge.conformance.host import TIMEOUT
from unity_bridge.conformance.report import junit, report_lines
from unity_bridge.conformance.toolchain import RUNTIME_NAMES


@click.command("conform")
@options.paths
@click.option(
    "--assemblies",
    type=options.PATH,
    multiple=True,
    metavar="DIR",
    help="A folder of compiled assemblies. By default, the project's Library/ScriptAssemblies.",
)
@click.option("--record", is_flag=True, help="Write what the C# did to NAME.expected.json.")
@click.option("--recorded", is_flag=True, help="Replay recordings, even if there are assemblies.")
@click.option(
    "--recordings",
    type=options.PATH,
    metavar="DIR",
    help="Keep the recordings in this folder, and not beside the assets.",
)
@click.option("--generate", type=click.IntRange(min=0), default=0, metavar="N", help="Also compare N random graphs.")
@click.option("--seed", type=int, default=0, metavar="N", help="Seed the random graphs and the random draws.")
@click.option("--out", type=options.PATH, default=".", metavar="DIR", help="Where to save a random graph that differs.")
@options.settings
@options.scenario
@options.tasks
@options.missing_scripts
@options.max_calls
@click.option("--runtime", type=click.Choice(list(RUNTIME_NAMES)), help="By default Mono, if it is installed.")
@click.option(
    "--engine-source",
    "engine_sources",
    type=options.PATH,
    multiple=True,
    metavar="PATH",
    help="A .cs file, or a folder of them, to add to the engine stand-in.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=86400, min_open=True),
    default=TIMEOUT,
    metavar="SECONDS",
    show_default=True,
    help="The seconds that the C# may take for one case.",
)
@options.output_format("junit")
@click.option("-v", "--verbose", is_flag=True, help="Also list the cases that agree.")
def command(
    paths: tuple[str, ...],
    settings: dict[str, str],
    scenario_path: str | None,
    output_format: str,
    verbose: bool,
    **chosen: Any,
) -> None:
    """Compare Python's traces with the C#'s, live or recorded.

    Graphs run live in your compiled assemblies, if there are any. Otherwise, and for the other systems, each asset is
    compared with its NAME.expected.json, which needs no .NET.

    \b
    Examples:
      unity-bridge conform Assets/Graphs --record --recordings Recordings
      unity-bridge conform Recordings --recorded
      unity-bridge conform --generate 1000 --seed 1 --tasks my_tasks
    """
    if not paths and not chosen["generate"]:
        raise click.UsageError("name at least one file or folder, or use --generate")
    if settings or scenario_path:
        chosen["scenario"] = partial(options.scenario_for, scenario_path=scenario_path, settings=settings)
    with progress("Comparing") as report_progress:
        report = conform(paths, progress=report_progress, **chosen)
    if output_format == "json":
        print_json(report.to_dict())
    else:
        print_text(junit(report) if output_format == "junit" else "\n".join(report_lines(report, verbose=verbose)))
    if not report.passed:
        raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB if report.incomplete else FOUND_SOMETHING)
