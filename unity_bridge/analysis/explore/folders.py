"""Explores every asset under some paths, in this process, in several, or in the caller's executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial

from pyruntime.errors import BridgeError, StrPath
from unity_bridge.analysis.explore.asset import Question, explore_model
from unity_bridge.analysis.explore.budget import Progress
from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.assets.plugins import user_errors_located
from unity_bridge.storage.io import load
from unity_bridge.validation.behaviour_files import load_if_model
from unity_bridge.validation.discovery import discover_models
from unity_bridge.validation.processes import UserCode, core_count, map_in_processes


def explore_paths(
    paths: Sequence[StrPath],
    excludes: Callable[[str], bool],
    question: Question,
    executor: Executor | None,
    jobs: int | None,
    progress: Progress | None,
) -> list[Exploration]:
    found = list(discover_models(paths, excludes).items())
    explore_one = partial(_explore_file, UserCode.current(), question)
    if executor is None and (processes := min(jobs or core_count(), len(found))) > 1:
        outcomes = map_in_processes(explore_one, found, processes)
    else:
        outcomes = (outcome for outcome in (executor.map if executor else map)(explore_one, found))
    explorations, used = [], set[object]()
    with closing(outcomes):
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


def _explore_file(
    code: UserCode, question: Question, found: tuple[str, bool]
) -> tuple[Exploration | None, set[object]]:
    """Also gives the names and rules of the question that apply to this asset."""
    (path, is_named), used = found, set[object]()
    with code.loaded():
        try:
            with user_errors_located():
                model = load_if_model(path) or (load(path) if is_named else None)  # `load` says why it is no model.
                return explore_model(model, question, used=used) if model else None, used
        except BridgeError as error:
            plain = BridgeError(error.message, path=error.path or path, line=error.line, help=error.help)
            return Exploration(path, error=plain), used
