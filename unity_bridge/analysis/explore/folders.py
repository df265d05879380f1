"""Explores every asset under some paths, in any `Executor`."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial

from pyruntime.errors import BridgeError, StrPath
from pyruntime.registry import Scope, active_scopes, using
from unity_bridge.analysis.explore.asset import Question, explore_model
from unity_bridge.analysis.explore.budget import Progress
from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.assets import plugins
from unity_bridge.assets.reader import NotAModelError
from unity_bridge.storage.io import load
from unity_bridge.unityyaml import BinaryAssetError
from unity_bridge.validation.discovery import discover, may_be_a_model


class _Job:
    """What a worker needs in order to give the same results as the caller would."""

    def __init__(self, question: Question) -> None:
        self.question, self.modules = question, tuple(plugins.imported)
        self.scopes: tuple[Scope, ...] = active_scopes.get()

    def __getstate__(self) -> dict[str, object]:
        """Another process has scopes of its own, and imports the modules again."""
        return vars(self) | {"scopes": ()}


def explore_paths(
    paths: Sequence[StrPath], question: Question, executor: Executor | None, progress: Progress | None
) -> list[Exploration]:
    found = [each for each in discover(paths, lambda path: False).items() if each[1] or may_be_a_model(each[0])]
    outcomes: Iterator[tuple[Exploration | None, set[object]]]
    outcomes = (executor.map if executor else map)(partial(_explore_file, _Job(question)), found)
    explorations, used = [], set[object]()
    for done, (exploration, names) in enumerate(outcomes, 1):
        explorations += [exploration] if exploration else []
        used |= names
        if progress:
            progress(done, len(found))
    if not explorations:
        raise BridgeError("there is nothing to explore: no graph, state machine, tree or dialog was found")
    if not any(each.error for each in explorations):
        for kind, names_given in (("variable", question.fixed), ("state", question.final)):
            for name in (name for name in names_given if (kind, name) not in used):
                raise BridgeError(f"no asset has a {kind} {name!r}")
        for rule in (rule for number, rule in enumerate(question.never) if ("rule", number) not in used):
            raise BridgeError(f"no asset has all the states and variables of the rule {rule!r}")
    return explorations


def _explore_file(job: _Job, found: tuple[str, bool]) -> tuple[Exploration | None, set[object]]:
    (path, is_named), used = found, set[object]()
    try:
        with using(*(job.scopes or active_scopes.get())), plugins.user_errors_located():
            for source in job.modules:
                if source not in plugins.imported:
                    plugins.import_tasks(source)
            return explore_model(load(path), job.question, used=used), used
    except BridgeError as error:
        is_another_kind = isinstance(error, NotAModelError | BinaryAssetError) and not is_named
        plain = BridgeError(error.message, path=error.path or path, line=error.line, help=error.help)
        return None if is_another_kind else Exploration(path, error=plain), used
