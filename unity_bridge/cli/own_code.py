"""Gives a command the user's own code: what its options name, and what a trusted config adds."""

import functools
from collections.abc import Callable
from typing import Any

import click

from unity_bridge import files
from unity_bridge.assets.plugins import import_tasks, user_errors_located
from unity_bridge.cli.output import from_here, print_note
from unity_bridge.project.own_code import OwnCode, find_own_code, read_own_code

Options = dict[str, Any]


def tasks_option(
    *, runs_csharp: Callable[[Options], bool] = lambda given: False, reads_config: Callable[[], bool] = lambda: True
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Adds `--tasks`, and imports the user's classes before the command starts. The command gets no argument for it."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def with_own_code(*, tasks: tuple[str, ...], **given: Any) -> Any:
            for code in _configured(given) if reads_config() else ():
                if code.is_trusted:
                    for source in code.tasks:
                        import_tasks(source, config=code.config)
                    given = code.csharp_options(given) if runs_csharp(given) else given
                elif (code.tasks and not tasks) or (runs_csharp(given) and code.assemblies and not given["assemblies"]):
                    print_note(
                        f"note: the code that {from_here(code.config)} names was not used\n"
                        "  help: if you trust this project, run `unity-bridge trust` in it"
                    )
            for source in tasks:
                import_tasks(source)
            with user_errors_located():
                return command(**given)

        explanation = "Import your own classes: a module name, a .py file or a folder of them."
        return click.option("--tasks", multiple=True, metavar="MODULE", help=explanation)(with_own_code)

    return decorate


def _configured(given: Options) -> list[OwnCode]:
    """The tables that are nearest to the paths on the command line, or else to the working folder."""
    if given.get("config"):
        return [code] if (code := read_own_code(given["config"])) else []
    arguments = [each for each in click.get_current_context().command.params if isinstance(each, click.Argument)]
    paths = [
        path for each in arguments if isinstance(each.type, click.Path) for path in files.listed(given[str(each.name)])
    ]
    return find_own_code(paths or ["."])
