"""An emulated chip as seen at its pins, and the serial line to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol, TypeVar

import numpy as np

from ..compiler.chip import Event, Log
from ..compiler.logic import bits, concat
from ..compiler.netlist import Netlist
from ..compiler.nodes import Node, Register
from ..compiler.passes.wires import connect_wires
from ..probing import ReplayingChip
from ..uart import Receiver, Sender

T = TypeVar("T")
WORD = 32


class Pins(Protocol):
    """A chip whose pins are numbered in the order of `inputs` and `outputs`, 32 to a word. All start at 0."""

    inputs: list[str]
    outputs: list[str]

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        """As `Chip.run`, but an event has the number of a word of pins."""


def words(things: Sequence[T]) -> list[list[T]]:
    return [list(things[start : start + WORD]) for start in range(0, len(things), WORD)]


def packed(netlist: Netlist, traced: Mapping[str, Node] = {}) -> Netlist:
    """With its one-bit inputs and outputs gathered into words, which are named by their numbers.

    The `traced` nodes are further outputs, after those.
    """
    inputs: dict[str, Register] = {}
    places: dict[Node, Node] = {}
    for number, pins in enumerate(words(list(netlist.inputs.values()))):
        word = inputs[str(number)] = Register(len(pins))
        places |= {pin: bits(word, place, 1) for place, pin in enumerate(pins)}
    pin_names = list(netlist.outputs)
    netlist = connect_wires(replace(netlist, outputs={**netlist.outputs, **traced})).substitute(places)
    levels = [netlist.outputs[name] for name in pin_names]
    outputs = {str(number): concat(pins) for number, pins in enumerate(words(levels))}
    outputs |= {name: netlist.outputs[name] for name in traced}
    return replace(netlist, inputs=inputs, outputs=outputs)


class PinChip:
    """A netlist whose inputs and outputs are single bits, as `Pins`."""

    def __init__(self, netlist: Netlist, *, probed: bool = False, traced: Mapping[str, Node] = {}) -> None:
        self.inputs, self.outputs = list(netlist.inputs), list(netlist.outputs)
        self.chip = ReplayingChip(packed(netlist, traced))
        if not probed:
            self.chip.forget()

    def run(self, cycles: int, stimulus: Iterable[Event] = ()) -> Log:
        log = self.chip.run(cycles, (event for event in stimulus if event[1] < len(self.chip.inputs)))
        if len(self.outputs) <= WORD:
            return log
        return log[np.lexsort((log[:, 1], log[:, 0]))]  # Within a cycle, by word.


class PinLine:
    """The far end of a chip's UART. Time passes only while it is being read."""

    name = "the emulated chip"

    def __init__(self, chip: Pins, rx: str, tx: str, clock_hz: int, baud: int) -> None:
        self._chip, self._cycles_per_ms = chip, clock_hz // 1000
        self._sender = Sender(clock_hz / baud)
        self._receiver = Receiver(clock_hz / baud, level=1)  # A traced chip does not log a pin that starts high.
        self._rx, self._tx = divmod(chip.inputs.index(rx), WORD), divmod(chip.outputs.index(tx), WORD)
        self.cycle = 0
        self.written = 0  # Bytes.
        # Gets each run's first cycle, its stimulus and its events.
        self.watch: Callable[[int, list[Event], Log], None] | None = None
        self._levels = [0] * (len(chip.inputs) // WORD + 1)
        self.drive(rx, 1)

    def write(self, data: bytes) -> None:
        self._sender.write(data, self.cycle)
        self.written += len(data)

    def drive(self, pin: str, level: int) -> None:
        """Set one of the other inputs."""
        self._set_level(*divmod(self._chip.inputs.index(pin), WORD), level)

    def read(self) -> bytes:
        return self.drain(4)

    def drain(self, ms: int) -> bytes:
        return self.run(ms * self._cycles_per_ms)

    def run(self, cycles: int) -> bytes:
        """What arrives in so many cycles."""
        start, end = self.cycle, self.cycle + cycles
        stimulus = [(0, word, levels) for word, levels in enumerate(self._levels)]
        word, bit = self._rx
        for cycle, level in self._sender.edges_before(end):
            self._set_level(word, bit, level)
            stimulus.append((cycle - start, word, self._levels[word]))
        events = self._chip.run(end - start, stimulus)
        if self.watch:
            self.watch(start, stimulus, events)
        self.cycle = end
        word, bit = self._tx
        events = events[events[:, 1] == word]
        return self._receiver.read(events[:, 0] + start, events[:, 2] >> bit & 1, end)

    def clock_ms(self) -> float:
        return self.cycle / self._cycles_per_ms

    def close(self) -> None:
        pass

    def _set_level(self, word: int, bit: int, level: int) -> None:
        others = self._levels[word] & ~(1 << bit)
        self._levels[word] = others | (level << bit)
