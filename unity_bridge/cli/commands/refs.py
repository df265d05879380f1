import click

from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_text
from unity_bridge.structure.escaping import joined
from unity_bridge.usage.refs import refs
from unity_bridge.usage.sources import project_around
from unity_bridge.usage.use import Use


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
    found, if_none = _unused(paths) if unused else (refs(paths[0], paths[1:]), "Found no use.")
    if output_format == "json":
        print_json({"unused" if unused else "uses": [use.to_dict() for use in found]})
    else:
        print_text(joined(map(str, found)))
    if not found:
        print_note(if_none)
    raise click.exceptions.Exit(FOUND_SOMETHING if unused and found else 0)


def _unused(paths: tuple[str, ...]) -> tuple[list[Use], str]:
    """What is unused, and what to say if nothing is."""
    from unity_bridge.usage.unused import unused

    found, checked = unused(paths, project_around(paths))
    if checked:
        return found, "Nothing is certain to be unused."
    return found, "Nothing was checked: these paths have no behaviour asset under Assets."
