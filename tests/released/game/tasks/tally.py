from pyruntime.dotnet import float32
from pyruntime.graph import In, Out, Task, TaskRun, handles
from pyruntime.vars import Cell, ValueType


class Tally(Task, guid="e7308fe202e902c0f71ed6c3ed639137", csharp="Game.Tasks.Tally"):
    """An example to edit, together with Tally.cs: adds Amount to a total each time that it runs."""

    ports = (
        In("Sync", order=0),
        In("Amount", ValueType.FLOAT),
        Out("Sync", order=0),
        Out("Total", ValueType.FLOAT),
    )

    initial: float

    @handles("Sync")
    def sync(self, run: TaskRun) -> None:
        amount = run.pull("Amount")
        if amount is not None:
            total = self.total(run)
            total.f_value = float32(total.f_value + amount.f_value)
        run.fire("Sync")

    @handles("Total")
    def total(self, run: TaskRun) -> Cell:
        # Every agent shares the task, so what one run remembers goes in run.memory.
        return run.memory.setdefault("total", Cell.of(self.initial))
