"""The things to cover in a model, and which of them a run's events hit."""

from collections.abc import Iterable, Iterator

from pyruntime.running import Event
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import Project
from unity_bridge.structure.targets import Signal, Target
from unity_bridge.systems import describe, system_of


class Targets:
    """Iterates over a model's targets, in the order of its outline."""

    def __init__(self, model: Model, project: Project | None = None) -> None:
        """`project` has the C# that tells which results the user's classes can give. By default it is the model's."""
        self.structure = describe(model)
        criteria = system_of(model).criteria()(model, self.structure, project or Project.find(model.path))
        self.by_id = {target.id: target for target in criteria.targets()}
        self._signals = criteria.signals
        self._ids: dict[Signal, str] = {target.signal: target.id for target in self}

    def __iter__(self) -> Iterator[Target]:
        return iter(self.by_id.values())

    def __len__(self) -> int:
        return len(self.by_id)

    def hits(self, events: Iterable[Event]) -> list[str]:
        """The id of a target for each time that the events hit it. The events must be those of whole steps."""
        return list(filter(None, map(self._ids.get, self._signals(events))))
