"""Turns a chip's log of outputs into the changes of traces."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.chip import Log
from ..compiler.source import SourceSignal
from .choice import Choice
from .trace import UNKNOWN

MOST_CHANGES = 12  # In a millisecond, for a signal whose bursts are cut short.


class Field(NamedTuple):
    """`width` bits of an output from `shift` up, which are the bits of a trace from `low` up."""

    trace: int
    low: int
    width: int
    shift: int = 0


def shown(signal: SourceSignal, raw: int) -> int | str:
    """What a waveform has for these bits."""
    if signal.words:
        return signal.words.get(raw, str(raw))
    return signal.number(raw)


class Decoder:
    """`add` each trace and `place` its bits among the outputs, which start at 0. Then `start` it."""

    def __init__(self, choice: Choice) -> None:
        self._choice = choice
        self._signals: dict[int, SourceSignal] = {}  # By trace, as are the next four.
        self._values: dict[int, int] = {}
        self._hidden: dict[int, int] = {}  # A mask of the bits that are in a burst.
        self._floating: set[int] = set()
        self._brief: set[int] = set()
        self._fields: dict[int, list[Field]] = defaultdict(list)  # By output.

    def add(self, trace: int, signal: SourceSignal, *, floats: bool = False, brief: bool = False) -> None:
        """One that `floats` has a second bit, high while it is not driven. A `brief` one has its bursts cut short."""
        self._signals[trace], self._values[trace], self._hidden[trace] = signal, 0, 0
        if floats:
            self._floating.add(trace)
        if brief:
            self._brief.add(trace)

    def place(self, output: int, field: Field) -> None:
        self._fields[output].append(field)

    def start(self, hz: Fraction | int, outputs: int) -> None:
        self._period = 10**9 * hz.denominator, hz.numerator  # In nanoseconds, as a fraction.
        self._cycles_per_ms = max(1, int(hz // 1000))
        self._is_watched, self._is_brief = np.zeros(outputs, bool), np.zeros(outputs, bool)
        for output, fields in self._fields.items():
            self._is_watched[output] = True
            self._is_brief[output] = all(field.trace in self._brief for field in fields)

    def nanoseconds(self, cycle: int) -> int:
        return cycle * self._period[0] // self._period[1]

    def record(self, log: Log, start: int) -> None:
        """The log's cycles count from `start`."""
        log = log[self._is_watched[log[:, 1]]]
        hides = [False] * len(log)
        if np.count_nonzero(self._is_brief[log[:, 1]]) > MOST_CHANGES:
            is_kept, is_hiding = self._cut_bursts(log, start)
            log, hides = log[is_kept], is_hiding[is_kept].tolist()
        for (cycle, output, value), is_hidden in zip(log.tolist(), hides, strict=True):
            for trace in self.take(output, value, is_hidden):
                self._choice.send(self.nanoseconds(start + cycle), trace, self.shown(trace))

    def take(self, output: int, value: int, is_hidden: bool = False) -> list[int]:
        """Notes an output's value. Returns the traces that this changes."""
        changed = []
        for trace, low, width, shift in self._fields[output]:
            mask = (1 << width) - 1 << low
            flips = (value >> shift << low ^ self._values[trace]) & mask
            if flips or is_hidden or self._hidden[trace]:
                self._values[trace] ^= flips
                self._hidden[trace] = self._hidden[trace] & ~mask | mask * is_hidden
                changed.append(trace)
        return changed

    def shown(self, trace: int) -> int | str:
        value = self._values[trace]
        if self._hidden[trace]:
            return UNKNOWN
        if trace in self._floating:
            return "z" if value >> 1 else value
        return shown(self._signals[trace], value)

    def _cut_bursts(self, log: Log, start: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which events stay, and which of those hide their output. A millisecond keeps its first few and its last."""
        bursts = (log[:, 0] + start) // self._cycles_per_ms * len(self._is_brief) + log[:, 1]
        order = np.argsort(bursts, kind="stable")
        _, firsts, lengths = np.unique(bursts[order], return_index=True, return_counts=True)
        rank, length = np.empty_like(order), np.empty_like(order)
        rank[order] = np.arange(len(log)) - np.repeat(firsts, lengths)
        length[order] = np.repeat(lengths, lengths)
        is_inner = self._is_brief[log[:, 1]] & (rank < length - 1)
        return ~(is_inner & (rank > MOST_CHANGES)), is_inner & (rank == MOST_CHANGES)
