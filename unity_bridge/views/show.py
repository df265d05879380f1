"""`show`: a model or a file as text."""

import os

from pyruntime.errors import StrPath
from pyruntime.running import Trace
from unity_bridge.assets.origin import Model
from unity_bridge.assets.references import name_references
from unity_bridge.storage.io import load_any
from unity_bridge.structure.wording import joined, without_ci_commands
from unity_bridge.systems import part
from unity_bridge.unityyaml import UnityFile


def show(subject: Model | UnityFile | StrPath) -> str:
    """A model in a designer's terms. For a `UnityFile`, its objects and how they refer to each other."""
    if isinstance(subject, str | os.PathLike):
        subject = load_any(subject)
    if isinstance(subject, UnityFile):
        from unity_bridge.views.outlines.objects import outline

        return joined(outline(subject))
    name_references(subject)
    return joined(part(subject, "unity_bridge.views.outlines").outline(subject))


def report(model: Model, trace: Trace, *, verbose: bool = False) -> str:
    """What a run did, as `unity-bridge run` prints it."""
    return without_ci_commands("\n".join(part(model, "unity_bridge.views.reports").report(model, trace, verbose)))
