"""Finds a project's C# types by GUID and by name. A file is parsed only when a question leads to it."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from pyruntime import ASSET_SYSTEMS
from pyruntime.errors import BridgeError, StrPath, did_you_mean
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import declared_classes, is_built_in
from unity_bridge.project.csharp.constants import CASTS, NotConstantError, evaluate
from unity_bridge.project.csharp.library import LIBRARY_CONSTANTS
from unity_bridge.project.csharp.syntax import Declaration, check_encoding, parse, read_source
from unity_bridge.project.guids import GuidIndex

_FIRST_BASE = re.compile(rb"class\s+@?([\w\x80-\xff]+)[^{};:]*:\s*(?:[\w\x80-\xff]+(?:\.|::))*([\w\x80-\xff]+)")
_DECLARED_NAME = re.compile(rb"(?:class|struct|enum|interface)\s+@?([\w\x80-\xff]+)")


class Lineage(NamedTuple):
    classes: list[list[Declaration]]
    """A class, then each base that the project declares. Each is a list, as a partial class has several parts."""
    root: type[Serialized] | None
    """The first base that belongs to one of the systems."""
    foreign_base: str = ""
    """If there is no root: the first base that the project does not declare, such as `MonoBehaviour`."""

    def parts(self, *, bases_first: bool = False) -> list[Declaration]:
        return [part for parts in (self.classes[::-1] if bases_first else self.classes) for part in parts]


class Scripts:
    def __init__(self, guids: GuidIndex) -> None:
        self._guids = guids
        self._parsed: dict[Path, list[Declaration]] = {}
        self._constants: dict[str, Any] = {}

    def in_file(self, path: StrPath) -> Declaration | None:
        """The class that a script's GUID stands for: the one named like the file, or else the first with a base."""
        classes = [found for found in self._declared_in(Path(path)) if found.kind == "class"]
        named = [found for found in classes if found.short_name == Path(path).stem]
        named.sort(key=lambda found: found.arity)
        return next(iter(named or [found for found in classes if found.bases]), None)

    def by_guid(self, guid: str) -> Declaration | None:
        path = self._guids.path_of(guid, ".cs")
        return self.in_file(path) if path and path.suffix == ".cs" else None

    def by_name(self, name: str) -> Declaration:
        """The script class with this full or short name. Raises unless there is just one."""
        short_name = name.rpartition(".")[2]
        for search in (self._named_like, self._mentioning):
            scripts = {found.path: found for path in search(short_name) if (found := self.in_file(path))}.values()
            matches = [found for found in scripts if found.name == name]
            matches = matches or [found for found in scripts if f".{found.name}".endswith(f".{name}")]
            if len(matches) > 1:
                listed = ", ".join(f"{found.name} in {found.path}" for found in matches)
                raise BridgeError(
                    f"several C# classes are named {name}: {listed}", help="give the full name or the GUID"
                )
            if matches:
                return matches[0]
        for path in self._named_like(short_name):
            check_encoding(path)
        is_named = short_name in self._by_stem
        hint = f"{short_name}.cs does not declare it" if is_named else did_you_mean(short_name, self._by_stem)
        raise BridgeError(f"the project has no C# script {name!r}; {hint}")

    @cached_property
    def subclasses(self) -> list[tuple[Declaration, type[Serialized]]]:
        """Each script that can be placed in an asset, with its root. Only files that seem to have one are parsed."""
        derived: dict[bytes, list[tuple[bytes, str]]] = {}
        for path in self._guids.files(".cs"):
            for name, base in _FIRST_BASE.findall(read_source(path).encode()):
                derived.setdefault(base, []).append((name, path))
        names, paths = [cls.script.short_name.encode() for cls in self._built_in.values()], set()
        for base in names:  # It grows as subclasses are found.
            for name, path in derived.pop(base, ()):
                names.append(name)
                paths.add(path)
        scripts = filter(None, map(self.in_file, sorted(paths)))
        concrete = (found for found in scripts if "abstract" not in found.modifiers and not found.arity)
        own = (found for found in concrete if found.name not in self._built_in)
        return [(found, root) for found in own if (root := self.lineage(found).root)]

    def declares(self, full_name: str) -> bool:
        """Whether the project or one of the systems has a type of this name."""
        paths = self._mentioning(full_name.rpartition(".")[2])
        names = {found.name for path in paths for found in self._declared_in(path)}
        return full_name in names or full_name in self._built_in

    def lineage(self, declaration: Declaration) -> Lineage:
        classes: list[list[Declaration]] = []
        while not any(_is_same_type(declaration, parts[0]) for parts in classes):
            classes.append(self._parts(declaration))
            # C# puts the base class first, but each part of a partial class has a list of its own.
            named = [(part.bases[0], part) for part in classes[-1] if part.bases]
            resolved = {name: self.resolve(name, part) for name, part in named}
            bases = {name: found for name, found in resolved.items() if not _is_interface(found)}
            base = next(filter(None, bases.values()), None)
            if not isinstance(base, Declaration):
                return Lineage(classes, base, "" if base else next(iter(bases), ""))
            declaration = base
        return Lineage(classes, None)

    def resolve(self, name: str, context: Declaration) -> Declaration | type[Serialized] | None:
        """The type that a name means where `context` is declared. A system's class is given as its Python class."""
        candidates = list(_full_names(name.partition("<")[0], context))
        short_name = candidates[0].rpartition(".")[2]
        for search in (self._named_like, self._mentioning):
            near = (found for path in (*search(short_name), context.path) for found in self._declared_in(path))
            known = {found.name: found for found in near if found.arity == _arity(name)}
            for candidate in candidates:
                if found := self._built_in.get(candidate) or known.get(candidate):
                    return found
        return None

    def resolve_plain(self, name: str, context: Declaration) -> Declaration | type[Serialized] | None:
        """`resolve`, but None for a generic type, an array or a tuple."""
        return self.resolve(name, context) if re.fullmatch(r"[\w.]+", name) else None

    def own_type(self, name: str, context: Declaration) -> Declaration | None:
        """The game's type of this name, which hides one of the engine or of the Behaviour packages."""
        found = self.resolve_plain(name, context) if name[:1].isupper() else None
        return found if isinstance(found, Declaration) and found.name.rpartition(".")[0] != "Behaviours" else None

    def value(self, node: Node, context: Declaration) -> Any:
        """The value of a constant expression. Raises `NotConstantError` if the source does not tell."""
        return evaluate(node, lambda name: self._constant(name, context))

    def enum_members(self, enum: Declaration) -> dict[str, int]:
        members: dict[str, int] = {}
        number = -1
        for member in enum.members:
            number = number + 1 if member.value is None else evaluate(member.value, members.__getitem__)
            members[member.name] = number
        return members

    def _constant(self, name: str, context: Declaration) -> Any:
        owner_name, _, member_name = name.rpartition(".")
        type_name = dict(context.usings).get(owner_name, owner_name).rpartition(".")[2] if owner_name else ""
        library_name = f"{type_name}.{member_name}"
        # Most tasks name a ValueType, and to rule out a namesake means reading every script.
        if library_name in LIBRARY_CONSTANTS and (type_name == "ValueType" or not self.own_type(owner_name, context)):
            return LIBRARY_CONSTANTS[library_name]
        names = [owner_name] if owner_name else [target for alias, target in context.usings if not alias]
        for owner in chain([] if owner_name else [context], (self.resolve(name, context) for name in names)):
            if isinstance(owner, Declaration) and (value := self._constant_in(owner, member_name)) is not None:
                return value
        raise NotConstantError

    def _constant_in(self, owner: Declaration, name: str) -> Any:
        if owner.kind == "enum":
            return self.enum_members(owner).get(name)
        for part in self.lineage(owner).parts():
            for member in part.members:
                if member.name == name:
                    if not member.value or "const" not in member.modifiers:
                        raise NotConstantError
                    if (key := f"{part.name}.{name}") not in self._constants:
                        value = self.value(member.value, part)
                        self._constants[key] = CASTS[member.type](value) if member.type in CASTS else value
                    return self._constants[key]
        return None

    def _parts(self, declaration: Declaration) -> list[Declaration]:
        if "partial" not in declaration.modifiers:
            return [declaration]
        paths = dict.fromkeys([declaration.path, *self._mentioning(declaration.short_name)])
        return [found for path in paths for found in self._declared_in(path) if _is_same_type(found, declaration)]

    def _declared_in(self, path: Path) -> list[Declaration]:
        if path not in self._parsed:
            self._parsed[path] = parse(read_source(path), path)
        return self._parsed[path]

    def _named_like(self, short_name: str) -> list[Path]:
        return [Path(path) for path in self._by_stem.get(short_name, ())]

    def _mentioning(self, short_name: str) -> list[Path]:
        """The scripts that seem to declare the name. This is the last resort, as it reads every script once."""
        return [Path(path) for path in self._by_declared_name.get(short_name.encode(), ())]

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._guids.files(".cs"):
            found.setdefault(os.path.basename(path).removesuffix(".cs"), []).append(path)  # noqa: PTH119 - speed
        return found

    @cached_property
    def _by_declared_name(self) -> dict[bytes, list[str]]:
        found: dict[bytes, list[str]] = {}
        for path in self._guids.files(".cs"):
            for name in set(_DECLARED_NAME.findall(read_source(path).encode())):
                found.setdefault(name, []).append(path)
        return found

    @cached_property
    def _built_in(self) -> dict[str, type[Serialized]]:
        for system in ASSET_SYSTEMS:
            import_module(f"pyruntime.{system}")
        return {cls.script.name: cls for cls in declared_classes() if is_built_in(cls)}


def _is_interface(found: object) -> bool:
    return isinstance(found, Declaration) and found.kind == "interface"


def _is_same_type(one: Declaration, other: Declaration) -> bool:
    return (one.name, one.arity) == (other.name, other.arity)


def _arity(name: str) -> int:
    """How many type arguments a name such as `Act<List<int>, int>` has."""
    depths = accumulate((char in "<([") - (char in ">)]") for char in name)
    return sum(char in "<," and depth == 1 for char, depth in zip(name, depths, strict=True))


def _full_names(name: str, context: Declaration) -> Iterator[str]:
    """What a name could stand for, in the order in which C# tries them."""
    head, dot, rest = name.partition(".")
    name = dict(context.usings).get(head, head).partition("<")[0] + dot + rest
    scopes = context.name.split(".")
    for depth in range(len(scopes), -1, -1):
        yield ".".join([*scopes[:depth], name])
    for alias, target in context.usings:
        if not alias:
            yield f"{target}.{name}"
