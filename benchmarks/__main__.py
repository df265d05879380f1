"""Prints the timings as Markdown tables, each beside its peer if that is installed."""

import argparse
import pkgutil
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import topics


def amount(value, unit):
    if value is None:
        return ""
    if unit != "s":
        return f"{value:,.0f} {unit}"
    size, name = next(((size, name) for size, name in ((1, "s"), (1e-3, "ms")) if value >= size), (1e-6, "µs"))
    return f"{float(f'{value / size:.3g}'):g} {name}"


def table_row(row):
    peer = ratio = ""
    if row.theirs is not None:
        peer, ratio = f"{row.peer}: {amount(row.theirs, row.unit)}", f"{row.theirs / row.ours:.1f}x"
        if row.target:
            ratio += f" (target {row.target:g}x{'' if row.theirs / row.ours >= row.target else ', missed'})"
    return f"| {row.work} | {amount(row.ours, row.unit)}{f' ({row.note})' if row.note else ''} | {peer} | {ratio} |"


def main():
    names = [module.name for module in pkgutil.iter_modules(topics.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--scale", type=int, default=1, help="multiply the size of the large inputs")
    arguments = parser.parse_args()
    for name in arguments.topics or names:
        if name not in names:
            parser.error(f"there is no topic {name!r}")
        print(f"\n### {name}\n\n| Work | unity-bridge | Peer | Ratio |\n| --- | --- | --- | --- |", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for row in import_module(f"benchmarks.topics.{name}").measure(arguments.scale, Path(scratch)):
                print(table_row(row), flush=True)


if __name__ == "__main__":
    main()
