"""Reads a dialog's scenario."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

from pyruntime.dialog.context import External
from pyruntime.dialog.speaker import NotAChoiceError, NotEligibleError, Speaker
from pyruntime.errors import BridgeError
from pyruntime.running import Scenario
from pyruntime.running.cues import Command, Cue, InputName, Where, listed, unquoted, value_of
from pyruntime.running.scenario import blame
from pyruntime.schema import kinds
from pyruntime.vars import ValueType
from pyruntime.vars.scenario import VariableReader

MAX_UNANSWERED_STEPS = 1000


class DialogReader(VariableReader):
    keys = ("externals", "choose", "play", "draws")
    step_keys = ("set", "choose", "play", "cancelAtWait")
    verbs = ("set", "play", "choose")

    def __init__(self, scenario: Scenario, foreign: Container[InputName], types: Mapping[str, ValueType]) -> None:
        super().__init__(scenario, foreign, types)
        self._answers = self._checked_answers(scenario.get("choose"), ("choose",))
        with self.at("play"):
            if scenario.get("play", "all") != "all":
                raise BridgeError("beside the steps, `play` can only be `all`")
        self._places: list[Where] = []
        """Where each step is written."""
        self._current: Where = ()
        self._cues = None if self.entries is None else self.read_cues(self.entries)
        with self.at("externals"):
            if not isinstance(given := scenario.get("externals") or {}, Mapping):
                raise BridgeError("`externals` must map each GUID or path to its `path` and `length`")
        self.externals = {key: self._external(key, facts) for key, facts in given.items()}

    def cues(self, agent: Speaker) -> Iterator[Cue]:
        agent.answers += self._answers
        if self._cues is None:
            yield from self._until_it_repeats(agent)
        for cue, where in zip(self._cues or (), self._places, strict=False):
            self._current = where
            yield cue
        agent.trace.saved = agent.saved()
        if agent.answers:
            self.notes[f"no question was left for the answers {list(agent.answers)}"] = None

    def locate(self, error: BridgeError) -> None:
        if isinstance(error, NotAChoiceError) and error.answer in self._answers:
            blame(error, self.scenario, "choose")
        elif isinstance(error, NotEligibleError | NotAChoiceError):
            blame(error, self.scenario, *self._current)
        super().locate(error)

    def _until_it_repeats(self, speaker: Speaker) -> Iterator[Cue]:
        """Goes on until no option is eligible, or the variables come round again with no answer given since."""
        seen: set[str] = set()
        while (state := repr(speaker.slots)) not in seen:
            if len(seen) == MAX_UNANSWERED_STEPS:
                self.notes[f"stopped after {MAX_UNANSWERED_STEPS:,} steps; a scenario can ask for more"] = None
                return
            seen.add(state)
            scripted = len(speaker.answers)
            yield self._last_step()
            answers = speaker.trace.frames[-1].turn.answers
            if len(speaker.answers) < scripted or any(answer is not None for answer in answers):
                seen.clear()

    def _parse_verb(self, verb: str, rest: str) -> dict[str, Any]:
        return {verb: unquoted(rest) if verb == "choose" else value_of(rest.removeprefix("option "))} if rest else {}

    def _steps(self, entry: Scenario, where: Where) -> list[Cue]:
        play = kinds.from_numpy(entry.get("play", True))
        wait = kinds.from_numpy(entry.get("cancelAtWait"))
        if not isinstance(play, int) and play != "all":
            raise BridgeError(f"`play` must be true, false, an option's number or `all`, not {play!r}")
        if wait is not None and (type(wait) is not int or wait < 0):
            raise BridgeError(f"`cancelAtWait` must be a whole number from 0, not {wait!r}")
        answers = self._checked_answers(entry.get("choose"), (*where, "choose"))
        self._places.append(where)
        return [
            Cue((), Command("take_turn", (answers, self.scenario.get("play", True) if play is True else play, wait)))
        ]

    def _checked_answers(self, given: Any, where: Where) -> list[str | None]:
        with self.at(*where):
            for answer in listed(given):
                if not isinstance(answer, str | None):
                    raise BridgeError(f"an answer is a choice's text, not {answer!r}", help="put the text in quotes")
        return list(listed(given))

    def _external(self, key: str, given: Any) -> External:
        facts = self.checked(given, ("path", "length"), f"the external {key!r}", "externals", key)
        with self.at("externals", key):
            length = None if facts.get("length") is None else kinds.FLOAT.check(facts["length"])
            return External(kinds.STRING.check(key), kinds.STRING.check(facts.get("path", "")), length)
