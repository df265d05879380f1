"""Checks that the wheel that pip built and installed holds every source file, the C# and the viewer's included."""

import subprocess
import sys
from importlib.metadata import files

tracked = subprocess.check_output(["git", "ls-files", "pyruntime", "unity_bridge"], text=True).splitlines()
installed = {file.as_posix() for file in files("unity-bridge")}
if missing := sorted(set(tracked) - installed):
    sys.exit("The wheel lacks:\n" + "\n".join(missing))
print(f"The wheel holds all {len(tracked)} source files.")
