"""Options that several commands share, so that they have one spelling and one meaning."""

import contextlib
import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

import click

from pyruntime.errors import BridgeError
from pyruntime.running import MAX_CALLS
from pyruntime.running.cues import value_of
from pyruntime.running.scenario import with_variables
from pyruntime.vars import ILayer, ValueType
from unity_bridge.assets.origin import Model
from unity_bridge.cli.output import print_note
from unity_bridge.cli.own_code import tasks_option
from unity_bridge.live.options import COMPILED, RUNTIME_NAMES, TIMEOUT

if TYPE_CHECKING:
    from unity_bridge.storage.scenes import LoadedScene

CommandT = TypeVar("CommandT", bound=Callable[..., Any])


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Expands `~`, which Windows shells pass through unexpanded."""
        return value if os.path.lexists(value) else os.path.expanduser(value)  # noqa: PTH111 - keeps the spelling


PATH = _Path()  # It checks nothing: the library does, and says more than click would.


def expand_wildcards(ctx: click.Context, argument: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """Expands wildcards, which Windows shells pass through unexpanded. Brackets are common in names, so they stay."""
    from glob import glob

    found = ([] if os.path.lexists(path) else glob(path.replace("[", "[[]"), recursive=True) for path in given)  # noqa: PTH207
    return tuple(path for pattern, matches in zip(given, found, strict=True) for path in sorted(matches) or [pattern])


paths = click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]...", callback=expand_wildcards)
asset = click.argument("file", type=PATH, callback=lambda ctx, argument, given: given.removesuffix(".meta"))
"""A `.meta` stands for its file, since tab completion brings those in."""


def output_format(*others: str) -> Callable[[CommandT], CommandT]:
    choices = click.Choice(["text", "json", *others])
    return click.option("--format", "output_format", type=choices, default="text", help="How to print the result.")


def _pairs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    if malformed := next((pair for pair in given if "=" not in pair), None):
        raise click.BadParameter(f"expected NAME=VALUE, but got {malformed!r}")
    return dict(pair.split("=", 1) for pair in given)


def split_at_commas(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    return [item.strip() for listed in given for item in listed.split(",") if item.strip()]


def _only_one(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    """Click would keep the last, and say nothing of the others."""
    if len(given) > 1:
        raise click.UsageError(f"{option.opts[0]} is given {len(given)} times, but one run has one scenario")
    return given[0] if given else None


def _stubs(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    pairs = (stub.partition("=") for stub in given)
    return {name: _stub_value(text) if equals else None for name, equals, text in pairs}


def _stub_value(text: str) -> Any:
    """A list of results or a mapping can be YAML, as in a scenario. `[boss]` and `{name}` are text for a String."""
    if isinstance(value := value_of(text), str) and text.startswith(("[", "{")):
        from pyruntime.running.stubs import is_result
        from unity_bridge.assets.yamltext import parse_yaml

        with contextlib.suppress(BridgeError):
            data = parse_yaml(text.encode(errors="replace")).data
            if any(map(is_result, data)) if isinstance(data, list) else any(each is not None for each in data.values()):
                return data
    return value


settings = click.option(
    "--set", "settings", multiple=True, metavar="NAME=VALUE", callback=_pairs, help="Set a variable before the start."
)
scenario = click.option(
    "--scenario",
    "scenario_path",
    type=PATH,
    multiple=True,
    callback=_only_one,
    help="Read the inputs from a YAML or JSON file.",
)
scenarios = click.option(
    "--scenario",
    "scenarios",
    type=PATH,
    multiple=True,
    callback=expand_wildcards,
    help="Run this YAML or JSON file, or each one in this folder.",
)
game_object = click.option(
    "--object", "object_name", metavar="NAME", help="In a scene or prefab, only this GameObject: Orc or Enemies/Orc."
)
seed = click.option("--seed", type=int, metavar="N", help="Seed the random source.")
stubs = click.option(
    "--stub",
    "stubs",
    multiple=True,
    metavar="NAME[=VALUE]",
    callback=_stubs,
    help="Give a fixed result for a class or a node title; '*' is every script without a Python class.",
)
missing_scripts = click.option(
    "--missing-scripts",
    type=click.Choice(["error", "null"]),
    default="error",
    help="With null, a script without a Python class loads as Unity loads a script that is gone.",
)
max_calls = click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    default=MAX_CALLS,
    metavar="N",
    help="Limit the handler calls in one run or tick.",
)
csharp = click.option("--csharp", is_flag=True, help="Run the project's compiled C#, which needs no Python twins.")
fixed = click.option("--fixed", multiple=True, metavar="NAME", help="The game never sets this variable.")
budget = click.option(
    "--budget",
    type=click.FloatRange(min=0, min_open=True),
    default=10.0,
    metavar="SECONDS",
    help="The time for the search of one asset; 10 by default.",
)
jobs = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), metavar="N", help="The most processes to use; one a core by default."
)
exclude = click.option(
    "--exclude", multiple=True, metavar="GLOBS", callback=split_at_commas, help="Leave these files or folders out."
)
force = click.option("--force", is_flag=True, help="Replace a different file that is already there.")


def csharp_settings(command: CommandT) -> CommandT:
    """Adds the options that say how the C# is run."""
    folder: dict[str, Any] = {"type": PATH, "metavar": "DIR"}
    settings = (
        click.option("--assemblies", multiple=True, **folder, help=f"A folder of assemblies, beside {COMPILED}."),
        click.option("--unity", **folder, help="Use the engine of this Unity installation, and not the stand-in."),
        click.option(
            "--engine-source",
            "engine_sources",
            type=PATH,
            multiple=True,
            metavar="PATH",
            help="A .cs file, or a folder of them, to add to the engine stand-in.",
        ),
        click.option("--runtime", type=click.Choice(list(RUNTIME_NAMES)), help="By default Mono, if it is installed."),
        click.option(
            "--timeout",
            type=click.FloatRange(min=0, max=86400, min_open=True),
            metavar="SECONDS",
            help=f"The seconds that the C# may take for one run; {TIMEOUT:g} by default.",
        ),
    )
    return functools.reduce(lambda decorated, option: option(decorated), reversed(settings), command)


tasks = tasks_option()


def run_settings(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the options that say how an asset is run."""
    own_code = tasks_option(runs_csharp=lambda given: given["csharp"])
    return seed(stubs(missing_scripts(max_calls(own_code(csharp(csharp_settings(command)))))))


def scenario_for(subject: "Model | LoadedScene", scenario_path: str | None, settings: dict[str, str]) -> dict[str, Any]:
    """The scenario that `--scenario` and `--set` give. The variable's type says whether `007` is text."""
    given: dict[str, Any] = {}
    if scenario_path:
        from unity_bridge.assets.scenarios import load_scenario

        given = load_scenario(scenario_path)
    if not settings:
        return given
    models = [subject] if isinstance(subject, Model) else subject.running_models().values()
    values = (value for model in models if isinstance(model, ILayer) for value in model.values)
    texts = {value.name for value in values if value and value.type in (ValueType.STRING, ValueType.OTHER)}
    typed = {name: text if name in texts else value_of(text) for name, text in settings.items()}
    return cast("dict[str, Any]", with_variables(given, typed))


def warn_of_missing_prefabs(subject: "Model | LoadedScene") -> None:
    for guid in () if isinstance(subject, Model) else subject.missing_prefabs:
        print_note(f"warning: the prefab {guid} is not on disk, so any components in it are left out")
