"""A system's part in `explore`: what the game can do in a step, and what of an agent's state matters."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from types import CodeType
from typing import Any, ClassVar, NamedTuple

from pyruntime.running import Agent, AgentOptions, BasePlan, Event, Trace
from pyruntime.running.trace import RoutineLine
from pyruntime.schema import MissingScripts
from pyruntime.schema.scripts import is_built_in
from pyruntime.vars.nodes import breadth_first
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.exploring.draws import ChosenDraws
from unity_bridge.structure.exploring.unknowns import Interval, term_of
from unity_bridge.structure.exploring.values import Box
from unity_bridge.structure.exploring.world import Variable, World
from unity_bridge.structure.targets import Target

MAX_CALLS = 100_000
"""The limit on calls in one step. A run's usual limit would let one endless loop use up the whole budget."""

_OF_ELEMENTS = {"start": "starts {1}", "enter": "enters {1}", "end": "ends {1}", "tick": "ticks {1}"}
_OF_ELEMENTS |= {"result": "gets {2} from {1}", "spawn": "spawns {2}"}
_WORDS = {
    **_OF_ELEMENTS,
    "log": "logs {2!r}",
    "value": "sets {1} to {2}",
    "call": "calls {1}{2}",
    "pull": "gives {2} to the input {1}",
    "color": "sets the colour {1}",
}


class Subject(NamedTuple):
    """The asset to explore, with the user's options for it."""

    model: Any
    structure: Structure
    fixed: Collection[str] = ()
    missing_scripts: MissingScripts = "error"
    names: Mapping[str, str] = {}
    """Where two versions are compared, the id in the other version of each element that has one."""


class GameMove:
    """What the game did in one step, apart from setting variables, and the result."""

    is_idle = True
    """Whether this is an ordinary frame in which no stubbed class finished."""
    exits: Sequence[Box] = ()
    """If a state finished but no transition fired, the variable values for which each one would have."""
    waiting: str | None = None
    """The id of that state."""
    is_restart = False
    is_silent = False
    """Whether no option of a dialog was eligible."""
    unseen: Collection[str] = ()
    """In a proof, the elements that the project's own code may have run."""

    def __init__(self) -> None:
        self.entry: dict[str, Any] = {}
        """The step of a scenario."""
        self.top: dict[str, Any] = {}
        """The scenario's top-level keys, such as `tree`."""
        self.results: list[tuple[str, Any]] = []
        """The key of each stub that was asked, and what it gave."""
        self.draws: list[Any] = []
        self.written: dict[str, Any] = {}
        """The variables that the asset set."""


