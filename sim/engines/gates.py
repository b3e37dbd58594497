"""The whole iCEstick design, emulated, behind the same driver as a real board."""

from collections.abc import Sequence

from ...boards.catalogue import find_board
from ...boards.toolchain.build import Design
from ...boards.toolchain.tools import Progress
from ...hdl.console.protocol import TICKED, Command
from ...hdl.errors import Failure
from ...hdl.panel import Machine, Raw
from ..compiler.ice40 import read_cells
from ..compiler.nodes import Node
from ..probing import Forced, Prober
from ..probing.flip_flops import FlipFlops
from ..waves.gate_traces import gate_entries
from ..waves.traces import Tracer
from ..waves.waveform import Recorder
from .driver import ConsoleEngine
from .messages import hang
from .pins import PinChip, PinLine
from .signals import surviving_signals

CLOCK, RX, TX = "clk12_0__io", "uart_0__rx__io", "uart_0__tx__io"


class GatesEngine(ConsoleEngine):
    def __init__(self, machine: Machine, recorders: Sequence[Recorder], progress: Progress) -> None:
        design = Design(machine, find_board("icestick"), progress)
        module = design.netlist()
        cells = read_cells(module, {CLOCK: design.clock_hz})
        self._machine = machine
        self._flip_flops = FlipFlops(module["registers"], cells.nets)
        traced: dict[str, Node] = {}
        self._tracer = tracer = Tracer(traced, recorders, cuts_bursts=True) if recorders else None
        if tracer:
            for entry in gate_entries(machine, cells.netlist, self._flip_flops):
                tracer.watch(entry)
        chip = PinChip(cells.netlist, probed=True, traced=traced)
        self._chip = chip.chip
        self._prober: Prober | None = None
        self._answered = 0  # How many of the bytes written the machine is known to have answered.
        self._cycles_per_ms = design.clock_hz // 1000
        # A tick is asked for in the middle of each stepped millisecond, since its byte takes time on the line.
        self._until_tick = self._cycles_per_ms // 2
        self._pins = PinLine(chip, RX, TX, design.clock_hz, machine.baud)
        super().__init__(machine, self._pins)
        if tracer:
            tracer.start(self._chip)
            self._pins.watch = lambda start, _stimulus, log: tracer.record(log, start)

    def restart(self) -> None:
        if self._prober:
            self._prober.free_all()
        super().restart()

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        self._chip.forget()
        return super().run(keys, ms)

    @property
    def prober(self) -> Prober:
        if not self._prober:
            signals, lost = surviving_signals(self._machine, self._flip_flops)
            self._prober = Prober(self._chip, signals, lambda: lost)
        return self._prober

    def probe(self, name: str) -> int | str:
        self._catch_up()
        return self.prober.probe(name)

    def force(self, name: str, value: Forced) -> None:
        self._catch_up()
        self.prober.force(name, value)
        self._settled, self._raws = False, None

    def step(self, cycles: int) -> None:
        self._catch_up()
        while cycles:
            stretch = min(cycles, self._until_tick)
            self._owed -= self._pins.run(stretch).count(TICKED)
            cycles -= stretch
            self._until_tick -= stretch
            if not self._until_tick:
                self._pins.write(bytes([Command.TICK]))
                self._until_tick = self._cycles_per_ms
                self._owed += 1
                self.now += 1
        self._answered = self._pins.written
        self._settled, self._raws = False, None

    def _catch_up(self) -> None:
        """Keys may still be on the line. The console prints a screen only when the machine has answered them."""
        if self._answered != self._pins.written:
            self._frame()
            self._answered = self._pins.written

    def _no_answer(self) -> Failure:
        """There is no port or flash to get wrong here, so a silent console is waiting for its machine."""
        return hang(self._machine)

    def close(self) -> None:
        if self._tracer:
            self._tracer.close(self._pins.cycle)
