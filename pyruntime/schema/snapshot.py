"""The private copy of an asset that a runner works from. No runner has to know of unknown scripts or stubs."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, Self, TypeVar, cast

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema.asset import Asset
from pyruntime.schema.enums import unknown_enum_values
from pyruntime.schema.kinds import EXTERNAL, AssetRef, Inline, Kind, ListOf, Reference, from_numpy
from pyruntime.schema.records import Field, Record, Serialized, Struct, per_class, shallow_copy

MissingScripts = Literal["error", "null"]
Stubs = Mapping[Any, Any]
"""From a class, a class name, a script GUID, a node title or `&fileID` to what it should do.

`"*"` is every unknown script.
"""
IsGone = Callable[[AssetRef], bool | None]
"""Whether the project lacks an object of another file, so that Unity loads it as null. None if that is not known."""

StubMaker = Callable[[Serialized, Any], Serialized | None]
"""Gives what runs in an object's place with some behaviour, or None if objects of that class cannot be stubbed."""

AssetT = TypeVar("AssetT", bound=Asset)

_ABSENCES = {
    True: "is not in the project, so it is null, as in Unity",
    None: "is not on disk, and was taken to be in a package; if Unity lacks it too, there it is null",
}


class MissingScriptError(BridgeError):
    """A run needs a script that has neither a Python class nor a stub."""


class UnusedStubError(BridgeError):
    key: object = None

    def of(self, key: object) -> Self:
        self.key = key
        return self


def snapshot(
    asset: AssetT, stub_for: StubMaker, missing_scripts: MissingScripts, stubs: Stubs | None, is_gone: IsGone | None
) -> AssetT:
    """A copy that later edits do not reach, with stubs in place, every fileID set, and no unknown object left."""
    check_stand_ins(missing_scripts, stubs)
    copier = _Copier(stub_for, stubs or {}, is_gone)
    copy = copier.copy_all(asset)
    copier.refuse_unused_stubs(asset)
    if copier.missing and missing_scripts == "error":
        raise _missing_error(copier.missing).at(asset.path, copier.missing[0].line)
    if [entry for entry in copier.copies if entry.file_id is None and not entry.external_ref]:
        for entry, file_id in asset.planned_file_ids().items():
            if twin := copier.copies.get(entry):
                twin.file_id = file_id
    strays = unknown_enum_values(filter(None, copier.copies.values()))
    copy.run_notes = [f"{stray}; if your C# declares it, Unity runs it differently" for stray in strays] + [
        f"&{reference.file_id} of the asset {reference.guid} {_ABSENCES[is_certain]}"
        for reference, is_certain in copier.absent.items()
        if is_certain is not False
    ]
    return copy


def check_stand_ins(missing_scripts: str, stubs: Stubs | None) -> None:
    if not isinstance(stubs, Mapping | None):
        raise BridgeError(f"stubs must be a mapping, not {stubs!r}", help='write stubs={"Name": None}')
    if missing_scripts not in ("error", "null"):
        raise BridgeError(f"missing_scripts must be 'error' or 'null', not {missing_scripts!r}")


def stubs_in(asset: Asset, stub_for: StubMaker, stubs: Stubs) -> tuple[list[Serialized], list[Any]]:
    """The stubs for a saved asset, each with the fileID of what it replaces, and the keys that matched nothing."""
    copier = _Copier(stub_for, stubs, None)
    return list(filter(None, map(copier._stub, asset.owned_objects()))), list(copier._unused)


def stub_keys(entry: Serialized, planned_id: int | None = None) -> list[Any]:
    """The keys that pick an object for a stub. Of several that have a stub, the first wins."""
    if not entry.can_be_stubbed:
        return []
    is_placeholder = entry.unknown and not type(entry).unknown  # Its class is only a guess.
    keys = [
        f"&{planned_id or entry.file_id}",
        *entry.labels(),
        not is_placeholder and type(entry),
        entry.unknown and "*",
    ]
    return list(filter(None, keys))


def stub_names(entries: Iterable[Serialized]) -> list[str]:
    """The names to suggest for a stub that matches nothing."""
    return [
        (entry.script.short_name or label) if label in (entry.script.name, entry.script.guid) else label
        for entry in entries
        if entry.can_be_stubbed
        for label in entry.labels()
    ]


def unused_stub(key: object, labels: Iterable[str]) -> BridgeError:
    name = getattr(key, "__name__", str(key))
    return UnusedStubError(f"the stub {name!r} matches nothing; {did_you_mean(name, labels)}").of(key)


