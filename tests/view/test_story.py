"""The replay tells all that `run` prints."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

import unity_bridge as ub
from pyruntime.dialog import Dialog, choice
from pyruntime.graph import Graph, tasks
from pyruntime.hfsm import Layer
from pyruntime.schema.scripts import declared_classes, is_built_in
from unity_bridge.systems import system_named, system_of
from unity_bridge.views.diagram import Diagram
from unity_bridge.views.drawing.text import clip, wrap
from unity_bridge.views.replay import Replay

from support import FIXTURE

ASSETS = FIXTURE / "Assets"
GUARD, SENTRY = ASSETS / "Machines" / "Guard.asset", ASSETS / "Trees" / "Sentry.asset"
INNKEEPER = ASSETS / "Dialogs" / "Innkeeper.asset"
JAPANESE = "銅のやかん亭へようこそ、旅の方。今夜はひどい嵐ですから、どうぞ暖炉のそばで温まってください。"
SHOUTED = "WHO WOULD WANDER MY WOODS WITHOUT A WARRANT, WORM? MOVE AWAY NOW! ЖЁЛТЫЙ ШМЕЛЬ ЖУЖЖИТ НАД ЩУКОЙ"


def story(drawn):
    """Each step's words, with the box that it keeps in sight and the state of that."""
    boxes = drawn.diagram.boxes
    return [
        (
            step.title.partition(": ")[2],
            *(() if step.focus is None else (boxes[step.focus].title, step.states[step.focus])),
        )
        for step in drawn.replay.steps
    ]


def reported(narrator):
    """The lines of the report that a replay has in its log, without their margins."""
    lines = narrator.report()
    end = next((at for at, line in enumerate(lines) if re.match("error: |variables:|note: ", line)), len(lines))
    lines = [re.sub(r"^ *(start|\d+) +[\d.]+ s  |^step \d+: ", "", line).strip() for line in lines[:end]]
    return {line for line in lines if not re.match(r"frame +time$|\.\.\. the last", line)}


@pytest.mark.parametrize("system", ["hfsm", "tree", "dialog"])
def test_random_runs_are_replayed_with_every_line_of_their_report(system):
    generator = system_named(system).generator()
    usable = sorted((cls for cls in declared_classes() if is_built_in(cls) and generator.can_use(cls)), key=str)
    compared = 0
    for seed in range(60):
        model, scenario = generator({cls: cls.script for cls in usable}, Random(seed)).sample()
        scenario = {**scenario, "log": []}  # As a recording, so that its odd inputs are not refused.
        trace, drawn = ub.run(model, scenario, seed=1), ub.view(model, scenario, seed=1, findings=())
        steps = drawn.replay.steps
        told = {text.strip() if level == "story" else f"{level}: {text}" for step in steps for level, text in step.log}
        lines = reported(system_of(model).narrate(model, trace))
        # A dialog's report gives only the last value that a step set, and its replay each of them.
        assert {line for line in lines - told if " = " not in line} == set(), seed
        assert all(step.log for step in steps), seed
        assert [step.frame for step in steps] == sorted(step.frame for step in steps), seed
        compared += len(lines)
    assert compared > 200


def test_a_transition_shows_on_the_canvas_of_its_arrow_and_inputs_are_steps():
    inputs = [
        "run for 1 s",
        "set seesPlayer to true",
        "run for 1 frame",
        "pause",
        "run for 1 s",
        "resume",
        "run for 1 frame",
    ]
    drawn = ub.view(GUARD, [*inputs, "set seesPlayer to false", "run for 1 frame", "restart", "trigger seesPlayer"])
    assert story(drawn)[:-1] == [
        ("enter Patrol", "Patrol", "active"),
        ("set seesPlayer to true", "Patrol", "active"),
        ("Patrol -> Combat when seesPlayer", "Combat", "active"),
        ("now in Combat/Aim", "Aim", "active"),
        ("pause", "Aim", "paused"),
        ("resume", "Aim", "active"),
        ("set seesPlayer to false", "Aim", "active"),
        ("Combat/Any -> Exit when not seesPlayer", "Exit", "active"),
        ("Combat -> Search on finish", "Search", "active"),
        ("restart", "Patrol", "active"),
        ("trigger seesPlayer", "Patrol", "active"),
        ("Patrol -> Combat when seesPlayer", "Combat", "active"),
        ("now in Combat/Aim", "Aim", "active"),
    ]
    assert [at for at, step in enumerate(drawn.replay.steps) if step.variables] == [1, 6, 10]


def test_a_pause_shows_though_another_input_follows_it():
    assert story(ub.view(GUARD, ["pause", "set ammo to 0"]))[1:3] == [
        ("pause", "Patrol", "paused"),
        ("set ammo to 0", "Patrol", "paused"),
    ]


def test_a_dialog_is_told_in_order():
    drawn = ub.view(INNKEEPER, [{}, {"cancelAtWait": 0}, "choose Yes"])
    question = 'ask "A room for the night?": Yes | No', "Input", "active"
    assert story(drawn) == [
        ("option 0 (also eligible: 1, 2)", "Option 0", "active"),
        ('"Welcome to the Copper Kettle." (2 s)', "Talk", "active"),
        ("met = true", "Set", "active"),
        ("option 1 (also eligible: 2)", "Option 1", "active"),
        question,
        ("(cancelled)", "Input", "cancelled"),
        ("option 1 (also eligible: 2)", "Option 1", "active"),
        question,
        ("> Yes", "Input", "active"),
        ("rented = true", "Input", "active"),
        ("trigger TakeGold", "Input", "active"),
    ]
    assert list(drawn.replay.steps[0].states.values()) == ["eligible", "eligible", "active"]
    assert {level for step in drawn.replay.steps for level, _ in step.log} == {"story"}


