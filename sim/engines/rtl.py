"""The `rtl` engine: a machine's source in its kiosk, compiled and run cycle for cycle."""

from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from amaranth import Value
from numpy.typing import NDArray

from ...hdl.console.protocol import QUEUE_DEPTH
from ...hdl.errors import Failure
from ...hdl.panel import Grid, Machine, Raw, Scalar
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.chip import Event, Log
from ..compiler.source import SourceDesign, read_amaranth
from ..probing import Forced, Prober, ReplayingChip
from ..waves.machine_signals import MACHINE, own_ports
from ..waves.machine_traces import MachineTracer, panel_ports
from ..waves.waveform import Recorder
from .messages import MessageListener, hang
from .rig import Goal, Rig
from .signals import machine_signals

SHORTEST_CALL = 2**22  # Cycles. A request is given this many at a time, and must get further in each.
SCOPE = ("kiosk", "cabinet", MACHINE)
SPARE_TICKS = 3  # That a step may meet besides its whole milliseconds: under way, overdue, and in the remainder.
LOOK_CYCLES = CYCLES_PER_MS // 2  # A console is read this much later at least, so a pipeline has drained by then.


class RtlEngine:
    def __init__(self, machine: Machine, recorders: Sequence[Recorder]) -> None:
        self._machine = machine
        self._design = design = _read_rig(machine, is_traced=bool(recorders))
        self._tracer = MachineTracer(machine, design, SCOPE, recorders) if recorders else None
        self._grids = {name: grid for name, grid in machine.panel.indicators.items() if isinstance(grid, Grid)}
        stops = ["finished", *(message.count for message in design.messages)]
        self._chip = chip = ReplayingChip(design.netlist, stop_on=stops)
        self._listener = MessageListener(design.messages, chip)
        self._input = {name: number for number, name in enumerate(chip.inputs)}
        self._prober: Prober | None = None
        self._cycle = 0  # On the waveform's clock, which runs on through a restart.
        self._raws: dict[str, Raw] = {}  # Those read since the last cycle.
        self._backlog = b""  # In live play, the keys for which the queue has had no room.
        self._queued = 0  # The keys that may still be in it.
        self._has_shown = False
        self.now = 0
        if self._tracer:
            self._tracer.start(chip)

    def restart(self) -> None:
        if self._cycle:
            if self._prober:
                self._prober.free_all()
            self._chip.restart()
            self._listener.restart()
            self._cycle += CYCLES_PER_MS
            if self._tracer:
                self._tracer.record_all(self._cycle)
        self.now = 0
        self._chip.set("held", 1)
        self._request(Goal.DEADLINE, 0)

    def press(self, key: bytes) -> None:
        self._request(Goal.TURN, 0, self._typing(key))

    def await_turn(self) -> None:
        self._request(Goal.TURN, 4 * self._machine.patience_ms + 1000)

    def settle(self, ms: int) -> bool:
        start = self.now
        self._request(Goal.SETTLED, ms)
        return self.now - start < ms

    def wait(self, ms: int) -> None:
        self._request(Goal.DEADLINE, ms)

    @property
    def prober(self) -> Prober:
        if not self._prober:
            self._prober = Prober(self._chip, machine_signals(self._machine, self._design, SCOPE))
        return self._prober

    def probe(self, name: str) -> int | str:
        return self.prober.probe(name)

    def force(self, name: str, value: Forced) -> None:
        self.prober.force(name, value)
        self._raws.clear()
        if self._tracer:
            self._tracer.record_all(self._cycle)

    def step(self, cycles: int) -> None:
        self._chip.set("goal", Goal.DEADLINE)
        self._chip.set("deadline", self.now + cycles // CYCLES_PER_MS + SPARE_TICKS)
        for _ in self._advance_until(self._cycle + cycles, ()):
            pass
        self.now = self._chip.get("now")

    def raw(self, name: str) -> Raw:
        if name not in self._raws:
            self._look(with_grids=name in self._grids)
        indicator, raw = self._machine.panel.indicators[name], self._raws[name]
        scalar = indicator.cell if isinstance(indicator, Grid) else indicator
        _check(name, scalar, set().union(*raw) if isinstance(raw, list) else [raw])
        return raw

    def run(self, keys: bytes, ms: int) -> dict[str, Raw] | None:
        self._chip.forget()
        if self._chip.get("drained"):
            self._queued = 0
        self._backlog += keys
        room = QUEUE_DEPTH - self._queued
        keys, self._backlog = self._backlog[:room], self._backlog[room:]
        self._queued += len(keys)
        end = self._cycle + max(ms * CYCLES_PER_MS, len(keys) + 1)
        moment = self._chip.outputs.index("moment")
        has_moved = not self._has_shown
        for log in self._advance_until(end, self._typing(keys)):
            has_moved = has_moved or moment in log[:, 1]
        self.now += ms
        if not has_moved:
            return None
        self._has_shown = True
        self._look(with_grids=True)
        return {name: self.raw(name) for name in self._machine.panel.indicators}

    def close(self) -> None:
        if self._tracer:
            tracer, self._tracer = self._tracer, None
            tracer.close(self._cycle + CYCLES_PER_MS)  # So that a viewer shows the last values.

    def _typing(self, keys: bytes) -> list[Event]:
        """A key in each cycle."""
        key, pressed = self._input["key"], self._input["pressed"]
        events = [(cycle, key, byte) for cycle, byte in enumerate(keys)]
        return [(0, pressed, 1), *events, (len(keys), pressed, 0)] if keys else []

    def _request(self, goal: Goal, ms: int, stimulus: Sequence[Event] = ()) -> None:
        self._chip.set("goal", goal)
        self._chip.set("deadline", self.now + ms)
        self._finish(stimulus, recorded=True)
        self.now = self._chip.get("now")

    def _finish(self, stimulus: Sequence[Event], *, recorded: bool) -> None:
        """Runs until the rig has done what its inputs ask."""
        chip, longest = self._chip, self._machine.longest_busy
        request = 1 - chip.peek("finished")
        chip.set("request", request)
        call = max(SHORTEST_CALL, longest + 2 * CYCLES_PER_MS)
        while chip.peek("finished") != request:
            start, now = chip.cycle, chip.peek("now")
            if recorded:
                self._advance(call, stimulus)
            else:
                chip.run(call)
            ran = chip.cycle - start
            stimulus = _after(stimulus, ran)
            if ran >= call and chip.peek("now") == now:
                raise hang(self._machine)

    def _advance_until(self, end: int, stimulus: Sequence[Event]) -> Iterable[Log]:
        while self._cycle < end:
            start = self._cycle
            yield self._advance(end - start, stimulus)
            stimulus = _after(stimulus, self._cycle - start)

    def _advance(self, cycles: int, stimulus: Sequence[Event]) -> Log:
        """One call, which may stop early."""
        self._raws.clear()
        start, first = self._cycle, self._chip.cycle
        log = self._chip.run(cycles, stimulus)
        self._cycle += self._chip.cycle - first
        if self._tracer:
            self._tracer.record(log, start)
        self._listener.listen()
        return log

    def _look(self, *, with_grids: bool) -> None:
        """Reads the panel, and then takes back the cycles that this has cost."""
        chip, panel = self._chip, self._machine.panel
        with chip.aside():
            chip.set("paused", 1)
            self._finish((), recorded=False)
            chip.run(LOOK_CYCLES)
            for name, indicator in panel.indicators.items():
                if not isinstance(indicator, Grid):
                    level = np.array(chip.get(f"panel.{name}"))
                    self._raws[name] = int(_signed(level, self._machine.port(name)))
                elif with_grids:
                    self._raws[name] = self._read_grid(name, indicator)

    def _read_grid(self, name: str, grid: Grid) -> list[list[int]]:
        """Addresses a cell in each cycle. The log has only the changes."""
        chip, cells = self._chip, grid.rows * grid.columns
        row, column = self._input[f"panel.{name}.row"], self._input[f"panel.{name}.column"]
        stimulus = []
        for cycle, (y, x) in enumerate(product(range(grid.rows), range(grid.columns))):
            stimulus += [(cycle, column, x)] if x else [(cycle, row, y), (cycle, column, x)]
        first = chip.get(f"panel.{name}.cell")
        log = chip.run(cells, stimulus)
        changes = log[log[:, 1] == chip.outputs.index(f"panel.{name}.cell")]
        changes_so_far = np.searchsorted(changes[:, 0], np.arange(cells), side="right")
        values = np.append(first, changes[:, 2])[changes_so_far]
        return _signed(values, self._machine.port(name).cell).reshape(grid.rows, grid.columns).tolist()


def _read_rig(machine: Machine, *, is_traced: bool) -> SourceDesign:
    rig = Rig(machine)
    rig_ports = {name: getattr(rig, name) for name in rig.signature.members}
    named_ports = own_ports(machine)
    ports = rig_ports | panel_ports(machine, controls=is_traced) | named_ports
    design = read_amaranth(rig, ports, {"clk": 1000 * CYCLES_PER_MS})
    netlist = design.netlist
    for name in named_ports:  # They are there to be named, and must cost nothing.
        netlist.inputs.pop(name, None)
        netlist.outputs.pop(name, None)
    netlist.inputs.pop("rst", None)  # So it is low for good. A restart restores the power-on state instead.
    for name, register in netlist.inputs.items():  # An indicator that nothing drives is an input.
        if name.startswith("panel."):
            netlist.outputs.setdefault(name, register)
    return design


def _after(stimulus: Sequence[Event], cycles: int) -> list[Event]:
    """What is left of it after so many cycles."""
    return [(cycle - cycles, port, value) for cycle, port, value in stimulus if cycle >= cycles]


def _signed(values: NDArray[np.int64], port: Value) -> NDArray[np.int64]:
    shape = Value.cast(port).shape()
    if not shape.signed:
        return values
    sign = 1 << (shape.width - 1)
    return np.where(values & sign, values | -sign, values)


def _check(name: str, indicator: Scalar, raws: Iterable[int]) -> None:
    for raw in raws:
        if raw not in indicator.raws:
            raise Failure(f"the machine drives {name} to {raw}, but declares a {indicator.describe()}")
