"""Assets and scripts that are cut short, emptied or partly unreadable."""

import re

import pytest

import unity_bridge as ub
from unity_bridge.storage.io import from_bytes

from support import FIXTURE

DAMAGE = FIXTURE / "Assets/Graphs/Damage.asset"


@pytest.mark.parametrize(
    "last_line", [b"  m_Name:", b"  title: Var", b"  title: VarFloat\n ", b"  title: VarFloat\n  "]
)
def test_an_asset_cut_inside_its_last_object_is_refused(last_line):
    data = DAMAGE.read_bytes()
    with pytest.raises(ub.BridgeError, match="truncated"):
        from_bytes(data[: data.rindex(last_line) + len(last_line)])


def test_an_asset_that_lacks_only_its_final_newline_loads():
    assert ub.show(from_bytes(DAMAGE.read_bytes().rstrip())) == ub.show(from_bytes(DAMAGE.read_bytes()))


def test_orphans_that_refer_to_an_unreadable_one_are_saved_as_they_were(tmp_path):
    data = (FIXTURE / "Assets/Trees/Sentry.asset").read_bytes().replace(b"debugBreak: ", b"debugBreak: x")
    data = re.sub(rb"\n  root: \{fileID: -?\d+\}", b"\n  root: {fileID: 0}", data)
    ub.save(from_bytes(data), tmp_path / "Sentry.asset")
    assert (tmp_path / "Sentry.asset").read_bytes() == data


def test_an_emptied_script_is_not_offered_in_place_of_itself(project):
    (project / "Assets/GraphTasks/RollDice.cs").write_bytes(b"")
    with pytest.raises(ub.BridgeError, match=r"RollDice\.cs does not declare"):
        ub.Project(project).task("RollDice")
