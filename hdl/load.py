"""From what a user calls a machine to the machine."""

import runpy
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from .errors import BadInput, suggest
from .machines import CATALOGUE, machine_class
from .panel import Machine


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
        for key, value in runpy.run_path(str(path)).items()
        if isinstance(value, type) and issubclass(value, Machine) and value is not Machine
    }
    if name not in classes:
        raise BadInput(f"{path} has no subclass of Machine called {name!r}; {suggest(name, classes)}")
    return classes[name]
