"""Finds a .NET runtime, a C# compiler and Mono.Cecil, and says what to install if there is none."""

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from pyruntime.errors import did_you_mean
from unity_bridge import files
from unity_bridge.live.errors import SetUpError
from unity_bridge.live.options import RUNTIME_NAMES, Runtime

INSTALL_MONO = (
    "install Mono with its compiler (`apt install mono-devel`, `brew install mono`, or the Mono installer for Windows)"
)
INSTALL_EXTRA = 'run `pip install pythonnet deepdiff`, or `pip install ".[conform]"` in a clone of unity-bridge'
INSTALL = {
    "mono": INSTALL_MONO,
    "coreclr": "install the .NET SDK, and put `dotnet` on the PATH or set DOTNET_ROOT",
}


def choose_runtime(wanted: Runtime | None = None) -> Runtime:
    """The runtime to use. By default that is Mono if it is installed, since Unity runs Mono."""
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


def cecil(assemblies: Sequence[Path]) -> Path:
    """Mono's copy of the library that adapts assemblies, or else one among the project's."""
    mono = _mono_program("mono")
    installed = Path(mono).resolve().parents[1].glob("lib/mono/gac/Mono.Cecil/0.1?.*/Mono.Cecil.dll") if mono else ()
    if found := max(installed, default=None) or next(
        (path for path in assemblies if path.name == "Mono.Cecil.dll"), None
    ):
        return found
    raise SetUpError(
        "running the C# needs Mono.Cecil, and none was found",
        help=f"{INSTALL_MONO}, or add a folder that has Mono.Cecil.dll (--assemblies DIR)",
    )


def compile_library(target: Path, sources: Sequence[Path], references: Sequence[Path] = (), *options: str) -> None:
    """Compiles a DLL with Mono's compiler or the .NET SDK's. Either result runs under both runtimes."""
    if not (command := _mono_compiler() or _sdk_compiler()):
        raise SetUpError("running the C# needs a C# compiler, and none was found", help=INSTALL_MONO)
    arguments = [*command, "-nologo", "-target:library", "-optimize+", f"-out:{target}", *options]
    arguments += [*(f"-reference:{path}" for path in references), *map(str, sources)]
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
    return [program, "-reference:Facades/netstandard.dll"] if program else None


def _sdk_compiler() -> list[str] | None:
    root = dotnet_root()
    sdks = [found.parents[2] for found in root.glob("sdk/*/Roslyn/bincore/csc.dll")] if root else []
    if not root or not sdks:
        return None
    sdk = max(sdks, key=lambda folder: [int(number) for number in re.findall(r"\d+", folder.name)])
    framework = max(root.glob("packs/NETStandard.Library.Ref/*/ref/netstandard2.1"), default=sdk / "ref")
    references = [f"-reference:{framework / name}.dll" for name in ("netstandard", "mscorlib")]
    return [str(root / "dotnet"), str(sdk / "Roslyn/bincore/csc.dll"), "-noconfig", "-nostdlib", *references]
