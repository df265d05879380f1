"""The command line. A command parses its arguments, calls the library and prints."""

import contextlib
import gc
import io
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge.cli import commands
from unity_bridge.cli.output import COULD_NOT_DO_THE_JOB, INTERRUPTED, discard, print_error, print_note

_INSTEAD = {
    "import": "nothing needs importing, as `show`, `run` and `convert` read an asset where it is",
    "export": "`convert` writes an asset, and so does `save` in Python",
    "check": "did you mean 'validate'?",
    "lint": "did you mean 'validate'?",
}


@cache
def _command_names() -> list[str]:
    modules = Path(commands.__file__).parent.iterdir()
    return sorted(module.stem for module in modules if module.suffix == ".py" and module.name[0].islower())


class Group(click.Group):
    """Suggests the command that was probably meant."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, names = args[0], self.list_commands(ctx)
        if name not in names and not name.startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"there is no command {name!r}; {_INSTEAD.get(name) or did_you_mean(name, names)}")
        return super().resolve_command(ctx, args)


class Commands(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _command_names()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def main(self, *arguments: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # On Windows a redirected stream has a code page that lacks most characters, and changes line endings.
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
        with contextlib.suppress(MemoryError):
            # On Windows click would expand every argument, even the `*` of `--stub "*"`. Paths expand themselves.
            return super().main(*arguments, windows_expand_args=False, **options)
        gc.collect()  # Only now has the error let go of what filled the memory.
        print_error(BridgeError("there is not enough memory"))
        sys.exit(COULD_NOT_DO_THE_JOB)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _reported(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _reported(ctx):
            return super().invoke(ctx)


@contextlib.contextmanager
def _reported(ctx: click.Context) -> Iterator[None]:
    """Gives every failure one form, and keeps the exit code 1 for findings."""
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        message = error.format_message().removesuffix(".")
        hint = f"see `{(error.ctx or ctx).command_path} --help`"
        print_error(BridgeError(message[:1].lower() + message[1:], help=hint))
        ctx.exit(COULD_NOT_DO_THE_JOB)
    except BridgeError as error:
        print_error(error)
        ctx.exit(COULD_NOT_DO_THE_JOB)
    except KeyboardInterrupt:
        print_note("\nInterrupted.")
        ctx.exit(INTERRUPTED)
    except BrokenPipeError:  # From --help or --version, which click prints itself.
        discard(sys.stdout)
        ctx.exit()
    except OSError as error:
        print_error(BridgeError(error.strerror or str(error), path=error.filename))
        ctx.exit(COULD_NOT_DO_THE_JOB)


@click.group("unity-bridge", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="unity-bridge")
def main() -> None:
    """Read, run, author and check Unity's Behaviour assets without Unity.

    Exits with 0 for success, 1 for findings, differences or a run that threw, and 2 if it could not do the job.

    \b
    Example:
      unity-bridge run Assets/Graphs/Damage.asset
    """
