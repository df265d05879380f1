"""The GUID index, export, C# reading, scenes and the model JSON."""

import shutil

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time
from unity_bridge.project.meta import derive_guid, meta_bytes

ENDINGS = (".png", ".png", ".mat", ".fbx", ".wav", ".anim", ".prefab", ".asset", ".png", ".cs")
INSTANCE = """--- !u!1001 &{number}000
PrefabInstance:
  m_Modification:
    m_TransformParent: {{fileID: 0}}
    m_Modifications: []
  m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}
"""


def large_project(root, count):
    shutil.copytree(FIXTURE, root)
    for number in range(count):
        path = root / f"Assets/Art/{number // 1000}/{number // 25}/File{number}{ENDINGS[number % len(ENDINGS)]}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"class File{number} {{}}")
        path.with_name(f"{path.name}.meta").write_bytes(meta_bytes(path.name, derive_guid(path.name)))
    return root


def chain(steps):
    g = ub.Graph("Chain")
    hp, last = g.var("hp", 0.0), g.start
    for step in range(steps):
        last >>= g.set(hp, hp + step)
    return g


def measure(scale, scratch):
    count = 5_000 * scale
    root = large_project(scratch / "Game", count)
    graphs, absent = root / "Assets/Graphs", "0" * 32
    yield Row(f"Index {count:,} .meta files", best(lambda: ub.Project(root).guids.duplicates()))
    yield Row("Look for a script that is not among them", best(lambda: ub.Project(root).path_of(absent, ".cs")))
    yield Row("Load a graph whose scripts are all known", best(lambda: ub.load(graphs / "Damage.asset")))
    yield Row("Load a graph, and name its C# task", best(lambda: ub.load(graphs / "Attack.asset")))
    yield Row("Make a class from that task's C#", best(lambda: ub.Project(root).task("RollDice")))

    names, shared = (graphs / f"New{number}.asset" for number in range(100)), ub.Project(root)
    yield Row("Export a new graph", best(lambda: ub.save(chain(1), next(names))))
    yield Row("The same with a shared index", best(lambda: ub.save(chain(1), next(names), project=shared)))
    yield Row("`show` on the graph with the C# task", command_time("show", graphs / "Attack.asset"))
    yield Row("`run` on the fixture's scene", command_time("run", root / "Assets/Scenes/Arena.unity"))

    goblin, instances = shared.guid_of("Assets/Prefabs/Goblin.prefab"), 1_000 * scale
    crowd = root / "Assets/Crowd.unity"
    crowd.write_text("".join(INSTANCE.format(number=number + 1, guid=goblin) for number in range(instances)))
    yield Row(f"Find the components of {instances:,} prefab instances", best(lambda: shared.scene(crowd)))

    steps, asset, json = 250 * scale, scratch / "Chain.asset", scratch / "Chain.json"
    ub.save(chain(steps), asset)
    nodes = f"{4 * steps:,} nodes"
    yield Row(f"Asset to JSON, {nodes}", best(lambda: ub.save(ub.load(asset), json), repeat=2))
    yield Row(f"JSON to asset, {nodes}", best(lambda: ub.save(ub.load(json), asset), repeat=2))
    yield Row("`convert` a small graph to JSON", command_time("convert", graphs / "Damage.asset", scratch / "D.json"))