class _Copier:
    def __init__(self, stub_for: StubMaker, stubs: Stubs, is_gone: IsGone | None) -> None:
        self.absent: dict[AssetRef, bool | None] = {}
        """What `is_gone` said of each reference to another file."""
        self._is_gone = is_gone
        self.copies: dict[Serialized, Serialized | None] = {}
        self.missing: list[Serialized] = []
        self._stub_for, self._stubs = stub_for, stubs
        self._unused = dict.fromkeys(key for key in stubs if key != "*")
        self._planned_ids: Mapping[Serialized, int] = {}
        self._unfinished: list[Serialized] = []
        self._back_references: list[tuple[dict[str, Any], str]] = []
        """Those whose targets may have yet to be copied."""

    def copy_all(self, asset: AssetT) -> AssetT:
        if any(isinstance(key, str) and key.startswith("&") for key in self._stubs):
            self._planned_ids = asset.planned_file_ids()
        copy = cast(AssetT, self._object(asset))
        copy.stored, copy.origin = (), None
        copy.forget_caches()
        self._fill(self._unfinished)
        twin_of = self.copies.get
        for values, name in self._back_references:
            value = values[name]
            values[name] = [*map(twin_of, value, value)] if isinstance(value, list) else twin_of(value, value)
        return copy

    def refuse_unused_stubs(self, asset: Asset) -> None:
        for key in self._unused:
            raise unused_stub(key, filter(None, stub_names(self.copies))).at(asset.path)

    def _object(self, original: Serialized) -> Serialized | None:
        """Copies one that has not been met before."""
        twin = self._stub(original) if self._stubs and original.can_be_stubbed else None
        if twin is None and not original.unknown:
            twin = shallow_copy(original)
        if twin is None:
            self.missing.append(original)
        elif twin.load_error:
            raise twin.load_error
        else:
            self._unfinished.append(twin)
        self.copies[original] = twin
        return twin

    def _stub(self, original: Serialized) -> Serialized | None:
        keys = [key for key in stub_keys(original, self._planned_ids.get(original)) if key in self._stubs]
        if not keys or original.external_ref:
            return None
        if not (stub := self._stub_for(original, from_numpy(self._stubs[keys[0]]))):
            return None
        for key in keys:
            self._unused.pop(key, None)
        shared = ("name", "script", "file_id", "line", "raw", *(stub.fields().keys() & original.fields().keys()))
        vars(stub).update({name: getattr(original, name) for name in shared})
        return stub

    def _fill(self, twins: Iterable[Record]) -> None:
        """Gives shallow copies their own parts. This is a third of a small run, so the usual cases make no calls."""
        copies = self.copies
        for twin in twins:
            values = twin.__dict__
            references, compounds, back_references = _fields_to_fill(type(twin))
            for name in references:
                if (value := values[name]) is not None:
                    values[name] = copies[value] if value in copies else self._object(value)
            for name, declared, item_class in compounds:
                if item_class is None:
                    values[name] = self._value(values[name])
                    continue
                items = []
                for item in values[name]:
                    if isinstance(item, item_class):
                        items.append(copies[item] if item in copies else self._object(item))
                    else:  # Assignments are checked as they happen, but appends are not.
                        items += map(self._value, twin.checked(declared, [item]))
                values[name] = items
            for name in back_references:
                if not (value := values[name]):
                    values[name] = None if value is None else []
                elif type(value) is not list and value in copies:
                    values[name] = copies[value]
                else:
                    self._back_references.append((values, name))

    def _value(self, value: Any) -> Any:
        if isinstance(value, Struct):
            value = shallow_copy(value)
            if any(_fields_to_fill(type(value))):
                self._fill([value])
        elif isinstance(value, Serialized):
            return self.copies[value] if value in self.copies else self._object(value)
        elif self._is_gone and isinstance(value, AssetRef) and value.guid:
            if value not in self.absent:
                self.absent[value] = self._is_gone(value)
            return None if self.absent[value] else value
        return value


@per_class
def _fields_to_fill(cls: type[Record]) -> tuple[list[str], list[tuple[str, Field, Any]], list[str]]:
    """Those whose values a shallow copy would share: single references, other compound values, and back-references."""
    references, compounds, back_references = [], [], []
    for declared in cls.fields().values():
        if declared.back and declared.kind.holds_references:
            back_references.append(declared.name)
        elif isinstance(declared.kind, Reference):
            references.append(declared.name)
        elif isinstance(declared.kind, Inline | ListOf) or declared.kind is EXTERNAL:
            compounds.append((declared.name, declared, _item_class(declared.kind)))
    return references, compounds, back_references


def _item_class(kind: Kind) -> type[Serialized] | tuple[()] | None:
    """For `isinstance`: the objects that a list refers to, which for a list of values is none. None if not a list."""
    if not isinstance(kind, ListOf):
        return None
    return kind.item.target if isinstance(kind.item, Reference) else ()


def _missing_error(missing: list[Serialized]) -> MissingScriptError:
    if outside := next((entry.external_ref for entry in missing if entry.external_ref), None):
        return MissingScriptError(
            f"the asset uses an object that is in another file (GUID {outside.guid}), which cannot be run from here",
            help="move the object into this asset, or pass missing_scripts='null' (--missing-scripts null)",
        )
    scripts = {entry.script[:2]: entry for entry in reversed(missing)}
    listed = ", ".join(_describe(entry) for entry in reversed(scripts.values()))
    return MissingScriptError(
        f"no Python class implements {listed}",
        help="declare the class and import it before loading (--tasks MODULE), stub it (stubs=, --stub), "
        "or run as Unity does when a script is gone (missing_scripts='null', --missing-scripts null)",
    )


def _describe(entry: Serialized) -> str:
    """By a name that a stub can pick it by."""
    own = (name for name in (getattr(entry, "title", ""), entry.name) if name in entry.labels())
    name = entry.script.name or next(filter(None, own), "")
    script = f"script {entry.script.guid}" if entry.script.guid else "no script"
    base = next(cls for cls in type(entry).__mro__ if not getattr(cls, "unknown", False))  # Not one made from the C#.
    return f"the {base.__name__} {f'{name!r} ' if name else ''}({script})"
