"""The classes that can be placed in an asset: those declared in Python, and those in the project's C#."""

from contextlib import suppress
from typing import NamedTuple, TypeVar

from pyruntime.errors import BridgeError, did_you_mean
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import declared_classes, is_built_in
from unity_bridge.project.project import Project
from unity_bridge.structure.wording import summary_of

PartT = TypeVar("PartT", bound=Serialized)


class OfferedClass(NamedTuple):
    name: str
    """The full name of the C# class."""
    title: str
    help: str
    root: type[Serialized]
    """Its Python class, or the nearest base that has one."""
    is_own: bool

    @property
    def has_pitfall(self) -> bool:
        return bool(getattr(self.root, "pitfall", ""))


def offered_classes(base: type[Serialized], project: Project | None) -> list[OfferedClass]:
    """The subclasses of `base`, with the game's own first, and last those that do not work as named."""
    offers = {}
    for declaration, root in project.scripts.subclasses if project else ():
        if issubclass(root, base) and (path := project and project.asset_path(declaration.path)):
            offers[declaration.name] = OfferedClass(declaration.name, declaration.short_name, path, root, is_own=True)
    for cls in declared_classes():
        has_source = not cls.script.guid and any(offer.title == cls.script.short_name for offer in offers.values())
        if issubclass(cls, base) and cls is not base and not has_source:
            about = getattr(cls, "pitfall", "") or summary_of(cls)
            title = cls.__name__ if is_built_in(cls) else cls.script.short_name
            offers[cls.script.name] = OfferedClass(cls.script.name, title, about, cls, not is_built_in(cls))
    return sorted(offers.values(), key=lambda offer: (not offer.is_own, offer.has_pitfall, offer.title))


def class_named(name: str, base: type[PartT], project: Project | None) -> type[PartT]:
    """A declared class, or else one made from the project's C#."""
    declared = [cls for cls in declared_classes() if issubclass(cls, base)]
    named = {cls.__name__: cls for cls in declared} | {cls.script.name: cls for cls in declared}
    if name not in named and project:
        with suppress(BridgeError):
            named |= {name: cls} if issubclass(cls := project.task(name), base) else {}
    if name not in named:
        raise BridgeError(f"there is no such class as {name!r} here; {did_you_mean(name, named)}")
    return named[name]
