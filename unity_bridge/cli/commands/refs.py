import click

from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_text
from unity_bridge.structure.escaping import joined
from unity_bridge.usage.refs import refs


@click.command("refs", options_metavar="[OPTIONS] THING | --unused")
@options.paths
@click.option("--unused", is_flag=True, help="List the behaviour assets and variables that nothing uses.")
@options.tasks
@options.output_format()
def command(paths: tuple[str, ...], unused: bool, output_format: str) -> None:
    """List who uses a file, a GUID, a script or a variable.

    It searches under each PATH, or else the whole project.

    \b
    Examples:
      unity-bridge refs Assets/Prefabs/Goblin.prefab
      unity-bridge refs hp Assets/Graphs
      unity-bridge refs --unused
    """
    if not paths and not unused:
        raise click.UsageError("give a file, a GUID, a script or a variable, or --unused")
    found = refs(paths=paths, unused=True) if unused else refs(paths[0], paths[1:])
    if output_format == "json":
        print_json({"unused" if unused else "uses": [use.to_dict() for use in found]})
    elif found:
        print_text(joined(map(str, found)))
    else:
        print_note("Nothing is certain to be unused." if unused else "Found no use.")
    raise click.exceptions.Exit(FOUND_SOMETHING if unused and found else 0)
