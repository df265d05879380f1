"""Why the C# gave no result."""

import re

from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError

_LACKS = {
    "stand-in": (
        "something that the engine stand-in lacks: {}",
        "stub the class (--stub CLASS=RESULT), or add what it needs in C# (--engine-source FILE); "
        "your own copy of Unity's engine (--unity DIR) has more, but no physics, rendering or audio",
    ),
    "native": (
        "{}, which only Unity itself can give",
        "stub the class (--stub CLASS, or --stub CLASS=RESULT), or run without the C#, with a twin for it",
    ),
    "module": ("something that the engine's folder lacks: {}", "name a whole Unity installation (--unity DIR)"),
    "assembly": (
        "something that the assemblies lack: {}",
        "add the folder of the assembly that has it (--assemblies DIR)",
    ),
}


class SetUpError(BridgeError):
    """The C# cannot be run at all, as when the runtime or an assembly is missing."""


class HangError(BridgeError):
    """The C# did not finish within the timeout."""


class CrashError(BridgeError):
    """The process that runs the C# has died."""

    def __init__(self, status: int, output: str) -> None:
        lines = [line.strip() for line in output.splitlines() if line.strip(" =\t")]
        super().__init__("\n  ".join([f"the C# ended its process, with status {status}", *lines[:4]]))
        self.last_line = lines[-1] if lines else f"it ended with status {status}"
        self.overflowed = bool(re.search(r"stack ?overflow", output, re.IGNORECASE))


class LackError(BridgeError):
    """The run came to a member, a type or an assembly that is not there."""

    def __init__(self, kind: str, what: str, class_name: str | None) -> None:
        lack, hint = _LACKS[kind]
        super().__init__(f"{class_name or 'the C#'} needs {lack.format(what)}", help=hint)
        self.class_name = class_name


def exception_named(name: str, detail: str = "") -> DotNetException:
    """Stands for an exception that the C# threw."""
    thrown: DotNetException = type(name, (DotNetException,), {})(detail)
    return thrown


def error_for(kind: str, message: str, class_name: str | None) -> BridgeError:
    """The error for a problem as Stop.cs gives it."""
    if kind in _LACKS:
        return LackError(kind, message, class_name)
    if kind == "unreadable":
        hint = "it may be damaged, or a Git LFS pointer; let Unity compile the project again"
        return SetUpError(f"cannot load this assembly: {message}", path=class_name, help=hint)
    return BridgeError(f"cannot run {class_name or 'the C#'}: {message}")
