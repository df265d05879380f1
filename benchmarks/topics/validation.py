"""`validate` as a whole process, with nothing cached."""

import random
import subprocess
import sys

from benchmarks.harness import Row, command_time, in_turns, peer_command, process_time
from pyruntime.graph import Graph, tasks
from unity_bridge.assets.writer import write_asset
from unity_bridge.project.meta import derive_guid, meta_bytes

# The largest of the command's processes, which the system reports once they have all ended.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def measure(scale, scratch):
    count = 1000 * scale
    contents = [write_asset(graph(number)).to_bytes() for number in range(1000)]
    paths = project_of(scratch / "Graphs", contents * scale)
    megabytes = sum(path.stat().st_size for path in paths) / 1e6
    peer = peer_command("unityflow")

    def peer_time():
        # It takes no folders, and a command line holds only so many paths.
        return sum(process_time(peer, "validate", *paths[at : at + 1000], repeat=1) for at in range(0, count, 1000))

    ours, theirs = in_turns(
        lambda: command_time("validate", scratch / "Graphs", repeat=2),
        peer and peer_time,
        rounds=3 if scale == 1 else 1,
    )
    work = f"Validate {count:,} graphs, {megabytes:.0f} MB"
    yield Row(work, ours, "unityflow", theirs, target=10, note=peak_memory(scratch / "Graphs"))

    if scale == 1:
        project_of(scratch / "More", contents * 10)
        more = command_time("validate", scratch / "More", repeat=1)
        note = f"{more / ours:.1f}x the time above, {peak_memory(scratch / 'More')}"
        yield Row(f"Validate {10 * count:,} graphs", more, note=note)

    (one,) = project_of(scratch / "Large", contents[:1])
    add_other_files(scratch / "Large" / "Assets", 50_000 * scale)
    yield Row(f"Validate one graph in a project of {50_000 * scale:,} .meta files", command_time("validate", one))


def project_of(root, contents):
    (root / "ProjectSettings").mkdir(parents=True)
    paths = [root / "Assets" / f"Set {number // 100}" / f"Graph {number}.asset" for number in range(len(contents))]
    for path, data in zip(paths, contents, strict=True):
        add_file(path, data)
    return paths


def graph(number):
    """About 50 KB. One in ten has a fault."""
    dice = random.Random(number)
    made = Graph(f"Graph {number}")
    names = [made.var(f"stat {dice.randrange(10**6)} {index}", dice.uniform(0, 100)) for index in range(3)]
    chain = made.start
    for _ in range(dice.choice([2, 3, 3, 3])):
        a, b, c = dice.sample(names, 3)
        chain >>= made.set(a, b * dice.uniform(0, 9) + c)
    chain >>= made.log(names[0] - dice.uniform(0, 9))
    if number % 10 == 0:
        chain >> made.add(tasks.If)
    return made


def add_other_files(assets, count):
    for number in range(count):
        add_file(assets / f"Art {number // 100}" / f"Texture {number}.png", b"")


def add_file(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    path.with_name(f"{path.name}.meta").write_bytes(meta_bytes(path.name, derive_guid(path.name)))


def peak_memory(folder):
    if sys.platform == "win32":
        return "memory not measured"
    command = [sys.executable, "-c", PEAK_MEMORY, sys.executable, "-m", "unity_bridge", "validate", folder]
    return f"largest process {float(subprocess.run(command, capture_output=True, check=True).stdout):.0f} MB"
