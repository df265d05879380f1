import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import unity_bridge as ub
from pyruntime.hfsm import Layer
from unity_bridge.assets.yamltext import parse_yaml

from support import FIXTURE, cli

BOMB = "note:\n  - &a0 [x, x]\n" + "".join(f"  - &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.fixture
def play(tmp_path):
    layer = Layer("Test")
    for name, value in {"speed": 0.0, "ammo": 0, "on": False, "mode": "", "move speed": 0.0}.items():
        layer.var(name, value)

    def run(text, name="scénario.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return ub.run(layer, ub.load_scenario(tmp_path / name))

    return run


@pytest.mark.parametrize(
    "text",
    [
        "- set speed to 1\n- run for 2 s",
        "\ufeff- set speed to 1\r\n- run for 2 s\r\n",
        "- set: {speed: 1}\n- run: 2",
        "version: 1\nnote: hello\nscenario:\n  - {set: {speed: 1}, run: 2000 ms}",
        "- {set: {speed: 1.0}, run: 120 frames}",
        "dt: 0.016666666\nscenario: [{call: [[SetFloat, speed, 1]]}, run 2s]",
    ],
)
def test_the_ways_to_say_one_thing(play, text):
    recorded = [{"set": {"speed": 1.0}, "dt": 1 / 60}, *[{"dt": 1 / 60}] * 119]
    assert play(text).to_dict() == play(json.dumps({"scenario": recorded}), "recorded.json").to_dict()


@pytest.mark.parametrize(
    ("step", "name", "value"),
    [
        ("set: {mode: no}", "mode", "no"),
        ("set: {mode: 007}", "mode", "007"),
        ("set: {mode: 2024-03-05}", "mode", "2024-03-05"),
        ("set: {on: yes}", "on", True),
        ("set: {speed: 1e3}", "speed", 1000.0),
        ("set mode to 1.50", "mode", "1.50"),
        ('set mode to "go to bed"', "mode", "go to bed"),
        ("set move speed to -2", "move speed", -2.0),
        ("set: {ammo: 2.0}", "ammo", 2),
        ("trigger on", "on", True),
    ],
)
def test_the_variables_type_says_what_a_word_means(play, step, name, value):
    assert repr(play(f"- {step}").variables[name]) == repr(value)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("- run 1 s\n- set sped to 1", 2, "did you mean 'speed'"),
        ("- dt: 0.1\n  set:\n    speed: 1\n    amo: 2", 4, "did you mean 'ammo'"),
        ("note: x\nset: {sped: 1}", 2, "did you mean 'speed'"),
        ("- trigger speed", 1, "has the type Float"),
        ("- set ammo to 1.5", 1, "32-bit integer"),
        ("- set speed 1", 1, "set NAME to VALUE"),
        ("- run 1 s\n- rum 1 s", 2, "did you mean 'run'"),
        ("- run: 1\n  triger: on", 2, "did you mean 'trigger'"),
        ("note: x\nscenaro: []", 2, "did you mean 'scenario'"),
        ("steps: [run 1 s]", 1, "unknown key 'steps'"),
        ("- call: [play, Idle]", 1, "play takes 1 argument,"),
        ("- run: soon", 1, "not a duration"),
        ("- run: -1", 1, "not a duration"),
        ("- {run: 1, dt: 0}", 1, "no time passes"),
        ("- dt: .nan", 1, "must be a number"),
        ("- 7", 1, "must be a mapping"),
        ("- run 1 s\n- run for 99999999999 s", 2, "limit of 1,000,000 frames"),
        ("- run: .inf", 1, "limit of 1,000,000 frames"),
        ("- run 600000 frames\n- run 600000 frames", 2, "limit of 1,000,000 frames"),
        ("version: 2", 1, "only 1 can be read"),
        ("- run: 1\n  run: 2", 2, "'run' is repeated"),
        ("run for 2 s", 1, "list of steps"),
        ("- run: [1\n- run: 2", 2, "not valid YAML"),
        ("- run 1 s\n---\n- run 2 s", 3, "more than one document"),
        ("- !!python/name:os.getcwd x", 1, "tag"),
        ("&a [*a]", 1, "no anchor that ends before"),
        ("- run 1 s\n<<<<<<< HEAD\n- run 2 s\n=======\n", 2, "merge conflict"),
        pytest.param("[" * 100_000, 1, "200 levels", id="deep"),
        pytest.param(BOMB, 19, "aliases repeat", id="aliases"),
    ],
)
def test_a_mistake_is_refused_with_its_line(play, text, line, message):
    with pytest.raises(ub.BridgeError, match=message) as caught:
        play(text)
    assert (caught.value.path.name, caught.value.line) == ("scénario.yaml", line)


