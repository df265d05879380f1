"""`edit`: the editor in the browser, and the local server behind it."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import MissingScripts
from unity_bridge.runner import RunOptions

if TYPE_CHECKING:
    from unity_bridge.editor.server import EditorServer

_INSTALL_EXTRA = 'run `pip install starlette uvicorn`, or `pip install ".[edit]"` in a clone of unity-bridge'


def edit(
    path: StrPath = ".",
    *,
    port: int = 0,
    browser: bool = True,
    missing_scripts: MissingScripts = "error",
    **options: Unpack[RunOptions],
) -> "EditorServer":
    """Starts the editor, and returns while it runs. The server's `close`, or the end of a `with` block, stops it.

    Args:
        path: The asset to open, or a folder whose assets to list.
        port: The port on 127.0.0.1. With 0 it is any free one.
        browser: Whether to open the server's `url` in the default browser.
        missing_scripts: What Play does with a script that has no Python class: "error" names it, and "null" runs as
            Unity does when a script is gone.
        **options: Those of `unity_bridge.run`, such as `stubs`, `seed` and `csharp`. They apply to Play.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise BridgeError("the editor needs Starlette and uvicorn", help=_INSTALL_EXTRA)
    import webbrowser

    from unity_bridge.editor.calls import Calls
    from unity_bridge.editor.server import EditorServer
    from unity_bridge.editor.workspace import Workspace

    server = EditorServer(Calls(Workspace(path), missing_scripts, options), port)
    if browser:
        webbrowser.open(server.url)
    return server
