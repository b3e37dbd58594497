"""From what a user calls a machine to the machine."""

import ast
import runpy
import sys
from collections.abc import Callable, Mapping
from functools import partial
from inspect import Parameter, signature
from pathlib import Path

from amaranth import Elaboratable

from .errors import BadInput, suggest
from .files import imported_files, note_input
from .machines import CATALOGUE, machine_class
from .panel import Machine

_STARRED = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)

# The folder that `_run_file` has left in `sys.path`, with the modules that were loaded before it ran.
_users_folders: dict[str, set[str]] = {}


def load(name: str, settings: Mapping[str, object] = {}) -> Machine:
    """The machine for a catalogue name, a heap game, a relay circuit or `file.py:Class`, with these options."""
    machine: Machine = _find(name, Machine)(**_as_options(settings))
    return machine


def load_design(name: str, settings: Mapping[str, object] = {}) -> Elaboratable:
    """As `load`, but `file.py:Class` may be any Amaranth design. Then `settings` are its keyword arguments."""
    make = _find(name, Elaboratable)
    if isinstance(make, type) and not issubclass(make, Machine):
        return make(**_as_arguments(make, settings))
    return make(**_as_options(settings))


def _find(name: str, base: type) -> Callable[..., Elaboratable]:
    """What makes the design. A user's class must derive from `base`."""
    path, colon, class_name = name.rpartition(":")
    if name.lower() in CATALOGUE:
        make: Callable[..., Machine] = machine_class(name.lower())
        return make
    if name.lower().endswith(".toml"):
        return lambda **options: machine_class("heaps")(**{**options, "game": name})
    if name.lower().endswith(".relay"):
        from .relays import RelayCircuit

        return partial(RelayCircuit, name)
    if colon and path.lower().endswith(".py"):
        return _users_class(Path(path), class_name, base)
    if name.lower().endswith(".py"):
        raise BadInput(f"name the class too, as {name}:Class")
    raise BadInput(f"there is no machine {name!r}; {suggest(name, CATALOGUE)}")


def _as_options(settings: Mapping[str, object]) -> dict[str, object]:
    return {name.lower().replace("-", "_"): value for name, value in settings.items()}


def _as_arguments(design: type[Elaboratable], settings: Mapping[str, object]) -> dict[str, object]:
    """Text that spells a Python literal becomes that value, unless the argument's default is text."""
    parameters = _parameters(design)
    takes_any_name = any(parameter.kind is Parameter.VAR_KEYWORD for parameter in parameters)
    named = {parameter.name: parameter for parameter in parameters if parameter.kind not in _STARRED}
    arguments = dict(settings)
    for name, value in settings.items():
        if name not in named and not takes_any_name:
            raise BadInput(f"{design.__name__} has no parameter {name!r}; {suggest(name, named)}")
        wants_text = name in named and isinstance(named[name].default, str)
        if isinstance(value, str) and not wants_text:
            arguments[name] = _literal(value)
    for name, parameter in named.items():
        if parameter.default is parameter.empty and name not in settings:
            raise BadInput(f"{design.__name__} needs its parameter {name}; add --set {name}=VALUE")
    return arguments


def _parameters(design: type[Elaboratable]) -> list[Parameter]:
    """Those of `__init__`. The signature of the class itself may be that of Amaranth's `__new__`."""
    if design.__init__ is object.__init__:
        return []
    _self, *parameters = signature(design.__init__).parameters.values()
    return parameters


def _literal(text: str) -> object:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return text


def _users_class(path: Path, name: str, base: type) -> type:
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    classes = {
        key: value
        for key, value in _run_file(path).items()
        if isinstance(value, type) and issubclass(value, base) and not _is_library_base(value)
    }
    if name not in classes:
        raise BadInput(f"{path} has no subclass of {base.__name__} called {name!r}; {suggest(name, classes)}")
    return classes[name]


def _is_library_base(design: type) -> bool:
    return design is Machine or design.__module__.startswith("amaranth.")


def _run_file(path: Path) -> dict[str, object]:
    """Runs a user's file as Python runs a script: the modules beside it come first.

    Afterwards its folder comes last. There `elaborate` can still import from it, but a `serial.py` of the user's
    does not stand in for a library that we import later.
    """
    note_input(path)
    _forget_users_modules()
    folder = str(path.resolve().parent)
    modules_before = set(sys.modules)
    is_new = folder not in sys.path
    dont_write_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True  # No __pycache__ in their folder.
    sys.path.insert(0, folder)
    try:
        return runpy.run_path(str(path))
    finally:
        sys.dont_write_bytecode = dont_write_bytecode
        sys.path.remove(folder)
        if is_new:
            sys.path.append(folder)
            _users_folders[folder] = modules_before


def _forget_users_modules() -> None:
    """Lets two machines in different folders each have their own `parts.py`."""
    for folder, modules_before in _users_folders.items():
        if folder in sys.path:
            sys.path.remove(folder)
        for name, file in imported_files().items():
            package = Path(folder, name.partition(".")[0])
            is_beside = Path(file) == package.with_suffix(".py") or Path(file).is_relative_to(package)
            if is_beside and name not in modules_before:
                note_input(Path(file))
                del sys.modules[name]
    _users_folders.clear()
