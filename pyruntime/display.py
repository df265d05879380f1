"""Lets a notebook show a model as its diagram, although this package draws nothing itself."""

from collections.abc import Callable
from typing import Any

draw_svg: Callable[[Any], str] | None = None
"""Importing `unity_bridge` sets this."""


class Drawable:
    def _repr_svg_(self) -> str | None:
        """IPython calls this. On None it prints the model's `repr`."""
        return draw_svg(self) if draw_svg else None
