"""The user's own Python: the only code that is ever loaded, and only when asked for or installed for the purpose."""

import contextlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from pyruntime.errors import BridgeError, LimitError
from pyruntime.registry import Registry, active_scopes, current_scope, importing
from pyruntime.schema import Serialized
from pyruntime.schema.scripts import declared_classes, is_built_in
from unity_bridge import files

ENTRY_POINT_GROUP = "unity_bridge.tasks"

imported: Registry[str, None] = Registry("plugins")
"""What `import_tasks` has imported, for a worker in any folder to import again."""
_loaded_entry_points: Registry[str, None] = Registry("entry points")


def import_tasks(source: str, *, config: Path | None = None) -> None:
    """Imports a module by name, a `.py` file, or every `.py` file in a folder.

    If a `config` file named it, it is looked for beside that file, and not in the working folder.
    """
    if not source:  # As a path, it would be the working folder.
        raise BridgeError("the name of the tasks' module is empty", path=config)
    start = config.parent if config else Path()
    path = start / source
    found = str(files.real_path(path))
    with _importing(source, config):
        if path.is_dir() and not (source.isidentifier() and (path / "__init__.py").exists()):
            if not (modules := sorted(path.glob("[!._]*.py"))):
                raise BridgeError(
                    "this folder has no .py file", path=path, help="name the one with your Python classes"
                )
            for module in modules:
                _import_file(module)
        elif path.suffix == ".py" or not all(part.isidentifier() for part in source.split(".")):
            _import_file(path)
        else:
            current_scope().search_in(str(start.absolute()))
            current_scope().add_package(source)
            found = import_module(source).__name__
    imported.add(found, None)


def load_entry_points() -> None:
    """Finding them takes longer than running a small graph, so this waits until a script is not known."""
    for entry in _entry_points():
        if entry.value not in _loaded_entry_points:
            with _importing(entry.value):
                current_scope().add_package(entry.module)
                entry.load()
            _loaded_entry_points.add(entry.value, None)


@cache
def _entry_points() -> Any:
    from importlib.metadata import entry_points

    return entry_points(group=ENTRY_POINT_GROUP)


@contextlib.contextmanager
def user_errors_located() -> Iterator[None]:
    """Gives an exception from a user's handler their file and line, and says where the run was."""
    try:
        yield
    except Exception as error:
        path, line = _user_place(error)
        in_run = "; ".join(getattr(error, "__notes__", ()))
        if path is None:
            raise
        if not isinstance(error, BridgeError):
            raise BridgeError(_describe(error) + (in_run and f" ({in_run})"), path=path, line=line) from error
        if in_run and not error.line and not isinstance(error, LimitError):  # A limit is no one line's fault.
            error.message += f" ({error.path}, {in_run})" if error.path else f" ({in_run})"
            error.path, error.line = path, line
        raise


@contextlib.contextmanager
def _importing(source: str, config: Path | None = None) -> Iterator[None]:
    known = set(declared_classes())
    try:
        with importing():
            yield
        for cls in declared_classes():
            if cls not in known and not is_built_in(cls):
                _check_fields(cls)
    except BridgeError as error:
        raise error.at(*_user_place(error)) from None
    except (Exception, SystemExit) as error:
        path, line = (error.filename, error.lineno) if isinstance(error, SyntaxError) else _user_place(error)
        hint = None if path else "give the name of a module that Python can import, a .py file or a folder"
        raise BridgeError(
            f"cannot import {source}: {_describe(error)}", path=path or config, line=line, help=hint
        ) from error


def _check_fields(cls: type[Serialized]) -> None:
    """Fields are worked out on first use, which would be far from the class that is wrong."""
    import inspect

    try:
        cls.fields()
    except Exception as error:
        problem = error if isinstance(error, BridgeError) else BridgeError(f"{cls.__name__}: {_describe(error)}")
        with contextlib.suppress(OSError, TypeError):
            problem.at(inspect.getfile(cls), inspect.getsourcelines(cls)[1])
        raise problem from None


def _import_file(path: Path) -> None:
    files.read_bytes(path)
    real = files.real_path(path)
    current_scope().search_in(str(real.parent))
    name = real.stem
    # The file may be named like a module that is already in use.
    while name in sys.modules or name in sys.stdlib_module_names:
        if files.real_path(getattr(sys.modules.get(name), "__file__", None) or "") == real:
            current_scope().add_package(name)
            return
        name += "_"
    spec = spec_from_file_location(name, real)
    if spec is None or spec.loader is None:
        raise BridgeError("this is not a Python file", path=path)
    current_scope().add_package(name)
    module = sys.modules[name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise


def _user_place(error: BaseException) -> tuple[str | None, int | None]:
    """The innermost line of the user's code that the error passed through."""
    place: tuple[str | None, int | None] = None, None
    step = error.__traceback__
    while step:
        package = str(step.tb_frame.f_globals.get("__name__")).partition(".")[0]
        if any(package in scope.packages for scope in active_scopes.get()):
            place = step.tb_frame.f_code.co_filename, step.tb_lineno
        step = step.tb_next
    return place


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
