"""A signal in a waveform, and what engines send it to."""

import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

ROOT = "igroteka"  # The scope that holds all others.
UNKNOWN, FLOATING = "x", "z"
_NOT_PLAIN = re.compile(r"[^\w,+-]")

Raw = int | None  # A signal's bits, or None in the middle of a burst.
Shown = int | str  # A number, a word, `UNKNOWN` or `FLOATING`.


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
    init: Shown
    group: Group = Group.SIGNALS
    signed: bool = False
    floats: bool = False
    meaning: Callable[[int], Shown] = int  # Of its bits.
    wire: Hashable = None  # Traces with the same one, unless it is None, always show the same.

    def show(self, raw: Raw) -> Shown:
        return UNKNOWN if raw is None else self.meaning(raw)

    @property
    def is_text(self) -> bool:
        """A trace that starts as a word is always a word."""
        return isinstance(self.init, str) and not self.floats

    @property
    def path(self) -> str:
        return ".".join((*self.scope, self.name))


class Changes(NamedTuple):
    """Trace number `trace` has `raws[n]` from `ns[n]` on. Time never runs back."""

    trace: int
    ns: NDArray[np.int64]
    raws: Sequence[Raw]


class Recorder(Protocol):
    def start(self, traces: Sequence[Trace]) -> None: ...

    def record(self, batch: Sequence[Changes]) -> None:
        """What has happened since the last batch."""

    def close(self, ns: int) -> None: ...


def plain(word: str) -> str:
    """Blanks and `$` end a VCD's token, and viewers read brackets and dots as structure."""
    return _NOT_PLAIN.sub("_", word) or "_"
