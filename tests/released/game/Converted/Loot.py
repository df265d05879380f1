"""Builds a Behaviour Graph. Run this file to save the graph beside it."""

from pathlib import Path

import unity_bridge as ub
from pyruntime.schema import AssetRef

graph = g = ub.Graph("Loot")
gold = g.var("gold", 0.1)
coin = g.var("coin", 0.0)
n_e = g.var("née", "a: b\n'c' 宝")
ceiling = g.var("ceiling", float("inf"))

(
    g.start
    >> g.loop(coin, [1.5, -0.0], g.set(gold, gold + g.random(0.0, 4.0)))
    >> g.branch(
        gold > 50.0,
        g.spawn(
            AssetRef("a5072c3349dd1a2a294b27afc2d12913", 4127783954016402310, 3, "Assets/Goblin.prefab"),
        ),
        g.log(gold),
    )
)

if __name__ == "__main__":
    # Once this script, and not the Graph Window, is where the graph is edited, add overwrite=True.
    ub.save(graph, Path(__file__).with_suffix(".asset"))
