"""What a model remembers of the file that it came from."""

from typing import Any, Protocol, runtime_checkable

from pyruntime.errors import StrPath
from pyruntime.schema import Asset
from unity_bridge.assets.baseline import Baseline
from unity_bridge.files import KnownFiles
from unity_bridge.unityyaml import UnityFile


@runtime_checkable
class Model(Protocol):
    """What `load` returns."""

    path: StrPath | None
    origin: Any

    @property
    def system(self) -> str: ...


class Origin:
    def __init__(self, format: str | None = None, document: Any = None, known_files: KnownFiles | None = None) -> None:
        self.format = format
        """None for a model that was made in Python."""
        self.document = document
        """The `UnityFile` or `JsonDocument` whose text a save keeps."""
        self.conversion: Any = None
        """Set by a format whose reading can lose things. Its `before_save(path, format, lossy)` may refuse a save."""
        self.known_files = known_files or KnownFiles()
        self.baseline: Baseline | None = None
        """What the objects of an asset held when `document` was read. Without it, a save encodes them all."""
        self.is_tidy: bool | None = False
        """What loading found out for `is_tidy`. None if the classes are right, and it has not looked for orphans."""

    @property
    def has_unity_text(self) -> bool:
        """Whether the model came with a name and a layout that a save as an asset must keep."""
        return self.format in ("asset", "json")


def origin_of(model: Model) -> Origin:
    if model.origin is None:
        model.origin = Origin()
    origin: Origin = model.origin
    return origin


def is_tidy(asset: Asset) -> bool:
    """Whether the main object of a loaded asset leads to all others, and each is of the class expected."""
    origin = origin_of(asset)
    if origin.is_tidy is None:
        origin.is_tidy = not asset.orphans()
    return origin.is_tidy


def unity_file(model: Model) -> UnityFile | None:
    document = model.origin.document if model.origin else None
    return document if isinstance(document, UnityFile) else None
