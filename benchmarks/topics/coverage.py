"""Coverage: of one large asset, and what measuring adds to a run."""

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time
from benchmarks.topics.authoring import chain
from unity_bridge.analysis.coverage_recorder import Recorder


def measure(scale, scratch):
    guard = FIXTURE / "Assets/Machines/Guard.asset"
    yield Row("`coverage`: the fixture's state machine", command_time("coverage", guard))
    nodes, path = 1000 * scale, scratch / "Chain.asset"
    ub.save(chain(nodes), path)
    yield Row(f"`coverage`: a graph of {nodes:,} nodes", command_time("coverage", path, repeat=3))

    plain, recorder = best(lambda: ub.run(guard), number=20), Recorder()
    recorder.start()
    measured = best(lambda: ub.run(guard), number=20)
    recorder.stop()
    yield Row("load and run the state machine under `--unity-coverage`", measured, "without it", plain)
