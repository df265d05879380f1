"""Reads a file as far as it can be read. What goes wrong is kept, for the rules to report."""

import os
from pathlib import Path
from typing import Literal, NamedTuple

from pyruntime.errors import BridgeError
from unity_bridge import files
from unity_bridge.assets.formats import looks_like_json
from unity_bridge.assets.origin import Model, unity_file
from unity_bridge.assets.reader import NotAModelError, read_asset
from unity_bridge.storage.io import from_bytes
from unity_bridge.structure.rules.site import Site
from unity_bridge.unityyaml import BinaryAssetError, UnityFile
from unity_bridge.validation.discovery import ALWAYS_OURS, is_unity_text, may_be_our_json

Kind = Literal["checked", "binary", "script", "other"]


class Contents(NamedTuple):
    kind: Kind
    data: bytes = b""
    file: UnityFile | None = None
    model: Model | None = None
    error: BridgeError | None = None

    @property
    def document(self) -> object:
        """The parsed file, which knows the line of each value."""
        return self.file or (self.model and document_of(self.model))


def document_of(model: Model) -> object:
    """The parsed file of a model. None for our own JSON, whose document is converted and so has other line numbers."""
    return model.origin.document if model.origin and model.origin.format != "json" else None


def read(path: str, site: Site, *, named: bool, loaded: Model | None = None) -> Contents:
    """Reads a file by its kind. `loaded` is a model that was just read from it, which saves parsing it again."""
    data = b""
    ending = path[path.rfind(".") :].lower()
    # A file with a .meta is some importer's, as when a shell expands `Assets/*`.
    insist = ending in ALWAYS_OURS or (named and site.meta is None)
    try:
        if not named and not files.is_file(path):
            return _not_a_file(path, insist=insist)
        if ending == ".cs" and files.is_file(path):
            return Contents("script")
        if not (insist or ending == ".json" or is_unity_text(path)):
            return Contents("other")
        data = files.read_bytes(path)
        if ending in (".json", ".b3") or looks_like_json(data):
            # Some of the editor's own settings are JSON in an .asset file.
            is_ours = ending != ".asset" and (insist or named or may_be_our_json(data))
            return _read_json(data, path, insist=insist) if is_ours else Contents("other")
    except BridgeError as error:
        return Contents("checked", data, error=error)
    if loaded and (file := unity_file(loaded)):
        return Contents("checked", data, file, loaded)
    return read_unity(data, path, site)


def read_unity(data: bytes, path: str, site: Site) -> Contents:
    file = None
    try:
        file = UnityFile.from_bytes(data)
        file.path = Path(path)  # Given it at once, the file would resolve every link in it, in order to save safely.
        return Contents("checked", data, file, read_asset(file, site.project))
    except NotAModelError:
        return Contents("checked", data, file)
    except BinaryAssetError:
        return Contents("binary")
    except BridgeError as error:
        return Contents("checked", data, file, error=error)


def _not_a_file(path: str, *, insist: bool) -> Contents:
    """Handles a folder, a `.meta` whose file is gone, or a broken link."""
    if os.path.lexists(path) and not os.access(path, os.R_OK) and (insist or Path(path).is_dir()):
        raise BridgeError("this cannot be opened", help="fix its permissions or its link, or exclude it")
    return Contents("other")


def _read_json(data: bytes, path: str, *, insist: bool) -> Contents:
    try:
        return Contents("checked", data, model=from_bytes(data, path))
    except NotAModelError as error:
        return Contents("checked", data, error=error) if insist else Contents("other")
