"""Findings and repairs as a person reads them."""

from collections import Counter
from difflib import unified_diff
from pathlib import Path

from unity_bridge.structure.wording import count
from unity_bridge.validation import Diagnostic, Severity
from unity_bridge.validation.check import Report
from unity_bridge.validation.fixes import Repair


def finding_text(entry: Diagnostic) -> str:
    lines = [f"{entry} [{entry.severity}: {entry.name}]"]
    if entry.source:
        number = str(entry.line)
        lines += [f"{number} | {entry.source}", f"{'':{len(number)}} | {'^':>{entry.column}} {entry.label}".rstrip()]
    return "\n    ".join(line.replace("\n", "\\n") for line in [*lines, f"help: {entry.help}"])


def summary(report: Report, *, previewed: bool, staged: bool) -> str:
    lines = [f"{count(number, 'GUID')} could not be checked: {reason}." for reason, number in report.unchecked.items()]
    if lines:
        lines[-1] += " --list-unchecked lists them."
    if report.repairs:
        fixed = count(sum(repair.fixed for repair in report.repairs), "finding")
        lines.append(f"{'Would fix' if previewed else 'Fixed'} {fixed} in {count(len(report.repairs), 'file')}.")
    severities = Counter(entry.severity for entry in report.findings)
    found = ", ".join(count(severities[level], level) for level in Severity if severities[level]) or "no findings"
    hidden = f" ({report.accepted:,} more in the baseline)" if report.accepted else ""
    binary = f" Skipped {count(report.binary, 'binary asset')}." if report.binary else ""
    if report.checked or report.metas:
        checked = (
            count(len(report.checked), "file") if report.checked else f"the .meta of {count(report.metas, 'path')}"
        )
        lines.append(f"Checked {checked}: {found}{hidden}.{binary}")
    else:
        verdict = f"Checked only the next commit's .meta files: {found}{hidden}." if staged else "Nothing was checked."
        excluded = f" Left out {count(report.excluded, 'excluded path')}." if report.excluded else ""
        lines.append(f"{verdict}{excluded}{binary}")
    fixes = Counter(entry.fix for entry in report.findings)
    flags = {} if previewed else {"safe": "--fix", "unsafe": "--fix --unsafe-fixes"}
    lines += [f"{fixes[kind]:,} can be fixed with {flag}." for kind, flag in flags.items() if fixes[kind]]
    return "\n".join(lines)


def patch(repair: Repair) -> str:
    name = Path(repair.path).as_posix()
    before, after = (data.decode().removesuffix("\n").split("\n") for data in (repair.before, repair.after))
    return "\n".join(line.removesuffix("\r") for line in unified_diff(before, after, name, name, lineterm=""))
