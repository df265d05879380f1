"""Tables of declared classes and rules. A user's declaration goes into the innermost scope, and ends with it."""

import contextlib
import os
import sys
from _thread import RLock  # Importing `threading` would slow every start.
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Any, TypeVar

KeyT = TypeVar("KeyT")
ValueT = TypeVar("ValueT")


class Scope:
    """One layer of every registry, and the imports that filled it."""

    def __init__(self) -> None:
        self.tables: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        self.packages: set[str] = set()
        """The top-level names of the user's modules that were asked for in this scope, or declared something in it."""
        self._folders: set[str] = set()
        self._added_to_path: set[str] = set()
        self._modules: dict[str, object] = {}

    def add_package(self, module: str) -> None:
        """Counts a module, and the package that it is in, as the user's."""
        if module and not is_ours(module):
            self.packages.add(module.partition(".")[0])

    def search_in(self, folder: str) -> None:
        """Lets Python import the modules in a folder, which then count as the user's."""
        self._folders.add(folder)
        if folder not in sys.path:
            sys.path.append(folder)
            self._added_to_path.add(folder)

    def adopt_modules(self, known: set[str]) -> None:
        """Notes the user's modules that are not in `known`. Libraries are left out: NumPy cannot be imported twice."""
        for name, module in sys.modules.copy().items():
            if name not in known and not is_ours(name):
                package, file = name.partition(".")[0], str(getattr(module, "__file__", ""))
                homes = tuple(folder + os.sep + package + end for folder in self._folders for end in (".py", os.sep))
                if package in self.packages or file.startswith(homes):
                    self._modules[name] = module

    def unload(self) -> None:
        """Undoes the scope's imports, so that the next import runs the files again."""
        for name, module in self._modules.items():
            parent, _, child = name.rpartition(".")
            if sys.modules.get(name) is module:
                del sys.modules[name]
            if getattr(sys.modules.get(parent), child, None) is module:  # `from parent import child` would find it.
                delattr(sys.modules[parent], child)
        sys.path[:] = [folder for folder in sys.path if folder not in self._added_to_path]
        self._added_to_path.clear()
        _importers.discard(self)


BUILT_IN, PROCESS = Scope(), Scope()

active_scopes: ContextVar[tuple[Scope, ...]] = ContextVar("active_scopes", default=(PROCESS, BUILT_IN))
"""Innermost first."""
_importers: set[Scope] = set()
_lock = RLock()


@contextlib.contextmanager
def scope(*, inherit: bool = True) -> Iterator[None]:
    """A context that forgets the classes and rules declared in it, and their modules, when it ends.

    A later scope that imports the same file therefore sees any edit.

    Args:
        inherit: If false, the block starts with only the built-in classes and rules.
    """
    own, known = Scope(), set(sys.modules)
    try:
        with using(own, *(active_scopes.get() if inherit else [BUILT_IN])):
            yield
    finally:
        with _lock:
            own.adopt_modules(known)
            own.unload()


@contextlib.contextmanager
def using(*scopes: Scope) -> Iterator[None]:
    """Makes these the active scopes of this thread or asyncio task."""
    token = active_scopes.set(scopes)
    try:
        yield
    finally:
        active_scopes.reset(token)


@contextlib.contextmanager
def importing() -> Iterator[None]:
    """Surrounds an import of the user's code, so that the current scope can undo it."""
    own = current_scope()
    with _lock:
        # Threads share `sys.modules`, and a module that another thread's scope has loaded would declare nothing here.
        for other in _importers - {PROCESS, *active_scopes.get()}:
            other.unload()
        _importers.add(own)
        known, usual = set(sys.modules), sys.dont_write_bytecode
        # Cached bytecode would hide an edit that is made within the same second and keeps the file's size.
        sys.dont_write_bytecode = usual or own is not PROCESS
        try:
            yield
        finally:
            sys.dont_write_bytecode = usual
            own.adopt_modules(known)


def current_scope() -> Scope:
    return active_scopes.get()[0]


def is_ours(module: str) -> bool:
    return module.partition(".")[0] in ("pyruntime", "unity_bridge")


class Registry(Mapping[KeyT, ValueT]):
    """A mapping of what the active scopes hold. An inner scope's entry hides an outer one's."""

    def __init__(self, name: str) -> None:
        self._name = name

    def add(self, key: KeyT, value: ValueT, module: str = "") -> None:
        """`module` is the one that declares the entry. Ours are imported only once, so their entries never end."""
        owner = BUILT_IN if is_ours(module) else current_scope()
        owner.tables[self._name][key] = value
        owner.add_package(module)

    def snapshot(self) -> dict[KeyT, ValueT]:
        merged: dict[KeyT, ValueT] = {}
        for layer in reversed(active_scopes.get()):
            merged |= layer.tables[self._name]
        return merged

    def __getitem__(self, key: KeyT) -> ValueT:
        for layer in active_scopes.get():
            table: dict[KeyT, ValueT] = layer.tables[self._name]
            if key in table:
                return table[key]
        raise KeyError(key)

    def __iter__(self) -> Iterator[KeyT]:
        return iter(self.snapshot())

    def __len__(self) -> int:
        return len(self.snapshot())
