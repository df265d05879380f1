"""What the scripts of all systems share: the refusals, the heading and the line that saves."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from pyruntime.errors import BridgeError, StrPath
from unity_bridge import files
from unity_bridge.assets.codegen.source import Source
from unity_bridge.assets.origin import Model
from unity_bridge.project.project import Project

_MOST_NAMED = 8
_SAVE = """\
if __name__ == "__main__":
    # Once this script, and not the editor, is where the {noun} is edited, add overwrite=True.
    ub.save({variable}, Path(__file__).with_suffix("{ending}"))"""


class Obstacle(NamedTuple):
    line: int | None
    what: str


class Shell:
    """The frame of a script that is written to `path`, builds a model in `variable`, and saves it with `ending`."""

    def __init__(self, model: Model, path: StrPath, noun: str, variable: str, ending: str = ".asset") -> None:
        self.project = Project.find(model.path or path)
        self.source = Source(files.real_path(path).parent, self.project.root if self.project else None)
        self.source.taken.add(variable)
        self._path, self._words = model.path, {"noun": noun, "variable": variable, "ending": ending}

    def check(self, obstacles: Iterable[Obstacle], losses: Iterable[Obstacle], *, lossy: bool) -> None:
        """Refuses a model that would run differently and, unless `lossy`, one of which something would be lost."""
        self._refuse(list(obstacles), f"repair the {self._words['noun']}, or keep it as JSON, which holds everything")
        self._refuse([] if lossy else list(losses), "to leave that out, pass lossy=True (--lossy)")

    def script(self, write_lines: Callable[[], None]) -> bytes:
        """The whole file, around the lines that the function adds to `source`."""
        try:
            write_lines()
            heading = self.source.heading()
        except BridgeError as error:
            self._refuse([Obstacle(error.line, error.message)])
        except (RecursionError, MemoryError, SyntaxError):  # Python's parser has each of these for deep brackets.
            self._refuse([Obstacle(None, "a value that is nested too deeply for Python")])
        summary = '"""Builds a {noun}. Run this file to save the {noun} beside it."""'.format(**self._words)
        paragraphs = [[summary], *heading, self.source.lines, [_SAVE.format(**self._words)]]
        return ("\n\n".join("\n".join(lines).strip() for lines in paragraphs if lines) + "\n").encode()

    def _refuse(self, found: list[Obstacle], help: str | None = None) -> None:
        if found:
            named = list(dict.fromkeys(obstacle.what for obstacle in found))
            more = f"; and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
            message = f"the builder cannot express this {self._words['noun']}: {'; '.join(named[:_MOST_NAMED])}{more}"
            raise BridgeError(message, path=self._path, line=found[0].line, help=help) from None
