"""From what a user calls a machine to the machine."""

import runpy
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .errors import BadInput, suggest
from .files import imported_files, note_input
from .machines import CATALOGUE, machine_class
from .panel import Machine

# The folder that `_run_file` has left in `sys.path`, with the modules that were loaded before it ran.
_users_folders: dict[str, set[str]] = {}


def load(name: str, settings: Mapping[str, object] = {}) -> Machine:
    """The machine for a catalogue name, a heap game, a relay circuit or `file.py:Class`, with these options."""
    path, colon, class_name = name.rpartition(":")
    if name.lower() in CATALOGUE:
        make = machine_class(name.lower())
    elif name.lower().endswith(".toml"):
        make, settings = machine_class("heaps"), {**settings, "game": name}
    elif name.lower().endswith(".relay"):
        from .relays import RelayCircuit

        make = partial(RelayCircuit, name)
    elif colon and path.lower().endswith(".py"):
        make = _users_class(Path(path), class_name)
    elif name.lower().endswith(".py"):
        raise BadInput(f"name the class too, as {name}:Class")
    else:
        raise BadInput(f"there is no machine {name!r}; {suggest(name, CATALOGUE)}")
    machine: Machine = make(**settings)
    return machine


def _users_class(path: Path, name: str) -> Any:
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    classes = {
        key: value
        for key, value in _run_file(path).items()
        if isinstance(value, type) and issubclass(value, Machine) and value is not Machine
    }
    if name not in classes:
        raise BadInput(f"{path} has no subclass of Machine called {name!r}; {suggest(name, classes)}")
    return classes[name]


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
