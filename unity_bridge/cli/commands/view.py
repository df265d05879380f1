from typing import Any

import click

from unity_bridge.assets.origin import Model
from unity_bridge.cli import options
from unity_bridge.cli.output import print_note, print_text, print_written, write
from unity_bridge.runner import runnable
from unity_bridge.views.output import FORMATS, format_of
from unity_bridge.views.view import findings_of, has_inputs, view


@click.command("view")
@options.asset
@click.option("-o", "--output", type=options.PATH, help=f"Write this file, which ends in {', '.join(FORMATS)}.")
@click.option(
    "--format",
    "printed",
    type=click.Choice([*FORMATS.values(), "json"]),
    help="Print this to standard output, and write no file. With -o, json lists the file that was written.",
)
@options.force
@click.option("--any-size", is_flag=True, help="Give Mermaid text even past Mermaid's default limits.")
@click.option("--no-run", is_flag=True, help="Draw only, with no run to replay.")
@options.settings
@options.scenario
@options.game_object
@options.run_settings
def command(
    file: str,
    output: str | None,
    printed: str | None,
    force: bool,
    any_size: bool,
    no_run: bool,
    settings: dict[str, str],
    scenario_path: str | None,
    object_name: str | None,
    **run_options: Any,
) -> None:
    """Draw an asset, a scene or a prefab, and replay a run.

    Writes NAME.html in the working folder, but never inside a Unity project's Assets, and prints its path. If another
    asset's page has that name, it takes a longer one. It can also draw SVG and Mermaid.

    \b
    Examples:
      unity-bridge view Assets/Graphs/Damage.asset --set hp=50
      unity-bridge view Assets/Graphs/Damage.asset --format markdown
    """
    if output == "-":
        output, printed = None, printed or "html"
    if output and printed not in (None, "json"):
        raise click.UsageError("--format prints to standard output; with -o, the file's ending picks the format")
    format = format_of(output) if output else printed or "html"
    model = runnable(file, object_name, csharp=run_options["csharp"])
    scenario = options.scenario_for(model, scenario_path, settings)
    shows_run = format in ("html", "json") or has_inputs(scenario, run_options)
    is_marked = format not in ("mermaid", "markdown")
    findings = () if not is_marked else findings_of(model, is_unedited=True) if isinstance(model, Model) else None
    drawn = view(model, scenario, run=shows_run and not no_run, findings=findings, **run_options)
    if printed and not output:
        write(drawn.text(printed, any_size=any_size))
    else:
        path = output or drawn.page_path(file)
        was_of_another = drawn.is_of_another_asset(path)
        drawn.save(path, overwrite=force, any_size=any_size)
        if printed:
            print_written([path], printed)
        else:
            print_text(str(path))
        if was_of_another:
            print_note(f"note: {path} may have shown another asset until now")
    options.warn_of_missing_prefabs(model)
    for notice in drawn.diagram.notices:
        print_note("note: " + notice.replace("\nHelp:", "\n  help:"))
