"""`edit`: the editor in the browser, and the local server behind it."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Unpack

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import MissingScripts
from unity_bridge.runner import RunOptions

if TYPE_CHECKING:
    from unity_bridge.editor.server import EditorServer


def edit(
    path: StrPath = ".",
    *,
    port: int = 0,
    browser: bool = True,
    missing_scripts: MissingScripts = "error",
    **options: Unpack[RunOptions],
) -> "EditorServer":
    """Starts the editor for an asset, or for a folder of them, and returns while it runs.

    `port` is by default any free one. `browser` says whether to open the server's `url`. The other options are those
    of `unity_bridge.run`, and apply to Play.
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise BridgeError("the editor needs Starlette and uvicorn", help='install the extra: pip install ".[edit]"')
    import webbrowser

    from unity_bridge.editor.calls import Calls
    from unity_bridge.editor.server import EditorServer
    from unity_bridge.editor.workspace import Workspace

    server = EditorServer(Calls(Workspace(path), missing_scripts, options), port)
    if browser:
        webbrowser.open(server.url)
    return server
