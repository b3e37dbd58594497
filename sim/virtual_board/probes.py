"""Follows the pads through the logs of a run: their codes, their edges, and how long each LED is lit."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..compiler.chip import Chip, Log
from ..uart import Numbers
from .pads import FLOATING, Field, Pad

Listener = Callable[[Numbers, Numbers, int], None]


class Stretch:
    """One word of pads from cycle `start` to `end`: it is `values[n]` from `cycles[n]` on, and the first is older."""

    def __init__(self, before: int, changes: Log, start: int, end: int) -> None:
        self.cycles = np.concatenate([[start], changes[:, 0] + start])
        self.values: Numbers = np.concatenate([[before], changes[:, 2]])
        self.end = end

    def codes(self, field: Field) -> Numbers:
        return self.values >> field.low & field.mask

    def small_codes(self, field: Field) -> NDArray[np.uint8]:
        """As bytes, which are quicker to compare."""
        return (self.values >> field.low).astype(np.uint8) & np.uint8(field.mask)

    @cached_property
    def lengths(self) -> Numbers:
        return np.diff(self.cycles, append=self.end)


class Probes:
    """`edges` has each pin's changes since power-on, and `lit` the half cycles for which each of `leds` was on."""

    def __init__(self, chip: Chip, pads: Mapping[str, Pad], leds: Mapping[str, int]) -> None:
        self._chip, self._leds = chip, leds
        self.edges: Counter[str] = Counter()
        self.lit: Counter[str] | None = None  # Only counted once it is asked for.
        self._fields = {pin: pad.code for pin, pad in pads.items() if pad.code}
        self._words: dict[str, list[Pad]] = defaultdict(list)
        for pin, field in self._fields.items():
            self._words[field.word].append(pads[pin])
        self._values = {word: chip.get(word) for word in self._words}
        self._listeners: list[tuple[list[Field | None], Listener]] = []
        self._unheard: list[Listener] = []

    def code(self, pin: str) -> int:
        field = self._fields[pin]
        return self._chip.get(field.word) >> field.low & field.mask

    def watch(self, pins: Sequence[str], listener: Listener) -> None:
        self._listeners.append(([self._fields.get(pin) for pin in pins], listener))
        self._unheard.append(listener)

    def take(self, log: Log, start: int, end: int) -> None:
        stretches = {}
        for word, pads in self._words.items():
            changes = log if len(self._chip.outputs) == 1 else log[log[:, 1] == self._chip.outputs.index(word)]
            stretch = stretches[word] = Stretch(self._values[word], changes, start, end)
            self._values[word] = int(stretch.values[-1])
            self._count(stretch, pads)
        for fields, listener in self._listeners:
            cycles, levels = _levels(stretches, fields)
            is_change = np.diff(levels, prepend=-1 if listener in self._unheard else levels[0]) != 0
            listener(cycles[is_change], levels[is_change], end)
        self._unheard.clear()

    def _count(self, stretch: Stretch, pads: list[Pad]) -> None:
        flips = stretch.values[1:] ^ stretch.values[:-1]
        ever_flipped = int(np.bitwise_or.reduce(flips))
        for pad in pads:
            assert pad.code
            if pad.first_half:
                self.edges[pad.pin] += _double_rate_edges(stretch, pad.first_half, pad.code)
            elif ever_flipped & (mask := pad.code.mask << pad.code.low):
                self.edges[pad.pin] += int(np.count_nonzero(flips & mask))
            if self.lit is not None and pad.pin in self._leds and pad.is_driven:
                for field in pad.code, pad.first_half or pad.code:
                    self.lit[pad.pin] += int(stretch.lengths @ (stretch.codes(field) == self._leds[pad.pin]))


def _double_rate_edges(stretch: Stretch, first_half: Field, second_half: Field) -> int:
    first, second = stretch.small_codes(first_half), stretch.small_codes(second_half)
    differ = first != second
    within = 2 * int(stretch.lengths @ differ)
    # That counted an edge into each first half from its own second half. After a change it comes from the last one.
    return within + int(np.count_nonzero(first[1:] != second[:-1])) - int(np.count_nonzero(differ[1:]))


def _levels(stretches: Mapping[str, Stretch], fields: list[Field | None]) -> tuple[Numbers, Numbers]:
    """The pins' levels as one number at each change of any word that has them. One that floats counts as high."""
    words = [stretches[word] for word in dict.fromkeys(field.word for field in fields if field)]
    words = words or list(stretches.values())[:1]
    cycles = words[0].cycles
    if len(words) > 1:
        cycles = np.concatenate([cycles[:1], np.unique(np.concatenate([word.cycles[1:] for word in words]))])
    levels = np.zeros(len(cycles), np.int64)
    for place, field in enumerate(fields):
        if field:
            stretch = stretches[field.word]
            codes = stretch.codes(field)
            if len(words) > 1:
                codes = codes[np.append(0, np.searchsorted(stretch.cycles, cycles[1:], side="right") - 1)]
            is_high = (codes | codes // FLOATING) & 1
            levels |= is_high << place
    return cycles, levels
