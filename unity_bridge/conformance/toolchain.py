"""Finds a .NET runtime and a C# compiler, and says what to install if there is none."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge import files

Runtime = Literal["mono", "coreclr"]

RUNTIME_NAMES: dict[Runtime, str] = {"mono": "Mono", "coreclr": "CoreCLR"}
INSTALL_MONO = (
    "install Mono with its compiler (`apt install mono-devel`, `brew install mono`, or the Mono installer for Windows)"
)
INSTALL_EXTRA = 'run `pip install pythonnet deepdiff`, or `pip install ".[conform]"` in a clone of unity-bridge'
INSTALL = {
    "mono": INSTALL_MONO,
    "coreclr": "install the .NET SDK, and put `dotnet` on the PATH or set DOTNET_ROOT",
}


class SetUpError(BridgeError):
    """No case can be run live."""


def choose_runtime(wanted: Runtime | None = None) -> Runtime:
    """Mono if it is there, since Unity runs Mono."""
    if wanted is not None and wanted not in RUNTIME_NAMES:
        raise SetUpError(f"there is no runtime {wanted!r}; {did_you_mean(wanted, RUNTIME_NAMES)}")
    if not find_spec("pythonnet"):
        raise SetUpError("running the C# needs pythonnet", help=INSTALL_EXTRA)
    if wanted != "coreclr" and _mono_program("mono"):
        return "mono"
    if wanted != "mono" and dotnet_root():
        return "coreclr"
    raise SetUpError(
        f"running the C# needs {RUNTIME_NAMES[wanted] if wanted else 'a .NET runtime'}, and none was found",
        help=f"{INSTALL[wanted or 'mono']}; replaying recordings (--recorded) needs no .NET",
    )


def dotnet_root() -> Path | None:
    program = shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT")) or shutil.which("dotnet")
    if not program:
        return None
    folder = Path(program).resolve().parent
    # Homebrew's `dotnet` is a script that starts the one in libexec.
    return next((root for root in (folder, folder.parent / "libexec") if files.is_folder(root / "host")), folder)


def compiler(runtime: Runtime) -> list[str]:
    """The start of a command line. What either compiler makes runs under both runtimes."""
    finders = (_mono_compiler, _sdk_compiler) if runtime == "mono" else (_sdk_compiler, _mono_compiler)
    for find in finders:
        if command := find():
            return command
    raise SetUpError("compiling the engine stand-in needs a C# compiler, and none was found", help=INSTALL[runtime])


def compile_library(command: Sequence[str], target: Path, sources: Sequence[Path], *options: str) -> None:
    arguments = [*command, "-nologo", "-target:library", "-optimize+", f"-out:{target}", *options, *map(str, sources)]
    try:
        done = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise SetUpError(f"cannot run the C# compiler {command[0]}: {error.strerror}", help=INSTALL_MONO) from None
    if done.returncode:
        lines = (done.stdout + done.stderr).splitlines()
        errors = [line for line in lines if "error" in line] or lines or [f"it ended with status {done.returncode}"]
        raise SetUpError("\n  ".join([f"cannot compile {target.name}:", *errors[:10]]))


def _mono_program(name: str) -> str | None:
    # The installer for Windows leaves the PATH alone.
    installed = os.environ.get("PROGRAMFILES")
    return shutil.which(name) or (shutil.which(name, path=Path(installed, "Mono", "bin")) if installed else None)


def _mono_compiler() -> list[str] | None:
    program = _mono_program("mcs")
    return [program] if program else None


def _sdk_compiler() -> list[str] | None:
    root = dotnet_root()
    sdks = [found.parents[2] for found in root.glob("sdk/*/Roslyn/bincore/csc.dll")] if root else []
    if not root or not sdks:
        return None
    sdk = max(sdks, key=lambda folder: [int(number) for number in re.findall(r"\d+", folder.name)])
    roslyn, framework = sdk / "Roslyn/bincore/csc.dll", sdk / "ref/netstandard.dll"
    return [str(root / "dotnet"), str(roslyn), "-noconfig", "-nostdlib", f"-reference:{framework}"]
