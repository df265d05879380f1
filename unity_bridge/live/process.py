"""The process that runs the C#. It serves case after case, and is replaced when it dies or hangs."""

import base64
import contextlib
import json
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.live.cache import game_folder
from unity_bridge.live.engines import Engine
from unity_bridge.live.errors import CrashError, HangError, SetUpError, error_for
from unity_bridge.live.options import RUNTIME_NAMES, TIMEOUT
from unity_bridge.live.toolchain import INSTALL, dotnet_root

Message = Mapping[str, Any]
Answers = Mapping[str, Callable[..., Message]]
"""By name, what the C# may ask for in the middle of a request."""

_SLOW_WORK_TIMEOUT = 300.0  # For starting .NET, and for adapting an assembly.


class DotNetProcess:
    def __init__(self, engine: Engine, assemblies: Sequence[Path], *, watched: bool = True) -> None:
        """Assemblies that are not `watched` give no events, and run at their own speed."""
        self._engine, self.runtime = engine, engine.runtime
        self._opening = {
            "files": [str(path) for path in (*assemblies, *engine.files)],
            "stand_in": engine.is_stand_in,
            "watched": watched,
            "engine_cache": str(engine.folder),
            "game_cache": str(game_folder(engine.folder, assemblies, watched)),
        }
        self._child: _Child | None = None

    def ask(self, request: Message, answers: Answers | None = None, timeout: float | None = None) -> dict[str, Any]:
        """Sends a request to the C# driver, and returns its answer. One of the `answers` may send a request too."""
        try:
            answer = (self._child or self._start()).converse(request, answers or {}, timeout or TIMEOUT)
        except BaseException:
            self.close()
            raise
        match answer:
            case {"problem": BridgeError() as ours}:
                raise ours
            case {"problem": kind, "message": message, "class": class_name}:
                raise error_for(kind, message, class_name)
        return answer

    def close(self) -> None:
        if self._child:
            self._child.end()
        self._child = None

    def _start(self) -> "_Child":
        child = self._child = _Child(self._engine)
        try:
            child.converse(None, {}, _SLOW_WORK_TIMEOUT)
            answer = child.converse(self._opening, {}, _SLOW_WORK_TIMEOUT)
        except (CrashError, HangError) as error:
            cause = error.last_line if isinstance(error, CrashError) else error.message
            name = RUNTIME_NAMES[self.runtime]
            raise SetUpError(f"pythonnet cannot start {name}: {cause}", help=INSTALL[self.runtime]) from None
        if "problem" in answer:
            raise SetUpError(f"cannot load the engine: {answer['message']}", path=answer["class"])
        return child


class _Child:
    def __init__(self, engine: Engine) -> None:
        environment = {name: value for name, value in os.environ.items() if name != "MONO_PATH"}
        environment |= {"MONO_CRASH_NOFILE": "1", "MONO_DEBUG": "no-gdb-backtrace"}
        if engine.runtime == "coreclr":
            environment["DOTNET_ROOT"] = str(dotnet_root())
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `end`
        # Mono looks for assemblies in the working folder, so that must be one with no engine in it.
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("child.py")), engine.runtime, str(engine.adapter)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            cwd=engine.adapter.parent,
            env=environment,
        )
        self._deadline, self._has_expired = math.inf, False
        threading.Thread(target=self._watch, daemon=True).start()

    def converse(self, request: Message | None, answers: Answers, timeout: float) -> dict[str, Any]:
        """Answers the C#'s questions until it gives its own answer. Only its own work counts towards the timeout."""
        time_left, errors, asked = timeout, list[BridgeError](), ""
        while True:
            began = time.monotonic()
            reply = self._exchange(request, _SLOW_WORK_TIMEOUT if asked == "patience" else time_left, timeout)
            time_left -= 0 if asked == "patience" else time.monotonic() - began
            if not (asked := reply.get("ask", "")):
                return {"problem": errors[int(reply["number"])]} if reply.get("problem") == "ours" else reply
            try:
                request = (answers.get(asked) or _OWN_ANSWERS[asked])(*reply["arguments"])
            except (CrashError, HangError):  # In a request that the answer made.
                raise
            except BridgeError as error:  # The C# may put it off, and drop it if the run never needs that object.
                request = {"problem": "ours", "number": len(errors)}
                errors.append(error)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._output):
            with contextlib.suppress(OSError):
                stream and stream.close()

    def _exchange(self, message: Message | None, seconds: float, timeout: float) -> dict[str, Any]:
        process, line = self._process, b""
        assert process.stdin and process.stdout
        earlier_output = self._output.seek(0, os.SEEK_END)
        self._deadline = time.monotonic() + seconds
        with contextlib.suppress(OSError):  # A dead child shows as an answer that never ends.
            if message is not None:
                process.stdin.write(json.dumps(message, separators=(",", ":")).encode() + b"\n")
                process.stdin.flush()
            line = process.stdout.readline()
        status = None if line.endswith(b"\n") else process.wait()
        self._deadline = math.inf
        if self._has_expired or seconds < 0:
            raise HangError(
                f"the C# did not finish within {timeout:g} s",
                help="look for a loop that never ends, or raise the timeout (--timeout)",
            )
        if status is not None:
            self._output.seek(earlier_output)
            raise CrashError(status, self._output.read(2**20).decode(errors="replace"))
        answer: dict[str, Any] = json.loads(line)
        return answer

    def _watch(self) -> None:
        while self._process.returncode is None:
            time.sleep(0.1)
            if time.monotonic() > self._deadline:
                self._has_expired = True
                self._process.kill()


def _keep(path: str, content: str) -> Message:
    with contextlib.suppress(BridgeError):  # Without the copy, the next process only starts more slowly.
        files.write_bytes(path, base64.b64decode(content))
    return {}


_OWN_ANSWERS: Answers = {"patience": dict, "keep": _keep}
