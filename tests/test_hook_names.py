"""A method of a user's class that is named almost like a hook."""

import pytest

import unity_bridge as ub
from pyruntime import behavior3, dialog, hfsm, tree


@pytest.mark.parametrize(
    ("base", "written", "hook"),
    [
        (hfsm.IBaseState, "Update", "update"),
        (hfsm.IBaseState, "on_start", "start"),
        (tree.IService, "onServiceStarted", "on_service_started"),
        (dialog.Action, "Execute", "execute"),
        (behavior3.Action, "on_open", "open"),
    ],
)
def test_a_misspelt_hook_is_refused_where_it_is_written(base, written, hook):
    with pytest.raises(ub.BridgeError, match=f"nothing calls Misspelt.{written}; did you mean '{hook}'"):
        type(base)("Misspelt", (base,), {written: lambda self, run: None, "__module__": __name__})


def test_a_helper_may_be_named_like_a_hook():
    class Helped(tree.Task, abstract=True):
        def update(self, run, dt):
            return self.on_update(run)

        def on_update(self, run):
            return tree.SUCCESS

        def started(self, run): ...

    assert Helped().update(None, 0) == tree.SUCCESS
