"""Which signals of a synthesised machine go into a waveform."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...hdl.panel import Machine
from ..compiler.chip import Event, Log
from ..compiler.ice40 import CellDesign, YosysModule
from ..compiler.logic import FALSE, TRUE, not_
from .waveform import Recorder, Trace

WORD = 32  # Pins.


class GateTracer:
    """Recorders get the pins, and every register but the prescalers, which would fill the disk.

    It adds those as one-bit outputs to `cells`, which were read from Yosys's `module`. Then `start` it.
    """

    def __init__(self, machine: Machine, module: YosysModule, cells: CellDesign, recorders: Sequence[Recorder]) -> None:
        self._recorders = recorders
        self._watched = {name: found for name, found in module["registers"].items() if not name.endswith("prescaler")}
        for name, register in self._watched.items():
            for place, net in enumerate(register["bits"]):
                level = cells.nets.get(net, TRUE if net == "1" else FALSE)
                cells.netlist.outputs[f"{name}[{place}]"] = not_(level) if register["inverted"] >> place & 1 else level

    def start(self, inputs: list[str], outputs: list[str], clock_hz: int) -> None:
        """The chip's pins are numbered in these orders, 32 to a word."""
        self._clock_hz = clock_hz
        self._traces: list[Trace] = []
        self._fields: list[tuple[int, int, dict[int, str]]] = []  # Of each trace: offset, width and words.
        self._in_word: dict[int, list[int]] = defaultdict(list)
        self._inputs_from = (len(outputs) // WORD + 1) * WORD
        self._levels = 0  # Of all the outputs, and then the inputs.
        for offset, pin in [*enumerate(inputs, self._inputs_from), *enumerate(outputs)]:
            if pin.endswith("__io"):
                self._trace([re.sub(r"^uart_0|_|io$", "", pin)], offset, 1, {})
        for name, register in sorted(self._watched.items(), key=lambda item: ".machine." not in item[0]):
            words = {int(raw): word for raw, word in register["words"].items()}
            self._trace(name.replace("$", "").split("."), outputs.index(f"{name}[0]"), len(register["bits"]), words)
        for recorder in self._recorders:
            recorder.start(self._traces)

    def record(self, start: int, stimulus: list[Event], events: Log) -> None:
        """One run of the chip, from the cycle `start`."""
        inputs = [(cycle, word + self._inputs_from // WORD, value) for cycle, word, value in stimulus]
        for cycle, word, value in sorted(inputs + events.tolist(), key=lambda event: event[0]):
            flips = ((self._levels >> word * WORD ^ value) % 2**WORD) << word * WORD
            self._levels ^= flips
            for trace in self._in_word[word]:
                offset, width, words = self._fields[trace]
                if (flips >> offset) % 2**width:
                    raw = (self._levels >> offset) % 2**width
                    for recorder in self._recorders:
                        recorder.change(self._ns(start + cycle), trace, words.get(raw, str(raw)) if words else raw)

    def close(self, cycle: int) -> None:
        recorders, self._recorders = self._recorders, []
        for recorder in recorders:
            recorder.close(self._ns(cycle))

    def _trace(self, path: list[str], offset: int, width: int, words: dict[int, str]) -> None:
        for word in range(offset // WORD, (offset + width - 1) // WORD + 1):
            self._in_word[word].append(len(self._traces))
        self._fields.append((offset, width, words))
        self._traces.append(Trace(tuple(path[:-1]), path[-1], width, words.get(0, "0") if words else 0))

    def _ns(self, cycle: int) -> int:
        return cycle * 10**9 // self._clock_hz
