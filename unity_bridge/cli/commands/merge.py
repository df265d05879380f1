import click

from unity_bridge.changes.merge import Merge, Side, merge
from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_written, write
from unity_bridge.files import text_of


@click.command("merge")
@click.argument("versions", nargs=-1, type=options.PATH, metavar="BASE OURS THEIRS")
@click.option("-o", "--output", type=options.PATH, metavar="OUT", help="Write the result here, and not to the screen.")
@click.option("--path", type=options.PATH, metavar="NAME", help="Where the file belongs, if the three are copies.")
@click.option("--ours", is_flag=True, help="Settle each conflict in favour of OURS.")
@click.option("--theirs", is_flag=True, help="Settle each conflict in favour of THEIRS.")
@click.option("--marker-size", type=click.IntRange(1, 1000), default=7, metavar="N", help="The length of a marker.")
@click.option("--install", is_flag=True, help="Make this the merge driver of the Git repository around here.")
@options.output_format()
def command(
    versions: tuple[str, ...],
    output: str | None,
    path: str | None,
    ours: bool,
    theirs: bool,
    marker_size: int,
    install: bool,
    output_format: str,
) -> None:
    """Merge two branches' edits of a Unity or Behavior3 file.

    Exits with 0 if the result is clean, and with 1 if it has conflicts.

    \b
    Examples:
      unity-bridge merge --install
      unity-bridge merge Base.unity Ours.unity Theirs.unity -o Merged.unity
    """
    if install:
        if versions or output or path or ours or theirs:
            raise click.UsageError("--install takes no files and no side")
        return _install(output_format)
    if len(versions) != 3:
        raise click.UsageError("give three files: BASE, OURS and THEIRS")
    if ours and theirs:
        raise click.UsageError("give --ours or --theirs, not both")
    prefer: Side | None = "ours" if ours else "theirs" if theirs else None
    result = merge(versions[0], versions[1], versions[2], output, path=path, prefer=prefer, marker_size=marker_size)
    if output_format == "json":
        _print_as_json(result, output)
    else:
        if output is None:
            write(result.data)
        place = f"{path}: " if path else ""
        if result.new_ids:
            print_note(f"note: {place}the sides added different objects under the same ids, so some have new ids")
        for label, conflicts in ("conflict", result.conflicts), (f"took {prefer}", result.settled):
            for conflict in conflicts:
                print_note(f"{label}: {place}{conflict}".replace("\n", "\\n"))
    raise click.exceptions.Exit(0 if result.clean else FOUND_SOMETHING)


def _install(output_format: str) -> None:
    from unity_bridge.changes.merge.driver import install_driver

    written = install_driver()
    print_written(written, output_format)
    if not written and output_format == "text":
        print_note("The driver is already installed.")


def _print_as_json(result: Merge, output: str | None) -> None:
    print_json(
        {
            "clean": result.clean,
            "conflicts": [conflict.to_dict() for conflict in result.conflicts],
            "settled": [conflict.to_dict() for conflict in result.settled],
            "new_ids": result.new_ids,
            **({"written": [output]} if output else {"result": text_of(result.data)}),
        }
    )
