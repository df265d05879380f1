"""Edits a state machine through its builder."""

from collections.abc import Iterable, Iterator
from typing import Any

from pyruntime.errors import BridgeError
from pyruntime.hfsm import IBaseState, IComposedState, IService, ITimedState, Layer, Node
from pyruntime.hfsm.model import ROLES
from pyruntime.schema import Serialized, Vector2
from unity_bridge.assets.script_resolver import with_csharp_fields
from unity_bridge.structure.edits import Add, Addition, Link, Setting, Unlink, refusal
from unity_bridge.structure.elements import Element
from unity_bridge.systems.vars.edits import LayerEditor

_ON_FINISH = "Waits for the state to finish, and otherwise leaves as soon as the conditions hold. Unity: Has Exit Time."
_EXIT_TIME = "The share of the state's time to wait: 1 is on finish, and 0.5 is halfway."


class Editor(LayerEditor[Layer]):
    def part_additions(self, parent: Element) -> Iterator[Addition]:
        if parent.canvas:
            yield Addition("State", "States", Add("state", parent.id, "State"), "A state with no script.")
            for addition in self.class_additions("state", parent, IBaseState):
                if addition.edit.class_name == IComposedState.script.name:
                    addition = addition._replace(
                        title="Group", help="A state with states of its own inside it. Its class is IComposedState."
                    )
                yield addition._replace(edit=addition.edit._replace(label=addition.title))
        if parent.kind in ("asset", "state"):
            yield from self.class_additions("service", parent, IService)

    def settings(self, element: Element) -> Iterator[Setting]:
        if element.canvas and (group := self._node(element)).is_group:
            choices = [("(none)", None), *((child.label, child.element_id) for child in group.children)]
            for role in ROLES:
                yield Setting(role, (child := getattr(group, role)) and child.element_id, choices=choices)
        elif element.kind == "state":
            yield self.class_setting(element, IBaseState, but=IComposedState)
        settings = super().settings(element)
        yield from _transition_settings(settings) if element.kind == "transition" else settings

    def replace_part(self, element: Element, class_name: str) -> None:
        state = self.class_named(class_name, IBaseState)()
        if element.canvas or isinstance(state, IComposedState):
            raise BridgeError("a group cannot take the place of a state, nor a state that of a group")
        self._node(element).set_state(state)

    def add_element(self, edit: Add, parent: Element) -> Serialized | None:
        owner, place = self._node(parent), edit.place and Vector2(*edit.place)
        if edit.kind != "state":
            return owner.add_service(self.new_part(edit, IService)) if edit.kind == "service" else None
        state = self.new_part(edit, IBaseState) if edit.class_name else None
        node = owner.add_group(edit.label) if type(state) is IComposedState else owner.add(edit.label, state)
        if place:
            node.rect.x, node.rect.y = place.astuple()
        return node

    def link(self, source: Element, target: Element, edit: Link) -> str:
        return self.id_of(self._node(source).to(self._node(target)))

    def draw_link(self, edit: Link) -> str | None:
        """A transition that does not wait for a timed state would leave it in its first frame."""
        added, node = self.apply(edit), self._node(self.element(edit.source))
        state = node.state and with_csharp_fields(node.state)
        if isinstance(state, ITimedState) and not state.loop and (transition := node.transitions[-1]):
            transition.has_exit_time = True
        return added

    def unlink(self, source: Element, target: Element, edit: Unlink) -> None:
        if not (found := [each for each in self._node(source).transitions if each and each.node is target.source]):
            raise refusal("unlink", source, f", which has no transition to {target.label!r}")
        for transition in found:
            self.model.remove(transition)

    def set(self, element: Element, field: str, value: Any) -> None:
        if field in ROLES and element.canvas:
            setattr(self._node(element), field, None if value is None else self._node(self.element(value)))
        else:
            super().set(element, field, value)

    def siblings(self, element: Element, parent: Element) -> list[Any] | None:
        return self._node(parent).group().nodes if element.kind == "state" else super().siblings(element, parent)

    def move(self, element: Element, parent: Element, index: int | None) -> None:
        """Roles are saved as indexes, so after moving a state this assigns them again."""
        if element.kind != "state":
            return super().move(element, parent, index)
        node, old, new = element.source, self._node(self.element(element.parent)), self._node(parent)
        edges = (edge for edge in self.structure.edges if edge.kind == "transition" and edge.source != edge.target)
        if old is not new and any(element.id in (edge.source, edge.target) for edge in edges):
            raise BridgeError(
                f"{element.label!r} has transitions, which cannot leave its group", help="unlink it first"
            )
        roles = [(group, role, getattr(group, role)) for group in (old, new) for role in ROLES]
        super().move(element, parent, index)
        node.parent = new
        for group, role, holder in roles:
            setattr(group, role, holder if holder in group.children else None)
        return None

    def _node(self, element: Element) -> Node:
        if not isinstance(node := self.model.root if element.kind == "asset" else element.source, Node):
            raise BridgeError(f"the {element.kind} {element.label!r} is not a state")
        return node


def _transition_settings(settings: Iterable[Setting]) -> list[Setting]:
    """Words the exit time as the canvas does, and puts it under the checkbox without which it has no effect."""
    others = {setting.field: setting for setting in settings}
    when, waits, time = map(others.pop, ("when", "hasExitTime", "exitTime"))
    time = time._replace(help=_EXIT_TIME) if waits.value else Setting(time.field, "only with On finish", None)
    return [when, waits._replace(title="On finish", help=_ON_FINISH), time, *others.values()]
