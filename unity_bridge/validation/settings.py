"""Which files and rules count. The nearest config file wins, and a caller's options beat it."""

import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.config import CONFIG_NAME, config_table, strings
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.structure.rules.findings import Severity
from unity_bridge.validation.catalogue import matching, selects

_WILDCARDS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Selection(NamedTuple):
    """The rules for one file, by name or by the start of a code."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    notes: bool = False

    def includes(self, rule: Rule) -> bool:
        """Whether the rule runs. The more exact selector wins, so one rule can be picked out of an ignored family."""
        chosen = _exactness(self.select, rule) if self.select else 1
        return chosen > _exactness(self.ignore, rule)

    def shows(self, rule: Rule, severity: Severity | None) -> bool:
        """Whether a finding is reported. A rule that is selected by its name or whole code shows its notes too."""
        is_named = rule.code in self.select or rule.name in self.select
        return is_named or (not rule.by_name_only and (severity != Severity.NOTE or self.notes))


class Globs(NamedTuple):
    """A pattern with a slash starts at `base`; one without matches a name at any depth. A folder covers its files."""

    base: Path
    patterns: tuple[str, ...] = ()

    @classmethod
    def of(cls, patterns: str | Sequence[str], base: Path | None = None) -> "Globs":
        """One pattern or several, which by default start at the working folder."""
        return cls(base or Path.cwd(), (patterns,) if isinstance(patterns, str) else tuple(patterns))

    def match(self, path: str) -> bool:
        if not self.patterns:
            return False
        whole = files.absolute(path)
        from_root, from_base = (
            files.portable(place.as_posix()) for place in (whole, files.shortened(whole, self.base))
        )
        return any(_glob(each).match(from_root if _is_absolute(each) else from_base) for each in self.patterns)


class Config(NamedTuple):
    selection: Selection = Selection()
    exclude: Globs = Globs(Path())
    per_path_ignores: Sequence[tuple[Globs, tuple[str, ...]]] = ()
    baseline: Path | None = None


class Settings:
    def __init__(self, given: Selection, exclude: Sequence[str] = (), config: StrPath | None = None) -> None:
        _check_selectors(*given.select, *given.ignore)
        self._given, self._exclude = given, Globs.of(exclude)
        self._named = None if config is None else read_config(files.absolute(config))
        self._by_folder: dict[str, Config] = {}

    def config_for(self, path: str) -> Config:
        folder = os.path.dirname(path)  # noqa: PTH120 - making a Path costs more than the call
        if folder not in self._by_folder:
            self._by_folder[folder] = self._named or self._nearest(files.absolute(folder))
        return self._by_folder[folder]

    def baselines(self) -> list[Path]:
        """The baselines of the configs that have been asked for so far."""
        return sorted({config.baseline for config in self._by_folder.values() if config.baseline})

    def excludes(self, path: str) -> bool:
        return self._exclude.match(path) or self.config_for(path).exclude.match(path)

    def selection_for(self, path: str) -> Selection:
        config, given = self.config_for(path), self._given
        general = config.selection._replace(select=given.select, ignore=()) if given.select else config.selection
        here = [selector for globs, ignored in config.per_path_ignores if globs.match(path) for selector in ignored]
        by_code = [rule.code for selector in here for rule in matching(selector)]
        return Selection(general.select, (*general.ignore, *given.ignore, *by_code), general.notes or given.notes)

    def _nearest(self, folder: Path) -> Config:
        if files.is_file(folder / CONFIG_NAME):
            return read_config(folder / CONFIG_NAME)
        return Config() if folder == folder.parent else self.config_for(str(folder))


def read_config(path: Path) -> Config:
    with config_table(path, "validate") as table:
        per_path = table.get("per-path-ignores", {})
        selection = Selection(strings(table, "select"), strings(table, "ignore"), table.get("notes", False))
        ignores = [(Globs(path.parent, (pattern,)), strings(per_path, pattern)) for pattern in per_path]
        _check_selectors(*selection.select, *selection.ignore, *(name for _, names in ignores for name in names))
        baseline = path.parent / table["baseline"] if "baseline" in table else None
        return Config(selection, Globs(path.parent, strings(table, "exclude")), ignores, baseline)


def _check_selectors(*selectors: str) -> None:
    for selector in selectors:
        matching(selector)


def _exactness(selectors: tuple[str, ...], rule: Rule) -> int:
    """How exactly the best of the selectors names the rule, or 0 if none fits."""
    spelled_out = (rule.code if selector == rule.name else selector for selector in selectors)
    return max((1 if entry == "ALL" else 1 + len(entry) for entry in spelled_out if selects(entry, rule)), default=0)


@cache
def _is_absolute(pattern: str) -> bool:
    return Path(pattern).is_absolute()


@cache
def _glob(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern. It ignores case on every system, so that a team's machines agree."""
    pattern = files.portable(pattern).replace("\\", "/").rstrip("/")
    pieces = re.split(r"(\*\*/|\*\*?|\?)", pattern.removeprefix("./") if "/" in pattern else f"**/{pattern}")
    return re.compile("".join(_WILDCARDS.get(piece, re.escape(piece)) for piece in pieces) + "(/|$)", re.IGNORECASE)
