import click

from unity_bridge.cli import options
from unity_bridge.cli.output import from_here, print_json, print_note, print_text
from unity_bridge.project.own_code import trust


@click.command("trust")
@click.argument("path", type=options.PATH, default=".")
@click.option("--revoke", is_flag=True, help="Take the trust back.")
@options.output_format()
def command(path: str, revoke: bool, output_format: str) -> None:
    """Let commands run the code that the project's config names.

    The [code] table of unity-bridge.toml stands for --tasks, --assemblies, --unity and --engine-source. Until you trust
    it, no command uses it, so checking someone else's project runs none of its code.

    \b
    Example:
      unity-bridge trust MyGame
    """
    code = trust(path, revoke=revoke)
    config = from_here(code.config)
    for name in () if revoke else code.missing():
        print_note(f"warning: {config} names {from_here(name)}, but there is no such folder, file or module")
    if output_format == "json":
        print_json({"path": config, "trusted": not revoke})
    else:
        print_text(f"Commands {'no longer' if revoke else 'now'} use the code that {config} names.")
