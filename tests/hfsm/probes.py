"""The two classes that the recorded case `probe_callback_order` needs, written as a user would write them."""

from pyruntime.hfsm import FINISHED, RUNNING, IBaseState, IService


class ProbeState(IBaseState, guid="c0fe0000000000000000000000000a01"):
    label: str
    finish_after: int

    def start(self, run):
        super().start(run)
        run.memory["updates"] = 0
        run.log(f"{self.label}.start")

    def update(self, run, dt):
        run.memory["updates"] += 1
        run.log(f"{self.label}.update")
        return FINISHED if 0 < self.finish_after <= run.memory["updates"] else RUNNING

    def end(self, run):
        run.log(f"{self.label}.end")


class ProbeService(IService, guid="c0fe0000000000000000000000000a02"):
    label: str
    finishes: bool

    def on_service_started(self, run):
        super().on_service_started(run)
        run.log(f"{self.label}.started")

    def tick(self, run):
        run.log(f"{self.label}.tick")
        return FINISHED if self.finishes else RUNNING

    def on_service_ended(self, run):
        run.log(f"{self.label}.ended")
