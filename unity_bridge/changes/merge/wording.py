"""Tells a dispute in a designer's terms."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from unity_bridge.assets.origin import Model
from unity_bridge.changes.fields import trimmed, value_text
from unity_bridge.changes.list_keys import ItemKey
from unity_bridge.changes.merge.parts import Dispute, holders
from unity_bridge.changes.merge.result import Conflict
from unity_bridge.changes.merge.unity_text import as_object
from unity_bridge.changes.merge.values import Clash
from unity_bridge.changes.merge.versions import Versions
from unity_bridge.project.instances import file_id, mapping
from unity_bridge.project.project import Project
from unity_bridge.structure.elements import Element
from unity_bridge.structure.merging import Parts, Trait, target_of
from unity_bridge.structure.scene_names import ProjectAssets, SceneNames, property_text
from unity_bridge.systems import system_of
from unity_bridge.unityyaml import UnityFile

_SIDES = {1: "ours", 2: "theirs"}


class Names(ABC):
    def __init__(self, parts: Parts, assets: ProjectAssets) -> None:
        self.parts, self.assets = parts, assets

    @abstractmethod
    def subject(self, id: str) -> str: ...

    def label(self, id: str) -> str:
        """A shorter name, for a value."""
        return self.subject(id)

    def overridden(self, id: str, target: str) -> str:
        return self.subject(id)

    def detail(self, id: str) -> str:
        """What tells the part from another of its name, such as the text of a String node."""
        return ""

    def variable(self, id: str) -> str:
        """The type and the value, if the part is a variable."""
        return ""

    def value(self, value: Any) -> str:
        def reference(found: Any) -> str:
            if "guid" in found:
                return self.assets.reference(found)
            return "none" if found["fileID"] == "0" else self.label(found["fileID"])

        if isinstance(value, dict) and "propertyPath" in value:
            value = value["objectReference"] if file_id(value.get("objectReference")) else value.get("value")
        return "removed" if value is None else value_text(value, reference)


class ObjectNames(Names):
    def subject(self, id: str) -> str:
        return self._around(id).name(int(id)) if id in self.parts and self.parts[id].kind else "the file"

    def label(self, id: str) -> str:
        return self.subject(id) if id in self.parts else f"&{id}"

    def overridden(self, id: str, target: str) -> str:
        names = self._around(id)
        return str(names.target(names.file[int(id)], file_id({"fileID": target})))

    def _around(self, id: str) -> SceneNames:
        """Only the object and those above it are parsed."""
        found, queue = {id}, [id]
        for each in queue:
            above = self.parts[each].targets(Trait.PARENT | Trait.NEEDS)
            queue += (fresh := {target for target in above if target in self.parts} - found)
            found |= fresh
        return SceneNames(UnityFile(as_object(each, self.parts[each]) for each in queue), self.assets)


class ElementNames(Names):
    def __init__(self, model: Model, parts: Parts, new_ids: dict[str, str], assets: ProjectAssets) -> None:
        super().__init__(parts, assets)
        structure = system_of(model).describe(model)
        self._title, self._holders = structure.title or "the file", holders(parts, parts)
        self._names: dict[str, tuple[str, str, Element]] = {}
        for element in structure.elements:
            title = getattr(element.source, "title", "") if element.kind == "task" and not element.name else ""
            name = element.name or (element.label if title in ("", "Node") else title)
            pieces = (getattr(each, "element_id", "") for each in (element.source, *element.parts))
            for id in filter(None, (element.diff_id, element.id, *pieces)):
                self._names.setdefault(new_ids.get(id, id), (name, element.label if element.name else name, element))

    def subject(self, id: str) -> str:
        return self._find(id)[0]

    def label(self, id: str) -> str:
        return self._find(id)[1] if id in self.parts else f"&{id}"

    def detail(self, id: str) -> str:
        element = self._names[id][2] if id in self._names else None
        return element.look().detail if element and element.look else ""

    def variable(self, id: str) -> str:
        element = self._names[id][2] if id in self._names else None
        return element.text if element and element.kind == "variable" else ""

    def _find(self, id: str) -> tuple[str, str]:
        """What is no element goes by the one that holds it or, if it is kept inline, by its place."""
        for _ in self.parts:
            if id in self._names:
                return self._names[id][:2]
            if not self._holders[id]:
                break
            holder = min(self._holders[id])
            if " " not in (kind := self.parts[id].kind):
                siblings = [each for each in self.parts[holder].targets(Trait.HOLDS) if self.parts[each].kind == kind]
                return (f"{kind} {siblings.index(id)}",) * 2
            id = holder
        return (id if id.startswith("custom") else self._title,) * 2


def conflicts(versions: Versions, disputes: Iterable[Dispute]) -> list[Conflict]:
    wording = _Wording(versions)
    disputes = list(disputes)
    edited = {each.id for each in disputes if each.kind == "edited"}
    told = (
        wording.conflict(each) for each in disputes if each.kind != "linked" or edited.isdisjoint((each.id, each.other))
    )
    return list({conflict.message: conflict for conflict in told}.values())


class _Wording:
    def __init__(self, versions: Versions) -> None:
        self._sides, self._words = versions.sides, versions.rules.words
        self._names = cache(partial(versions.names, assets=ProjectAssets(Project.find(versions.path))))

    def conflict(self, dispute: Dispute) -> Conflict:
        kind, id, other, text, clash, _ = dispute
        if clash:
            return self._clash(id, clash)
        keeper = 1 if id in self._sides.ours else 2
        ours = theirs = ""
        if kind == "lost":
            text = "one side takes it out, and the other " + (
                f"uses it in {self._subject(other)}" if other else "edits it"
            )
        elif kind in ("edited", "linked"):
            use = "edited" if kind == "edited" else f"used by {self._subject(other, keeper)}"
            ours, theirs = (use, "removed") if keeper == 1 else ("removed", use)
            text = f"it is {ours} on ours and {theirs} on theirs"
        elif kind == "moved":
            ours, theirs = (self._place(id, version) for version in _SIDES)
            text = f"it is {ours} on ours and {theirs} on theirs"
        elif kind == "cycle":
            text = f"with the moves of both sides, it and {self._subject(other)} are each under the other"
        elif kind == "twice":
            text = f"together, the sides have {text}"
        subject = self._subject(id)
        return Conflict(f"{subject}: {text}", subject, "", ours, theirs, id or None)

    def _clash(self, id: str, clash: Clash) -> Conflict:
        subject, aspect = self._subject(id), self._aspect(clash)
        if override := next(
            (step for step in clash.path if isinstance(step, ItemKey) and step.kind == "override"), None
        ):
            subject = self._names(1).overridden(id, override.identity[0])
            aspect = f"the override of {property_text(override.identity[-1])}"
        if clash.kind == "knot":
            return Conflict(f"{subject}: the sides' changes to {aspect} do not go together", subject, aspect, object=id)
        variables = [self._names(version).variable(id) for version in _SIDES]
        if all(variables) and variables[0] != variables[1] and clash.path != ("m_Name",):
            # The type and each slot clash apart. Worded alike, they become one conflict.
            ours, theirs = trimmed(*variables)
            return Conflict(
                f"{subject}: it is `{ours}` on ours and `{theirs}` on theirs", subject, "value", ours, theirs, id
            )
        ours, theirs = trimmed(*self._values(clash))
        one, other = (
            words if value is None or "fileID" in mapping(value) else f"`{words}`"
            for words, value in ((ours, clash.ours), (theirs, clash.theirs))
        )
        sides = f"{one} on ours and {'another ' if one == other else ''}{other} on theirs"
        text = f"{aspect} is {sides}"
        if clash.kind == "order":
            text = f"the order of {text}"
        elif clash.kind == "insertion":
            text = f"one place in {aspect} has {sides}"
        return Conflict(f"{subject}: {text}", subject, aspect, ours, theirs, id)

    def _values(self, clash: Clash) -> list[str]:
        """Ours and theirs. Links to two parts of one name also say what tells those apart."""
        sides = [(self._names(1), clash.ours), (self._names(2), clash.theirs)]
        texts = [names.value(value) for names, value in sides]
        if texts[0] != texts[1]:
            return texts
        details = (names.detail(target_of(value) or "") for names, value in sides)
        return [f"{texts[0]} ({detail})" if detail else texts[0] for detail in details]

    def _aspect(self, clash: Clash) -> str:
        if clash.path and clash.path[-1] in self._words and (len(clash.path) == 1 or clash.trait):
            return self._words[str(clash.path[-1])]
        steps = []
        for step in clash.path:
            if isinstance(step, ItemKey):
                steps.append(f"[{', '.join(filter(None, step.identity))}]")
            else:
                steps.append(f".{step}" if isinstance(step, str) else f"[{step if isinstance(step, int) else 'new'}]")
        return "".join(steps).removeprefix(".json").removeprefix(".") or "its content"

    def _subject(self, id: str, preferred: int = 1) -> str:
        version = next((at for at in (preferred, 1, 2, 0) if id in self._sides[at]), 1)
        return self._names(version).subject(id)

    def _place(self, id: str, version: int) -> str:
        side = self._sides[version]
        above = holders(side, side)[id]
        return f"under {self._names(version).label(min(above))}" if above else "under nothing"
