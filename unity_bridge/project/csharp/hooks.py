"""Which of the methods that a Behaviour package calls, such as `update`, a class of the project overrides."""

import re
from types import FunctionType

from unity_bridge.project.csharp.classes import python_name
from unity_bridge.project.csharp.scripts import Lineage
from unity_bridge.project.csharp.syntax import read_source

_OVERRIDE = re.compile(r"\boverride\s+(?:[\w.:]+\s+)+(\w+)\s*\(")


def overridden_hooks(lineage: Lineage) -> dict[str, FunctionType]:
    """The Python method of the class's root that stands for each, by the C# name."""
    names = []
    for part in lineage.parts(bases_first=True):
        names += [method.name for method in part.methods if "override" in method.modifiers]
        if part.is_broken or part.is_conditional:  # The parser may not have seen them all.
            names += _OVERRIDE.findall(read_source(part.path))
    members = {name: getattr(lineage.root, python_name(name, ()), None) for name in names}
    methods = {name: member for name, member in members.items() if isinstance(member, FunctionType)}
    return {name: method for name, method in methods.items() if "run" in method.__annotations__}
