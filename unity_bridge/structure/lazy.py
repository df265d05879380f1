"""Lets a system name its parts with their types, and import each only when a command needs it."""

from importlib import import_module
from types import ModuleType


class LazyPackage:
    """Stands for a package whose submodules are imported on first use. The type checker is shown the package itself."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, submodule: str) -> ModuleType:
        if submodule.startswith("_"):  # Tools such as doctest probe a module's values for special names.
            raise AttributeError(submodule)
        module = import_module(f"{self._name}.{submodule}")
        setattr(self, submodule, module)
        return module
