import pytest

import unity_bridge as ub
from pyruntime.tree import Fail, Sequence, Timeout, Tree, Wait

from support import FIXTURE, case_folder

SENTRY = FIXTURE / "Assets/Trees/Sentry.asset"


def test_a_new_tree_is_what_the_editor_creates(tmp_path):
    recorded = case_folder("tree") / "error-new-asset.asset"
    original, tree = ub.load(recorded), Tree("error-new-asset")
    tree.root.file_id, tree.root.task.file_id = original.root.file_id, original.root.task.file_id
    tree.lay_out()
    ub.save(tree, tmp_path / "New.asset")
    assert (tmp_path / "New.asset").read_bytes() == recorded.read_bytes()


def test_a_task_or_a_service_may_be_given_as_its_class():
    by_class, by_instance = Tree("T", Sequence), Tree("T", Sequence())
    by_class.root.add(Wait, "Nap", time=2).add_service(Timeout)
    by_instance.root.add(Wait(time=2), "Nap").add_service(Timeout())
    assert ub.show(by_class) == ub.show(by_instance)


def test_the_layout_centres_each_parent():
    tree = Tree("T", Sequence())
    first = tree.root.add(Sequence())
    for parent in (first, first, tree.root):
        parent.add(Wait())
    tree.lay_out()
    places = [(node.rect.x / 215, node.rect.y / 120) for node in tree.nodes()]
    assert places == [(1.25, 0), (0.5, 1), (0, 2), (1, 2), (2, 1)]


@pytest.mark.parametrize(
    "edit", [lambda tree: tree.remove(tree.node("Respond")), lambda tree: tree.node("Respond").set_task(Wait())]
)
def test_taking_a_branch_out_leaves_nothing_behind(edit):
    tree = ub.load(SENTRY)
    edit(tree)
    assert set(tree.objects()) == set(tree.owned_objects())
    assert not any(isinstance(entry, Timeout) for entry in tree.objects())
    assert None not in tree.node("Decide").children


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda tree: tree.node("Walk").add(Fail()), "cannot have children"),
        (lambda tree: tree.node("Patrol").add(Timeout), "expected a subclass of Task or an instance"),
        (lambda tree: tree.node("Patrol").add("Nap", Wait()), "takes the task first"),
        (lambda tree: tree.node("Patrol").add(title="Nap", time=2), "only with a class"),
        (lambda tree: tree.node("Patrol").add(tree.node("Walk").task), "already belongs"),
        (lambda tree: tree.node("Wlak"), "did you mean 'Walk'"),
        (lambda tree: tree.remove(tree.root), "below this tree's root"),
    ],
)
def test_a_wrong_edit_is_refused_and_changes_nothing(edit, words):
    tree = ub.load(SENTRY)
    before = ub.show(tree)
    with pytest.raises(ub.BridgeError, match=words):
        edit(tree)
    assert ub.show(tree) == before
