"""Random trees of built-in and custom nodes, and all that their ticks can show."""

import random
from copy import deepcopy

from pyruntime import BridgeError
from pyruntime import behavior3 as b3

STATUSES = [*[b3.SUCCESS, b3.FAILURE] * 4, b3.RUNNING, b3.RUNNING, b3.ERROR, 1, 2, 3]


class Dice(b3.Action):
    """Gives what the target draws, which may be no status. It notes which nodes are open."""

    def tick(self, tick):
        chance, log = tick.target
        log.append((self.id, sorted(key for key, memory in tick.node_memory.items() if memory.get("isOpen"))))
        return None if chance.random() < 0.005 else chance.choice(STATUSES)


class Guarded(Dice):
    def open(self, tick):
        tick.target[1].append((self.id, "open"))

    def close(self, tick):
        tick.target[1].append((self.id, "close", dict(self.memory(tick))))


class Announced(Guarded):
    def enter(self, tick):
        tick.target[1].append((self.id, "enter"))

    def exit(self, tick):
        tick.target[1].append((self.id, "exit"))


class Parallel(b3.Composite):
    def tick(self, tick):
        return min([child.execute(tick) for child in self.children], default=b3.ERROR)


class Smuggler(b3.Action):
    """A leaf that visits a node which is not linked to it, and may leave that open."""

    def tick(self, tick):
        self.hidden.execute(tick)
        return b3.SUCCESS


class OwnVisit(b3.Inverter):
    def execute(self, tick):
        return self.child.execute(tick) if self.child else b3.FAILURE


def random_tree(seed, *, custom=True):
    chance, made = random.Random(seed), []
    own_share = chance.choice([0, 0.2, 0.6]) if custom else 0

    def leaf():
        if chance.random() < own_share:
            node = chance.choice([Dice, Dice, Guarded, Announced, Smuggler])()
            node.hidden = b3.Wait(100, id=f"hidden{len(made)}")
            return node
        if chance.random() < 0.2:
            return b3.Wait(chance.choice([0, 50, 200]))
        return chance.choice([*[b3.Succeeder, b3.Failer] * 6, b3.Runner, b3.Error])()

    def parent(depth):
        if chance.random() < 0.6:
            kinds = [b3.Sequence, b3.Priority, b3.MemSequence, b3.MemPriority] * 3 + [Parallel] * bool(own_share)
            return chance.choice(kinds)([grow(depth - 1) for _ in range(chance.choice([0, 1, 2, 2, 3, 3, 5]))])
        child = grow(depth - 1) if chance.random() < 0.95 else None
        if chance.random() < 0.4:
            return (OwnVisit if chance.random() < own_share / 2 else b3.Inverter)(child)
        kind = chance.choice([b3.MaxTime, b3.Limiter, b3.Repeater, b3.RepeatUntilFailure, b3.RepeatUntilSuccess])
        return kind(child, 120 if kind is b3.MaxTime else chance.choice([1, 2, 3]))

    def grow(depth):
        if custom and made and chance.random() < 0.02:
            return chance.choice(made)
        made.append(node := parent(depth) if depth > 0 and chance.random() < 0.75 else leaf())
        node.id = f"n{chance.randrange(len(made)) if custom and chance.random() < 0.02 else len(made)}"
        return node

    return b3.BehaviorTree(parent(chance.randint(1, 6)))


def outcomes(tree, seed=0, ticks=25):
    """The status or the error of each tick, with what the hooks saw and all the memory."""
    target, blackboard, seen = (random.Random(seed), []), b3.Blackboard(), []
    for number in range(ticks):
        tree.clock = lambda number=number: number * 70
        try:
            status = tree.tick(target, blackboard)
        except BridgeError as error:
            status = error.message
        memory = blackboard.memory(tree.id)
        left_open = [node.id for node in memory["openNodes"]]
        seen.append((status, left_open, memory.get("nodeCount"), deepcopy(dict(memory["nodeMemory"])), target[1][:]))
        target[1].clear()
    return seen
