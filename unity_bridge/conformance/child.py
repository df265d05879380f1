"""The child process: loads .NET through pythonnet, and passes each line of its input to the C# driver.

It is run as a script, and imports nothing of this package, so that it starts quickly.
"""

import os
import queue
import signal
import sys
import threading
import warnings
from typing import TextIO


def main(runtime: str, stand_in: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends this process.
    # The C# may use the console, so the conversation moves off the standard streams.
    requests, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    pending: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, pending), daemon=True).start()

    warnings.simplefilter("ignore")  # pythonnet calls Debian's Mono too old, but it runs every recorded case.
    import pythonnet

    pythonnet.load(runtime)
    import clr

    clr.AddReference(stand_in)
    from UnityBridge import Driver  # type: ignore[import-not-found]

    while True:
        print(Driver.Answer(pending.get()), file=answers, flush=True)


def _listen(requests: TextIO, pending: "queue.SimpleQueue[str]") -> None:
    """The input ends when the parent does, however it dies. This process then ends too, even if the C# hangs."""
    for line in requests:
        pending.put(line)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
