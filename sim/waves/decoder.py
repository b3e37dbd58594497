"""Turns a chip's logs of outputs into the changes of traces.

A game is hundreds of short logs, and NumPy is quick only on long arrays, so the work is done in batches:

1. Logs are gathered and sifted. What nobody watches is dropped, and so is the middle of each burst.
2. What is left is gathered again, since each trace has a fixed cost in this step. Sorted by output, a trace's changes
   are one slice of it, in the order of time.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...hdl.writing import uninterrupted
from ..compiler.chip import Log
from ..compiler.nodes import WORD
from .trace import Changes, Raw

BATCH_EVENTS = 2**15  # To sift at a time. These fit the processor's cache.
SIFTED_EVENTS = 2**16  # To send at a time.
MOST_CHANGES = 12  # In a millisecond, for a signal whose bursts are cut short.


class Channel(NamedTuple):
    """How a trace is read from a chip."""

    outputs: list[int]  # They have `WORD` of its bits each, the lowest first.
    cuts_bursts: bool


class _Events(NamedTuple):
    """Each output's are in the order of time."""

    outputs: NDArray[np.unsignedinteger]
    cycles: NDArray[np.int64]
    values: NDArray[np.int64]
    is_hidden: NDArray[np.bool_]


class _Series(NamedTuple):
    ns: NDArray[np.int64]
    raws: list[Raw]


