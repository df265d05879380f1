"""What `show` needs as Git's textconv filter, which gets each old revision as a temporary copy."""

import re
from pathlib import Path
from posixpath import basename
from tempfile import gettempdir

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.project.git import Repository
from unity_bridge.project.project import find_root

_MARK_OF_A_PROJECT = "/ProjectSettings/ProjectVersion.txt"


def original_path(copy: str) -> Path | None:
    """Returns the work-tree path of a file that Git has copied, or None if it is not such a copy.

    If the file is gone from the work tree, the path is some other place in its project.
    """
    if not (name := _copied_name(Path(copy))) or not (repository := Repository.find(".")):
        return None
    root, index = repository.root, list(repository.index_entries())
    places = [entry.name for entry in index if basename(entry.name) == name] or [
        f"{entry.name.removesuffix(_MARK_OF_A_PROJECT[1:])}Assets/{name}"
        for entry in index
        if f"/{entry.name}".endswith(_MARK_OF_A_PROJECT)
    ]
    if len({find_root(root / place) for place in places}) > 1:
        blob = repository.line("hash-object", f"--path={places[0]}", "--", copy)
        holders = [entry.name for entry in index if entry.object_id == blob] or repository.words(
            "log", "--all", "-m", "--format=", "--name-only", "--no-show-signature", f"--find-object={blob}"
        )
        places = [holder for holder in holders if basename(holder) == name] or places
        # Of two projects that had the same file, Git is more likely to show the one that has changed it.
        places.sort(key=lambda place: files.existing_bytes(root / place) == files.read_bytes(copy))
    return root / (places[0] if places else name)


def unreadable_text(data: bytes, error: BridgeError) -> str:
    """Returns text to show for a file that cannot be read. It differs whenever the content does."""
    from hashlib import sha256

    is_binary = b"\0" in data
    body = f"SHA-256 {sha256(data).hexdigest()}" if is_binary else data.decode(errors="backslashreplace")
    return "\n".join([f"cannot be shown: {error.message}", *body.splitlines()])


def _copied_name(copy: Path) -> str | None:
    if copy.is_absolute() and re.fullmatch(r"git-blob-\w{6}", copy.parent.name):
        return copy.name
    # Older versions of Git make no folder for it.
    is_flat_copy = copy.parent == Path(gettempdir()) and re.match(r"[A-Za-z0-9]{6}_.", copy.name)
    return copy.name.partition("_")[2] if is_flat_copy else None
