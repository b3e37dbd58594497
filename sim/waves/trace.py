"""A signal in a waveform, and what engines send it to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol

ROOT = "igroteka"  # The scope that holds all others.
UNKNOWN = "x"


class Group(StrEnum):
    """Where a viewer shows a trace, from the top down."""

    CLAIM = auto()
    CONTROLS = auto()
    RELAYS = auto()
    LAMPS = auto()
    INDICATORS = auto()
    GRIDS = auto()
    PINS = auto()
    SIGNALS = auto()


@dataclass(frozen=True)
class Trace:
    scope: tuple[str, ...]  # Empty for the panel's controls and indicators, and for pins.
    name: str
    width: int
    init: int | str  # A trace that starts as a word is always a word.
    group: Group = Group.SIGNALS
    signed: bool = False

    @property
    def path(self) -> str:
        return ".".join((*self.scope, self.name))


class Recorder(Protocol):
    def start(self, traces: Sequence[Trace]) -> None: ...

    def change(self, ns: int, trace: int, value: int | str) -> None:
        """Trace number `trace` has this value from `ns` on. It may be the one it had."""

    def close(self, ns: int) -> None: ...


def plain(word: str) -> str:
    """Blanks and `$` end a VCD's token, and viewers read brackets and dots as structure."""
    return re.sub(r"[^\w,+-]", "_", word) or "_"
