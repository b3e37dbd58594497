"""The keys that work a circuit's controls."""

from collections.abc import Mapping
from dataclasses import replace
from string import ascii_lowercase

from ..errors import BadInput, blaming
from .circuit import Control

FREE_KEYS = "123456789" + ascii_lowercase + "0,.;'/-=`!@$%^&*()_+:<>?"
RESERVED_KEYS = {"r": "a new game", "[": "a chord", "]": "a chord"}


def with_keys(controls: Mapping[str, Control], places: Mapping[str, str]) -> dict[str, Control]:
    """Checks the keys that the file gives, and gives the other controls the free ones."""
    taken = dict(RESERVED_KEYS)
    for name, control in controls.items():
        for key in map(str.lower, control.keys):
            with blaming(places[name]):
                _check_key(key, taken)
            taken[key] = f"{name} (line {control.line})"

    free = [key for key in FREE_KEYS if not any(other.startswith(key) for other in taken)]
    complete = dict(controls)
    for name, control in controls.items():
        if not control.keys:
            if not free:
                raise BadInput(f"{places[name]}: no key is left; give controls longer ones, such as key=a1")
            complete[name] = replace(control, keys=(free.pop(0),))
    return complete


def _check_key(key: str, taken: Mapping[str, str]) -> None:
    if not key:
        raise BadInput("key= needs a key, such as key=s or key=space")
    for other, user in taken.items():
        if other == key:
            raise BadInput(f"{key!r} is already the key for {user}; choose another")
        if other.startswith(key) or key.startswith(other):
            raise BadInput(f"{key!r} cannot be told from {other!r}, the key for {user}; choose another")
