"""The rules' own docstrings, as a manual. `python -m unity_bridge.validation.reference docs/rules.md` writes it."""

import sys
from itertools import groupby

from unity_bridge import files
from unity_bridge.structure.rules.declaring import Rule
from unity_bridge.validation.catalogue import all_rules

_FAMILIES = {
    "UNI": "Every Unity file",
    "VAR": "Variables and conditions",
    "GRF": "Graphs",
    "HSM": "State machines",
    "TRE": "Trees",
    "DLG": "Dialogs",
    "BHV": "Behavior3",
}
_PREFACE = """# Rules

<!-- Made from the rules' docstrings by: python -m unity_bridge.validation.reference docs/rules.md -->

What [`unity-bridge validate`](validation.md) looks for. `--explain CODE` prints one entry.
The severity given is a rule's usual one.
"""


def explanation(rule: Rule) -> str:
    return f"{rule.code} {rule.name} ({rule.severity})\n\n{rule.documentation}"


def reference_page() -> str:
    rules = [rule for prefix in _FAMILIES for rule in all_rules() if rule.code.startswith(prefix)]
    parts = [_PREFACE]
    for prefix, family in groupby(rules, lambda rule: rule.code[:3]):
        parts.append(f"## {_FAMILIES[prefix]}\n")
        parts += [f"### {explanation(rule)}\n" for rule in family]
    return "\n".join(parts)


if __name__ == "__main__":
    files.write_bytes(sys.argv[1], reference_page().encode())
