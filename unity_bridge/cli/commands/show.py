import os

import click

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.cli import options
from unity_bridge.cli.output import print_json, print_text
from unity_bridge.cli.own_code import tasks_option
from unity_bridge.storage.io import any_from_bytes
from unity_bridge.structure.escaping import joined
from unity_bridge.structure.objects import outline
from unity_bridge.unityyaml import UnityFile
from unity_bridge.views.show import show, show_file, show_scene


def _is_run_by_git() -> bool:
    return "GIT_EXEC_PATH" in os.environ  # Git sets it for each program that it starts.


@click.command("show")
@click.argument("file", type=options.PATH)
@options.game_object
@click.option("--objects", "as_objects", is_flag=True, help="List the file's objects, whatever it is.")
@click.option("--textconv", is_flag=True, help="For Git: print an unreadable file as it is, and exit with 0.")
@tasks_option(reads_config=lambda: not _is_run_by_git())  # A fault in a config or a twin must not end `git log`.
@options.output_format()
def command(file: str, object_name: str | None, as_objects: bool, textconv: bool, output_format: str) -> None:
    """Print a file in a designer's terms.

    For a scene or prefab, print its hierarchy, and then the graphs, state machines and trees of its components. For a
    Unity file of any other kind, list its objects and how they refer to each other.

    \b
    Example:
      unity-bridge show Assets/Graphs/Damage.asset
    """
    data, original = files.read_bytes(file), None
    if _is_run_by_git():
        from unity_bridge.views.textconv import original_path

        original = original_path(file)
    try:
        _show(data, original or file, object_name, as_objects, output_format)
    except BridgeError as error:
        if not (textconv or original):
            raise
        from unity_bridge.views.textconv import unreadable_text

        print_text(unreadable_text(data, error))  # Git would end the whole log at a filter that fails.


def _show(data: bytes, path: StrPath, object_name: str | None, as_objects: bool, output_format: str) -> None:
    subject = UnityFile.from_bytes(data, path) if as_objects else any_from_bytes(data, path)
    if not isinstance(subject, UnityFile):
        text = show(subject)
    elif as_objects:
        text = joined(outline(subject))
    else:
        from unity_bridge.storage.scenes import LoadedScene

        text, may_run_assets = ("", True) if object_name else show_file(subject)
        if may_run_assets and ((scene := LoadedScene(subject, object_name)).components or object_name):
            behaviours, described = show_scene(scene)
            if output_format == "json":
                print_json(described | {"outline": text.split("\n") if text else []})
            else:
                print_text(f"{text}\n\n{behaviours}" if text else behaviours)
            options.warn_of_missing_prefabs(scene)
            return
    if object_name:
        raise click.UsageError("--object picks a GameObject of a scene or prefab")
    if output_format == "json":
        system = None if isinstance(subject, UnityFile) else subject.system
        print_json({"path": str(path), "system": system, "outline": text.split("\n")})
    else:
        print_text(text)
