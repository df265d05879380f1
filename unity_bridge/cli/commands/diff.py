import click

from unity_bridge.changes.change import markdown_text
from unity_bridge.changes.diff import diff
from unity_bridge.changes.revisions import FileChanges, diff_revision
from unity_bridge.cli import options
from unity_bridge.cli.output import COULD_NOT_DO_THE_JOB, FOUND_SOMETHING, print_error, print_json, print_text

_EXIT_CODES = {"same": 0, "unknown": COULD_NOT_DO_THE_JOB}


@click.command("diff", options_metavar="[OPTIONS] OLD NEW | --rev REV")
@options.paths
@click.option(
    "--rev", "revision", metavar="REV", help="Compare each PATH with this Git revision, or across A..B or A...B."
)
@click.option("--behaviour", "--behavior", is_flag=True, help="Find a scenario in which the two act differently.")
@options.fixed
@options.budget
@options.tasks
@options.output_format("markdown")
def command(
    paths: tuple[str, ...],
    revision: str | None,
    behaviour: bool,
    fixed: tuple[str, ...],
    budget: float,
    output_format: str,
) -> None:
    """Say what changed between two files, in a designer's terms.

    \b
    Examples:
      unity-bridge diff Old/Guard.asset Assets/AI/Guard.asset
      unity-bridge diff --rev main Assets
      unity-bridge diff --rev main...feature --format markdown
      unity-bridge diff --behaviour Old/Guard.asset Assets/AI/Guard.asset
      unity-bridge diff --behaviour --rev main...feature
    """
    if behaviour:
        if (revision is None and len(paths) != 2) or output_format == "markdown":
            raise click.UsageError("--behaviour takes two files or --rev, and prints text or JSON")
        if revision is not None:
            raise click.exceptions.Exit(_compare_behaviour_across(revision, paths, fixed, budget, output_format))
        raise click.exceptions.Exit(_compare_behaviour(paths[0], paths[1], fixed, budget, output_format))
    if fixed:
        raise click.UsageError("--fixed goes with --behaviour")
    if revision is not None:
        compared = list(diff_revision(revision, paths))
    elif len(paths) == 2:
        compared = [FileChanges(paths[1], diff(*paths))]
    else:
        raise click.UsageError("give two files, or --rev with a Git revision")
    changed = [file for file in compared if file.changes]
    errors = [file.error for file in compared if file.error]
    if output_format == "json":
        print_json({"changes": [{"path": file.path, **each.to_dict()} for file in changed for each in file.changes]})
    elif changed:
        print_text("\n\n".join(_section(file, output_format, titled=revision is not None) for file in changed))
    elif not errors:
        print_text("No difference.")
    for error in errors:
        print_error(error)
    raise click.exceptions.Exit(COULD_NOT_DO_THE_JOB if errors else FOUND_SOMETHING if changed else 0)


def _compare_behaviour(old: str, new: str, fixed: tuple[str, ...], budget: float, output_format: str) -> int:
    from unity_bridge.analysis.explore.behaviour import diff_behaviour
    from unity_bridge.analysis.explore.report import behaviour_report

    result = diff_behaviour(old, new, fixed=fixed, budget=budget)
    if output_format == "json":
        print_json(result.to_dict())
    else:
        print_text(behaviour_report(result))
    return _EXIT_CODES.get(result.verdict, FOUND_SOMETHING)


def _compare_behaviour_across(
    revision: str, paths: tuple[str, ...], fixed: tuple[str, ...], budget: float, output_format: str
) -> int:
    from textwrap import indent

    from unity_bridge.analysis.explore.revisions import diff_revision_behaviour

    assets = list(diff_revision_behaviour(revision, paths, fixed, budget))
    if output_format == "json":
        print_json({"assets": [asset.to_dict() for asset in assets]})
    else:
        sections = [f"{asset.path}\n{indent(asset.report(), '  ')}" for asset in assets if not asset.error]
        print_text("\n\n".join(sections) if assets else "No behaviour asset has changed.")
    for asset in assets:
        if asset.error:
            print_error(asset.error)
    return max((_EXIT_CODES.get(asset.verdict, FOUND_SOMETHING) for asset in assets), default=0)


def _section(file: FileChanges, output_format: str, *, titled: bool) -> str:
    if output_format == "markdown":
        return "\n".join([f"### {markdown_text(file.path)}", "", *(f"- {each.markdown}" for each in file.changes)])
    if titled:
        return "\n".join([file.path, *(f"  {each}" for each in file.changes)])
    return "\n".join(map(str, file.changes))
