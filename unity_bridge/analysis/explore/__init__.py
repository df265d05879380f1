"""`explore`: what the game could make an asset do."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from pyruntime.errors import BridgeError, StrPath
from pyruntime.schema import MissingScripts
from unity_bridge import files
from unity_bridge.analysis.explore.asset import Question, as_list, explore_model
from unity_bridge.analysis.explore.budget import SECONDS, Budget, Progress
from unity_bridge.analysis.explore.never_rules import Predicate
from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.analysis.explore.suite import write_suites
from unity_bridge.assets.origin import Model
from unity_bridge.storage.io import load
from unity_bridge.validation.behaviour_files import load_if_model
from unity_bridge.validation.discovery import without_metas

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Options(TypedDict, total=False):
    """The keywords of `explore`, for its overloads."""

    fixed: str | Iterable[str]
    final: str | Iterable[str]
    never: str | Predicate | Iterable[str | Predicate] | None
    exclude: str | Iterable[str]
    write: StrPath | None
    budget: float
    missing_scripts: MissingScripts
    jobs: int | None
    executor: "Executor | None"
    progress: Progress | None


@overload
def explore(subject: Model, **options: Unpack[Options]) -> Exploration: ...
@overload
def explore(subject: list[Any] | tuple[StrPath, ...], **options: Unpack[Options]) -> list[Exploration]: ...
@overload
def explore(subject: StrPath, **options: Unpack[Options]) -> Any: ...
def explore(
    subject: Model | StrPath | Sequence[StrPath],
    *,
    fixed: str | Iterable[str] = (),
    final: str | Iterable[str] = (),
    never: str | Predicate | Iterable[str | Predicate] | None = (),
    exclude: str | Iterable[str] = (),
    write: StrPath | None = None,
    budget: float = SECONDS,
    missing_scripts: MissingScripts = "error",
    jobs: int | None = 1,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> Any:
    """Finds what a game could make an asset do: what is reachable, what is not, and where it throws or hangs.

    Args:
        subject: A model, a file, a folder, or a list of files and folders.
        fixed: The variables that the game never sets.
        final: The states that are meant to have no way out.
        never: Rules that no run should make true: text such as "Dead and hp > 0", or functions. A function gets the
            variables by name, and the active states as `.active`.
        exclude: Patterns for the files and folders to leave out of a folder or a list.
        write: A folder in which to save scenarios that together cover all that is reached.
        budget: The seconds for one asset, and again for each rule.
        missing_scripts: With "null", a script without a Python class loads as Unity loads a script that is gone.
        jobs: The most processes to use for several assets. None means one for each core.
        executor: A `concurrent.futures.Executor` to use for several assets, in place of `jobs`.
        progress: Called with the number done and the total: of elements for one asset, and of files for several.

    Returns:
        An `Exploration` for a model or a file, and a list of them for a folder or a list.
    """
    seconds = Budget(budget).seconds  # Refuses a bad budget before any file is read.
    question = Question(as_list(fixed), as_list(final), as_list(never), seconds, missing_scripts, write is not None)
    if isinstance(subject, str | os.PathLike):
        (subject,) = without_metas(subject)
    if isinstance(subject, list | tuple) or (isinstance(subject, str | os.PathLike) and files.is_folder(subject)):
        from unity_bridge.analysis.explore.folders import explore_paths
        from unity_bridge.validation.settings import Globs

        paths, excluded = without_metas(subject), Globs.of(as_list(exclude))
        explorations = explore_paths(paths, excluded.match, question, executor, jobs, progress)
        if write is not None:
            write_suites(write, explorations, [_place_among(each.path or "", paths) for each in explorations])
        return explorations
    model: Any = (load_if_model(subject) or load(subject)) if isinstance(subject, str | os.PathLike) else subject
    try:
        exploration = explore_model(model, question, progress)
    except BridgeError as error:
        raise error.at(getattr(model, "path", None)) from None
    if write is not None:
        name = Path(model.path).name if model.path else f"{files.portable(getattr(model, 'name', '') or 'Asset')}.asset"
        write_suites(write, [exploration], [Path(name)])
    return exploration


def _place_among(path: str, tops: Sequence[StrPath]) -> Path:
    """The asset's path from the folder that it was found in."""
    asset = files.absolute(path)
    return next((asset.relative_to(top) for top in map(files.absolute, tops) if top in asset.parents), Path(asset.name))