class Explorer(ABC):
    """Drives one agent of the real runner, taking each input from a `World`."""

    first_step_is_set_up: ClassVar[bool] = False
    """Whether the first step is the set-up, which comes before the scenario's own steps."""

    agent: Any = None
    has_twins = False
    """Whether the search runs the user's Python classes."""
    stubbed: Collection[str] = ()
    """The names of the classes that have no twin, for which the search uses stubs."""

    def __init__(self, subject: Subject, world: World) -> None:
        self.subject, self.model, self.world = subject, subject.model, world
        self.initial: dict[Variable, Any] = {}
        """The variables that a scenario may set, as they start."""
        self.numbers: set[float] = set()
        """The constants that opaque code may compare a draw or a variable with."""
        self.emitted: list[tuple[str, Any, Any]] = []
        self.random = ChosenDraws(self)
        self._trace: Trace[Any] | None = None
        world.sides.append(self)

    @abstractmethod
    def step(self) -> None:
        """Makes one step, and fills in `move`. Raises what the original runtime throws."""

    @abstractmethod
    def settle(self) -> Hashable:
        """After a step, returns a key for the agent's state. In a proof, equal keys must behave alike from then on."""

    def load(self, state: Any) -> None:
        """Restores a state that `save` returned. None goes back to before the start."""
        self.move, self._times_asked = GameMove(), Counter[Hashable]()
        self.own_calls: list[tuple[str, str, Hashable]] = []
        """In a proof, each call of the project's own code: the element, the hook and the object's settings."""
        self.emitted.clear()
        self.random.forget()
        if state is None:
            self.agent = None
        else:
            self.agent = state.agent
            self.agent.rewind(state)

    def save(self) -> Hashable:
        self.agent.log.clear()
        self.random.forget()
        checkpoint: Hashable = self.agent.checkpoint()
        return checkpoint

    def finish(self) -> None:
        """Called at the end of a search, to pass values that it has learned on to the next one."""
        return

    def fingerprint(self) -> Hashable:
        """Returns a value such that two versions with equal values behave alike, or None."""
        return None

    def place(self) -> tuple[str, ...]:
        """Returns the ids of the active states, for finding states that cannot be left."""
        return ()

    def active(self) -> list[str]:
        """Returns the titles of the active elements, as a frame's `titles` has them."""
        return list(self.agent.active)

    def read(self, name: str) -> Any:
        """Returns a variable's value after a step, for a user's rule. It may be a `FreeVariable`."""
        return self.agent[name]

    def variable_names(self) -> Collection[str]:
        return ()

    def why_unreachable(self, target: Target) -> str | None:
        """Explains, in the system's own terms, why a target that is proved unreachable is so."""
        return None

    def acts(self, events: Iterable[Event]) -> Iterator[Hashable]:
        """Yields what a game could observe during a step, in a form that compares across two versions."""
        for _, kind, element, value in events:
            if kind == "log" and not isinstance(value, RoutineLine):
                yield kind, value.level, value.message
            elif kind == "value":
                yield kind, value[0], term_of(value[1])
            elif element is not None and self._shows(kind, element):
                yield kind, self.paired(element), repr(value)

    def words(self, act: Any) -> str:
        """Describes one of `acts` as a verb phrase, such as `enters Combat`."""
        kind, subject, *details = act
        ids = {paired: own for own, paired in self.subject.names.items()}
        element = self.subject.structure.by_id.get(ids.get(subject, subject)) if kind in _OF_ELEMENTS else None
        name = element.name or element.label if element else subject
        return _WORDS.get(kind, "{1} {2}").format(kind, name, *details)

    def _shows(self, kind: str, element: str) -> bool:
        """Whether a game could observe an event of this kind on this element."""
        return False

    def outcome(self) -> Hashable:
        """Returns what a game could observe after a step, apart from its events."""
        return None

    def events(self) -> list[Event]:
        return [
            Event(0, kind, element, (subject, value) if kind == "value" else value)
            for kind, subject, value in self.emitted
            if self._trace
            for element in self._trace.element_ids(subject)
        ]

    def stubs(self, moves: Sequence[GameMove]) -> dict[str, Any]:
        """Returns the stubs that make a scenario reproduce the results of these moves."""
        results: dict[str, list[Any]] = {}
        for key, result in (each for move in moves for each in move.results):
            results.setdefault(key, []).append(result)
        for listed in results.values():
            while len(listed) > 1 and listed[-1] == listed[-2]:
                listed.pop()
        return {key: listed if len(listed) > 1 else listed[0] for key, listed in results.items()}

    def paired(self, element: str) -> str:
        """Returns the id that the element has in both of the versions that are compared."""
        return self.subject.names.get(element, element)

    def pick_key(self, *what: Hashable) -> Hashable:
        """Returns a key for `World.pick_once` that differs each time the same thing is asked in a step."""
        self._times_asked[what] += 1
        return what, self._times_asked[what]

    def get_world(self) -> World:
        return self.world

    def _create(self, plan: BasePlan[Any, Any], **options: Any) -> Agent[Any]:
        """Creates an agent that sends its events here, and takes its draws from here."""
        self._trace = plan.play({})[0]
        given: AgentOptions = {"random": self.random, "max_calls": MAX_CALLS, "listener": lambda kind, subject: None}
        agent: Agent[Any] = plan.create(**given, **options)
        agent.emit = self.emitted.append
        return agent

    def _result(self, element: str, key: str, results: Sequence[str]) -> str:
        """Picks the result of a class whose code is not run. The first result must be the one that is idle."""
        result = self.world.pick_once(self.pick_key(self.paired(element)), results)
        self.move.results.append((key, result))
        self.move.is_idle &= result == results[0]
        return result

    def _widened(self, number: Any) -> Interval:
        """Forgets all of a number but its sign, and which others are equal to it."""
        return Interval.around(self.get_world, ("kept", self.world.number_of(term_of(number))), number)

    def may_run_all_below(self, element: str) -> None:
        """Notes that a composite of the project's own may have run any element under this one."""
        below: dict[str, list[str]] = {}
        for edge in self.subject.structure.edges:
            below.setdefault(edge.source, []).extend(filter(None, [edge.target]))
        found = breadth_first(below.get(element, ()), lambda each: below.get(each, ()))
        self.move.unseen = {*self.move.unseen, *found}
        if len(self.world.sides) > 1:
            self.world.doubt("a composite of the project's own decides what runs")


def constants_in(*holders: Any) -> set[Any]:
    """The numbers and texts in the fields of users' objects, and in the code of their classes and functions."""
    values: list[Any] = []
    for holder in holders:
        classes = [cls for cls in type(holder).__mro__[:-1] if not is_built_in(cls)]
        members = [holder, *(member for cls in classes for member in vars(cls).values())]
        values += [getattr(member, "__code__", member) for member in members]
        values += [getattr(holder, name) for name in (holder.fields() if hasattr(holder, "fields") else ())]
    for value in values:
        values += value.co_consts if isinstance(value, CodeType) else value if isinstance(value, tuple) else ()
    return {value for value in values if type(value) in (int, float, str) and value == value}
