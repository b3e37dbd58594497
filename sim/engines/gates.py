"""The whole iCEstick design, emulated, behind the same driver as a real board."""

from collections.abc import Sequence

from ...boards.catalogue import find_board
from ...boards.toolchain.build import Design
from ...boards.toolchain.tools import Progress
from ...hdl.panel import Machine
from ..compiler.ice40 import read_cells
from ..waves.gate_traces import GateTracer
from ..waves.waveform import Recorder
from .driver import ConsoleEngine
from .pins import PinChip, PinLine

CLOCK, RX, TX = "clk12_0__io", "uart_0__rx__io", "uart_0__tx__io"


class GatesEngine(ConsoleEngine):
    def __init__(self, machine: Machine, recorders: Sequence[Recorder], progress: Progress) -> None:
        design = Design(machine, find_board("icestick"), progress)
        module = design.netlist()
        cells = read_cells(module, {CLOCK: design.clock_hz})
        self._tracer = GateTracer(machine, module, cells, recorders) if recorders else None
        chip = PinChip(cells.netlist)
        self._pins = PinLine(chip, RX, TX, design.clock_hz, machine.baud)
        super().__init__(machine, self._pins)
        if self._tracer:
            self._tracer.start(chip.inputs, chip.outputs, design.clock_hz)
            self._pins.watch = self._tracer.record

    def close(self) -> None:
        if self._tracer:
            self._tracer.close(self._pins.cycle)
