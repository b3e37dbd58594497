"""The `rtl` engine: the cabinet in Amaranth's simulator, skipping the cycles in which nothing happens."""

from collections import deque
from collections.abc import Sequence

from ...hdl.console.cabinet import Cabinet
from ...hdl.errors import Failure
from ...hdl.panel import Grid, Machine, Raw, Scalar
from ...hdl.parts.timer import CYCLES_PER_MS
from ..stepping import Simulation
from ..waves.traces import Tracer
from ..waves.waveform import Recorder

# A pipeline may run on for this long without saying `busy`; a free-running counter is cut short here.
SPARE_CYCLES = 16


def nanoseconds(cycles: int) -> int:
    return cycles * 1_000_000 // CYCLES_PER_MS


class RtlEngine:
    def __init__(self, machine: Machine, recorders: Sequence[Recorder]) -> None:
        self._machine = machine
        cabinet = Cabinet(machine)
        self._simulation = simulation = Simulation(cabinet)
        board = cabinet.switchboard
        self._key, self._pressing, self._drained = map(
            simulation.wire, (cabinet.keys.payload, cabinet.keys.valid, cabinet.keys.ready)
        )
        self._tick, self._idle, self._ready, self._settled, self._moving, self._stalled = map(
            simulation.wire, (board.due, board.idle, board.accepting, board.settled, board.moving, board.stalled)
        )
        self.now = 0
        self._cycle = self._last_tick = 0  # On the waveform's clock, which runs on through a restart.
        self._grids: dict[str, list[list[int]]] = {}  # Those read since the last cycle.
        self._moved = False  # Since `run` last reported.
        self._was_moving = False
        self._queue: deque[int] = deque()
        self._tracer = Tracer(machine, simulation, recorders) if recorders else None
        self._insides = [simulation.wire(signal) for _, _, signal in simulation.named_signals("machine")]
        self._started = False

    def restart(self) -> None:
        if self._started:
            self._simulation.power_on()
            self._cycle = self._last_tick = self._cycle + CYCLES_PER_MS
            if self._tracer:
                self._tracer.signals(self._ns, everything=True)
        self._started = True
        self.now = 0
        self._was_moving = True
        self._compute()

    def press(self, key: bytes) -> None:
        for byte in key:
            self._key.set(byte)
            self._pressing.set(1)
            self._clock()
            self._pressing.set(0)
            self._compute()

    def await_turn(self) -> None:
        while not self._ready.value:  # The cabinet's patience bounds this.
            self.wait(1)

    def settle(self, ms: int) -> bool:
        for _ in range(ms):
            if self._settled.value:
                return True
            self.wait(1)
        return False

    def wait(self, ms: int) -> None:
        for _ in range(ms):
            self._cycle = self._last_tick = max(self._cycle, self._last_tick + CYCLES_PER_MS)
            self.now += 1
            self._tick.set(1)
            active = self._clock()
            self._tick.set(0)
            self._compute(active=active)

    def raw(self, name: str) -> Raw:
        indicator, port = self._machine.panel.indicators[name], self._machine.port(name)
        if not isinstance(indicator, Grid):
            return _checked(name, indicator, self._simulation.wire(port).value)
        if name not in self._grids:
            row, column, cell = map(self._simulation.wire, (port.row, port.column, port.cell))

            def read(at_row: int, at_column: int) -> int:
                row.set(at_row)
                column.set(at_column)
                self._simulation.cycle()  # With no tick, so outside the machine's time.
                return _checked(name, indicator.cell, cell.value)

            self._grids[name] = [[read(y, x) for x in range(indicator.columns)] for y in range(indicator.rows)]
        return self._grids[name]

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        if not self._started:
            self.restart()
        self._queue += keys
        for _ in range(ms):
            while b"r" in bytes(self._queue).lower():
                self.press(bytes([self._queue.popleft()]))
                while not self._drained.value:
                    self.wait(1)
            while self._queue and self._drained.value:
                moved, before = self._moved, self._snapshot()
                self.press(bytes([self._queue.popleft()]))
                self._moved = moved or self._snapshot() != before  # A held key repeats, mostly to no effect.
            self.wait(1)
        moved, self._moved = self._moved, False
        return {name: self.raw(name) for name in self._machine.panel.indicators} if moved else None

    def close(self) -> None:
        if self._tracer:
            self._cycle += CYCLES_PER_MS  # So that a viewer shows the last values.
            self._tracer.close(self._ns)
            self._tracer = None

    def _snapshot(self) -> object:
        return self._simulation.memories(), [wire.value for wire in self._insides]

    @property
    def _ns(self) -> int:
        return nanoseconds(self._cycle)

    def _clock(self) -> bool:
        if self._tracer:
            self._simulation.propagate()
            self._tracer.signals(self._ns)
        self._cycle += 1
        return self._simulation.cycle()

    def _compute(self, *, active: bool = True) -> None:
        """Run the clock until the cabinet is at rest."""
        self._grids.clear()
        self._simulation.propagate()
        moved = self._was_moving
        spare, cycles = SPARE_CYCLES, 0
        while not self._idle.value or not (self._drained.value or self._stalled.value) or (active and spare):
            spare = max(0, spare - self._idle.value)
            moved = moved or bool(self._moving.value)
            active = self._clock()
            if (cycles := cycles + 1) > self._machine.longest_busy:
                raise Failure(
                    f"the machine has been busy for {self._machine.longest_busy} cycles; "
                    "if that is no hang, raise its longest_busy"
                )
        self._was_moving = bool(self._moving.value)
        self._moved |= moved
        if self._tracer:
            self._tracer.signals(self._ns)
            if moved:
                self._tracer.grids(self._ns, self.raw)


def _checked(name: str, indicator: Scalar, raw: int) -> int:
    if raw not in indicator.raws:
        raise Failure(f"the machine drives {name} to {raw}, but declares a {indicator.describe()}")
    return raw
