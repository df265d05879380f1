"""Names nodes and ports in findings, and holds the advice that several rules give."""

from pyruntime.graph.model import Node, Port, Task
from pyruntime.graph.tasks import Composite, Delay, Div, End, ForEach, If, Random, SetVar, Spawn
from pyruntime.graph.tasks.variables import VariableTask
from unity_bridge.systems.vars.description import UNTITLED

RENEW_PORTS = "set the node's script again, which renews its ports"


def _use(replacement: str) -> str:
    return f"use {replacement} instead, which `unity-bridge install` adds to the project"


REMEDIES: dict[type[Task], str] = {
    If: _use("Branch"),
    Div: _use("Divide"),
    ForEach: _use("Loop"),
    SetVar: _use("SetVariable"),
    Random: _use("RandomRange"),
    End: "remove the link: a chain needs no End",
    Delay: "remove the node: a graph runs to its end within one frame",
    Composite: "move its nodes to the top level",
    Spawn: "remove the link, or write a task of your own that spawns",
}


def named(task: Task) -> str:
    """Names a task, as in `VarFloat [hp]`, or `If 'Low health?'` for a node that was given a title."""
    kind = task.title if task.unknown else task.script.short_name
    variable = f" [{task.value_id}]" if isinstance(task, VariableTask) else ""
    title = task.node.title if task.node else ""
    return kind + variable + ("" if title in (*UNTITLED, kind, task.title) else f" {title!r}")


def node_words(node: Node) -> str:
    return named(node.task) if node.task else f"the node {node.title!r} at ({node.rect.x:g}, {node.rect.y:g})"


def relisting_help(task: Task | None, root: Composite | None) -> str | None:
    """What to do if the task's node says that it is at the top level, though the root does not list it."""
    node = task.node if task else None
    if node and root and node.parent and node.parent.task is root and node.file_id and node not in root.nodes:
        return f"if a merge dropped {node_words(node)}, put `- {{fileID: {node.file_id}}}` back into the root's `nodes`"
    return None


def port_words(port: Port) -> str:
    return f"{port.title} of {named(port.task) if port.task else 'a missing task'}"
