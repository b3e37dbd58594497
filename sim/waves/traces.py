"""Sends the changes of a running design's signals to recorders."""

from collections.abc import Sequence
from dataclasses import replace

from ..compiler.chip import Chip, Log
from ..compiler.logic import bits
from ..compiler.netlist import Netlist
from ..compiler.nodes import WORD
from ..compiler.source import SourceSignal
from .waveform import Recorder, Trace


class Tracer:
    """`watch` each signal, which adds it to the outputs of `netlist`. Then compile that, and `start` with the chip."""

    def __init__(self, netlist: Netlist, recorders: Sequence[Recorder]) -> None:
        self._netlist, self._recorders = netlist, recorders
        self._traces: list[Trace] = []
        self._signals: dict[int, SourceSignal] = {}  # By trace, and so are the values.
        self._values: dict[int, int] = {}
        self._floating: set[int] = set()
        self._limbs: dict[str, list[tuple[int, int]]] = {}  # For each output: its traces, and its lowest bit there.

    def watch(self, scope: tuple[str, ...], name: str, signal: SourceSignal, *, floats: bool = False) -> None:
        """A signal that `floats` is one bit, with a second that is high while it is not driven."""
        number, node = len(self._traces), signal.node
        self._traces.append(Trace(scope, name, node.width - floats, 0))
        if floats:
            self._floating.add(number)
        self._signals[number], self._values[number] = signal, 0
        for low in range(0, node.width, WORD):
            output = f"trace {node.serial} {low}"  # Names for one wire share an output.
            self._netlist.outputs[output] = bits(node, low, min(WORD, node.width - low))
            self._limbs.setdefault(output, []).append((number, low))

    def start(self, chip: Chip) -> None:
        self._chip = chip
        self._by_number = {number: self._limbs[name] for number, name in enumerate(chip.outputs) if name in self._limbs}
        self._read_all()
        for number in self._signals:
            if number not in self._floating:
                self._traces[number] = replace(self._traces[number], init=self._shown(number))
        for recorder in self._recorders:
            recorder.start(self._traces)
        for number in self._floating:
            self._send(0, number, self._shown(number))

    def record(self, log: Log, start: int) -> None:
        """`start` is the cycle, on the waveform's clock, in which the logged run began."""
        for cycle, output, value in log.tolist():
            for number, low in self._by_number.get(output, ()):
                self._set(number, low, value)
                self._send(start + cycle + 1, number, self._shown(number))

    def record_all(self, cycle: int) -> None:
        """After the chip's state or inputs were changed from outside."""
        self._read_all()
        for number in self._signals:
            self._send(cycle, number, self._shown(number))

    def close(self, cycle: int) -> None:
        for recorder in self._recorders:
            recorder.close(self._nanoseconds(cycle))

    def _nanoseconds(self, cycle: int) -> int:
        return cycle * 10**9 * self._chip.hz.denominator // self._chip.hz.numerator

    def _read_all(self) -> None:
        for output, traces in self._limbs.items():
            for number, low in traces:
                self._set(number, low, self._chip.get(output))
        self._chip.log_from_here()

    def _set(self, number: int, low: int, limb: int) -> None:
        mask = 2**WORD - 1 << low
        self._values[number] = self._values[number] & ~mask | limb << low & mask

    def _shown(self, number: int) -> int | str:
        signal, value = self._signals[number], self._values[number]
        if number in self._floating:
            return "z" if value >> 1 else value
        if signal.words:
            return signal.words.get(value, str(value))
        width = signal.node.width
        return value - (value >> width - 1 << width) if signal.signed else value

    def _send(self, cycle: int, number: int, value: int | str) -> None:
        for recorder in self._recorders:
            recorder.change(self._nanoseconds(cycle), number, value)
