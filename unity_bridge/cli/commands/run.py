from typing import Any

import click

from pyruntime.running import Trace
from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_text
from unity_bridge.runner import run, runnable
from unity_bridge.views.report import report


@click.command("run")
@options.asset
@options.settings
@options.scenario
@click.option("--answer", "answers", multiple=True, metavar="TEXT", help="Answer a dialog's next question.")
@click.option("--play-all", is_flag=True, help="Play every eligible option of a dialog, and not just the first.")
@options.game_object
@options.run_settings
@options.output_format()
@click.option("-v", "--verbose", is_flag=True, help="Print every log line, hook and transition verdict.")
def command(
    file: str,
    answers: tuple[str, ...],
    play_all: bool,
    object_name: str | None,
    settings: dict[str, str],
    scenario_path: str | None,
    output_format: str,
    verbose: bool,
    **run_options: Any,
) -> None:
    """Run an asset as the original runtime does. For a scene or prefab, run those of its components.

    \b
    Examples:
      unity-bridge run Assets/Graphs/Damage.asset --set hp=50
      unity-bridge run Assets/Graphs/Attack.asset --csharp
    """
    subject: Any = runnable(file, object_name, csharp=run_options["csharp"])
    is_dialog = getattr(subject, "system", None) == "dialog"
    if (answers or play_all) and not is_dialog:
        raise click.UsageError(f"{'--answer' if answers else '--play-all'} is for a dialog")
    scenario = options.scenario_for(subject, scenario_path, settings)
    scenario |= ({"choose": list(answers)} if answers else {}) | ({"play": "all"} if play_all else {})
    trace: Trace[Any]
    if is_dialog and output_format == "text" and not (scenario_path or answers):
        from unity_bridge.cli.player import play

        trace = play(subject, scenario, verbose, **run_options)
    else:
        trace = run(subject, scenario, **run_options)
        if output_format == "json":
            print_json(trace.to_dict())
            for note in trace.notes:
                print_note(f"note: {note}")
        else:
            print_text(report(subject, trace, verbose=verbose))
    options.warn_of_missing_prefabs(subject)
    if trace.error:
        raise click.exceptions.Exit(FOUND_SOMETHING)
