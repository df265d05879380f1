"""What a system gives the tools."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from pyruntime.errors import StrPath
from pyruntime.running import BasePlan, Trace
from pyruntime.schema import Asset
from unity_bridge.assets.formats import Format
from unity_bridge.structure.elements import Structure
from unity_bridge.structure.narration import Narrator

if TYPE_CHECKING:
    from unity_bridge.assets.replacing.objects import EditorState
    from unity_bridge.live.playback import LivePlan
    from unity_bridge.project.project import Project
    from unity_bridge.structure.edits import BaseEditor
    from unity_bridge.structure.exploring.explorer import Explorer
    from unity_bridge.structure.facts import Fact
    from unity_bridge.structure.items import Items
    from unity_bridge.structure.merging import MergeRules
    from unity_bridge.structure.playing import Controls
    from unity_bridge.structure.samples import Generator
    from unity_bridge.structure.targets import Criteria

ModelT = TypeVar("ModelT")


class System(NamedTuple, Generic[ModelT]):
    """The parts that a system provides. One that most commands do not need is a function that imports it."""

    name: str
    plan: type[BasePlan[Any, Any]]
    describe: Callable[[ModelT], Structure]
    """Needs every object to have a fileID. Use `structure` for a model that may have unsaved objects."""
    editor: "Callable[[ModelT, Project | None], BaseEditor]"
    """Creates an editor for the model as it is now. The project supplies the game's own classes."""
    load_rules: Callable[[], object]
    write_script: Callable[[ModelT, StrPath, bool], bytes]
    """Takes the model, the script's path and `lossy`, and returns Python that rebuilds the model."""
    criteria: "Callable[[], type[Criteria]]"
    """What there is to cover in a model."""
    explorer: "Callable[[], type[Explorer]]"
    """What a game can do to a run, for `explore`."""
    own_format: Callable[[], Format] | None = None
    editor_state: "EditorState | None" = None
    """What an asset keeps of a file that it replaces, besides fileIDs, places and unknown fields."""
    live_plan: "Callable[[], type[LivePlan]] | None" = None
    """The plan that runs a model in the user's C#."""
    generator: "Callable[[], type[Generator]] | None" = None
    """Makes random models and scenarios, for `conform --generate`."""
    merge_rules: "Callable[[], MergeRules] | None" = None
    """What `merge` must know of its fields, such as that an index is a reference."""
    controls: "Callable[[], type[Controls]] | None" = None
    """What playing it in the editor needs, beyond what its scenarios say."""

    # Wording that is particular to the system, in place of what follows from `describe`.
    narrator: type[Narrator[Any]] = Narrator
    outline: Callable[[ModelT], list[str]] | None = None
    facts: "Callable[[ModelT], Iterable[Fact]] | None" = None
    items: "Callable[[ModelT], Items] | None" = None
    """The items that `diff` pairs, if they are not simply the file's objects."""

    def structure(self, model: ModelT) -> Structure:
        """Describes a model without changing it. New objects have the ids that a save would give them."""
        return self.describe(with_ids(model))

    def narrate(self, model: ModelT, trace: Trace[Any], *, verbose: bool = False) -> Narrator[Any]:
        return self.narrator(model, lambda: self.structure(model), trace, verbose)


def with_ids(model: ModelT) -> ModelT:
    """The model or, if it has new objects, a copy in which they have the fileIDs that a save would give them."""
    if isinstance(model, Asset) and any(entry.file_id is None for entry in model.objects()):
        model = model.copy()
        model.assign_file_ids()
    return model
