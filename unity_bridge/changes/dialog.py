"""Facts about a dialog: when each option is eligible, and what its actions say or do."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from pyruntime.dialog import Action, Dialog
from unity_bridge.changes.facts import Fact, condition_covers, id_of, order, own_keys, turn, variable_facts
from unity_bridge.changes.items import Item, Items, Ref, asset_items
from unity_bridge.systems.dialog.json.format import import_of
from unity_bridge.views.conditions import conditions_text
from unity_bridge.views.outlines.dialog import action_lines


def items(dialog: Dialog) -> Items:
    """The file holds the options inline. Each becomes an item, so that it is paired as objects are."""
    found, owner = dict(asset_items(dialog)), id_of(dialog)
    fields = found[owner].fields
    if dialog.options:
        ids = _option_ids(dialog)
        for number, (id, option) in enumerate(zip(ids, fields["options"], strict=True)):
            when = conditions_text(dialog.options[number].conditions)
            found[id] = Item("option", f"option {number}", option, inside=owner, hint=when)
        fields["options"] = list(map(Ref, ids))
    # The package's JSON holds neither ids nor the name that the editor gives every action, and an import leaves none.
    is_imported = bool(import_of(dialog))
    for action in filter(None, chain.from_iterable(option.actions for option in dialog.options)):
        if item := found.get(id_of(action)):
            found[id_of(action)] = item._replace(incidental="m_Name")
            if is_imported:
                item.fields["m_Name"] = "Boolean"
    if is_imported:
        found |= {id: item._replace(inside=owner, id_is_made_up=True) for id, item in found.items() if id != owner}
    return found


def facts(dialog: Dialog) -> Iterator[Fact]:
    yield from variable_facts(dialog)
    whens: dict[str, str] = {}
    for number, (id, option) in enumerate(zip(_option_ids(dialog), dialog.options, strict=True)):
        name = f"option {number}"
        when = whens[id] = conditions_text(option.conditions) or "always"
        yield Fact(id, name, when, covers=[(id, "conditions"), *condition_covers(option.conditions)])
        texts = {action: _joined(action_lines(dialog, action)) for action in option.actions if action}
        for place, (action, text) in enumerate(texts.items(), 1):
            covers = [(action, own_keys(action, Action))]
            yield Fact(action, f"an action in {name}", text, covers=covers, sibling_position=turn(place, texts))
            yield Fact(action, text, f"in {name}", "place", "stands", [(id, "actions")], [id])
        yield order(id, name, "actions", texts, [(id, "actions")])
    yield order(dialog, dialog.name, "options", whens, [(dialog, "options")])


def _option_ids(dialog: Dialog) -> Sequence[str]:
    """An option has no id, so it goes by the first object that it holds."""
    ids: dict[str, None] = {}
    for number, option in enumerate(dialog.options):
        id = f"option of {id_of(next(filter(None, [*option.actions, *option.conditions]), None))}"
        ids[f"{id} at {number}" if id in ids else id] = None
    return list(ids)


def _joined(lines: Iterable[str]) -> str:
    return "; ".join(line.strip() for line in lines)
