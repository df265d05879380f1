"""Builds a Behaviour Graph. Run this file to save the graph beside it."""

from pathlib import Path

import unity_bridge as ub

HERE = Path(__file__).resolve().parent
project = ub.Project(HERE / "..")
Tally = project.task("Game.Tasks.Tally")

graph = g = ub.Graph("Count")
tally = g.add(Tally)
g.start >> tally
tally >> g.log(tally.output("Total"))

if __name__ == "__main__":
    # Once this script, and not the Graph Window, is where the graph is edited, add overwrite=True.
    ub.save(graph, Path(__file__).with_suffix(".asset"))
