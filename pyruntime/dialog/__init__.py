"""Behaviour Dialog: the model, the actions, the builder and the runner."""

from pyruntime.dialog.actions import Action, Choice, Effect, EffectType, Input, Set, Talk, TalkMultiple, TextRange
from pyruntime.dialog.context import ActionRun, External, Host
from pyruntime.dialog.dialog import Dialog, Option, choice
from pyruntime.dialog.plan import Plan
from pyruntime.dialog.speaker import Speaker
from pyruntime.dialog.trace import DialogTrace, Turn

__all__ = [
    "Action", "ActionRun", "Choice", "Dialog", "DialogTrace", "Effect", "EffectType", "External", "Host", "Input",
    "Option", "Plan", "Set", "Speaker", "Talk", "TalkMultiple", "TextRange", "Turn", "choice",
]  # fmt: skip
