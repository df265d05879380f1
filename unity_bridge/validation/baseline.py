"""The findings that a project has accepted for now. They go by file, rule and object, so moved lines still match."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.jsontext import parse_json
from unity_bridge.structure.rules.declaring import Rule, analyses, wants
from unity_bridge.structure.rules.findings import Diagnostic, Severity
from unity_bridge.structure.rules.site import Site
from unity_bridge.validation.catalogue import all_rules
from unity_bridge.validation.discovery import META
from unity_bridge.validation.inspection import FileResult
from unity_bridge.validation.rules.files import MERGE_CONFLICT, READING_RULES, RULE_FAILED
from unity_bridge.validation.settings import Selection

BASELINE_VERSION = 1

Key = tuple[str, str, str]


class Baseline:
    def __init__(self, path: StrPath) -> None:
        self._folder = files.absolute(path).parent
        document = parse_json(files.read_bytes(path), path).data
        try:
            if document["version"] != BASELINE_VERSION:
                version = document["version"]
                raise BridgeError(f"this baseline has version {version!r}", path=path, help="upgrade unity-bridge")
            listed = document["accepted"]
            self.entries = [((at["path"], at["code"], at["object"]), at.get("name", "")) for at in listed]
            self._left = Counter(_caseless(key) for key, _ in self.entries)
            if not all(isinstance(text, str) for key, name in self.entries for text in (*key, name)):
                raise TypeError
        except (KeyError, TypeError):
            raise BridgeError("this is not a baseline", path=path, help="--write-baseline makes one") from None

    def accepts(self, diagnostic: Diagnostic) -> bool:
        """Whether an entry hides this finding. Each entry hides only one."""
        if diagnostic.severity == Severity.NOTE:
            return False
        key = _caseless(_key(diagnostic, self._folder))
        self._left[key] -= 1
        return self._left[key] >= 0


class CheckedFile(NamedTuple):
    """How fully one file was checked."""

    outcome: FileResult
    selection: Selection
    is_narrowed: bool
    """Whether the caller left out some of the rules that the config selects."""

    def is_checked_by(self, rule: Rule, *, of_meta: bool) -> bool:
        """Whether the rule has fully checked the file, or its `.meta`, so that no finding means no fault."""
        kind = self.outcome.kind
        if not self.outcome.is_readable or any(entry.code == RULE_FAILED for entry in self.outcome.diagnostics):
            return False
        if rule.code == RULE_FAILED:  # It does not tell which rule failed, and that may be one that was left out.
            return not self.is_narrowed
        was_read = kind in ("checked", "script") or (kind == "binary" and rule.code in READING_RULES)
        was_read |= rule.name == "missing-meta"  # It looks at no content.
        ran = (of_meta or was_read) and self.selection.includes(rule) and self.selection.shows(rule, None)
        return ran and not (self.outcome.unchecked and _can_ask_about_guids(rule.check))


def can_accept(diagnostic: Diagnostic) -> bool:
    """Whether a finding goes into a new baseline. A note fails nothing, and conflict markers must not stay."""
    return diagnostic.severity != Severity.NOTE and diagnostic.code != MERGE_CONFLICT


def write_baseline(path: StrPath, diagnostics: Iterable[Diagnostic], visited: Mapping[str, CheckedFile]) -> int:
    """Writes the baseline, and returns how many findings it accepts.

    An old entry is kept unless this run has proved it fixed. A file that is not a baseline is never replaced.
    """
    folder = files.absolute(path).parent
    coverage = {_owner(file): covered for file, covered in visited.items()}
    rules, is_absent_submodule = {rule.code: rule for rule in all_rules()}, cache(_is_absent_submodule)

    def may_still_hold(name: str, code: str) -> bool:
        file = folder / name
        if not files.exists(file):
            return is_absent_submodule(next(filter(files.exists, file.parents)))
        covered = coverage.get(_owner(file))
        return not (covered and code in rules and covered.is_checked_by(rules[code], of_meta=name.endswith(META)))

    accepted = [(_key(entry, folder), entry.name) for entry in diagnostics if can_accept(entry)]
    found_again = Counter(_caseless(key) for key, _ in accepted)
    for key, name in Baseline(path).entries if files.existing_bytes(path) else []:
        found_again[_caseless(key)] -= 1
        if found_again[_caseless(key)] < 0 and may_still_hold(*key[:2]):
            accepted.append((key, name))
    accepted.sort()
    # One line each, so that a change to the baseline reviews and merges well.
    lines = [json.dumps({"path": key[0], "code": key[1], "name": name, "object": key[2]}) for key, name in accepted]
    body = ",".join(f"\n  {line}" for line in lines)
    files.write_bytes(path, f'{{"version": {BASELINE_VERSION}, "accepted": [{body}\n]}}\n'.encode())
    return len(lines)


def _can_ask_about_guids(function: Callable[..., object]) -> bool:
    return any(cls is Site or (cls in analyses and _can_ask_about_guids(analyses[cls])) for cls in wants(function))


def _is_absent_submodule(folder: Path) -> bool:
    """Whether the folder is a submodule that is not checked out, whose files have not been deleted."""
    from unity_bridge.project.git import Repository

    if any(folder.glob("*")) or not (repository := Repository.find(folder)):
        return False
    name = files.relative(files.real_path(folder), repository.root)
    return any(entry.is_submodule and entry.name == name for entry in repository.index_entries())


def _owner(path: StrPath) -> str:
    """A key that is the same for a file and its `.meta`, however the path is spelled."""
    return files.portable(str(files.absolute(path))).casefold().removesuffix(META)


def _key(diagnostic: Diagnostic, folder: Path) -> Key:
    return files.portable(files.relative(diagnostic.path, folder)), diagnostic.code, str(diagnostic.object or "")


def _caseless(key: Key) -> Key:
    """Folds the path's case, since Windows and macOS report a path as it was typed."""
    return str.casefold(key[0]), key[1], key[2]
