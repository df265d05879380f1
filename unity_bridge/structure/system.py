"""What a system gives the tools."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from pyruntime.errors import StrPath
from unity_bridge.assets.formats import Format

ModelT = TypeVar("ModelT")


class System(NamedTuple, Generic[ModelT]):
    """The parts that most commands do without are behind functions, which import them."""

    name: str
    load_rules: Callable[[], object]
    write_script: Callable[[ModelT, StrPath, bool], bytes] | None = None
    """Gives the Python that builds the model, for a file at the path. The flag allows losses."""
    own_format: Callable[[], Format] | None = None
