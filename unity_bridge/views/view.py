"""`view`: a model as a page, a picture or Mermaid."""

import json
import zlib
from collections import deque
from collections.abc import Iterable, Mapping
from html import escape
from itertools import chain, count
from pathlib import Path
from typing import Any, Unpack

from pyruntime.allocation import collector_paused
from pyruntime.errors import BridgeError, LimitError, StrPath
from pyruntime.running import Scenario
from pyruntime.schema import MissingScriptError, MissingScripts
from unity_bridge import files
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import Project
from unity_bridge.runner import GivenScenario, RunOptions, as_scenario, play, runnable
from unity_bridge.runner.scenes import SceneTrace
from unity_bridge.storage.scenes import LoadedScene
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.looks import Look
from unity_bridge.structure.rules.findings import Diagnostic
from unity_bridge.structure.wording import paths_around
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation.check import check_loaded, check_model
from unity_bridge.views.diagram import Box, Diagram
from unity_bridge.views.drawing.mermaid import mermaid
from unity_bridge.views.drawing.page import describe, page
from unity_bridge.views.drawing.svg import svg
from unity_bridge.views.layout import unstack
from unity_bridge.views.replay import Replay
from unity_bridge.views.show import state_of
from unity_bridge.views.stamps import Stamp, source_id, stamp_in, stamped

FORMATS = {".html": "html", ".svg": "svg", ".mmd": "mermaid", ".md": "markdown"}


class View:
    """A model's diagram as it was when `view` was called. In a notebook it shows as the interactive page."""

    def __init__(self, diagram: Diagram, replay: Replay, source: StrPath | None, *, dims: bool) -> None:
        self.diagram, self.replay = diagram, replay
        self._source = None if source is None else files.real_path(source)
        self._idle = set(replay.idle if dims else ())

    @collector_paused()
    def html(self) -> str:
        return page(self.diagram, self.replay)

    @collector_paused()
    def svg(self) -> str:
        return svg(self.diagram, self._idle)

    def mermaid(self, *, any_size: bool = False) -> str:
        """Refuses a diagram that is past Mermaid's default limits, unless `any_size`."""
        return mermaid(self.diagram, self._idle, any_size=any_size)

    def markdown(self, *, any_size: bool = False) -> str:
        return f"```mermaid\n{self.mermaid(any_size=any_size)}```\n"

    def json(self) -> str:
        return json.dumps(describe(self.diagram, self.replay), indent=2) + "\n"

    def text(self, format: str, *, any_size: bool = False) -> str:
        options = {"any_size": any_size} if format in ("mermaid", "markdown") else {}
        return str(getattr(self, format)(**options))

    def save(self, path: StrPath, *, overwrite: bool = False, any_size: bool = False) -> None:
        """Writes the format that the ending implies.

        A file that `save` wrote, and that no one has edited since, is replaced. Any other needs `overwrite`.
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
        """A path that holds no other asset's page, in the working folder or, if Unity imports that, the project's."""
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
        """Whether `view` wrote the file, and may have drawn some other asset in it."""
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


def view(
    subject: Model | UnityFile | LoadedScene | StrPath,
    scenario: GivenScenario = None,
    *,
    run: bool = True,
    findings: Iterable[Diagnostic] | None = None,
    missing_scripts: MissingScripts = "error",
    **options: Unpack[RunOptions],
) -> View:
    """Draws a model, a scene, a prefab or a file, marks its findings and, unless `run` is false, records a run.

    Takes the options of `unity_bridge.run`. A model that cannot be run is drawn all the same, with a notice.
    """
    loaded, scenario = runnable(subject, csharp=options.get("csharp", False)), as_scenario(scenario)
    with paths_around(loaded.path):
        diagram, drawn = _draw(loaded)
        for scope, (model, _) in drawn.items() if findings is None else ():
            diagram.mark(findings_of(model, is_unedited=model is not subject), scope)
        diagram.mark(findings or ())
        replay, is_steered = Replay(diagram), has_inputs(scenario, options)
        trace, stop = None, None
        try:
            if run:
                with collector_paused():
                    trace, steps = play(loaded, scenario, missing_scripts, options)
                    next(steps, None)
                deque(steps, maxlen=0)
        except BridgeError as error:
            if is_steered and not isinstance(error, MissingScriptError | LimitError):
                raise error.at(loaded.path) from None  # The caller's mistake, not the asset's.
            stop = error
        traces = (
            {f"{name}: ": own for name, own in trace.components.items()}
            if isinstance(trace, SceneTrace)
            else {"": trace}
        )
        runs = {
            scope: system_of(model).narrator(model, structure, own, False)
            for scope, (model, structure) in drawn.items()
            if (own := traces.get(scope))
        }
        replay.add_runs(runs, has_ended=stop is None)
    if stop:
        lead = "The run was stopped" if replay.steps else "This cannot be run"
        diagram.notices.append(f"{lead}: {stop.message}." + (f"\nHelp: {stop.help}." if stop.help else ""))
    return View(diagram, replay, loaded.path, dims=is_steered)


@collector_paused()
def _draw(loaded: Model | LoadedScene) -> tuple[Diagram, dict[str, tuple[Model, Structure]]]:
    """The diagram, and each asset in it by its scope. A scene has a box for each component, which opens."""
    if not isinstance(loaded, LoadedScene):
        structure = system_of(loaded).structure(loaded)
        return Diagram.of(structure), {"": (loaded, structure)}
    diagram, drawn = Diagram(Path(loaded.path or "").stem, "Scene"), {}
    sheet = diagram.add_sheet(diagram.title, "right")
    for name, component in loaded.named_components().items():
        lines = [f"{component.type.name} {loaded.asset_name(component) or ''}", *state_of(component)]
        look = Look(name, component.type.name, style="group" if component.asset else "empty", shape="card", lines=lines)
        box = diagram.add_box(sheet, Box(look))
        if component.asset:
            model = loaded.model(component)
            drawn[f"{name}: "] = model, (structure := system_of(model).structure(model))
            diagram.add(structure, f"{name}: ", box)
    unstack(sheet.boxes)
    return diagram, drawn


def findings_of(model: Model, *, is_unedited: bool) -> list[Diagnostic]:
    """The rules for files apply only while the model is what its file holds. A pipe cannot be read a second time."""
    if is_unedited and model.path and Path(model.path).is_file():
        return check_loaded(model, model.path)
    return check_model(model, notes=True)


def has_inputs(scenario: Scenario | None, options: Mapping[str, Any]) -> bool:
    """Whether the caller has a particular run in mind. Only then does a still picture dim what did not run."""
    return bool(scenario or options.get("stubs") or options.get("csharp")) or options.get("seed") is not None


def format_of(path: StrPath) -> str:
    if (ending := Path(path).suffix.lower()) not in FORMATS:
        raise BridgeError(f"cannot tell the format from the name; end it in {', '.join(FORMATS)}", path=path)
    return FORMATS[ending]


def _stamp_at(path: StrPath) -> Stamp | None:
    return stamp_in(files.read_bytes(path)) if files.is_file(path) else None
