"""Nodes, and the bases of tasks and services. They hold whatever a file can: null entries, shared children, cycles."""

from typing import TYPE_CHECKING, Any, TypeVar

from pyruntime.dotnet import CSharpEnum
from pyruntime.errors import BridgeError
from pyruntime.running.stubs import Result, result_of
from pyruntime.schema import Rect, Serialized, field
from pyruntime.schema.engine import suggested_rect
from pyruntime.vars.builders import adopt, replace_part, with_fields
from pyruntime.vars.services import ServiceRun

if TYPE_CHECKING:
    from pyruntime.tree.state import TaskRun
    from pyruntime.tree.tree import Tree

ServiceT = TypeVar("ServiceT", bound="IService")

_UNTITLED = ("", "Node")
_ONE_CHILD_CLASSES = {f"Behaviours.BT.{name}" for name in ("Composite", "Invert", "Convert", "Repeat")}


class State(CSharpEnum):
    RUNNING = 0
    SUCCESS = 1
    FAILED = 2


RUNNING, SUCCESS, FAILED = State
STATES: dict[Result, State] = {"running": RUNNING, "success": SUCCESS, "failure": FAILED, "error": FAILED}


class Node(Serialized, guid="b9f12b2e1a101f340ac28318992f58bd", csharp="Behaviours.BT.Node", hidden=True):
    """A box in the tree window. A run reads only its `task` and `services`."""

    tree: "Tree | None" = field(back=True)
    task: "Task | None"
    parent: "Node | None" = field(back=True)
    services: "list[IService | None]"
    title: str
    rect: Rect = suggested_rect(0, 0, 200, 50)

    @property
    def children(self) -> "list[Node | None]":
        return self.task.nodes if isinstance(self.task, Composite) else []

    @property
    def is_titled(self) -> bool:
        return self.title not in _UNTITLED

    @property
    def label(self) -> str:
        """The title or, where that is still the editor's `Node`, the task's class."""
        return self.title if self.is_titled else class_name(self.task) if self.task else "Node"

    def identity(self) -> str:
        return self.label

    def add(self, task: "Task | type[Task] | None" = None, title: str = "Node", **fields: Any) -> "Node":
        """Adds a last child, and returns it.

        Args:
            task: What the child does: a `Task`, or a class of one.
            title: The child's title. With the default, it goes by its task's class.
            **fields: With a class, the task's fields.
        """
        if isinstance(task, str):
            raise BridgeError("a tree's add takes the task first", help=f"write add(task, {task!r})")
        if not isinstance(self.task, Composite):
            raise BridgeError(f"{self.label!r} cannot have children", help="give it a Sequence or another composite")
        child = Node(tree=self.tree, parent=self, title=title)
        child.set_task(with_fields(task, fields))
        self.task.nodes.append(child)
        return child

    def set_task(self, task: "Task | type[Task] | None") -> None:
        """Gives the node a `task`, its class, or None. As in the editor, the old one is destroyed with its branch."""
        replace_part(self, "task", task, Task, self.tree)

    def add_service(self, service: ServiceT | type[ServiceT]) -> ServiceT:
        """Adds a `service`, or a new one of that class, and returns it."""
        self.services.append(added := adopt(self, service, IService))
        return added


class Task(Serialized, guid="2962924a5bc5532419cb345ab8455691", csharp="Behaviours.BT.Task", hidden=True):
    """What a node does. A subclass declares fields and overrides hooks, and keeps its run state on `run`."""

    can_be_stubbed = True

    debug_break: bool = field(internal=True)
    debug_break_condition: State = field(FAILED, internal=True)
    node: Node | None = field(back=True)

    def start(self, run: "TaskRun") -> None:
        """Called when the parent moves to this node, which is a frame before its first update."""

    def update(self, run: "TaskRun", dt: float) -> State:
        """Called each frame while this node is current. Returns `RUNNING`, `SUCCESS` or `FAILED`."""
        return RUNNING

    def end(self, run: "TaskRun") -> None:
        """Called when the parent moves on, not when this task finishes. `Random` calls it before `start`."""

    @property
    def runs_first_child_only(self) -> bool:
        """Whether this is one of the package's composites that never run a second child."""
        return self.script.name in _ONE_CHILD_CLASSES

    @classmethod
    def placeholder_class(cls, raw: dict[str, Any]) -> "type[Task]":
        return Composite if cls is Task and "nodes" in raw else cls

    def labels(self) -> list[str]:
        return [self.node.title if self.node and self.node.is_titled else "", class_name(self), *super().labels()]


class Composite(Task, guid="a5ced96193892964eb1b093d40f6b57c", csharp="Behaviours.BT.Composite"):
    """Runs its first child, and no other."""

    nodes: list[Node | None] = field(internal=True)

    def start(self, run: "TaskRun") -> None:
        run.switch(0, end_current=False)

    def update(self, run: "TaskRun", dt: float) -> State:
        state = run.update_child(dt)
        return state if state is RUNNING else self.child_finished(run, state)

    def child_finished(self, run: "TaskRun", result: State) -> State:
        """The composite's own result, in a frame in which its child's is not Running."""
        return result

    def end(self, run: "TaskRun") -> None:
        run.switch(None)


class IService(Serialized, guid="9ed3766997348294cb7612bdbb435ed4", csharp="Behaviours.BT.IService", hidden=True):
    """Ticks while its node's task is Running. Any other result of a tick becomes the node's."""

    can_be_stubbed = True

    node: Node | None = field(back=True)
    ticks_per_second: int = 1
    editor_only_expanded: bool = field(True, key="_editorOnlyExpanded", internal=True)

    def on_service_started(self, run: ServiceRun) -> None:
        """Called when the node starts."""
        run.timer = 0.0

    def tick(self, run: ServiceRun) -> State:
        """Called `ticks_per_second` times a second while the node runs. Returns a `State`."""
        return RUNNING

    def on_service_ended(self, run: ServiceRun) -> None:
        """Called when the node ends."""

    def labels(self) -> list[str]:
        return [class_name(self), *super().labels()]


def class_name(part: Task | IService) -> str:
    """The editor names each task and service after its class, so even an unknown script has a name."""
    return part.script.short_name or part.name.removesuffix("(Clone)") or str(part.script)


def as_state(result: object, source: str) -> State:
    """Python code may also answer with a bool, or with a state's name."""
    return result if isinstance(result, State) else STATES[result_of(result, source)]