class Decoder:
    """Trace number `n` is read from `channels[n]`. `values` are those of all the chip's outputs at the start."""

    def __init__(
        self, channels: Sequence[Channel], values: Sequence[int], hz: Fraction, send: Callable[[list[Changes]], None]
    ) -> None:
        self._channels, self._send = channels, send
        self._latest: list[Raw] = list(values)  # By output, as of the last batch.
        self._period_ns = 10**9 / Fraction(hz)
        self._cycles_per_ms = max(1, hz // 1000)
        self._is_watched = np.zeros(len(values), bool)
        self._is_cut = np.ones(len(values), bool)
        for channel in channels:
            self._is_watched[channel.outputs] = True
            self._is_cut[channel.outputs] &= channel.cuts_bursts
        self._logs: list[tuple[Log, int]] = []
        self._logged = 0  # Events.
        self._sifted: list[_Events] = []
        self._output_type = np.min_scalar_type(len(values))  # Narrow numbers get a radix sort.

    def first_raw(self, channel: Channel) -> Raw:
        return _joined([self._latest[output] for output in channel.outputs])

    def add(self, log: Log, start: int) -> None:
        """The log's cycles count from `start`."""
        if len(log):
            self._logs.append((log, start))
            self._logged += len(log)
        if self._logged >= BATCH_EVENTS:
            self._sift()
            if sum(len(events.cycles) for events in self._sifted) >= SIFTED_EVENTS:
                self.flush()

    def add_values(self, values: Sequence[int], cycle: int) -> None:
        """For outputs that may have changed without a log."""
        self.flush()
        events = [(0, output, value) for output, value in enumerate(values) if value != self._latest[output]]
        self.add(np.array(events, np.uint64).view(np.int64), cycle)

    def flush(self) -> None:
        """Sends all that has been gathered."""
        self._sift()
        if not self._sifted:
            return
        with uninterrupted():  # Or Ctrl-C would lose the batch.
            sifted, self._sifted = self._sifted, []
            series = self._split(_Events(*map(np.concatenate, zip(*sifted, strict=True))))
            changes = [
                self._changes(number, channel, series)
                for number, channel in enumerate(self._channels)
                if not series.keys().isdisjoint(channel.outputs)
            ]
            for output, (_, raws) in series.items():
                self._latest[output] = raws[-1]
            self._send(changes)

    def nanoseconds(self, cycles: NDArray[np.int64]) -> NDArray[np.int64]:
        """Rounded down. It divides first, so that a long run does not overflow."""
        period = self._period_ns
        whole: NDArray[np.int64] = cycles // period.denominator
        rest: NDArray[np.int64] = cycles - whole * period.denominator
        return whole * period.numerator + rest * period.numerator // period.denominator

    def _sift(self) -> None:
        if not self._logs:
            return
        cycles = np.concatenate([log[:, 0] + start for log, start in self._logs])
        values = np.concatenate([log[:, 2] for log, _ in self._logs])
        outputs = np.concatenate([log[:, 1] for log, _ in self._logs], dtype=self._output_type, casting="unsafe")
        order = np.argsort(outputs, kind="stable")

        # A run is one output's events in one millisecond. A long one keeps its first few, a hidden one, and its last.
        sorted_outputs, ms = outputs.take(order), (cycles // self._cycles_per_ms).take(order)
        is_first = np.ones(len(order), bool)
        is_first[1:] = (sorted_outputs[1:] != sorted_outputs[:-1]) | (ms[1:] != ms[:-1])
        firsts = np.flatnonzero(is_first)
        lengths = np.diff(firsts, append=len(order))
        is_watched = self._is_watched[sorted_outputs[firsts]]
        firsts, lengths = firsts[is_watched], lengths[is_watched]
        is_burst = self._is_cut[sorted_outputs[firsts]] & (lengths > MOST_CHANGES + 1)

        kept_lengths = np.where(is_burst, MOST_CHANGES + 2, lengths)
        kept_ends = np.cumsum(kept_lengths)
        kept_firsts = kept_ends - kept_lengths
        places = np.arange(kept_lengths.sum()) + np.repeat(firsts - kept_firsts, kept_lengths)
        places[kept_ends - 1] = firsts + lengths - 1
        is_hidden = np.zeros(len(places), bool)
        is_hidden[kept_firsts[is_burst] + MOST_CHANGES] = True

        kept = order[places]
        sifted = _Events(outputs[kept], cycles[kept], values[kept], is_hidden)
        # In one statement, so that Ctrl-C leaves the batch in just one of the lists.
        self._sifted, self._logs, self._logged = [*self._sifted, sifted], [], 0

    def _split(self, events: _Events) -> dict[int, _Series]:
        """The changes of each output that has any."""
        order = np.argsort(events.outputs, kind="stable")
        ns = self.nanoseconds(events.cycles[order])
        raws: list[Raw] = events.values[order].view(np.uint64).tolist()
        for index in np.flatnonzero(events.is_hidden[order]).tolist():
            raws[index] = None
        series = {}
        start = 0
        for output, count in enumerate(np.bincount(events.outputs).tolist()):
            if count:
                series[output] = _Series(ns[start : start + count], raws[start : start + count])
                start += count
        return series

    def _changes(self, number: int, channel: Channel, series: dict[int, _Series]) -> Changes:
        is_wide = len(channel.outputs) > 1
        ns, raws = self._merge(channel.outputs, series) if is_wide else series[channel.outputs[0]]
        return Changes(number, ns, raws)

    def _merge(self, outputs: list[int], series: dict[int, _Series]) -> _Series:
        """The changes of a signal that is too wide for one output."""
        events: list[tuple[int, int, Raw]] = []
        for place, output in enumerate(outputs):
            if output in series:
                ns, raws = series[output]
                events += [(time, place, raw) for time, raw in zip(ns.tolist(), raws, strict=True)]
        events.sort(key=itemgetter(0))

        limbs = [self._latest[output] for output in outputs]
        merged = {}
        for time, simultaneous in groupby(events, key=itemgetter(0)):
            for _, place, raw in simultaneous:
                limbs[place] = raw
            merged[time] = _joined(limbs)
        return _Series(np.array(list(merged), np.int64), list(merged.values()))


def _joined(limbs: Sequence[Raw]) -> Raw:
    value = 0
    for place, limb in enumerate(limbs):
        if limb is None:
            return None
        value |= limb << WORD * place
    return value
