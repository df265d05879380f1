"""Saves that would damage a file."""

import pytest

import unity_bridge as ub

from support import FIXTURE

SENTRY = FIXTURE / "Assets" / "Trees" / "Sentry.asset"


def test_a_node_of_another_asset_is_refused_and_that_asset_is_unharmed(tmp_path):
    source, target = ub.load(SENTRY), ub.load(SENTRY)
    target.node("Patrol").task.nodes.append(source.node("Shout"))
    with pytest.raises(ub.BridgeError, match=r"'Shout'.* refers to another asset"):
        ub.save(target, tmp_path / "target.asset")
    assert not list(tmp_path.iterdir())
    ub.save(source, tmp_path / "source.asset")
    assert (tmp_path / "source.asset").read_bytes() == SENTRY.read_bytes()


def test_an_unknown_field_loses_its_reference_to_a_removed_object(tmp_path):
    file, tree = ub.UnityFile.load(SENTRY), ub.load(SENTRY)
    holder, rest, shout = (tree.node(title).file_id for title in ("Walk", "Rest", "Shout"))
    file[holder].fields["others"] = [{"fileID": str(rest)}, {"fileID": str(shout)}]
    file.save(path := tmp_path / "tree.asset")
    tree = ub.load(path)
    tree.remove(tree.node("Rest"))
    ub.save(tree, path)
    assert ub.UnityFile.load(path)[holder].fields["others"] == [{"fileID": "0"}, {"fileID": str(shout)}]


@pytest.mark.parametrize("format", ["json", "python"])
def test_an_asset_file_gets_no_other_format(project, format):
    before = (path := project / "Assets" / "Graphs" / "Damage.asset").read_bytes()
    with pytest.raises(ub.BridgeError, match="Unity could not read"):
        ub.save(ub.load(path), path, format=format)
    assert path.read_bytes() == before
