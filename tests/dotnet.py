"""Compiles the C# test double (see conformance/double/README.md), with any further C# files."""

import os
import shutil
from pathlib import Path

import pytest

from unity_bridge.conformance.standin import stand_in
from unity_bridge.conformance.toolchain import INSTALL_MONO, compile_library, compiler

DOUBLE = Path(__file__).parent / "conformance" / "double"


def require_mono():
    if not shutil.which("mcs"):
        (pytest.fail if os.environ.get("UNITY_BRIDGE_REQUIRE_TOOLS") else pytest.skip)(f"to run this, {INSTALL_MONO}")


def compile_double(folder, *, in_package=(), in_game=(), engine_sources=()):
    """Fills `folder` as Unity fills Library/ScriptAssemblies, and returns it. Skips the test if there is no Mono.

    The files `in_package` go into Behaviour.Graph.dll, as an `.asmref` would put them, and those `in_game` into
    Assembly-CSharp.dll. They can also use what `engine_sources` adds, and the assemblies already in the folder.
    """
    require_mono()
    folder.mkdir(parents=True, exist_ok=True)
    references = [stand_in("mono", engine_sources), *folder.glob("*.dll")]
    assemblies = {
        "Behaviour.Vars": sorted(DOUBLE.glob("Vars/*.cs")),
        "Behaviour.Graph": [*sorted(DOUBLE.glob("Graph/*.cs")), *in_package],
        "Assembly-CSharp": list(in_game),
    }
    for name, sources in assemblies.items():
        if sources:
            target = folder / f"{name}.dll"
            compile_library(compiler("mono"), target, sources, *(f"-reference:{path}" for path in references))
            references.append(target)
    return folder
