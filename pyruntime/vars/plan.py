"""What the plans of the four Unity systems share."""

from abc import abstractmethod
from collections.abc import Collection, Container
from typing import Any, ClassVar, Generic, Self, TypeVar

from pyruntime.allocation import collector_paused
from pyruntime.dotnet import DotNetException
from pyruntime.running import BasePlan, Scenario
from pyruntime.running.agent import TraceT
from pyruntime.running.cues import InputName
from pyruntime.running.observing import sink_for
from pyruntime.running.plan import AgentT, OtherFiles
from pyruntime.schema import MissingScripts, Serialized, Stubs, snapshot
from pyruntime.schema.copies import flattened, unflattened
from pyruntime.vars.model import ILayer
from pyruntime.vars.scenario import VariableReader

LayerT = TypeVar("LayerT", bound=ILayer)


class LayerPlan(BasePlan[AgentT, TraceT], Generic[LayerT, AgentT, TraceT]):
    """Works from a snapshot of the asset. A subclass compiles that, and makes agents and traces."""

    _reader: ClassVar[type[VariableReader]]
    _nulls_gone_files: ClassVar[bool] = True
    _pickled: ClassVar[tuple[str, ...]] = ("_other_files",)
    """The attributes that do not follow from the snapshot."""

    @collector_paused()
    def __init__(
        self,
        model: LayerT,
        *,
        missing_scripts: MissingScripts = "error",
        stubs: Stubs | None = None,
        other_files: OtherFiles | None = None,
    ) -> None:
        """Prepares a model for any number of agents.

        Args:
            model: The asset to run. Later edits to it do not reach the plan.
            missing_scripts: "error" refuses a script with no Python class and no stub, and "null" loads it as null.
            stubs: What to do in place of a class, keyed by the class, its name, a script GUID or a node's title.
            other_files: Looks up the prefabs and clips that the asset refers to. `run` passes the asset's project.
        """
        is_gone = other_files.is_gone if other_files and self._nulls_gone_files else None
        self._other_files, self._sink = other_files, sink_for(model)
        self._build(snapshot(model, self._stub_for, missing_scripts, stubs, is_gone))

    @staticmethod
    @abstractmethod
    def _stub_for(original: Serialized, behaviour: Any) -> Serialized | None: ...

    @abstractmethod
    def _compile(self, model: LayerT) -> None:
        """Raises what the C# throws as it builds."""

    def _build(self, model: LayerT) -> None:
        self._model, self.notes = model, model.run_notes
        variables = model.bound_variables().items()
        self._types = {name: value.type for name, value in variables}
        self._variable_ids = {name: value.element_id for name, value in variables}
        try:
            self._compile(model)
        except DotNetException as thrown:
            self._failure = thrown

    def _read(self, scenario: Scenario, foreign: Container[InputName]) -> VariableReader:
        return self._reader(scenario, foreign, self._types)

    def _variable_names(self) -> Collection[str]:
        return self._types

    def __reduce__(self) -> tuple[Any, ...]:
        """Compiled conditions and links are closures, so the other side compiles the snapshot again."""
        options = {name: getattr(self, name) for name in self._pickled}
        return self._unpickle, (flattened(self._model.objects()), options)

    @classmethod
    def _unpickle(cls, model: Any, options: dict[str, Any]) -> Self:
        plan = object.__new__(cls)
        vars(plan).update(options)
        plan._build(unflattened(model))
        return plan
