"""The Python side of the tasks in game/, and small graphs that use them."""

import math
from pathlib import Path

import unity_bridge as ub
from pyruntime.dotnet import CSharpEnum, float_text
from pyruntime.graph import Graph, In, Out, Task, handles
from pyruntime.schema import AssetRef, Color, Long, Struct
from pyruntime.vars import Cell, ValueType

GAME = Path(__file__).parent / "game"


def guid(number):
    return f"a7cade{number:026x}"


class Luck(Task, guid=guid(1), csharp="Arcade.Luck"):
    ports = (Out("Result", ValueType.FLOAT),)

    sides: int = 6

    @handles("Result")
    def result(self, run):
        face = run.random.range_int(0, self.sides)
        return Cell.of(float(face) if run.random.value() < 0.5 else run.random.range_float(-1.0, 1.0))


class Finish(CSharpEnum):
    MATT = 0
    GLOSS = 1


class Coat(Struct):
    label: str
    layers: int = 2


class Paint(Task, guid=guid(2), csharp="Arcade.Paint"):
    ports = (In("Sync"), Out("Sync"))

    tint: Color = Color(1, 1, 1, 1)
    serial: Long
    target: AssetRef | None
    finishes: list[Finish]
    coats: list[Coat]

    @handles("Sync")
    def sync(self, run):
        listed = ",".join(finish.label for finish in self.finishes)
        listed += "".join(f"{coat.label}{coat.layers}" for coat in self.coats)
        run.log(f"{float_text(self.tint.g)} {self.serial} {self.target is not None} {listed} 1")
        run.fire("Sync")


class RoundDown(Task, guid=guid(3), csharp="Arcade.RoundDown"):
    ports = (In("Number", ValueType.FLOAT), Out("Result", ValueType.FLOAT))

    @handles("Result")
    def result(self, run):
        cell = run.pull("Number")
        number = cell.f_value if cell else 0.0
        return Cell.of(float(math.floor(number)) if math.isfinite(number) and number else number)


class Renamed(Task, guid=guid(4), csharp="Arcade.Renamed"):
    ports = (Out("Result", ValueType.INTEGER),)

    quantity: int

    @handles("Result")
    def result(self, run):
        return Cell.of(self.quantity)


class Step(Task, abstract=True):
    ports = (In("Sync"),)

    @handles("Sync")
    def sync(self, run):
        pass


class Hang(Step, guid=guid(5), csharp="Arcade.Hang"):
    signal: str


class Crash(Step, guid=guid(6), csharp="Arcade.Crash"):
    pass


class Recurse(Step, guid=guid(7), csharp="Arcade.Recurse"):
    def sync(self, run):
        self.sync(run)


class Noisy(Step, guid=guid(8), csharp="Arcade.Noisy"):
    def sync(self, run):
        run.log("0.5")


class Push(Step, guid=guid(9), csharp="Arcade.Push"):
    body: AssetRef | None

    def sync(self, run):
        run.log("pushed")


class Misdeclared(Step, guid=guid(10), csharp="Arcade.Misdeclared", title="Shout"):
    ports = (In("Sync"), In("Power", ValueType.FLOAT), Out("Done"))

    sped: int
    loud: bool

    def sync(self, run):
        run.log(str(self.sped))


class PythonOnly(Step, guid=guid(11), csharp="Arcade.PythonOnly"):
    pass


def step_graph(path, task, **fields):
    graph = Graph()
    graph.start >> graph.add(task, **fields)
    ub.save(graph, path)
    return path


def value_graph(path, task, **settings):
    graph = Graph()
    graph.start >> graph.log(graph.value(task, **settings))
    ub.save(graph, path)
    return path


def damage_graph(path):
    graph = Graph()
    hp = graph.var("hp", 100.0)
    graph.var("label", "guard")
    graph.start >> graph.set(hp, hp - 12.5) >> graph.log(hp)
    ub.save(graph, path)
    return path
