import os
from collections.abc import Callable
from pathlib import Path

import click

import unity_bridge as ub
from pyruntime.errors import BridgeError
from unity_bridge.assets.origin import Model
from unity_bridge.cli import Group, options
from unity_bridge.cli.output import print_note, print_written
from unity_bridge.project.project import Project


@click.group("new", cls=Group)
def command() -> None:
    """Start an asset or a custom task. No file is ever overwritten.

    \b
    Examples:
      unity-bridge new graph Assets/Graphs/Heal.asset
      unity-bridge new task Tally --asmref
    """


def _add_asset_command(kind: str, make: Callable[[str], Model], contents: str) -> None:
    example = f"\b\nExample:\n  unity-bridge new {kind} Assets/AI/Orc.asset"

    @command.command(kind, help=f"Write a new {kind} asset.\n\nIt has {contents}.\n\n{example}")
    @click.argument("path", type=options.PATH)
    @options.output_format()
    def new_asset(path: str, output_format: str) -> None:
        if path.lower().endswith(".b3"):
            hint = "for a Unity asset, end the name in .asset; for Behavior3, use its editor or `save` in Python"
            raise BridgeError("`new` makes no Behavior3 files; nothing was written", path=path, help=hint)
        target = Path(path if path.endswith(".asset") else f"{path}.asset")
        if os.path.lexists(target):
            raise BridgeError("the file already exists; nothing was written", path=target, help="choose another name")
        if target.name.startswith("."):
            raise BridgeError("Unity skips a file whose name starts with a dot", path=target, help="give it a name")
        ub.save(make(target.stem), target)
        print_written([target], output_format)
        if (project := Project.find(target)) and not project.imports(target):
            print_note("note: Unity will not see it, since it imports only what is visible in Assets or a package")


def _new_tree(name: str) -> Model:
    from pyruntime.tree import Sequence, Wait

    tree = ub.Tree(name, Sequence())
    tree.node("Sequence").add(Wait(time=1))  # The C# throws for a composite with no children.
    return tree


_add_asset_command("graph", lambda name: ub.Graph(name), "a root and a Start node, as from Create Graph Asset in Unity")
_add_asset_command("machine", lambda name: ub.Layer(name), "a default state and an Any")
_add_asset_command("tree", _new_tree, "a Sequence with one Wait")
_add_asset_command("dialog", lambda name: ub.Dialog(name), "no options")


@command.command("task")
@click.argument("name", required=False)
@click.option("--from", "script", type=options.PATH, help="Write this C# script's twin, and its .meta if it has none.")
@click.option("--guid", metavar="GUID|new", help="With --from, for a script whose .meta was lost.")
@click.option(
    "--folder", type=options.PATH, help="For the C#. [default: Assets/Tasks; with --asmref, Assets/GraphTasks]"
)
@click.option("--namespace", default="Game.Tasks", show_default=True, help="For the C#.")
@click.option("--python-folder", type=options.PATH, help="For the twin. [default: tasks, beside Assets]")
@click.option(
    "--asmref", is_flag=True, help="Add an assembly definition reference, so the Graph Window lists the task."
)
@options.output_format()
def task(
    name: str | None,
    script: str | None,
    guid: str | None,
    folder: str | None,
    namespace: str,
    python_folder: str | None,
    asmref: bool,
    output_format: str,
) -> None:
    """Write a C# task and its Python twin.

    With --from, write the skeleton of the twin of a script that you have, and any .meta that the script lacks.

    \b
    Examples:
      unity-bridge new task Tally --asmref
      unity-bridge new task --from Assets/Scripts/Patrol.cs
    """
    from unity_bridge.project.assemblies import GRAPH_ASSEMBLY, assembly_of
    from unity_bridge.project.scaffold import new_task, new_twin

    if script and not (name or folder or asmref):
        print_written(new_twin(script, python_folder=python_folder, guid=guid), output_format)
        return
    if script or guid or not name:
        raise click.UsageError("give either a NAME, or --from with no other option than --python-folder and --guid")
    written = new_task(name, folder=folder, namespace=namespace, python_folder=python_folder, asmref=asmref)
    print_written(written, output_format)
    if not any(path.suffix == ".cs" and assembly_of(path, Project.find(path)) == GRAPH_ASSEMBLY for path in written):
        print_note("note: the Graph Window lists only tasks made with --asmref; this one can be placed from Python")
