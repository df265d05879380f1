"""The editor's page: the viewer's, with the editor's own tools. It asks the server for all that it shows."""

from pathlib import Path

from unity_bridge import files
from unity_bridge.views.diagram import Diagram
from unity_bridge.views.drawing.page import SHARED_SCRIPTS, SHARED_STYLES, describe, frame, geometry
from unity_bridge.views.replay import Replay

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = (
    "editor.js",
    "editable-canvas.js",
    "gestures.js",
    "picker.js",
    "adding.js",
    "linking.js",
    "arranging.js",
    "field.js",
    "panel.js",
    "findings.js",
    "saving.js",
    "assets.js",
    "play.js",
    "play-panel.js",
)


def html() -> str:
    empty = Diagram("unity-bridge", "")
    styles = *SHARED_STYLES, "editor.css", "play.css"
    scripts = *SHARED_SCRIPTS, *_SCRIPTS, "start.js"
    return frame(
        describe(empty, Replay(empty)) | geometry([]),
        head="\n".join(f'<link rel="stylesheet" href="static/{name}">' for name in styles),
        tools=files.read_text(_STATIC / "tools.html"),
        panels='<section id="play-panel" aria-label="Play" hidden></section>',
        end=files.read_text(_STATIC / "overlays.html")
        + "\n".join(f'<script src="static/{name}"></script>' for name in scripts),
    )
