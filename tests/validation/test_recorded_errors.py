"""The rules, held to what the C# did in the recorded cases."""

import pytest

import unity_bridge as ub

from support import expected, recorded_cases


@pytest.mark.parametrize("case", [*recorded_cases("tree"), *recorded_cases("dialog")])
def test_exactly_the_cases_that_throw_get_an_error(case):
    has_error = any(finding.severity == "error" for finding in ub.validate([case]))
    assert has_error == (expected(case)["error"] is not None)
