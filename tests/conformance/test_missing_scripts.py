"""What `conform` advises when a graph cannot run in Python."""

import pytest

import unity_bridge as ub
from pyruntime.graph.tasks import LogValue

from support import FIXTURE

DAMAGE = (FIXTURE / "Assets/Graphs/Damage.asset").read_text(encoding="utf-8")
GUID = "5f0e3c1d9a7b4c2e8d6f1a3b5c7e9d13"


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (LogValue.script.guid, GUID, "import its class (--tasks MODULE)"),
        ("  values:\n", f"  values:\n  - {{fileID: 7, guid: {GUID}, type: 2}}\n", "move the object into this asset"),
    ],
    ids=["script", "object"],
)
def test_the_advice_fits_what_is_missing_and_is_never_a_stub(tmp_path, old, new, advice):
    (tmp_path / "Damage.asset").write_text(DAMAGE.replace(old, new), encoding="utf-8")
    (tmp_path / "Damage.expected.json").write_text('{"error": null}', encoding="utf-8")
    (result,) = ub.conform(tmp_path).results
    assert result.problem.help.startswith(advice) and "stub" not in result.problem.help
