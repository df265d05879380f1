"""The merge rules that all four Unity systems share: who owns what, and that a variable's name is a link to it."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar

from pyruntime.schema import Serialized
from pyruntime.schema.asset import MAIN_FILE_ID
from pyruntime.vars import Condition, ILayer, Value
from unity_bridge.structure.merging import MergeRules, Part, Parts, Trait, Traits, link, with_links
from unity_bridge.systems.vars.description import UNTITLED

CONDITIONS = Trait.HOLDS | Trait.NEEDS | Trait.FORMULA
NODE = {"rect": Trait.COSMETIC, "parent": Trait.PARENT, "services": Trait.HOLDS}

_SHARED: Mapping[type[Serialized], Traits] = {
    ILayer: {"values": Trait.HOLDS | Trait.UNORDERED, "root": Trait.HOLDS},
    Condition: {"value": Trait.NEEDS},
}


class LayerRules(MergeRules):
    traits: ClassVar[Mapping[type[Serialized], Traits]]
    """By class, and inherited. A script without a Python class counts as the base that its use implies."""

    root = str(MAIN_FILE_ID)

    def __init__(self) -> None:
        self.name_keys: dict[str, set[str]] = {}
        """By the GUID of a user's script, its other fields that hold a variable's name."""
        self._variable_key = ILayer.variable_key
        self._variables: set[Hashable] = set()

    def lift(self, parts: Parts, model: ILayer, base: Parts | None) -> Parts:
        self._variable_key = model.variable_key
        variables = {name: value.element_id for name, value in model.bound_variables().items() if name}
        variables = {name: id for name, id in variables.items() if id in parts}
        lifted, traits = {}, dict[Hashable, Traits]()
        for entry in model.stored:
            part = parts[entry.element_id]
            keys = self._keys_of(part)
            if (cls := (type(entry), *keys)) not in traits:
                known = (own for base, own in (*_SHARED.items(), *self.traits.items()) if isinstance(entry, base))
                traits[cls] = {key: trait for own in known for key, trait in own.items()}
                traits[cls] = {**traits[cls], **dict.fromkeys(keys, Trait.NEEDS)}
            if isinstance(entry, Value):
                self._variables.add(str(part.fields.get("m_Script")))
            lifted[entry.element_id] = Part(part.kind, _with_names_linked(part.fields, keys, variables), traits[cls])
        return lifted

    def lower(self, parts: Parts) -> Parts:
        def lowered(part: Part) -> Part:
            keys = self._keys_of(part)

            def named(key: str, target: str) -> Any:
                is_name = key in keys and target in parts and self.unique(parts[target])
                return parts[target].fields.get("m_Name", "") if is_name else link(target)

            return part.with_fields(with_links(part.fields, named)) if keys & dict(part.links).keys() else part

        return {id: lowered(part) for id, part in parts.items()}

    def identity(self, id: str, part: Part) -> Hashable | None:
        if "rect" in part.traits and part.fields.get("title") not in UNTITLED:
            return str(part.fields.get("title")), str(part.fields.get("parent"))
        return self.unique(part)

    def unique(self, part: Part) -> tuple[Hashable, str] | None:
        if str(part.fields.get("m_Script")) not in self._variables:
            return None
        name = str(part.fields.get("m_Name"))
        return name, f"two variables named {name}"

    def _keys_of(self, part: Part) -> set[str]:
        script = part.fields.get("m_Script")
        return {
            self._variable_key,
            *self.name_keys.get(str(script.get("guid")) if isinstance(script, dict) else "", ()),
        }


def _with_names_linked(value: Any, keys: set[str], variables: Mapping[str, str], key: str = "") -> Any:
    if isinstance(value, str):
        return link(variables[value]) if key in keys and value in variables else value
    if isinstance(value, list):
        return [_with_names_linked(item, keys, variables, key) for item in value]
    return {inner: _with_names_linked(child, keys, variables, inner) for inner, child in value.items()}
