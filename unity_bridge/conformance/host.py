"""The process that runs the C#. It serves case after case, and is replaced when it dies or hangs."""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pyruntime.errors import BridgeError, LimitError, StrPath
from unity_bridge import files
from unity_bridge.conformance.standin import stand_in
from unity_bridge.conformance.toolchain import INSTALL, RUNTIME_NAMES, Runtime, SetUpError, choose_runtime, dotnet_root

TIMEOUT = 20.0
PACKAGE_ASSEMBLIES = ("Behaviour.Graph.dll", "Behaviour.Vars.dll")

_START_TIMEOUT = 120.0


class HangError(BridgeError):
    pass


class CrashError(BridgeError):
    def __init__(self, status: int, output: str) -> None:
        lines = [line.strip() for line in output.splitlines() if line.strip(" =\t")]
        super().__init__("\n  ".join([f"the C# ended its process, with status {status}", *lines[:4]]))
        self.last_line = lines[-1] if lines else f"it ended with status {status}"
        self.overflowed = bool(re.search(r"stack ?overflow", output, re.IGNORECASE))


class LackError(BridgeError):
    """The C# refers to a member, a type or an assembly that is not there."""

    def __init__(self, detail: str, class_name: str | None) -> None:
        self.class_name = class_name
        if absent := re.search(r"expected class '([^']+)'", detail):
            detail = f"the type {absent[1]}"
        if re.search(r"Unity(Engine|Editor)", detail):
            lack, hint = "the engine stand-in lacks", "add it in C# of your own (--engine-source FILE)"
        else:
            lack, hint = "the assemblies lack", "add the folder of the assembly that has it (--assemblies DIR)"
        super().__init__(f"{class_name or 'the C#'} needs something that {lack}: {detail}", help=hint)


class DotNetProcess:
    def __init__(
        self,
        assemblies: Sequence[StrPath],
        *,
        runtime: Runtime | None = None,
        engine_sources: Iterable[StrPath] = (),
        timeout: float = TIMEOUT,
    ) -> None:
        """`assemblies` are folders. Of two files with one name, the later folder's counts."""
        self._files = _assembly_files(assemblies)
        self.runtime = choose_runtime(runtime)
        self._stand_in = stand_in(self.runtime, engine_sources)
        self._timeout = timeout
        self._child: _Child | None = None

    def ask(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Sends a request to the C# driver, and returns its answer. Every scalar in the request must be text."""
        try:
            answer = (self._child or self._start()).ask(request, self._timeout)
        except BaseException:
            self.close()
            raise
        match answer.get("problem"):
            case None:
                return answer
            case "lack":
                raise LackError(answer["message"], answer["class"] or request.get("class"))
            case "limit":
                raise LimitError("the C# passed the limit of handler calls")
        raise BridgeError(f"cannot load {answer['class'] or request.get('class', 'the graph')}: {answer['message']}")

    def close(self) -> None:
        if self._child:
            self._child.end()
        self._child = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> "_Child":
        child = self._child = _Child(self.runtime, self._stand_in)
        try:
            answer = child.ask({"do": "open", "files": self._files}, _START_TIMEOUT)
        except (CrashError, HangError) as error:
            cause = error.last_line if isinstance(error, CrashError) else error.message
            name = RUNTIME_NAMES[self.runtime]
            raise SetUpError(f"pythonnet cannot start {name}: {cause}", help=INSTALL[self.runtime]) from None
        if "problem" in answer:
            raise SetUpError(
                f"cannot load {' and '.join(PACKAGE_ASSEMBLIES)}: {answer['message']}",
                help="one may be damaged, or a Git LFS pointer; let Unity compile the project again",
            )
        return child


class _Child:
    def __init__(self, runtime: Runtime, stand_in: Path) -> None:
        environment = {name: value for name, value in os.environ.items() if name != "MONO_PATH"}
        environment |= {"MONO_CRASH_NOFILE": "1", "MONO_DEBUG": "no-gdb-backtrace"}
        if runtime == "coreclr":
            environment["DOTNET_ROOT"] = str(dotnet_root())
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `end`
        # Mono looks for assemblies in the working folder, so that must not be one with Unity's engine in it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("child.py")), runtime, str(stand_in)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            cwd=stand_in.parent,
            env=environment,
        )

    def ask(self, request: Mapping[str, Any], timeout: float) -> dict[str, Any]:
        process, expired, line = self._process, threading.Event(), b""
        assert process.stdin and process.stdout

        def expire() -> None:
            expired.set()
            process.kill()

        earlier_output = self._output.seek(0, os.SEEK_END)
        watchdog = threading.Timer(timeout, expire)
        watchdog.daemon = True
        try:
            watchdog.start()
            with contextlib.suppress(OSError):  # A dead child shows as an answer that never ends.
                process.stdin.write(json.dumps(request, separators=(",", ":")).encode() + b"\n")
                process.stdin.flush()
                line = process.stdout.readline()
            status = None if line.endswith(b"\n") else process.wait()
        finally:
            watchdog.cancel()
        if expired.is_set():
            raise HangError(
                f"the C# did not finish within {timeout:g} s",
                help="look for a loop that never ends, or raise the timeout (--timeout)",
            )
        if status is not None:
            self._output.seek(earlier_output)
            raise CrashError(status, self._output.read(2**20).decode(errors="replace"))
        answer: dict[str, Any] = json.loads(line)
        return answer

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._output):
            with contextlib.suppress(OSError):
                stream and stream.close()


def _assembly_files(folders: Sequence[StrPath]) -> list[str]:
    found: dict[str, Path] = {}
    for folder in folders:
        if not Path(folder).is_dir():
            raise SetUpError("there is no such folder of assemblies", path=folder)
        found |= {path.name: path for path in sorted(files.real_path(folder).glob("*.dll"))}
    if absent := [name for name in PACKAGE_ASSEMBLIES if name not in found]:
        raise SetUpError(
            f"the folder has no {' or '.join(absent)}",
            path=folders[0],
            help="name Library/ScriptAssemblies of a project that Unity has compiled, or the Managed folder of a build",
        )
    return [str(path) for path in found.values()]
