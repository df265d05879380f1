"""Decides each target of one asset: a scenario for those that a run reaches, and a proof for those that none does."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from unity_bridge.analysis.explore.budget import Budget, OutOfBudgetError
from unity_bridge.analysis.explore.problems import Problems
from unity_bridge.analysis.explore.results import Explored
from unity_bridge.analysis.explore.scenarios import Replayer, Scenario, events_by_step, scenario_of
from unity_bridge.analysis.explore.search import Search, Searches, Step
from unity_bridge.analysis.targets import Targets
from unity_bridge.structure.exploring.explorer import Subject
from unity_bridge.structure.targets import Target

_MOST_CANDIDATES = 3


class Verdicts:
    def __init__(self, subject: Subject, targets: Targets, final: Collection[str]) -> None:
        self._subject, self.targets, self.replayer = subject, targets, Replayer(subject)
        self.problems = Problems(subject, self.replayer, final)
        self.scenarios: dict[str, Scenario] = {}
        self.steps: dict[object, tuple[Step, frozenset[str]]] = {}
        """One step of the first search for each pair of states and set of targets hit."""
        self.notes: dict[str, None] = {}
        self._unreachable: dict[str, None] = {}
        self._open = set(targets.by_id)
        self._candidates: dict[str, list[Step]] = {}
        self._doubt = ""

    def count_decided(self) -> int:
        return len(self.targets) - len(self._open - self._candidates.keys())

    def decide(self, budget: Budget) -> None:
        searches, self._budget = Searches([self._subject], budget), budget
        self.first = searches.first()
        if stubbed := ", ".join(sorted(self.first.sides[0].stubbed)):
            self.notes[f"stubs stood in for {stubbed}, so what that code throws or sets was not seen"] = None
        self._find_scenarios(self.first)
        if not self.first.has_ended:
            self.notes[f"there may be more problems: {[*self.first.world.doubts][-1]}"] = None
        budget.allow(0.3)
        with suppress(OutOfBudgetError):
            self.problems.report_cycles(self.first)
        for proof in searches.proofs() if self._open or self.problems.dead_ends else ():
            self._prove(proof)
        for search in searches.harder() if self._open else ():
            self._find_scenarios(search)
            if not self._open:
                break

    def _find_scenarios(self, search: Search) -> None:
        candidates = self._candidates = defaultdict(list)
        for step in search.steps():
            hits = frozenset(self.targets.hits(search.sides[0].events()))
            for target in hits & self._open:
                if len(candidates[target]) < _MOST_CANDIDATES:
                    candidates[target].append(step)
            self.problems.look_at(search, step)
            if search is self.first:
                self.steps.setdefault((step.source, step.target, hits), (step, hits))
            elif len(candidates) == len(self._open):
                break
        self.notes |= search.faults
        self.problems.report_twin_failures(search)
        self._budget.allow(1)
        with suppress(OutOfBudgetError):
            for rank in range(_MOST_CANDIDATES):
                left = {target: steps[rank] for target, steps in candidates.items() if rank < len(steps)}
                self._confirm(search, {target: step for target, step in left.items() if target in self._open})

    def _confirm(self, search: Search, candidates: dict[str, Step]) -> None:
        """Replays the longest first, since a run also shows what each of its beginnings does."""
        targets: dict[Step, list[str]] = defaultdict(list)
        for target, step in candidates.items():
            targets[step].append(target)
        for path in sorted((step.path() for step in targets), key=len, reverse=True):
            if path[-1] in targets:
                self._budget.check()
                trace = self.replayer.replay(scenario_of(search, path))
                first_step = -1 if search.sides[0].first_step_is_set_up else 0
                first_hits: dict[str, int] = {}
                for events in reversed(events_by_step(trace) if trace else []):
                    first_hits |= dict.fromkeys(self.targets.hits(events), events[0].step - first_step)
                for number, step in enumerate(path):
                    waiting = targets.get(step, ())
                    if confirmed := [target for target in waiting if first_hits.get(target, len(path)) <= number]:
                        self.scenarios |= dict.fromkeys(confirmed, scenario_of(search, path[: number + 1]))
                        self._open.difference_update(confirmed)
                        del targets[step]

    def _prove(self, proof: Search) -> None:
        unmet, unseen, dead_ends = set(self._open), set[str](), set(self.problems.dead_ends)
        for step in proof.steps():
            unmet.difference_update(self.targets.hits(proof.sides[0].events()))
            if not unseen.issuperset(step.moves[0].unseen):
                unseen.update(step.moves[0].unseen)
                unmet = {target for target in unmet if self.targets.by_id[target].element not in unseen}
            self.problems.look_at_proof(step)
            if step.leaves_place:
                dead_ends.discard(step.source.place)
            if not unmet and not dead_ends:
                break
        self._doubt = next(iter(proof.world.doubts), "")
        if proof.is_exhaustive:
            self._unreachable = dict.fromkeys(unmet)
            self._open -= unmet
            self.problems.report_dead_ends()

    def elements(self) -> list[Explored]:
        return [self._explored(target) for target in self.targets]

    def _explored(self, target: Target) -> Explored:
        name = f"{target.name}: {target.outcome}" if target.outcome and target.kind != "line" else target.name
        known = target.id, target.kind, target.label, name
        if target.id in self.scenarios:
            return Explored(*known, "reached", self.scenarios[target.id])
        if target.id in self._unreachable:
            return Explored(*known, "unreachable", reason=self._why_unreachable(target))
        side = self.first.sides[0]
        if self._budget.is_spent or self._doubt:
            return Explored(*known, "unknown", reason=self._doubt or "the budget ran out")
        if any(problem.kind == "twin-fails" for problem in self.problems.found.values()):
            return Explored(*known, "unknown", reason="no scenario was found in which no twin fails")
        hint = ", since it may depend on what the project's own classes do" if side.stubbed or side.has_twins else ""
        return Explored(*known, "unknown", reason=f"no scenario was found, but one could not be ruled out{hint}")

    def _why_unreachable(self, target: Target) -> str:
        parent = self._subject.structure.by_id[target.element].parent
        for holder in (target.element if target.outcome else None, parent):
            if holder in self._unreachable:
                return f"{self.targets.by_id[holder].name} is unreachable"
        general = "no input makes it so" if target.outcome else "no input makes a run get there"
        return self.first.sides[0].why_unreachable(target) or general
