"""`explore`: what the game could make an asset do."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from pyruntime.errors import BridgeError, StrPath
from pyruntime.running import check_keys
from pyruntime.schema import MissingScripts
from unity_bridge import files
from unity_bridge.analysis.explore.asset import Question, as_list, explore_model
from unity_bridge.analysis.explore.budget import SECONDS, Budget, Progress
from unity_bridge.analysis.explore.never import Predicate
from unity_bridge.analysis.explore.results import Exploration
from unity_bridge.analysis.explore.suite import write_suites
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import absolute
from unity_bridge.storage.io import load

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Options(TypedDict, total=False):
    """The keywords of `explore`."""

    fixed: str | Iterable[str]
    """The variables that the game never sets."""
    final: str | Iterable[str]
    """The states that are meant to have no way out."""
    never: str | Predicate | Iterable[str | Predicate] | None
    write: StrPath | None
    """A folder for scenarios that together cover all that is reached."""
    budget: float
    """The seconds for one asset, and again for each rule."""
    missing_scripts: MissingScripts
    executor: "Executor | None"
    progress: Progress | None


@overload
def explore(subject: Model, **options: Unpack[Options]) -> Exploration: ...
@overload
def explore(subject: list[Any] | tuple[StrPath, ...], **options: Unpack[Options]) -> list[Exploration]: ...
@overload
def explore(subject: StrPath, **options: Unpack[Options]) -> Any: ...
def explore(subject: Model | StrPath | Sequence[StrPath], **options: Unpack[Options]) -> Any:
    """Gives an `Exploration` of a model or a file. For a folder or a list of paths, gives a list of them."""
    check_keys(options, Options.__annotations__, "explore")
    folder, progress = options.get("write"), options.get("progress")
    question = Question(
        as_list(options.get("fixed")),
        as_list(options.get("final")),
        as_list(options.get("never")),
        Budget(options.get("budget", SECONDS)).seconds,
        options.get("missing_scripts", "error"),
        wants_suite=folder is not None,
    )
    if isinstance(subject, list | tuple) or (isinstance(subject, str | os.PathLike) and files.is_folder(subject)):
        from unity_bridge.analysis.explore.folders import explore_paths

        paths = files.listed(subject)
        explorations = explore_paths(paths, question, options.get("executor"), progress)
        if folder is not None:
            write_suites(folder, explorations, [_place_among(each.path or "", paths) for each in explorations])
        return explorations
    model: Any = load(subject) if isinstance(subject, str | os.PathLike) else subject
    try:
        exploration = explore_model(model, question, progress)
    except BridgeError as error:
        raise error.at(getattr(model, "path", None)) from None
    if folder is not None:
        name = Path(model.path).name if model.path else f"{files.portable(getattr(model, 'name', '') or 'Asset')}.asset"
        write_suites(folder, [exploration], [Path(name)])
    return exploration


def _place_among(path: str, tops: Sequence[StrPath]) -> Path:
    """Its path from the folder that it was found in."""
    asset = absolute(path)
    return next((asset.relative_to(top) for top in map(absolute, tops) if top in asset.parents), Path(asset.name))
