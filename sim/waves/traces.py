"""Sends the changes of a running design's signals to recorders."""

from collections.abc import Sequence
from dataclasses import replace

from ..compiler.chip import Chip, Log
from ..compiler.logic import bits
from ..compiler.netlist import Netlist
from ..compiler.nodes import WORD
from ..compiler.source import SourceSignal
from .choice import Choice
from .decoder import Decoder, Field
from .trace import Group, Recorder, Trace


class Tracer:
    """`watch` each signal, which adds it to the outputs of `netlist`. Then compile that, and `start` with the chip."""

    cuts_bursts = False  # Those of the signals that are in no group, unless patterns choose them.

    def __init__(self, netlist: Netlist, recorders: Sequence[Recorder]) -> None:
        self._netlist, self._choice = netlist, Choice(recorders)
        self._decoder = Decoder(self._choice)
        self._floats: dict[int, bool] = {}  # By trace.
        self._fields: dict[str, list[Field]] = {}  # By output.

    def watch(
        self,
        scope: tuple[str, ...],
        name: str,
        signal: SourceSignal,
        *,
        floats: bool = False,
        group: Group | None = None,
        by_default: bool = True,
    ) -> None:
        """A signal that `floats` is one bit, with a second that is high while it is not driven.

        One with no scope and no `group` is a pin. One that is not recorded `by_default` needs a pattern.
        """
        node = signal.node
        group = group or (Group.SIGNALS if scope else Group.PINS)
        trace = Trace(scope, name, node.width - floats, 0, group, signal.signed)
        number = self._choice.offer(trace, by_default=by_default)
        if number is None:
            return
        is_brief = self.cuts_bursts and self._choice.is_default and group is Group.SIGNALS
        self._decoder.add(number, signal, floats=floats, brief=is_brief)
        self._floats[number] = floats
        for low in range(0, node.width, WORD):
            output, width = f"trace {node.serial} {low}", min(WORD, node.width - low)  # One for all a wire's names.
            self._netlist.outputs[output] = bits(node, low, width)
            self._fields.setdefault(output, []).append(Field(number, low, width))

    def start(self, chip: Chip) -> None:
        self._chip = chip
        self._outputs = {name: number for number, name in enumerate(chip.outputs) if name in self._fields}
        for name, output in self._outputs.items():
            for field in self._fields[name]:
                self._decoder.place(output, field)
        self._decoder.start(chip.hz, len(chip.outputs))
        self._read_all()
        traces = self._choice.traces
        for number, floats in self._floats.items():
            if not floats:  # A trace that started as `z` would be a word.
                traces[number] = replace(traces[number], init=self._decoder.shown(number))
        self._choice.start()
        for number, floats in self._floats.items():
            if floats:
                self._send(0, number, self._decoder.shown(number))

    def record(self, log: Log, start: int) -> None:
        """`start` is the cycle, on the waveform's clock, in which the logged run began."""
        self._decoder.record(log, start + 1)

    def record_all(self, cycle: int) -> None:
        """After the chip's state or inputs were changed from outside."""
        self._read_all()
        for number in self._floats:
            self._send(cycle, number, self._decoder.shown(number))

    def close(self, cycle: int) -> None:
        self._choice.close(self._decoder.nanoseconds(cycle))

    def _read_all(self) -> None:
        for name, output in self._outputs.items():
            self._decoder.take(output, self._chip.get(name))
        self._chip.log_from_here()

    def _send(self, cycle: int, number: int, value: int | str) -> None:
        self._choice.send(self._decoder.nanoseconds(cycle), number, value)
