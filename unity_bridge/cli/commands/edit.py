from typing import Any

import click

from unity_bridge import files
from unity_bridge.cli import options
from unity_bridge.cli.output import print_json, print_note, print_text
from unity_bridge.editor import edit


@click.command("edit")
@click.argument("path", type=options.PATH, default=".")
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.output_format()
@options.run_settings
def command(path: str, port: int, no_browser: bool, output_format: str, **run_options: Any) -> None:
    """Edit and play an asset in the browser. Given a folder, list its assets.

    Prints the address of a local server, which runs until Ctrl-C. The options of `run` apply to Play.

    \b
    Example:
      unity-bridge edit Assets/Machines/Guard.asset
    """
    with edit(path, port=port, browser=not no_browser, **run_options) as server:
        if output_format == "json":
            print_json({"url": server.url})
        else:
            print_text(server.url)
        print_note("The editor runs until you press Ctrl-C.")
        try:
            server.wait()
        finally:
            for asset in server.unsaved:
                print_note(f"\nnote: {files.relative(asset)} has unsaved work, which `edit` will open again")
