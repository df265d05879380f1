"""A model, compiled once for any number of agents."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any, ClassVar, Generic, Protocol, Self, TypedDict, TypeVar, Unpack

from pyruntime.dotnet import DotNetException
from pyruntime.errors import BridgeError
from pyruntime.randomness import ReplayedDraws
from pyruntime.running.agent import Agent, AgentOptions, TraceT
from pyruntime.running.cues import Command, InputName, ScenarioReader
from pyruntime.running.observing import Sink, Tap
from pyruntime.running.scenario import Scenario, blame, error_location
from pyruntime.running.trace import Trace
from pyruntime.schema import AssetRef, MissingScriptError, MissingScripts, Stubs
from pyruntime.schema.snapshot import check_stand_ins

AgentT = TypeVar("AgentT", bound=Agent[Any])


class OtherFiles(Protocol):
    """The project around an asset."""

    def path_of(self, guid: str) -> str | None: ...

    def is_gone(self, reference: AssetRef) -> bool | None: ...


class PlanOptions(TypedDict, total=False):
    missing_scripts: MissingScripts
    stubs: Stubs | None
    other_files: OtherFiles | None


class BasePlan(ABC, Generic[AgentT, TraceT]):
    """A plan is immutable. Later edits to the model do not reach it, threads can share it, and it can be pickled."""

    _reader: ClassVar[type[ScenarioReader]]
    _thrown: ClassVar[tuple[type[Exception], ...]] = (DotNetException,)
    """What the original runtime throws, which ends a trace."""

    _failure: Exception | None = None
    """What the original runtime throws while it builds this model."""
    _sink: Sink | None = None
    """Set for a plan that was made while coverage was measured."""
    _scenario_stubs: Stubs | None = None

    @abstractmethod
    def __init__(self, model: Any, **options: Unpack[PlanOptions]) -> None: ...

    @classmethod
    def for_scenario(
        cls, model: Any, scenario: Scenario, foreign_stubs: Container[object] = (), **options: Unpack[PlanOptions]
    ) -> Self:
        """Makes the plan for a scenario: with its stubs and, in a Behavior3 project, of the tree that it names.

        Args:
            model: The model to run.
            scenario: The scenario, as a mapping.
            foreign_stubs: The keys of stubs to leave out, because they are for other assets of a scene.
            **options: As for `Plan`. A stub that is given here overrides the scenario's.
        """
        given, written = options.get("stubs"), scenario.get("stubs")
        stubs = {key: stub for key, stub in merged_stubs(scenario, given).items() if key not in foreign_stubs}
        options["stubs"] = stubs
        try:
            plan = cls._for_scenario(model, scenario, options)
        except BridgeError as error:
            own = [key for key in stubs if key not in (given or ())]
            if (key := cls._stub_at_fault(error, own, model, scenario, options)) is not None:
                blame(error, scenario, "stubs", key)
            raise
        plan._scenario_stubs = written
        return plan

    @classmethod
    def _for_scenario(cls, model: Any, scenario: Scenario, options: PlanOptions) -> Self:
        return cls(model, **options)

    @classmethod
    def _stub_at_fault(
        cls, error: BridgeError, keys: Sequence[str], model: Any, scenario: Scenario, options: PlanOptions
    ) -> str | None:
        """Finds the stub that caused an error, by leaving the stubs out one after another until the error goes."""
        if not keys or error.line or isinstance(error, MissingScriptError):
            return None
        stubs = dict(options.get("stubs") or {})
        for key in keys:
            del stubs[key]
            try:
                cls._for_scenario(model, scenario, {**options, "stubs": stubs})
            except BridgeError as other:
                if other.message == error.message:
                    continue
            return key
        return None

    def create(self, variables: Mapping[str, Any] | None = None, **options: Unpack[AgentOptions]) -> AgentT:
        """Makes an agent that has yet to start. Raises what the original runtime throws as it builds.

        Args:
            variables: Starting values, by name.
            seed: The seed of the agent's random numbers.
            random: A `RandomSource` to use in place of a seed.
            host: The object that stands for the game.
            blackboard: The memory that your Python classes share. By default the agent gets a new one.
            max_calls: The limit on handler calls in one step.
            listener: A function of `(kind, subject)` that hears `start`, `end`, `changed` and `value` events.
        """
        return self._create(None, variables, options)

    def record(self, variables: Mapping[str, Any] | None = None, **options: Unpack[AgentOptions]) -> AgentT:
        """Makes an agent that keeps a `trace` of every step. `variables` and `options` are as for `create`."""
        return self._create(self._new_trace(options), variables, options)

    def run(self, inputs: Scenario | Sequence[Any] | None = None, **options: Unpack[AgentOptions]) -> TraceT:
        """Runs a new agent, and returns its trace. What the original runtime throws is in `trace.error`.

        Args:
            inputs: A scenario, a list of its steps, or just the starting values of variables.
            **options: As for `create`.
        """
        if isinstance(inputs, Sequence):
            inputs = {"scenario": inputs}
        elif not self._is_scenario(inputs := inputs or {}):
            inputs = {"set": inputs}
        trace, steps = self.play(inputs, **options)
        for _ in steps:
            pass
        return trace

    def play(
        self, scenario: Scenario, foreign: Container[InputName] = (), **options: Unpack[AgentOptions]
    ) -> tuple[TraceT, Iterator[None]]:
        """Returns a trace, and an iterator that fills it: first with the set-up, and then a step at a time.

        Args:
            scenario: The scenario, as a mapping.
            foreign: The inputs to pass over, because they are for other assets of a scene.
            **options: As for `create`.
        """
        reader = self._read(scenario, foreign)
        if scenario.get("stubs") and scenario["stubs"] != self._scenario_stubs:
            note = "the scenario's `stubs` were not used: only `run`, or `Plan.for_scenario`, sets them up"
            reader.notes[note] = None
        if (draws := scenario.get("draws")) is not None and not options.get("random"):
            with error_location(scenario, "draws"):
                options["random"] = ReplayedDraws(draws)
        options = self._options_from(reader, options)
        trace = self._new_trace(options)
        steps = self._steps(reader, trace, options)
        return trace, _observed(steps, trace, self._sink) if self._sink else steps

    @classmethod
    def verbs(cls) -> Sequence[str]:
        """The words with which the sentences of its scenarios can start."""
        return cls._reader.verbs

    def input_names(self) -> set[InputName]:
        """All that a scenario can name in this asset."""
        kinds = {"key": self._reader.keys, "call": self._reader.verbs, "variable": self._variable_names()}
        return {(kind, name) for kind, names in kinds.items() for name in names}

    @abstractmethod
    def _new_trace(self, options: AgentOptions) -> TraceT: ...

    @abstractmethod
    def _new_agent(self, trace: TraceT | None, options: AgentOptions) -> AgentT: ...

    def _read(self, scenario: Scenario, foreign: Container[InputName]) -> ScenarioReader:
        return self._reader(scenario, foreign)

    def _variable_names(self) -> Collection[str]:
        return ()

    def _options_from(self, reader: Any, options: AgentOptions) -> AgentOptions:
        """The options, with what the scenario adds to them."""
        return options

    def _is_scenario(self, inputs: Mapping[str, Any]) -> bool:
        return any(
            key in inputs and key not in self._variable_names()
            for key in ("scenario", "set", "stubs", *self._reader.keys)
        )

    def _create(self, trace: TraceT | None, variables: Mapping[str, Any] | None, options: AgentOptions) -> AgentT:
        if self._sink:
            options = {**options, "listener": Tap(self._sink, self._new_trace(options), options.get("listener"))}
        agent = self._built_agent(trace, options)
        for name, value in (variables or {}).items():
            agent[name] = value
        return agent

    def _built_agent(self, trace: TraceT | None, options: AgentOptions) -> AgentT:
        if self._failure:
            raise copy(self._failure)
        return self._new_agent(trace, options)

    def _steps(self, reader: ScenarioReader, trace: TraceT, options: AgentOptions) -> Iterator[None]:
        agent = None
        try:
            agent = self._built_agent(trace, options)
            with _errors_placed(agent, reader):
                self._begin(agent, reader)
                yield
                yield from self._advance(agent, reader, options)
        except self._thrown as thrown:
            phase = "create" if agent is None else "update" if agent.started else "start"
            trace.end_with(thrown, phase, agent.frame if agent else -1)
        except BridgeError as error:
            reader.locate(error)
            raise
        trace.notes += reader.notes

    def _begin(self, agent: AgentT, reader: Any) -> None:
        """Does what comes before the first frame."""
        perform(agent, reader.before_start)

    def _advance(self, agent: AgentT, reader: Any, options: AgentOptions) -> Iterator[None]:
        for inputs, (method, arguments), _ in reader.cues(agent):
            if inputs:
                perform(agent, inputs)
            getattr(agent, method)(*arguments)
            yield


def merged_stubs(scenario: Scenario, given: Stubs | None) -> Stubs:
    """The scenario's stubs and those given, which win."""
    if not isinstance(own := scenario.get("stubs"), Mapping | None):
        with error_location(scenario, "stubs"):
            raise BridgeError("`stubs` must map names to what they do", help="write `stubs: {Patrol: finished}`")
    check_stand_ins("error", given)
    return {**(own or {}), **(given or {})}


@contextmanager
def _errors_placed(agent: Agent[Any], reader: ScenarioReader) -> Iterator[None]:
    """Keeps the step that an exception ends, and adds a note to the exception that says where the run was."""
    try:
        yield
    except Exception as error:
        agent.record_unfinished(reader.dt_of(agent.frame))
        error.add_note(agent.trace.place_text(agent.frame))
        raise


def _observed(steps: Iterator[None], trace: Trace[Any], sink: Sink) -> Iterator[None]:
    try:
        yield from steps
    finally:
        sink(trace.events)


def perform(agent: Agent[Any], commands: Sequence[Command]) -> None:
    """Calls the agent's methods that a scenario asks for, and records each call as an `input` event."""
    for command in commands:
        agent.trace.emitted.extend(("input", None, command))
        getattr(agent, command.method)(*command.arguments)
