import pytest
from hfsm.machines import guard, pair

import unity_bridge as ub
from unity_bridge.views.report import report

from support import SHARED, cli, needs_shared, recorded_cases


@needs_shared
def test_the_packages_sample_reads_in_a_few_lines():
    lines = cli("show", SHARED / "corpus" / "ecosystem" / "hfsm" / "Sample HFSM Layer.asset").stdout.splitlines()
    assert [line.partition(":")[0].strip() for line in lines[3:]] == [
        "Green (default)",
        "-> Red when speed <= 0",
        "Red",
        "-> Green when speed > 0",
    ]


@pytest.mark.parametrize("case", recorded_cases("hfsm"))
def test_every_case_can_be_shown_and_reported(case):
    layer = ub.load(case)
    trace = ub.run(layer, ub.load_scenario(case.with_suffix(".expected.json")), "null")
    assert ub.show(layer).startswith("State machine ")
    for verbose in (False, True):
        assert ("error: NullReferenceException" in report(layer, trace, verbose=verbose)) == bool(trace.error)


def test_a_cycle_is_shown_once():
    layer = guard()
    layer.node("Combat").state.nodes.append(layer.root)
    assert "  Node (listed again)" in ub.show(layer).splitlines()


def test_a_repeating_timeline_is_folded():
    layer, idle, walk = pair()
    idle.to(walk), walk.to(idle)
    assert report(layer, ub.run(layer)).splitlines()[3:7] == [
        "    0  0.017 s  Walk -> Idle always",
        "    1  0.033 s  Idle -> Walk always",
        "  299  5.000 s  ... the last 2 lines 149 more times, up to here",
        "after 300 frames (5.000 s): in Walk",
    ]


def test_the_timeline_tells_when_a_trigger_ends_and_what_was_misspelt():
    layer, _, _ = pair()
    text = report(
        layer, ub.run(layer, {"scenario": [{"trigger": ["go", "goo"], "dt": 1}, *[{"dt": 1}] * 4], "error": None})
    )
    assert "3  4.000 s  go becomes false" in text
    assert "warning: Runtime data has no value named 'goo'" in text
    assert "note: there is no variable 'goo'; did you mean 'go'?" in text
