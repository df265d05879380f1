"""`diff --behaviour --rev`: compares the behaviour of each asset that differs between two revisions."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge.analysis.explore.asset import check_names, variable_types
from unity_bridge.analysis.explore.behaviour import BehaviourDiff, diff_behaviour
from unity_bridge.analysis.explore.report import behaviour_report
from unity_bridge.changes.revisions import diff_revision


class AssetBehaviour(NamedTuple):
    path: str
    verdict: str
    """That of the `result`. Without one it is "added" or "removed", or "unknown" if there is an `error`."""
    result: BehaviourDiff | None = None
    error: BridgeError | None = None

    def report(self) -> str:
        return behaviour_report(self.result) if self.result else f"The asset was {self.verdict}."

    def to_dict(self) -> dict[str, Any]:
        result = self.result or BehaviourDiff("unknown", reason=self.error.message if self.error else None)
        return {"path": self.path, **result.to_dict(), "verdict": self.verdict}


def diff_revision_behaviour(
    revision: str, paths: Sequence[StrPath], fixed: Sequence[str], budget: float
) -> Iterator[AssetBehaviour]:
    """The budget is for each asset. A fixed variable must be in at least one of those that are compared."""
    all_variables: set[str] = set()
    for file in diff_revision(revision, paths):
        try:
            if file.error:
                raise file.error
            old, new = file.load_models()
            if old and new:
                all_variables |= (variables := {*variable_types(old), *variable_types(new)})
                result = diff_behaviour(old, new, fixed=variables.intersection(fixed), budget=budget)
                yield AssetBehaviour(file.path, result.verdict, result)
            elif old or new:
                yield AssetBehaviour(file.path, "added" if new else "removed")
        except BridgeError as error:
            yield AssetBehaviour(file.path, "unknown", error=error.at(file.path))
    check_names("variable", fixed if all_variables else (), all_variables)
