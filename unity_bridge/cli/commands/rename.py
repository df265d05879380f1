import click

from unity_bridge.changes.rename import Rewrite, rename
from unity_bridge.cli import options
from unity_bridge.cli.output import FOUND_SOMETHING, print_json, print_note, print_text
from unity_bridge.structure.escaping import joined
from unity_bridge.structure.wording import count


@click.command("rename")
@click.argument("old")
@click.argument("new")
@click.argument("paths", nargs=-1, type=options.PATH, metavar="PATH...", callback=options.expand_wildcards)
@click.option("--diff", is_flag=True, help="Print what would change, and write nothing.")
@options.tasks
@options.output_format()
def command(old: str, new: str, paths: tuple[str, ...], diff: bool, output_format: str) -> None:
    """Rename a variable in every asset that has it.

    It changes the assets under each PATH, all or none, and lists the strings that may still need the new name.

    \b
    Examples:
      unity-bridge rename hp health Assets --diff
      unity-bridge rename hp health Assets/Graphs/Damage.asset
    """
    if not paths:
        raise click.UsageError("give the files or folders in which to rename")
    rewrites, renamed, left = rename(old, new, paths, write=not diff)
    patches = _patches(rewrites) if diff else ""
    if output_format == "json":
        outcome = {"written": [], "diff": patches} if diff else {"written": [rewrite.path for rewrite in rewrites]}
        print_json({**outcome, "renamed": [use.to_dict() for use in renamed], "left": [use.to_dict() for use in left]})
    else:
        lines = [f"Left as they are, and may need the name {new!r}:", *(f"  {use}" for use in left)] if left else []
        uses = count(sum(use.kind != "variable" for use in renamed), "use")
        what = f"{old!r} to {new!r} in {count(len(rewrites), 'file')}, where it has {uses}"
        if diff:
            print_text(patches)
            print_note(joined([f"Would rename {what}.", *lines]))
        else:
            print_text(joined([*(f"Wrote {rewrite.path}" for rewrite in rewrites), f"Renamed {what}.", *lines]))
    raise click.exceptions.Exit(FOUND_SOMETHING if diff else 0)


def _patches(rewrites: list[Rewrite]) -> str:
    from unity_bridge.cli.findings import patch  # It brings in the validator.
    from unity_bridge.validation.fixes import Repair

    return "\n".join(patch(Repair(path=path, before=old, after=new, fixed=0)) for path, old, new in rewrites)
