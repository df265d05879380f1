"""The result of `view`: its text in each format, and the files that it is saved to."""

import json
import zlib
from html import escape
from itertools import chain, count
from pathlib import Path

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.project.project import Project
from unity_bridge.views.diagram import Diagram
from unity_bridge.views.drawing.mermaid import mermaid
from unity_bridge.views.drawing.page import describe, page
from unity_bridge.views.drawing.svg import svg
from unity_bridge.views.replay import Replay
from unity_bridge.views.stamps import Stamp, source_id, stamp_in, stamped

FORMATS = {".html": "html", ".svg": "svg", ".mmd": "mermaid", ".md": "markdown"}


class View:
    """The diagram that `view` returns. Later edits to the model do not change it.

    Each format has a method that returns its text, and `save` writes a file. A notebook shows the interactive page.
    """

    def __init__(self, diagram: Diagram, replay: Replay, source: StrPath | None, *, dims: bool) -> None:
        """`source` is the file that was drawn. With `dims`, a still picture fades the nodes that did not run."""
        self.diagram, self.replay = diagram, replay
        self._source = None if source is None else files.real_path(source)
        self._idle = set(replay.idle if dims else ())

    @collector_paused()
    def html(self) -> str:
        """Returns an interactive page with the replay. It needs no other file and no network."""
        return page(self.diagram, self.replay)

    @collector_paused()
    def svg(self) -> str:
        """Returns a still picture, in which each group is drawn below the top level."""
        return svg(self.diagram, self._idle)

    def mermaid(self, *, any_size: bool = False) -> str:
        """Returns a Mermaid flowchart.

        Args:
            any_size: Allows a diagram that is past Mermaid's default limits, which otherwise raises `LimitError`.
        """
        return mermaid(self.diagram, self._idle, any_size=any_size)

    def markdown(self, *, any_size: bool = False) -> str:
        """Returns the Mermaid flowchart in a fenced code block.

        Args:
            any_size: Allows a diagram that is past Mermaid's default limits, which otherwise raises `LimitError`.
        """
        return f"```mermaid\n{self.mermaid(any_size=any_size)}```\n"

    def json(self) -> str:
        """Returns the boxes, wires, findings and replay steps as JSON text."""
        return json.dumps(describe(self.diagram, self.replay), indent=2) + "\n"

    def text(self, format: str, *, any_size: bool = False) -> str:
        """Returns the text of a format that is given by name.

        Args:
            format: `"html"`, `"svg"`, `"mermaid"`, `"markdown"` or `"json"`.
            any_size: As for `mermaid`.
        """
        options = {"any_size": any_size} if format in ("mermaid", "markdown") else {}
        return str(getattr(self, format)(**options))

    def save(self, path: StrPath, *, overwrite: bool = False, any_size: bool = False) -> None:
        """Writes the diagram to a file.

        Args:
            path: Where to write. Its ending chooses the format: `.html`, `.svg`, `.mmd` or `.md`.
            overwrite: Allows replacing a file that `save` did not write, or that was edited since.
            any_size: As for `mermaid`.
        """
        format = format_of(path)
        if (old := files.existing_bytes(path)) is not None:
            if self._source and self._source.exists() and self._source.samefile(path):
                raise BridgeError("this is the file being viewed; nothing was written", path=path)
            if old and not overwrite and not ((stamp := stamp_in(old)) and stamp.is_intact):
                raise BridgeError(
                    "a file that `view` did not write, or that was edited since, is already there; nothing was written",
                    path=path,
                    help="choose another path, or to replace it pass overwrite=True (--force on the command line)",
                )
        data = self.text(format, any_size=any_size).encode()
        files.write_bytes(path, stamped(data, source_id(self._source, path), format))

    def page_path(self, file: StrPath) -> Path:
        """Chooses where the page goes when no output is named. It never picks another asset's page.

        That is the working folder or, if Unity would import a file there, the project's root.

        Args:
            file: The file that is viewed, after which the page is named.
        """
        stem, name = Path(file).stem, Path(file).name
        project = Project.find(f"{stem}.html")
        folder = project.root if project and project.asset_path(f"{stem}.html") else Path()
        labels = chain([stem, name], (f"{name}.{number}" for number in count(2)))
        paths = (folder / f"{label}.html" for label in labels)
        if (stamp := _stamp_at(plain := next(paths))) and not self.is_of_another_asset(plain):
            return plain
        while self.is_of_another_asset(longer := next(paths)):
            pass
        # A page keeps its longer name when the plain one comes free.
        return longer if stamp or _stamp_at(longer) else plain

    def is_of_another_asset(self, path: StrPath) -> bool:
        """Whether `view` wrote the file at `path`, and may have drawn some other asset in it."""
        if (stamp := _stamp_at(path)) is None:
            return False
        if stamp.source_id is None:
            return stamp.checksum != zlib.crc32(self.text(format_of(path), any_size=True).encode())
        return stamp.source_id != source_id(self._source, path)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 560px; border: 1px solid #8884; border-radius: 6px"
        source = escape(self.html())
        return f'<iframe title="Diagram" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'

    def __repr__(self) -> str:
        return f"<View {self.diagram.title!r}, {len(self.diagram.boxes)} nodes, {len(self.replay.steps)} steps>"


def format_of(path: StrPath) -> str:
    if (ending := Path(path).suffix.lower()) not in FORMATS:
        raise BridgeError(f"cannot tell the format from the name; end it in {', '.join(FORMATS)}", path=path)
    return FORMATS[ending]


def _stamp_at(path: StrPath) -> Stamp | None:
    return stamp_in(files.read_bytes(path)) if files.is_file(path) else None
