"""What the scripts of graphs, state machines, trees and dialogs share: their checks, variables and conditions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from pyruntime.allocation import collector_paused
from pyruntime.errors import StrPath
from pyruntime.schema import Serialized, kinds, links
from pyruntime.schema.records import with_structs
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import Condition, ILayer, Operation, Value, ValueType
from pyruntime.vars.conditions import can_compare, split
from unity_bridge.assets.codegen.comparison import IsCompared, make_equal
from unity_bridge.assets.codegen.shell import Obstacle, Shell
from unity_bridge.assets.codegen.source import Source, call, listed
from unity_bridge.assets.references import name_references
from unity_bridge.assets.script_resolver import ScriptResolver
from unity_bridge.project.instances import HEADER

LayerT = TypeVar("LayerT", bound=ILayer)

LONGEST_CHAIN = 50  # Python's compiler recurses on a chain of operators.
_SYMBOLS = dict(zip(Operation, ("==", "!=", ">", ">=", "<", "<="), strict=True))
_INFERRED_TYPES = (ValueType.BOOL, ValueType.INTEGER, ValueType.FLOAT, ValueType.STRING)


@collector_paused()
def write_layer(
    model: LayerT,
    path: StrPath,
    lossy: bool,
    *,
    noun: str,
    variable: str,
    write_lines: Callable[[Source, LayerT], None],
    obstacles: Callable[[LayerT], Iterable[Obstacle]] = lambda _: (),
    is_compared: IsCompared = lambda *_: True,
) -> bytes:
    """The script for an asset. `write_lines` words it in the builder's calls, and assignments make up the rest."""
    shell, layer = Shell(model, path, noun, variable), model.copy()
    ScriptResolver(model.path, shell.project).declare_all_fields(layer)
    name_references(layer, shell.project)
    shell.check(chain(_obstacles(layer), obstacles(layer)), _losses(layer), lossy=lossy)

    def write() -> None:
        shell.source.names[layer] = variable
        write_lines(shell.source, layer)
        make_equal(shell.source, layer, is_compared)

    return shell.script(write)


def _obstacles(layer: ILayer) -> Iterator[Obstacle]:
    """What no builder makes, and no script can leave out without changing a run."""
    listed_once = {getattr(layer, "root", layer)}
    for entry in layer.owned_objects():
        if entry.unknown and not type(entry).unknown:
            title = vars(entry).get("title", entry.name)
            yield Obstacle(entry.line, f"{title!r}, whose script {entry.script} has no Python class or C# source")
        for outside in filter(None, (target.external_ref for _, target in links(entry))):
            yield Obstacle(entry.line, f"an object in another file (GUID {outside.guid})")
        for name, members in _member_lists(entry):
            if None in members:
                yield Obstacle(entry.line, f"a null entry among the {'variables' if members is layer.values else name}")
            for member in (member for member in members if isinstance(member, Serialized)):
                if member in listed_once:
                    yield Obstacle(member.line, f"{member!r}, which is listed twice")
                listed_once.add(member)


def _member_lists(entry: Serialized) -> Iterator[tuple[str, list[Any]]]:
    """The lists that make up the asset's structure, by name. A user's own field may list what it likes."""
    for record in with_structs(entry):
        for field in record.reference_fields():
            is_structural = field.internal or is_built_in(type(record))
            if is_structural and isinstance(field.kind, kinds.ListOf) and not field.back:
                yield field.name, getattr(record, field.name)


def _losses(layer: ILayer) -> Iterator[Obstacle]:
    """What is in the file and changes no run in Python, but would not come back from a script."""
    owned = dict.fromkeys(layer.owned_objects())
    yield from (Obstacle(entry.line, f"the orphan {entry!r}") for entry in layer.stored if entry not in owned)
    present = {"0", *(str(entry.file_id) for entry in layer.stored)}
    for entry in owned:
        for record in with_structs(entry):
            raw = record.raw or {}
            keys = {record.former_keys.get(field.key, field.key) for field in record.fields().values()}
            for key in (key for key in raw if key not in keys and key not in (*HEADER, "serializedVersion")):
                yield Obstacle(entry.line, f"the unknown field {key} of {entry!r}")
            for field in record.reference_fields():
                is_absent = isinstance(saved := raw.get(field.key), dict) and saved.get("fileID") not in present
                is_null = isinstance(field.kind, kinds.Reference) and not getattr(record, field.name)
                if is_absent and is_null and not field.back:
                    yield Obstacle(entry.line, f"the broken reference {field.key} of {entry!r}")


def write_variables(source: Source, layer: ILayer, owner: str, *, takes_type: bool = False) -> dict[Value, str]:
    """Declares the variables, and returns the script's name for each. `takes_type` says that `var` has `type=`."""
    handles: dict[Value, str] = {}
    for position, value in enumerate(filter(None, layer.values)):
        name = source.literal(value.name)
        if layer.variable(value.name) is not value:
            made = source.construct(value, name=name)
            source.lines.append(f"{owner}.values.append({made})  # An earlier variable has the same name.")
            source.names[value] = f"{owner}.values[{position}]"
            continue
        initial = value.b_value if value.value is None else value.value
        arguments = [name] if value.value is None and takes_type else [name, source.literal(initial)]
        is_inferred = value.type in _INFERRED_TYPES
        if takes_type and not is_inferred:
            arguments.append(f"type={source.literal(value.type)}")
        handles[value] = source.assign(value.name, call(f"{owner}.var", arguments))
        source.names[value] = f"{handles[value]}.definition"
        if not (takes_type or is_inferred):
            source.lines.append(f"{source.names[value]}.type = {source.literal(value.type)}")
    source.paragraph()
    return handles


def when(source: Source, conditions: Sequence[Condition | None], handles: dict[Value, str]) -> str | None:
    """Words conditions as an expression, such as `(seen | heard) & (ammo > 0)`. None if there is no such one."""
    any_of, all_of, ignored = split(conditions)
    tests = []
    for condition in (*any_of, *all_of):
        value, operation, constant = condition.value, condition.operation, condition.constant
        if value is None or value not in handles or not can_compare(value.type, operation):
            return None
        if value.type == ValueType.BOOL and operation == Operation.IS:
            tests.append(handles[value] if constant else f"~{handles[value]}")
        else:
            test = f"{handles[value]} {_SYMBOLS[operation]} {source.literal(constant)}"
            tests.append(f"({test})" if len(conditions) > 1 else test)
    if ignored or not 0 < len(tests) <= LONGEST_CHAIN:
        return None
    either = " | ".join(tests[: len(any_of)])
    return " & ".join([f"({either})" if all_of and len(any_of) > 1 else either, *tests[len(any_of) :]])


def condition_list(source: Source, conditions: Sequence[Condition | None]) -> str:
    """Words conditions as a list of objects, for those that `when` cannot word."""
    made = [source.construct(condition, name=source.literal(condition.name)) for condition in conditions if condition]
    return listed("[", made, "]")
