import warnings

import click

from unity_bridge.assets.export import ProjectWarning
from unity_bridge.cli import options
from unity_bridge.cli.output import print_note, print_written
from unity_bridge.storage.io import FORMATS, load, save


@click.command("convert")
@click.argument("source", type=options.PATH)
@click.argument("target", type=options.PATH)
@click.option("--to", "format_name", type=click.Choice(FORMATS), help="The format, if not the one that TARGET implies.")
@click.option("--lossy", is_flag=True, help="Convert even if the target's format cannot hold all of the source.")
@options.force
@options.tasks
@options.output_format()
def command(source: str, target: str, format_name: str | None, lossy: bool, force: bool, output_format: str) -> None:
    """Write a file in another format.

    An .asset goes to a .json and back without loss. Any model also goes to a .py that builds it again.

    \b
    Example:
      unity-bridge convert Assets/Graphs/Damage.asset Damage.json
    """
    model = load(source)
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", ProjectWarning)
        save(model, target, format=format_name, overwrite=force, lossy=lossy)
    for notice in notices:
        print_note(f"warning: {notice.message}")
    print_written([target], output_format)
