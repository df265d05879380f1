import json

import pytest

import unity_bridge as ub

from support import expected, recorded_cases


@pytest.mark.parametrize("case", recorded_cases("graph"))
def test_a_run_gives_the_recorded_result(case):
    trace = ub.run(ub.load(case), expected(case), missing_scripts="null")
    assert json.dumps(trace.to_dict()) == json.dumps(expected(case))  # As text, so that -0.0 is not 0.0.


@pytest.mark.parametrize("case", recorded_cases("graph"))
def test_a_save_gives_the_same_bytes(case, tmp_path):
    ub.save(ub.load(case), tmp_path / case.name)
    assert (tmp_path / case.name).read_bytes() == case.read_bytes()
