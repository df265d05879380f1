"""Runs the validator on bytes. It is given no project, whose files may themselves be in the middle of a merge."""

from pyruntime.errors import BridgeError
from unity_bridge.assets.origin import Model
from unity_bridge.project.evidence import Guids
from unity_bridge.structure.rules.findings import Diagnostic, Severity
from unity_bridge.structure.rules.site import Site
from unity_bridge.unityyaml import UnityFile
from unity_bridge.validation.contents import Contents
from unity_bridge.validation.inspection import findings_in
from unity_bridge.validation.places import Locator
from unity_bridge.validation.settings import Selection


def errors_in(
    data: bytes, file: UnityFile | None = None, model: Model | None = None, error: BridgeError | None = None
) -> list[Diagnostic]:
    contents, selection = Contents("checked", data, file, model, error), Selection()
    found = findings_in(contents, Site(None, Guids(None), None, None), selection)
    errors = [(rule, finding) for rule, finding in found if finding.severity == Severity.ERROR]
    return Locator("", data, contents.document).shown(errors, selection)
