"""Tasks that run, but not as they are drawn."""

from collections.abc import Iterator

from pyruntime.tree import (
    FAILED,
    RUNNING,
    SUCCESS,
    CheckBool,
    CheckProbability,
    Convert,
    ICondition,
    Repeat,
    Sequence,
    Task,
    Tree,
)
from pyruntime.tree.model import class_name
from pyruntime.vars import ValueType
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.systems.tree.rules.flow import TreeFlow
from unity_bridge.systems.vars.checks import is_predictable, lacks_source


@rule("TRE010", "check-of-non-bool", Severity.WARNING)
def check_of_non_bool(tree: Tree, flow: TreeFlow) -> Iterator[Finding]:
    """A `CheckBool` names a variable that is not a Bool, and so reads false unless the game calls `setBool` on it."""
    types = {value.name: value.type for value in tree.values if value}
    for node, task in flow.tasks(CheckBool):
        if types.get(task.var_name, ValueType.BOOL) != ValueType.BOOL:
            message = f"{node.label!r} checks the {types[task.var_name].label} {task.var_name!r} as a Bool"
            yield Finding(at(task, "var_name"), message, "check a Bool variable")


@rule("TRE011", "tree-node-without-task", Severity.WARNING)
def tree_node_without_task(flow: TreeFlow) -> Iterator[Finding]:
    """A node has no task, so it is Running for ever.

    If one of its services can stop it, this is only a note.
    """
    for node in flow.parents:
        if node.task is None:
            severity = None if flow.results[node] == {RUNNING} else Severity.NOTE
            yield Finding(at(node, "task"), f"{node.label!r} has no task", "set a task, or delete the node", severity)


@rule("TRE012", "task-without-source", Severity.NOTE)
def task_without_source(flow: TreeFlow) -> Iterator[Finding]:
    """A task's script was not found. If Unity lacks it too, the task loads as null and its node is Running for ever.

    Where the project proves that the script is missing, that is reported as an error of its own.
    """
    for _, task in flow.tasks(Task):
        if lacks_source(task):
            message = f"the script of {class_name(task)!r} was not found; without it the node is Running for ever"
            yield Finding(at(task, "m_Script"), message, "validate the tree inside the project that has the script")


@rule("TRE013", "extra-children", Severity.WARNING)
def extra_children(flow: TreeFlow) -> Iterator[Finding]:
    """A plain `Composite`, `Invert`, `Convert` or `Repeat` has several children, and runs only the first.

    A new tree's root is a plain `Composite`.
    """
    for node, task in flow.tasks(Task):
        if task.runs_first_child_only and len(node.children) > 1:
            message = f"{node.label!r} runs only the first of its {len(node.children)} children"
            yield Finding(at(task, "nodes", 1), message, "put them under a Sequence or a Selector")


@rule("TRE014", "unreachable-sibling", Severity.WARNING)
def unreachable_sibling(flow: TreeFlow) -> Iterator[Finding]:
    """A child of a `Sequence` never succeeds, or one of a `Selector` never fails, so the later children never run.

    The usual cause is a `Repeat` with `until` left at Never. A `Timeout` only ever fails, so it helps in a `Selector`
    and not in a `Sequence`.
    """
    for node, live in flow.live_counts.items():
        if node.task and not node.task.runs_first_child_only and live < len(node.children):
            blocker, blocked = node.children[live - 1 : live + 1]
            if blocker and blocked:
                verb = "succeeds" if isinstance(node.task, Sequence) else "fails"
                yield Finding(
                    at(node.task, "nodes", live),
                    f"{blocked.label!r} never runs, because {blocker.label!r} never {verb}",
                    f"move {blocker.label!r} to the end, or give it a way to finish",
                )


