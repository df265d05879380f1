"""`merge` on scenes of 2 and 20 MB, with and without a conflict, and on a graph."""

from functools import partial

import unity_bridge as ub
from benchmarks.harness import Row, best, command_time, in_turns, peer_command, process_time
from benchmarks.topics.graphs import wide_graph

_HEADER = """  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
"""


def scene(ids, speeds):
    """One root, with a child for each id. Each child has a script."""

    def game_object(id, father, children):
        listed = "".join(f"\n  - {{fileID: {child + 1}}}" for child in children) or " []"
        return (
            f"--- !u!1 &{id}\nGameObject:\n{_HEADER}  m_Component:\n  - component: {{fileID: {id + 1}}}\n"
            f"  - component: {{fileID: {id + 2}}}\n  m_Layer: 0\n  m_Name: Crate {id}\n  m_IsActive: 1\n"
            f"--- !u!4 &{id + 1}\nTransform:\n{_HEADER}  m_GameObject: {{fileID: {id}}}\n"
            f"  m_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}\n  m_LocalPosition: {{x: {id % 97}, y: 0, z: {id}}}\n"
            f"  m_Children:{listed}\n  m_Father: {{fileID: {father}}}\n"
            f"--- !u!114 &{id + 2}\nMonoBehaviour:\n{_HEADER}  m_GameObject: {{fileID: {id}}}\n"
            f"  m_Script: {{fileID: 11500000, guid: {'a' * 32}, type: 3}}\n  speed: {speeds.get(id, 1)}\n"
        )

    objects = [game_object(10, 0, ids), *(game_object(id, 11, ()) for id in ids)]
    return "".join(["%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n", *objects])


def measure(scale, scratch):
    paths = [scratch / f"{name}.unity" for name in ("base", "ours", "theirs")]
    output = scratch / "merged.unity"
    for megabytes in (2, 20) if scale == 1 else (2 * scale,):
        ids = list(range(100, 100 + 20_500 * megabytes, 10))
        repeat = 3 if megabytes == 2 else 1
        for work, shared in (("clean", []), ("one conflict", ids[7:8])):
            # Each side edits one object in 50, and adds a child to the root.
            paths[0].write_text(scene(ids, {}))
            for side in (1, 2):
                speeds = dict.fromkeys(ids[side::50] + shared, side + 1)
                paths[side].write_text(scene([*ids, ids[-1] + 10 * side], speeds))
            assert len(ub.merge(*paths).conflicts) == len(shared)
            yield Row(f"`ub.merge`, {megabytes} MB scene, {work}", best(partial(ub.merge, *paths), repeat=repeat))
            peer = peer_command("unityflow") if megabytes == 2 else None
            ours, theirs = in_turns(
                partial(command_time, "merge", *paths, "-o", output, repeat=1),
                peer and partial(process_time, peer, "merge", *paths, "-o", output, repeat=1),
                rounds=repeat,
            )
            yield Row(f"`merge`, {megabytes} MB scene, {work}, whole process", ours, "unityflow merge", theirs, 5)
    ub.save(wide_graph(1000 * scale), graph := scratch / "graph.asset")
    base = graph.read_bytes()
    sides = base.replace(b"value: 1.5\n", b"value: 99\n"), base.replace(b"title: Node\n", b"title: First\n", 1)
    yield Row(f"`ub.merge`, graph of {1000 * scale:,} nodes", best(partial(ub.merge, base, *sides), repeat=1))