@pytest.mark.parametrize(
    ("text", "message"),
    [('[\n{"set": {"sped": 1}, "run": 1}]', "did you mean"), ('{"dt": 1,\n"dt": 2}', "'dt' is repeated")],
)
def test_json_mistakes_have_lines_too(play, text, message):
    with pytest.raises(ub.BridgeError, match=message) as caught:
        play(text, "steps.json")
    assert caught.value.line == 2


def test_a_recorded_scenario_only_warns_as_the_csharp_does(play):
    trace = play('{"scenario": [{"set": {"sped": 1, "mode": true}, "dt": 1}], "recorded": {}}', "case.json")
    assert trace.log[-1].message == "Runtime data has no value named 'sped'"
    assert trace.notes == [
        "there is no variable 'sped'; did you mean 'speed'?",
        "'mode' has the type String, but is set as Bool",
    ]


def test_the_command_line_blames_the_right_place(tmp_path):
    guard, scenario = FIXTURE / "Assets" / "Machines" / "Guard.asset", tmp_path / "steps.yaml"
    scenario.write_text("- run 1 s\n- set amo to 1\n", encoding="utf-8")
    in_file = cli("run", guard, "--scenario", scenario, "--set", "ammo=1")
    in_option = cli("run", guard, "--scenario", scenario, "--set", "seesPlayr=true")
    assert in_file.exit_code == in_option.exit_code == 2
    assert "steps.yaml:2: there is no variable 'amo'" in in_file.stderr
    assert "Guard.asset: there is no variable 'seesPlayr'; did you mean 'seesPlayer'?" in in_option.stderr


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("no07 :#é")


@given(
    st.lists(
        st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text("on1"), inner), max_leaves=6),
        max_size=3,
    )
)
def test_dumped_yaml_reads_back(data):
    assert parse_yaml(yaml.safe_dump([data, data]).encode()).data == [data, data]


@pytest.mark.parametrize("name", ["Graphs/Damage.asset", "Trees/Sentry.asset", "Behavior3/Patrol.json"])
def test_an_input_of_another_system_is_refused_only_if_it_holds_something(name):
    model = ub.load(FIXTURE / "Assets" / name)
    empty = {"scenario": None, "draws": None, "host": None, "externals": {}}
    assert ub.run(model, empty, seed=1).to_dict() == ub.run(model, seed=1).to_dict()
    with pytest.raises(ub.BridgeError, match="unknown key 'host'"):
        ub.run(model, {"host": {"renderer": False}})


def test_a_dialog_s_own_action_gets_the_scenario_s_draws():
    def roll(run):
        run["gold"] = run.random.range_int(0, 100)

    dialog = ub.Dialog("Dice")
    dialog.var("gold", 0)
    dialog.option().say("Roll.")
    trace = ub.run(dialog, {"scenario": ["play"], "draws": [["range_int", 0, 100, 42]]}, stubs={"Talk": roll})
    assert trace.variables == {"gold": 42}


@pytest.mark.parametrize("path", ["Combat/Fir", "Combat/fire"])
def test_play_refuses_a_title_that_no_state_has(path, tmp_path):
    guard = FIXTURE / "Assets/Machines/Guard.asset"
    (tmp_path / "s.yaml").write_text(f"- run for 1 s\n- play {path}\n")
    with pytest.raises(ub.BridgeError, match=r"s.yaml:2: .*did you mean 'Fire'"):
        ub.run(guard, tmp_path / "s.yaml")
    assert ub.run(guard, {"scenario": [f"play {path}"], "log": []}).frames


@pytest.mark.parametrize("path", ["Combat/Fire", "Fire", "Combat", "Node", "Node/Combat/Fire"])
def test_play_takes_what_the_csharp_finds(path):
    trace = ub.run(FIXTURE / "Assets/Machines/Guard.asset", [f"play {path}"])
    assert not [line for line in trace.log if line.level == "error"]