@rule("TRE015", "guard-checked-once", Severity.NOTE)
def guard_checked_once(flow: TreeFlow, site: Site) -> Iterator[Finding]:
    """A condition in a `Sequence` is checked once, and never again while the later children run.

    The branch goes on even if the condition stops holding. A service is the way to interrupt it. A task of your own
    is taken to last, unless its C# shows that it never returns Running.
    """
    if site.project and flow.tasks(ICondition):
        flow = flow.narrowed_by(site.project)
    for node in flow.parents:
        children = list(filter(None, node.children)) if type(node.task) is Sequence else []
        lasting = [index for index, child in enumerate(children) if RUNNING in flow.results.get(child, ())]
        for guard in children[: lasting[-1]] if lasting else ():
            if isinstance(guard.task, ICondition) and flow.results.get(guard, set()) >= {SUCCESS, FAILED}:
                message = f"{guard.label!r} is not checked again while {children[lasting[-1]].label!r} runs"
                yield Finding(at(guard.task), message, f"to interrupt {node.label!r}, give it a service")


@rule("TRE016", "misleading-convert", Severity.WARNING)
def misleading_convert(flow: TreeFlow) -> Iterator[Finding]:
    """A `Convert` has Running, its default, on one side or both, or the same state on both.

    With the same state it has no effect. From Running, it cuts its child off at the first update. To Running, it polls
    its finished child and does not restart it; that suits a condition, and is only a note there.
    """
    for node, task in flow.tasks(Convert):
        source, target = task.from_state, task.to_state
        if type(task) is not Convert:
            continue
        turns = f"{node.label!r} turns {source.label} into {target.label}"
        if source in (target, RUNNING):
            effect = "has no effect" if source == target else "cuts its child off at once"
            yield Finding(at(task, "from_state"), f"{turns}, which {effect}", "convert between Success and Failed")
        elif target == RUNNING:
            message = f"{turns}, which polls its child without restarting it"
            severity = (
                Severity.NOTE if any(child and isinstance(child.task, ICondition) for child in task.nodes) else None
            )
            yield Finding(at(task, "to_state"), message, "use a Repeat to run the child again", severity)


@rule("TRE017", "state-out-of-range", Severity.WARNING)
def state_out_of_range(flow: TreeFlow) -> Iterator[Finding]:
    """A `Convert` or a `Repeat` holds a number that its enum does not have.

    A `Selector` takes such a result for Success, while `Sequence` and `Invert` return Failed. Such a `Repeat` never
    stops.
    """
    for node, task in flow.tasks(Convert, Repeat):
        for field in ("from_state", "to_state") if isinstance(task, Convert) else ("until",):
            if (value := getattr(task, field)).name not in type(value).__members__:
                names = ", ".join(member.label for member in type(value).__members__.values())
                message = f"{node.label!r} has {task.fields()[field].key} {value.label}, which means nothing"
                yield Finding(at(task, field), message, f"choose one of {names}")


@rule("TRE018", "zero-probability", Severity.WARNING)
def zero_probability(flow: TreeFlow) -> Iterator[Finding]:
    """A `CheckProbability` is at 0, its default, or below. At 0 it still succeeds on a draw of exactly 0."""
    for node, task in flow.tasks(CheckProbability):
        if not task.probability > 0:
            message = f"{node.label!r} {'almost never' if task.probability == 0 else 'never'} succeeds"
            yield Finding(at(task, "probability"), message, "set a probability between 0 and 1, or use Fail")


@rule("TRE019", "unchecked-variable", Severity.NOTE)
def unchecked_variable(tree: Tree, flow: TreeFlow) -> Iterator[Finding]:
    """No task of a tree checks a variable. A tree with the project's own tasks or services is skipped."""
    if all(is_predictable(part) for node in tree.nodes() for part in (node, node.task, *node.services)):
        checked = {task.var_name for _, task in flow.tasks(CheckBool)}
        for value in tree.values:
            if value and not value.unknown and value.name not in checked:
                yield Finding(at(value), f"no task checks {value.name!r}", "delete it, unless the game reads it")