def test_a_result_stays_until_its_node_runs_anew():
    drawn = ub.view(SENTRY, ["run for 93 frames"])
    results = [
        {drawn.diagram.boxes[box].title for box, state in step.states.items() if state in ("success", "failure")}
        for step in drawn.replay.steps
    ]
    assert story(drawn)[5:7] == [
        ("Rest succeeds, Patrol succeeds, Decide succeeds", "Rest", "success"),
        ("enter Decide/Respond/Alarm?", "Alarm?", "active"),
    ]
    assert results[4:7] == [
        {"Alarm?", "Respond", "Walk"},
        {"Alarm?", "Respond", "Walk", "Rest", "Patrol", "Decide"},
        set(),
    ]


def test_a_spawn_is_a_step():
    logs = [step.log for step in ub.view(ASSETS / "Graphs" / "Ambush.asset").replay.steps]
    assert [("story", "spawns Assets/Prefabs/Goblin.prefab")] in logs


def test_a_run_that_goes_on_has_no_ending_and_can_be_told_again():
    model = ub.load(SENTRY)
    narrator, told = system_of(model).narrate(model, ub.run(model)), []
    for _ in range(2):
        diagram = Diagram("", "Tree")
        diagram.add(narrator.structure)
        (replay := Replay(diagram)).add_runs({"": narrator}, has_ended=False)
        told.append(replay.steps)
    assert told[0] == told[1] == ub.view(model).replay.steps[:-1]


def test_wrapping_loses_nothing_and_leaves_nothing_to_clip():
    random = Random(1)
    for _ in range(300):
        text = "".join(random.choices([*"aWi 語。🙂Ж", " s)", "W" * 30], k=random.randrange(60)))
        rows = list(wrap(text, 230, 11.5, random.choice(["", "     "])))
        assert "".join(rows).replace(" ", "") == text.replace(" ", "")
        assert [clip(row, 230, 11.5) for row in rows] == rows


def test_only_the_transition_that_fired_is_lit(visit):
    layer = Layer("Two")
    speed, hit, moving = (
        layer.var("speed", 0.0),
        layer.var("hit", False),
        layer.root.add_group("Moving", default="Walk"),
    )
    layer.root.default.to(moving, speed > 0)
    layer.root.default.to(moving, hit)
    page = visit(ub.view(layer, ["run for 1 s", "trigger hit"]).html())
    page.locator("#scrubber").fill("3")
    expect(page.locator(".sheet.open .label.lit text:not(.unfired)")).to_have_text(["hit"])
    expect(page.locator(".unfired")).to_have_text(["speed > 0"])
    page.locator("#log p", has_text="enter Default").click()
    expect(page.locator("#position")).to_have_text("1 / 5")
    expect(page.locator(".unfired, .lit")).to_have_count(0)


def test_a_status_is_written_on_its_node(visit):
    stubs = {"SeesPlayer": "success", "Attack": "failure"}
    page = visit(ub.view(ASSETS / "Behavior3" / "Guard.b3", stubs=stubs).html())
    page.locator("#next").click()
    page.evaluate("canvas.open(0)")
    tags = page.locator(".state text").all_text_contents()
    assert sorted(tags) == ["running", "running", "running", "✓ success", "✗ failure", "✗ failure"]


def test_a_dialogs_text_is_whole_and_inside_its_box(visit):
    dialog = Dialog("Inn")
    dialog.option().say(JAPANESE, 2).say(SHOUTED, 1).ask(JAPANESE, choice(SHOUTED, triggers="Pay"))
    page = visit(ub.view(dialog, run=False).html())
    shown = "".join(page.locator(".line").all_text_contents()).replace(" ", "")
    assert (shown.count(JAPANESE), shown.count(SHOUTED.replace(" ", ""))) == (2, 2)
    assert page.locator(".line").evaluate_all("rows => Math.max(...rows.map((row) => row.getBBox().width))") < 238


def test_the_player_takes_up_steps_that_are_added(visit):
    page = visit(ub.view(GUARD).html())
    page.locator("#next").click()
    page.evaluate("""() => {
        player.addEventListener("seek", () => (document.title = `at ${player.position}`));
        data.steps.push({ ...data.steps[0], title: "Later", variables: { ammo: "9" } });
        player.load();
    }""")
    expect(page.locator("#position")).to_have_text("1 / 3")
    page.evaluate("player.seek(3)")
    expect(page.locator("#variables dd")).to_have_text(["false", "9"])
    assert page.title() == "at 3"


def test_a_long_wire_has_no_more_dashes_than_a_short_one():
    graph = Graph("Far")
    one = graph.add(tasks.Float, at=(0, 500))
    for x in (300, 90_000, 600):
        graph.link(one.output("Value"), graph.add(tasks.Add, at=(x, 500)).input("A"))
    picture = ub.view(graph, run=False).svg()
    ((length, dashes),) = re.findall(r'pathLength="(\d+)" stroke-dasharray="([\d ]+)"', picture)
    lengths = list(map(int, dashes.split()))
    assert len(lengths) < 100 and int(length) - 400 < sum(lengths) < int(length)
    assert picture.count('stroke-dasharray="6 4"') == 1
