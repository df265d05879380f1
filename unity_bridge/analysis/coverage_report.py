"""What was covered, and how that is told: as text, as JSON and as the viewer's pages."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.analysis.targets import Targets
from unity_bridge.assets.origin import Model
from unity_bridge.structure.targets import Signal, Target
from unity_bridge.structure.wording import count
from unity_bridge.validation.contents import document_of
from unity_bridge.validation.places import Locator

if TYPE_CHECKING:
    from unity_bridge.views.output import View


class Covered(NamedTuple):
    """A target, and how often the runs hit it."""

    id: str
    kind: str
    label: str
    hits: int
    element: str
    outcome: str | None
    line: int
    message: str
    """What to say if it has no hits."""


class _Totals:
    elements: Sequence[Covered]

    @property
    def missed(self) -> list[Covered]:
        return [element for element in self.elements if not element.hits]

    @property
    def total(self) -> int:
        return len(self.elements)

    @property
    def covered(self) -> int:
        return self.total - len(self.missed)

    @property
    def percent(self) -> float:
        """Rounded down to a tenth, so that 100 means all."""
        return 1000 * self.covered // self.total / 10 if self.total else 100.0

    @property
    def summary(self) -> str:
        return f"{self.covered} of {self.total} ({self.percent:g}%)"

    def _totals(self) -> dict[str, Any]:
        return {"covered": self.covered, "total": self.total, "percent": self.percent}


class AssetCoverage(_Totals):
    def __init__(self, model: Model, targets: Targets, signals: Mapping[Signal, int], *, was_run: bool) -> None:
        self.path = None if model.path is None else Path(model.path)
        self.system, self.was_run, self._structure = model.system, was_run, targets.structure
        locator = Locator("", document=document_of(model))
        self.elements = [_covered(each, signals.get(each.signal, 0), locator) for each in targets]

    @property
    def name(self) -> str:
        return files.shortened(self.path, Path.cwd()).as_posix() if self.path else self._structure.title

    @property
    def gaps(self) -> list[Covered]:
        """What was missed, without the outcomes of an element that never ran."""
        idle = {each.id for each in self.missed}
        return [each for each in self.missed if each.outcome is None or each.element not in idle]

    def view(self) -> "View":
        """The asset's diagram, with what was missed dimmed, dashed and tagged."""
        from unity_bridge.views.missed import Gap, view_of_gaps

        gaps = [Gap(each.element, each.message, is_whole=each.outcome is None) for each in self.gaps]
        return view_of_gaps(self._structure, gaps, f"Covered {self.summary}", self.path)

    def __repr__(self) -> str:
        return f"<AssetCoverage {self.name}: {self.summary}>"


class Coverage(_Totals):
    def __init__(
        self,
        assets: Iterable[AssetCoverage],
        *,
        errors: Iterable[BridgeError] = (),
        problems: Iterable[str] = (),
        notes: Iterable[str] = (),
    ) -> None:
        self.assets = list(assets)
        self.elements = [element for asset in self.assets for element in asset.elements]
        self.errors = list(errors)
        """Why an asset could not be read or run. With any, the totals are incomplete."""
        self.problems = list(problems)
        """Each run that threw."""
        self.notes = list(notes)

    def shortfall(self, percent: float | None) -> str | None:
        """A message unless at least `percent` is known to be covered."""
        if percent is not None and self.errors:
            return "coverage is not known, as an asset could not be read or run"
        if percent is None or 100 * self.covered >= percent * self.total:
            return None
        return f"coverage is {self.percent:g}%, which is under the required {percent:g}%"

    def text(self, *, with_errors: bool = True) -> str:
        """What was missed, and then a table. An asset that nothing ran has only its row."""
        run = (asset for asset in self.assets if asset.was_run)
        gaps = [f"{asset.name}:{gap.line}: {gap.message}" for asset in run for gap in asset.gaps]
        rows = [(asset.name, asset, "" if asset.was_run else "  never run") for asset in self.assets]
        table = _table([*rows, (count(len(rows), "asset"), self, "")] if len(rows) != 1 else rows)
        remarks = [*(f"note: {note}" for note in self.notes), *(f"problem: {problem}" for problem in self.problems)]
        remarks += [f"error: {error}" for error in self.errors if with_errors]
        return "\n\n".join("\n".join(lines) for lines in (gaps, table if rows else [], remarks) if lines)

    def to_dict(self) -> dict[str, Any]:
        assets = [
            {"path": each.name, "system": each.system, "run": each.was_run} | each._totals() for each in self.assets
        ]
        named = [(asset.name, asset.elements) for asset in self.assets]
        elements = [each._asdict() | {"path": name} for name, own in named for each in own]
        remarks = {"errors": list(map(str, self.errors)), "problems": self.problems, "notes": self.notes}
        return self._totals() | {"assets": assets, "elements": elements} | remarks

    def save_xml(self, path: StrPath, root: StrPath = ".") -> None:
        """Writes Cobertura XML to `path`, with file names from `root`. It replaces no other kind of file."""
        from unity_bridge.analysis.cobertura import save

        save(self, path, root)

    def save_html(self, folder: StrPath) -> Path:
        """Writes a page for each asset into `folder`, and gives the path of their index."""
        from unity_bridge.analysis.coverage_pages import save

        return save(self, Path(folder))

    def __repr__(self) -> str:
        return f"<Coverage of {count(len(self.assets), 'asset')}: {self.summary}>"


def _covered(target: Target, hits: int, locator: Locator) -> Covered:
    line, message = locator.position(target.place)[0], f"{target.name} {target.never}"
    return Covered(target.id, target.kind, target.label, hits, target.element, target.outcome, line, message)


def _table(rows: Sequence[tuple[str, _Totals, str]]) -> list[str]:
    width, digits = max(len(name) for name, _, _ in rows), len(str(rows[-1][1].total))
    return [
        f"{name:{width}}  {totals.covered:{digits}} of {totals.total:{digits}}  {totals.percent:5.1f}%{remark}"
        for name, totals, remark in rows
    ]
