"""Random graphs with users' tasks that do all that could tell compiled code from the methods."""

from random import Random

from pyruntime.dotnet import ArgumentException, DotNetException
from pyruntime.errors import LimitError
from pyruntime.graph import In, Out, Task, handles, tasks, working
from pyruntime.vars import ValueType
from unity_bridge.systems.graph.generator import GraphGenerator

FLOAT = ValueType.FLOAT


class Meddle(Task, abstract=True):
    """Keeps the cell that it pulled last time, and changes the one that it pulls now."""

    ports = (In("Sync"), In("Value", ValueType.OTHER), Out("Sync"), Out("Kept", FLOAT))

    @handles("Sync")
    def sync(self, run):
        run.log(repr(run.memory.get("kept")))
        if cell := run.pull("Value"):
            run.memory["kept"] = cell
            for each in cell.items or [cell]:
                each.f_value = 3 if each.f_value < 3 else each.f_value + 0.1
        run.fire("Sync")

    @handles("Kept")
    def kept(self, run):
        return run.memory.get("kept")


class Retype(Task, abstract=True):
    """A value that changes a variable's type, fires, and sometimes throws."""

    ports = (In("Value", FLOAT), Out("Then"), Out("Result", FLOAT))

    value_id: str

    @handles("Result")
    def result(self, run):
        turn = run.memory["turn"] = run.memory.get("turn", 0) + 1
        if variable := run.variable(self.value_id):
            variable.hold(turn if turn % 2 else turn / 3)
        if turn == 4:
            raise ArgumentException("the fourth turn")
        if turn % 3 == 1:
            run.fire("Then")
        return run.pull("Value")


class Doubled(tasks.Add, abstract=True):
    def result(self, run):
        return 2 * sum(cell.f_value for cell in (run.pull("A"), run.pull("B")) if cell)


class Twice(working.Branch, abstract=True):
    def sync(self, run):
        super().sync(run)
        super().sync(run)


class Smaller(tasks.Sub, abstract=True):
    operation = min


BUILT_IN = [getattr(tasks, name) for name in tasks.__all__] + working.WorkingTask.__subclasses__()
USERS = [Meddle, Retype, Doubled, Twice, Smaller]


def random_graph(seed):
    """Half have users' tasks, and a third have links moved at random, which makes shared values and cycles."""
    random = Random(seed)
    classes = [cls for cls in BUILT_IN + USERS * (seed % 2) if GraphGenerator.can_use(cls)]
    while not (sample := GraphGenerator({cls: cls.script for cls in classes}, random).build()):
        pass
    members = [node.task for node in sample.model.root.task.nodes]
    for _ in range(3 if seed % 3 == 0 else 0):
        one, other = random.choice(members), random.choice(members)
        if one.value_inputs and other.value_outputs:
            random.choice(one.value_inputs).output = random.choice(other.value_outputs)
        elif one.execution_outputs and other.is_step:
            random.choice(one.execution_outputs).input = other.inputs[0]
    return sample.model


def outcomes(agent, starts=3):
    """All that can be seen of an agent after each of some starts, as text so that NaN equals itself."""
    seen = []
    for _ in range(starts):
        agent.host.spawned.clear()
        try:
            error = agent.start()
        except (DotNetException, LimitError) as thrown:
            error = type(thrown), str(thrown)
        cells = [(cell.type, cell.b_value, cell.i_value, cell.f_value, cell.s_value) for cell in agent.values]
        seen.append(repr((error, cells, agent.log, agent.host.spawned)))
    return seen
