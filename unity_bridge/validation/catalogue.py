"""All the rules, and how a selector picks among them."""

from pyruntime.errors import BridgeError, did_you_mean
from unity_bridge.structure.rules import declaring as registry
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.systems import SYSTEMS, system_named
from unity_bridge.validation import rules as file_rules  # noqa: F401 - a system's own are loaded with its first file


def all_rules() -> list[Rule]:
    for system in filter(None, map(system_named, SYSTEMS)):
        system.load_rules()
    return sorted(registry.declared.values(), key=lambda entry: entry.code)


def matching(selector: str) -> list[Rule]:
    """The rules with this name, or whose code starts with this."""
    rules = all_rules()
    if found := [entry for entry in rules if selects(selector, entry)]:
        return found
    spellings = (spelling for entry in rules for spelling in (entry.code, entry.name))
    raise BridgeError(
        f"there is no rule {selector!r}; {did_you_mean(selector, spellings)}",
        help="`unity-bridge validate --list-rules` lists them",
    )


def selects(selector: str, entry: Rule) -> bool:
    return selector in (entry.name, "ALL") or (bool(selector) and entry.code.startswith(selector))
