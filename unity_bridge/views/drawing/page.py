"""The self-contained page: the SVG of each sheet, the data about it, and the viewer's own files."""

import json
from base64 import b64encode
from hashlib import sha256
from string import Template
from typing import Any

from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.views.diagram import Box, Diagram, Wire
from unity_bridge.views.drawing.geometry import box_area
from unity_bridge.views.drawing.routes import Placed, place
from unity_bridge.views.drawing.static_files import static
from unity_bridge.views.drawing.svg import Painter
from unity_bridge.views.drawing.text import markup
from unity_bridge.views.replay import Replay

SHARED_SCRIPTS = ("dom.js", "canvas.js", "lists.js", "trail.js", "player.js", "search.js", "address.js", "keys.js")
SHARED_STYLES = ("page.css", "diagram.css", "player.css")
"""The editor's page uses these scripts and styles too."""


def page(diagram: Diagram, replay: Replay) -> str:
    painter = Painter(diagram)
    places = [place(diagram, sheet) for sheet in diagram.sheets]
    script = "\n".join(map(static, (*SHARED_SCRIPTS, "inspector.js", "main.js")))
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    sheets = zip(diagram.sheets, places, strict=True)
    return frame(
        describe(diagram, replay) | geometry(places),
        head=f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"<style>{''.join(map(static, SHARED_STYLES))}</style>",
        sheets="\n".join(f'<g class="sheet">{painter.sheet(sheet, placed)}</g>' for sheet, placed in sheets),
        end=f"<script>{script}</script>",
    )


def frame(data: dict[str, Any], *, head: str, end: str, sheets: str = "", tools: str = "", panels: str = "") -> str:
    """The HTML that the viewer and the editor share, around the markup that each adds."""
    return Template(static("page.html")).substitute(
        title=markup(data["title"]),
        kind=data["kind"],
        # No `<` is left, so no text can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        head=head,
        sheets=sheets,
        tools=tools,
        panels=panels,
        end=end,
    )


def describe(diagram: Diagram, replay: Replay) -> dict[str, Any]:
    """The diagram and its replay as JSON values. Sheets, boxes and wires refer to each other by index."""
    return {
        "version": 1,
        "title": diagram.title,
        "kind": diagram.kind,
        "notices": diagram.notices,
        "variables": diagram.variables,
        "sheets": [{"title": sheet.title, "owner": _number(sheet.owner)} for sheet in diagram.sheets],
        "boxes": [_box(box) for box in diagram.boxes],
        "wires": [_wire(wire) for wire in diagram.wires],
        "findings": [_finding(box, finding) for box, finding in diagram.findings],
        "gaps": diagram.gaps and [{"box": _number(box), "message": message} for box, message in diagram.gaps],
        "steps": [step._asdict() for step in replay.steps],
        "idle": replay.idle,
    }


def _box(box: Box) -> dict[str, Any]:
    return {
        "title": box.title,
        "kind": box.kind,
        "detail": box.detail,
        "sheet": box.sheet and box.sheet.number,
        "inside": box.inside and box.inside.number,
        "area": [round(edge) for edge in box_area(box)],
        "fields": box.fields,
    }


def _wire(wire: Wire) -> dict[str, Any]:
    return {
        "source": _number(wire.source),
        "target": _number(wire.target),
        "output": wire.output_title,
        "input": wire.input_title,
        "style": wire.style,
        "label": wire.label,
        "remark": wire.remark,
    }


def _finding(box: Box | None, finding: Diagnostic) -> dict[str, Any]:
    """A finding without its file's path, which a page that is passed around should not give away."""
    told = {key: getattr(finding, key) for key in ("severity", "code", "message", "help")}
    return {"box": _number(box), "line": finding.line if finding.source else None, **told}


def _number(box: Box | None) -> int | None:
    return box.number if box and box.sheet else None


def geometry(places: list[Placed]) -> dict[str, Any]:
    return {
        "areas": [[round(edge) for edge in placed.area] for placed in places],
        "routes": [
            {number: [round(value) for value in (*route.area, *route.at(0.5))] for number, route in routes.items()}
            for routes, _ in places
        ],
    }
