"""Reading and editing any Unity file, beside unityflow and unityparser."""

import contextlib
import re
import subprocess
import sys
from functools import partial
from importlib.util import find_spec

from benchmarks.harness import SHARED, Row, best, command_time, in_turns
from unity_bridge import UnityFile, UnityObject

# Each is run in a process of its own too, for peak memory. All three decode every field as they load.
LOADERS = {
    "unity_bridge": "from unity_bridge import UnityFile as F; load = F.load",
    "unityflow": "from unityflow.parser import UnityYAMLDocument as D; load = D.load",
    "unityparser": "from unityparser import UnityDocument as D; load = D.load_yaml",
}


def loader(name):
    names = {}
    exec(LOADERS[name], names)
    return names["load"]


def load_all(load, paths):
    for path in paths:
        load(path)


def readable_by(load, paths):
    readable = []
    for path in paths:
        with contextlib.suppress(Exception):
            load(path)
            readable.append(path)
    return readable


def peak_megabytes(name, path):
    script = f"{LOADERS[name]}; kept = load({str(path)!r}); print(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024


def edit_ours(scene, target):
    file = UnityFile.load(scene)
    next(entry for entry in file if entry.type_name == "GameObject").fields["m_Name"] = "Edited"
    target.unlink(missing_ok=True)
    file.save(target)


def edit_unityflow(scene, target):
    document = loader("unityflow")(scene)
    document.get_game_objects()[0].get_content()["m_Name"] = "Edited"
    document.save(target)


def shifted(copy, match):
    return f"{match[1]}{(int(match[2]) + copy * 10**16) % 2**63}"


def enlarged(scene, copies, target):
    """Copies of a scene with their fileIDs and decimals changed, so that repeating it does not flatter the scanner."""
    head, body = scene.read_text().split("--- ", 1)
    with target.open("w") as stream:
        stream.write(head)
        for copy in range(10, 10 + copies):
            renumbered = re.sub(r"(&|fileID: )(-?[1-9]\d*)(?=[} \n])", partial(shifted, copy), "--- " + body)
            stream.write(re.sub(r"(\d\.\d+)", rf"\g<1>{copy}", renumbered))
    return target


def emitted_afresh(path):
    file = UnityFile.load(path)
    objects = [UnityObject(o.file_id, o.class_id, o.type_name, o.fields, stripped=o.stripped) for o in file]
    return UnityFile(objects, newline=file.newline, wrap=file.wraps_references()).to_bytes()


def measure(scale, scratch):
    paths = [path for path in sorted(SHARED.glob("corpus/unity/*/*")) if path.parent.name != "binary"]
    paths = [path for path in paths if path.suffix != ".meta"]
    if not paths:
        print("This topic needs real Unity files in ../shared/corpus/unity.", file=sys.stderr)
        return
    same = sum(emitted_afresh(path) == path.read_bytes() for path in paths)
    yield Row(f"Emit {len(paths)} real files from their values alone", same, unit="identical")
    yield Row(f"Load and decode those {len(paths)} files", best(lambda: load_all(UnityFile.load, paths)))
    for peer, target, rounds in (("unityflow", 10, 7), ("unityparser", 100, 1)):
        if find_spec(peer) and scale == 1:
            load = loader(peer)
            read = readable_by(load, paths)
            megabytes = sum(path.stat().st_size for path in read) / 1e6
            small = [path for path in read if path.stat().st_size < 4000]
            for some, which in ((read, f"that {peer} reads ({megabytes:.1f} MB)"), (small, "of those under 4 KB")):
                ours, theirs = in_turns(
                    partial(best, partial(load_all, UnityFile.load, some), repeat=3),
                    partial(best, partial(load_all, load, some), repeat=1),
                    rounds=rounds,
                )
                yield Row(f"Load the {len(some)} {which}", ours, peer, theirs, target if some is read else 10)
    scene = max(paths, key=lambda path: path.stat().st_size)
    scene = scene if scale == 1 else enlarged(scene, int(2.3 * scale), scratch / "large.unity")
    size, has_peer = f"{scene.stat().st_size / 1e6:.0f} MB scene", find_spec("unityflow")
    ours, theirs = in_turns(
        lambda: best(lambda: edit_ours(scene, scratch / "ours.unity"), repeat=2),
        has_peer and (lambda: best(lambda: edit_unityflow(scene, scratch / "theirs.unity"), repeat=1)),
        rounds=5 if scale == 1 else 2,
    )
    yield Row(f"Load a {size}, change one value, save", ours, "unityflow", theirs, 20)
    if sys.platform == "linux":
        theirs = has_peer and peak_megabytes("unityflow", scene)
        yield Row(
            f"Peak memory, {size}, whole process", peak_megabytes("unity_bridge", scene), "unityflow", theirs, 1, "MB"
        )
    yield Row(f"`show` on a {size}, whole process", command_time("show", scene, repeat=2))
    yield Row(
        f"`diff` of that edit to a {size}, whole process", command_time("diff", scene, scratch / "ours.unity", repeat=2)
    )
