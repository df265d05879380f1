from typing import Any

import click

from unity_bridge.assets.origin import Model
from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_text
from unity_bridge.cli.players import player_for
from unity_bridge.runner import run
from unity_bridge.storage.io import load_any
from unity_bridge.unityyaml import UnityFile
from unity_bridge.views.show import report


@click.command("run")
@click.argument("file", type=options.PATH)
@options.settings
@options.scenario
@click.option("--answer", "answers", multiple=True, metavar="TEXT", help="Answer a dialog's next question.")
@options.game_object
@options.seed
@options.stubs
@options.missing_scripts
@options.max_calls
@options.tasks
@options.output_format()
@click.option("-v", "--verbose", is_flag=True, help="Print every log line, hook and transition verdict.")
def command(file: str, answers: tuple[str, ...], object_name: str | None, **others: Any) -> None:
    """Run an asset as the original runtime does. For a scene or prefab, run those of its components.

    \b
    Example:
      unity-bridge run Assets/Graphs/Damage.asset --set hp=50
    """
    subject = load_any(file)
    if answers and (isinstance(subject, UnityFile) or not player_for(subject)):
        raise click.UsageError("--answer is for a dialog")
    if isinstance(subject, UnityFile):
        from unity_bridge.cli.scenes import run_scene
        from unity_bridge.storage.scenes import LoadedScene

        threw = run_scene(LoadedScene(subject), object_name, **others)
    elif object_name:
        raise click.UsageError("--object picks a GameObject of a scene or prefab")
    else:
        threw = _run_model(subject, answers, **others)
    if threw:
        raise click.exceptions.Exit(FOUND_SOMETHING)


def _run_model(
    model: Model,
    answers: tuple[str, ...],
    settings: dict[str, str],
    scenario_path: str | None,
    output_format: str,
    verbose: bool,
    **run_options: Any,
) -> bool:
    scenario = options.scenario_for(model, scenario_path, settings)
    if answers:
        scenario["choose"] = list(answers)
    if output_format == "text" and not (scenario_path or answers) and (play := player_for(model)):
        return bool(play(model, scenario, verbose, **run_options).error)
    trace = run(model, scenario, **run_options)
    if output_format == "json":
        print_json(trace.to_dict())
        for note in trace.notes:
            print_note(f"note: {note}")
    else:
        print_text(report(model, trace, verbose=verbose))
    return bool(trace.error)
