"""What a tree means to `merge`."""

from typing import ClassVar

from pyruntime.tree import Composite, IService, Node, Task
from unity_bridge.structure.merging import Trait
from unity_bridge.systems.vars.merging import NODE, LayerRules


class TreeRules(LayerRules):
    words: ClassVar = {"parent": "the parent", "nodes": "the children", "task": "the task"}
    traits: ClassVar = {
        Node: {**NODE, "task": Trait.HOLDS | Trait.NEEDS},
        Task: {"node": Trait.NEEDS},
        Composite: {"nodes": Trait.HOLDS},
        IService: {"node": Trait.NEEDS, "_editorOnlyExpanded": Trait.COSMETIC},
    }
