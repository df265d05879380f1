"""`diff` on graphs of two sizes: after one edit, and with every fileID changed as well."""

import re
from functools import partial

import unity_bridge as ub
from benchmarks.harness import Row, best, command_time, in_turns, peer_command, process_time
from benchmarks.topics.graphs import wide_graph


def measure(scale, scratch):
    for nodes in (100, 10_000) if scale == 1 else (5000 * scale,):
        old, edited, recreated = (scratch / f"{name}{nodes}.asset" for name in ("old", "edited", "recreated"))
        ub.save(wide_graph(nodes), old)
        edited.write_text(old.read_text().replace("value: 1.5\n", "value: 99\n"))
        recreated.write_text(re.sub(r"(&|fileID: )(-?\d{12,17})\d*(?=[}\n])", r"\g<1>\g<2>7", edited.read_text()))
        repeat = 5 if nodes == 100 else 1
        for work, new in (("one edit", edited), ("one edit and all ids new", recreated)):
            time = best(lambda old=old, new=new: ub.diff(old, new), repeat=repeat)
            yield Row(f"`ub.diff`, {nodes:,} nodes, {work}", time)
        peer = peer_command("unityflow") if scale == 1 else None
        ours, theirs = in_turns(
            partial(command_time, "diff", old, edited, repeat=1),
            peer and partial(process_time, peer, "diff", old, edited, repeat=1),
            rounds=repeat,
        )
        yield Row(f"`diff`, {nodes:,} nodes, whole process", ours, "unityflow diff", theirs, 2)
