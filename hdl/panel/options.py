"""A machine's options: a frozen dataclass that is checked when it is made."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from typing import Self, TypeVar

from ..errors import BadInput, suggest

T = TypeVar("T")
_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def option(default: T, about: str, values: Sequence[T] | None = None) -> T:
    """A field of the default's type that, given `values`, takes only those."""
    return field(default=default, metadata={"about": about, "values": values})


def allowed(spec: Field[object]) -> str:
    """What an option takes, in words."""
    values = spec.metadata.get("values")
    if isinstance(values, range):
        return f"{values[0]} to {values[-1]}"
    if values:
        return " or ".join(map(str, values))
    return {bool: "yes or no", int: "a whole number", float: "a number"}.get(type(spec.default), "text")


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for spec in fields(self):
            value, values = getattr(self, spec.name), spec.metadata.get("values")
            has_its_type = type(value) is type(spec.default)  # Exactly, or True would pass for a number.
            if not has_its_type or (values is not None and value not in values):
                raise BadInput(f"option {spec.name} must be {allowed(spec)}, not {value!r}")

    @classmethod
    def of(cls, settings: Mapping[str, object]) -> Self:
        """The options with these changes, each a value or its text from a command line."""
        specs = {spec.name: spec for spec in fields(cls)}
        for name in settings:
            if name not in specs:
                raise BadInput(f"there is no option {name!r}; {suggest(name, specs)}")
        return cls(**{name: _convert(specs[name], value) for name, value in settings.items()})


def _convert(spec: Field[object], value: object) -> object:
    """Text as the option's type. What will not convert is left for the check to refuse."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not isinstance(value, str):
        return value
    if isinstance(spec.default, bool):
        return _TRUTH.get(value.lower(), value)
    if isinstance(spec.default, int | float):
        try:
            return type(spec.default)(value)
        except ValueError:
            return value
    words = spec.metadata.get("values") or ()
    return value.lower() if value.lower() in words else value  # Free text, such as a path, keeps its case.
