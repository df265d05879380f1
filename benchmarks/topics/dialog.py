"""Dialogs: steps, speakers, the package's JSON, and how each feature grows with the dialog."""

import unity_bridge as ub
from benchmarks.harness import FIXTURE, Row, best, command_time
from pyruntime.dialog import Dialog, Plan, choice

INNKEEPER = FIXTURE / "Assets" / "Dialogs" / "Innkeeper.asset"


def saga(size):
    """Each option leads to the next, and every tenth asks a question."""
    dialog = Dialog("Saga")
    page, curious = dialog.var("page", 0), dialog.var("curious", False)
    for number in range(size):
        option = dialog.option(page == number).say(f"Line {number}.").set(page, (number + 1) % size)
        if number % 10 == 0:
            option.ask("Go on?", choice("Yes", sets=curious), "No")
    return dialog


def measure(scale, scratch):
    plan = Plan(ub.load(INNKEEPER))
    speaker = plan.create({"met": True})
    yield Row("Dialog: one step of Innkeeper, with a question", best(lambda: speaker.step("No"), number=5000))
    yield Row("Dialog: create 1,000 Innkeepers", best(lambda: [plan.create() for _ in range(1000)]))
    yield Row("Dialog: run Innkeeper, command", command_time("run", INNKEEPER, "--answer", "Yes"))

    size = 500 * scale
    large, asset, exported = saga(size), scratch / f"Saga{size}.asset", scratch / f"Saga{size}.json"
    ub.save(large, asset)
    for work, action in {
        "one step of": Plan(large).create().step,
        "build": lambda: saga(size),
        "compile": lambda: Plan(large),
        "show": lambda: ub.show(large),
        "validate": lambda: ub.validate([asset], notes=True),
        "export": lambda: ub.save(large, exported, format="dialog-json"),
        "import": lambda: ub.load(exported),
    }.items():
        yield Row(f"Dialog: {work} {size:,} options", best(action, repeat=3))
    yield Row(f"Dialog: run {size:,} options, command", command_time("run", asset, "--answer", "Yes", repeat=3))
