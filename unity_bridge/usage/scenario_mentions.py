"""The scenarios, recordings and Python files that have a name as a word. Most lie outside what Unity imports."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyruntime.errors import StrPath
from unity_bridge import files
from unity_bridge.project.folders import is_generated, walk
from unity_bridge.usage.places import lines_at
from unity_bridge.usage.sources import read_all
from unity_bridge.usage.use import Use

_SCENARIO_JSON = re.compile(rb'\A(?:\xef\xbb\xbf)?\s*\[|"(?:scenario|set|log|error)"\s*:')


def mentions(name: str, folders: Iterable[StrPath]) -> Iterator[Use]:
    """Each line with the name, but only the first of a recording, which repeats it in every frame."""
    spellings = b"|".join(re.escape(text.encode(errors="replace")) for text in (name, json.dumps(name)[1:-1]))
    word = re.compile(rb"(?<!\w)(?:%b)(?!\w)" % spellings)
    paths = (prefix + each for prefix, names in walk(folders, _is_the_teams) for each in names)
    for source in read_all(path for path in paths if path.lower().endswith((".py", ".yaml", ".yml", ".json"))):
        path = source.path.lower()
        if source.form == "text" and (not path.endswith(".json") or _SCENARIO_JSON.search(source.data)):
            hits = [match.start() for match in word.finditer(source.data)]
            hits = hits[:1] if path.endswith(".expected.json") else hits
            yield from lines_at(source, hits, "code" if path.endswith(".py") else "string")


def _is_the_teams(folder: str) -> bool:
    is_installed = Path(folder).name in ("node_modules", "site-packages") or files.exists(f"{folder}/pyvenv.cfg")
    return not is_installed and not is_generated(folder)
