"""Sends the changes of a running design's signals to recorders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..compiler.chip import Chip, Log
from ..compiler.logic import bits
from ..compiler.nodes import WORD, Node
from ..compiler.source import SourceSignal
from ..probing import SignalPath
from .choice import Choice
from .decoder import Channel, Decoder
from .trace import FLOATING, Group, Recorder, Shown, Trace


class Entry(NamedTuple):
    """A signal that a waveform can have."""

    path: SignalPath
    signal: SourceSignal
    group: Group
    by_default: bool = True  # If not, it takes a pattern to record it.
    floats: bool = False  # It is one bit, with a second that is high while it is not driven.
    as_text: Callable[[int], str] | None = None  # What its bits say, if they are neither a number nor a state.

    def meaning(self, raw: int) -> Shown:
        """What a waveform has for these bits."""
        if self.as_text:
            return self.as_text(raw)
        if self.floats:
            return FLOATING if raw >> 1 else raw
        if self.signal.words:
            return self.signal.words.get(raw, str(raw))
        return self.signal.number(raw)


class Tracer:
    """`watch` each signal, which adds it to a netlist's `outputs`. Then compile that, and `start` with the chip.

    If it `cuts_bursts`, it does so for the signals that are in no other group, unless patterns choose them.
    """

    def __init__(self, outputs: dict[str, Node], recorders: Sequence[Recorder], *, cuts_bursts: bool = False) -> None:
        self._outputs = outputs
        self._choice = Choice(recorders)
        self._cuts_bursts = cuts_bursts and self._choice.is_default
        self._watched: list[tuple[Trace, list[str]]] = []  # Each with the names of its outputs.

    def watch(self, entry: Entry) -> None:
        node, is_signed, words = entry.signal
        *scope, name = entry.path
        width = 1 if entry.floats or entry.as_text else node.width
        wire = node, is_signed, frozenset(words.items()), entry.floats
        trace = Trace(tuple(scope), name, width, 0, entry.group, is_signed, entry.floats, entry.meaning, wire)
        if self._choice.offer(trace, by_default=entry.by_default):
            # Named by the node, so that all the names of one wire share them.
            limbs = {
                f"trace {node.serial} {low}": bits(node, low, min(WORD, node.width - low))
                for low in range(0, node.width, WORD)
            }
            self._outputs.update(limbs)
            self._watched.append((trace, list(limbs)))

    def start(self, chip: Chip) -> None:
        self._chip = chip
        numbers = {name: number for number, name in enumerate(chip.outputs)}
        channels = []
        for trace, limbs in self._watched:
            cuts_bursts = self._cuts_bursts and trace.group is Group.SIGNALS
            channels.append(Channel([numbers[limb] for limb in limbs], cuts_bursts))
        self._decoder = Decoder(channels, self._read_outputs(), chip.hz, self._choice.send)
        traces = [
            replace(trace, init=trace.show(self._decoder.first_raw(channel)))
            for (trace, _), channel in zip(self._watched, channels, strict=True)
        ]
        self._choice.start(traces, self._decoder.flush)

    def record(self, log: Log, start: int) -> None:
        """`start` is the cycle, on the waveform's clock, in which the logged run began."""
        self._decoder.add(log, start + 1)  # An output is logged at the end of its cycle.

    def record_all(self, cycle: int) -> None:
        """After the chip's state or inputs were changed from outside."""
        self._decoder.add_values(self._read_outputs(), cycle)

    def close(self, cycle: int) -> None:
        try:
            self._decoder.flush()
        finally:
            self._choice.close(self._decoder.nanoseconds(np.array([cycle])).item())

    def _read_outputs(self) -> list[int]:
        self._chip.log_from_here()
        return [self._chip.get(name) for name in self._chip.outputs]
