"""A design's pins, and one way to drive and watch them whatever runs the design."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ...boards.yosys_json import YosysModule, indexed_nets
from ...sim.compiler.chip import Event, Log
from ...sim.engines.pins import WORD

Change = tuple[int, str, int]  # From this cycle of a run on, this pin has this level.
Toggles = NDArray[np.int64]  # The cycles of a run in which a pin changed.


class Place(NamedTuple):
    """A bit of one of a simulator's inputs or outputs."""

    word: int
    bit: int


class Simulator(Protocol):
    def run(self, cycles: int, stimulus: Sequence[Event]) -> Log: ...


@dataclass
class Pinout:
    """Named as `led` or `leds[3]`. A pin that can float is an output, and reads 0 meanwhile unless `pulled_up`."""

    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    pulled_up: list[str] = field(default_factory=list)
    ports: dict[str, list[str]] = field(default_factory=dict)  # The pins of each, least significant first.

    def places(self, names: Sequence[str]) -> dict[str, Place]:
        """Where the pins are among a simulator's `names`, which are of pins or of whole ports."""
        places: dict[str, Place] = {}
        for word, name in enumerate(names):
            places |= {pin: Place(word, bit) for bit, pin in enumerate(self.ports.get(name, [name]))}
        return places


def read_pins(module: YosysModule, clock: str | None, driven: Iterable[str]) -> Pinout:
    """An `inout` counts as an output, unless it is one of the pins `driven` from outside."""
    led_drivers = [cell["connections"] for cell in module["cells"].values() if cell["type"] == "SB_RGBA_DRV"]
    led_nets = {net for driver in led_drivers for port in ("RGB0", "RGB1", "RGB2") for net in driver.get(port, [])}
    pins = Pinout()
    for name, port in module["ports"].items():
        bits = port["bits"]
        indices = [index for index, _ in indexed_nets(port)]
        if port.get("upto"):  # Then the least significant bit has the highest index.
            indices.reverse()
        pins.ports[name] = [f"{name}[{index}]" for index in indices] if len(bits) > 1 else [name]
        for pin, net in zip(pins.ports[name], bits, strict=True):
            if pin == clock:
                continue
            is_input = port["direction"] == "input" or pin in driven
            if is_input:
                pins.inputs.append(pin)
            else:
                pins.outputs.append(pin)
            if net in led_nets:
                pins.pulled_up.append(pin)
    return pins


def packed(pins: Sequence[str]) -> dict[str, Place]:
    """Their places when they fill whole words, in order."""
    return {pin: Place(*divmod(number, WORD)) for number, pin in enumerate(pins)}


class Harness:
    """Turns changes of pins into a simulator's stimulus, and its log into the toggles of each pin."""

    def __init__(self, simulator: Simulator, inputs: Mapping[str, Place], outputs: Mapping[str, Place]) -> None:
        self.simulator, self._inputs, self._outputs = simulator, inputs, outputs
        self._input_words: dict[int, int] = defaultdict(int)
        self._output_words: dict[int, int] = defaultdict(int)

    def stimulus(self, changes: Iterable[Change]) -> list[Event]:
        events = []
        for cycle, pin, level in changes:
            if pin in self._inputs:
                word, bit = self._inputs[pin]
                others = self._input_words[word] & ~(1 << bit)
                self._input_words[word] = others | (level << bit)
                events.append((cycle, word, self._input_words[word]))
        return events

    def toggles(self, log: Log) -> dict[str, Toggles]:
        cycles, flips = {}, {}  # By word: when it changed, and which of its bits did each time.
        for word in {place.word for place in self._outputs.values()}:
            cycles[word], _, new_values = log[log[:, 1] == word].T
            values = np.concatenate([[self._output_words[word]], new_values])
            flips[word] = values[1:] ^ values[:-1]
            self._output_words[word] = values[-1]
        toggles = {}
        for pin, (word, bit) in self._outputs.items():
            has_flipped = (flips[word] >> bit) & 1 == 1
            toggles[pin] = cycles[word][has_flipped]
        return toggles
