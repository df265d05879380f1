"""Variables that the project's own C# asks an asset for."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyruntime.schema import Serialized
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars import ILayer
from unity_bridge.structure.rules import Finding, Severity, Site, at, rule
from unity_bridge.structure.wording import class_name
from unity_bridge.validation.contents import Contents

if TYPE_CHECKING:
    from unity_bridge.project.csharp.variable_needs import VariableNeed


@rule("VAR004", "script-names-unknown-variable", Severity.ERROR)
def script_names_unknown_variable(layer: ILayer, contents: Contents, site: Site) -> Iterator[Finding]:
    """A task, state, service or action of your own looks up a variable that its asset does not have.

    The name is a constant in the C#, or a field that the C# uses only to look up a variable or to log it. A getter such
    as `GetInt` then throws `NullReferenceException`, and a setter logs a warning and does nothing. `GetRuntimeValue`
    and `findRuntimeValue` give null.

    It is an error if a hook such as `update` throws each time that it runs, and a warning if the hook only sets the
    variable. If the call may not be reached, it is a warning for a field and a note for a constant, and an empty field
    is not reported. It is only a note if the C# may cope, as when it tests for null.
    """
    entries = layer.stored if contents.file else layer.objects()
    has_own_class = any(entry.unknown for entry in entries) or not all(map(is_built_in, set(map(type, entries))))
    if not (has_own_class and site.project) or any(value and value.unknown for value in layer.values):
        return
    variables = dict.fromkeys(value.name for value in layer.values if value)
    for entry in layer.owned_objects():
        unmet: dict[str, list[VariableNeed]] = {}
        for need in () if entry.external_ref else site.guids.variable_needs(entry.script.guid):
            name = need.name_for(entry)
            if name is not None and name not in variables and (name or need.is_unconditional):
                unmet.setdefault(name, []).append(need)
        yield from (_finding(entry, name, needs, variables) for name, needs in unmet.items())


def _finding(entry: Serialized, name: str, needs: "list[VariableNeed]", variables: dict[str, None]) -> Finding:
    """Reports the lookup of which most is certain. One that tests for the variable may guard all the others."""
    from unity_bridge.systems.vars.checks import add_or_pick

    need = max(needs, key=lambda need: (need.is_unconditional, need.effect == "may cope", need.effect == "throws"))
    subject = f"the {need.keys[0]} of {class_name(entry)} is" if need.keys else f"{class_name(entry)} looks up"
    outcome = f"so {need.place} {'throws' if need.effect == 'throws' else 'only logs a warning'}"
    if need.is_unconditional:
        severity = Severity.ERROR if need.effect == "throws" else Severity.WARNING
    elif need.effect == "may cope":
        severity, outcome = Severity.NOTE, f"which {need.place} may allow for"
    else:
        severity, outcome = Severity.WARNING if need.keys else Severity.NOTE, f"{outcome} if a run gets there"
    return Finding(
        at(entry, *need.keys[:1]),
        f"{subject} {name!r}, and there is no such variable, {outcome}",
        add_or_pick(name, variables) if need.keys else f"add the variable, or change the name in {need.place}",
        severity,
    )
