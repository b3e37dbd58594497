"""The whole iCEstick design, emulated, behind the same driver as a real board."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ...boards.catalogue import find_board
from ...boards.toolchain.build import Design
from ...boards.toolchain.tools import Progress
from ...hdl.panel import Machine
from ..compiler.chip import Event, Log
from ..compiler.ice40 import read_cells
from ..compiler.logic import FALSE, TRUE, not_
from ..waves.waveform import Recorder, Trace
from .driver import ConsoleEngine
from .pins import WORD, PinChip, PinLine

CLOCK, RX, TX = "clk12_0__io", "uart_0__rx__io", "uart_0__tx__io"


class GatesEngine(ConsoleEngine):
    """Recorders get the pins, and every register but the prescalers, which would fill the disk."""

    def __init__(self, machine: Machine, recorders: Sequence[Recorder], progress: Progress) -> None:
        design = Design(machine, find_board("icestick"), progress)
        module = design.netlist()
        watched = {name: it for name, it in module["registers"].items() if recorders and not name.endswith("prescaler")}
        cells = read_cells(module, {CLOCK: design.clock_hz})
        for name, register in watched.items():
            for place, net in enumerate(register["bits"]):
                level = cells.nets.get(net, TRUE if net == "1" else FALSE)
                cells.netlist.outputs[f"{name}[{place}]"] = not_(level) if register["inverted"] >> place & 1 else level
        chip = PinChip(cells.netlist)
        self._pins = PinLine(chip, RX, TX, design.clock_hz, machine.baud)
        super().__init__(machine, self._pins)

        self._recorders, self._clock_hz = recorders, design.clock_hz
        self._traces: list[Trace] = []
        self._fields: list[tuple[int, int, dict[int, str]]] = []  # Of each trace: offset, width and words.
        self._in_word: dict[int, list[int]] = defaultdict(list)
        self._inputs_from = (len(chip.outputs) // WORD + 1) * WORD
        self._levels = 0  # Of all the outputs, and then the inputs.
        for offset, pin in [*enumerate(chip.inputs, self._inputs_from), *enumerate(chip.outputs)]:
            if pin.endswith("__io"):
                self._trace([re.sub(r"^uart_0|_|io$", "", pin)], offset, 1, {})
        for name, it in sorted(watched.items(), key=lambda item: ".machine." not in item[0]):
            words = {int(raw): word for raw, word in it["words"].items()}
            self._trace(name.replace("$", "").split("."), chip.outputs.index(f"{name}[0]"), len(it["bits"]), words)
        for recorder in recorders:
            recorder.start(self._traces)
            self._pins.watch = self._record

    def close(self) -> None:
        recorders, self._recorders = self._recorders, []
        for recorder in recorders:
            recorder.close(self._ns(self._pins.cycle))

    def _trace(self, path: list[str], offset: int, width: int, words: dict[int, str]) -> None:
        for word in range(offset // WORD, (offset + width - 1) // WORD + 1):
            self._in_word[word].append(len(self._traces))
        self._fields.append((offset, width, words))
        self._traces.append(Trace(tuple(path[:-1]), path[-1], width, words.get(0, "0") if words else 0))

    def _record(self, start: int, stimulus: list[Event], events: Log) -> None:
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

    def _ns(self, cycle: int) -> int:
        return cycle * 10**9 // self._clock_hz
