"""Plays what a solver found on the true machine, with whole milliseconds between its ticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value

from ...hdl.console.actions import CHORD, Gesture, targets
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.chip import Chip, Event
from ..compiler.nodes import WORD
from ..compiler.source import read_amaranth
from ..waves.machine_traces import MachineTracer, panel_ports
from ..waves.waveform import Recorder
from .checker import Play
from .models import Model, Timing

DUE = 1  # The lowest bit of the harness's inputs.
TICKS_PER_RUN = 2000
SHORTEST_WAIT_MS, LONGEST_WAIT_MS, SETTLING_CYCLES = 4000, 500_000, 4


class Step(NamedTuple):
    """One cycle of a play. If a tick falls due in it, `stride` more come first."""

    inputs: int  # The harness's.
    stride: int


class Move(NamedTuple):
    """An action that the switchboard has taken, after `ms` ticks."""

    ms: int
    control: str
    value: int
    gesture: Gesture
    position: int  # The control's, just before.


def in_true_time(model: Model, play: Play, *, lingers: bool = False) -> Iterator[list[Step]]:
    """The play as it is, and then without its ticks: a solver also puts some in where they do not matter.

    A play that `lingers` is also tried with a long wait after it, first with the claims' free signals high.
    """
    mask = 2 ** len(Cat(model.harness.free)) - 1
    steps = [Step(inputs & mask, model.stride(inputs)) for inputs in play]
    yield steps
    yield [Step(inputs & mask & ~DUE, 0) for inputs in play]
    if lingers:
        ms = min(SHORTEST_WAIT_MS + 3 * sum(delay.longest_ms for delay in model.delays), LONGEST_WAIT_MS)
        claims_free = mask & ~(mask >> len(Cat(model.free)))  # They are the last of the harness's inputs.
        rest = [Step(0, 0)] * SETTLING_CYCLES
        yield [*steps, *rest, Step(DUE | claims_free, ms), *rest, Step(DUE, ms)]


class Replay:
    """The true machine in its harness, watching goal number `goal`. It notes the `moves`, and counts the `ms`."""

    def __init__(
        self, machine: Machine, goal: int, recorders: Sequence[Recorder] = (), *, built_in: bool = False
    ) -> None:
        self.model = model = Model(machine, Timing.TRUE, built_in)
        self.moves: list[Move] = []
        self._controls = {target: name for name, target in targets(machine.panel).items()}
        free = Cat(model.inputs)
        self._limbs = {f"free {low}": Signal(min(WORD, len(free) - low)) for low in range(0, len(free), WORD)}
        self._offers = 2 ** (1 + len(Value.cast(model.harness.action))) - 1
        self._evidence = {id(signal): f"evidence {number}" for number, signal in enumerate(model.evidence)}

        m = Module()
        m.submodules.design = model.design
        m.d.comb += free.eq(Cat(self._limbs.values()))
        idle, ms = model.harness.switchboard.idle, Signal(48)
        with m.If(model.harness.due & idle):
            m.d.sync += ms.eq(ms + 1)
        ports = {"goal": model.goals[goal], "idle": idle, "ms": ms, **self._limbs}
        action = model.harness.switchboard.action
        ports |= {"offered": action.valid, "accepted": action.ready}
        ports |= {self._evidence[id(signal)]: signal for signal in model.evidence}
        ports |= {name: port for name, port in panel_ports(machine, controls=True).items() if name.count(".") == 1}
        design = read_amaranth(m, ports, {"clk": 1000 * CYCLES_PER_MS}, model)
        design.netlist.inputs.pop("rst", None)
        self._tracer = None
        if recorders:
            first = {"claim_broken": design.signals[("goal",)]}
            scope = "design", "harness", "machine"
            self._tracer = MachineTracer(machine, design, scope, recorders, first=first, grids=False)
        self._chip = Chip(design.netlist, stop_on=["goal"])
        if self._tracer:
            self._tracer.start(self._chip)

    def reaches(self, steps: Sequence[Step]) -> bool:
        """If so, it stops there for `read` to look. It can be asked only once."""
        reached = any(self._take(step) for step in steps)
        if self._tracer:
            self._tracer.close(self._chip.cycle + CYCLES_PER_MS)
        return reached

    def read(self, signal: Signal) -> int:
        return self._chip.get(self._evidence[id(Value.cast(signal))])

    @property
    def ms(self) -> int:
        return self._chip.get("ms")

    def _take(self, step: Step) -> bool:
        """Whether it reaches the goal."""
        if step.inputs & DUE and self._chip.get("idle"):
            nothing = step.inputs & ~self._offers
            for done in range(0, step.stride, TICKS_PER_RUN):
                if self._let_ticks_pass(nothing, min(TICKS_PER_RUN, step.stride - done)):
                    return True
            if self._give(nothing, self._cycles_to_next_ms()):
                return True
        return self._give(step.inputs, 1)

    def _cycles_to_next_ms(self) -> int:
        return CYCLES_PER_MS - self._chip.cycle % CYCLES_PER_MS

    def _let_ticks_pass(self, inputs: int, ticks: int) -> bool:
        """In one run of the chip, since a call for each would take minutes over an hour's delay."""
        port = self._chip.inputs.index("free 0")
        first = self._cycles_to_next_ms()
        stimulus: list[Event] = []
        for cycle in range(first, first + ticks * CYCLES_PER_MS, CYCLES_PER_MS):
            stimulus += (cycle, port, inputs | DUE), (cycle + 1, port, inputs)
        return self._give(inputs, first + (ticks - 1) * CYCLES_PER_MS + 1, stimulus)

    def _give(self, inputs: int, cycles: int, stimulus: Sequence[Event] = ()) -> bool:
        chip = self._chip
        for number, name in enumerate(self._limbs):
            chip.set(name, inputs >> WORD * number)
        if chip.get("goal"):
            if self._tracer:
                self._tracer.record_all(chip.cycle)
            return True
        if chip.get("offered") and chip.get("accepted"):
            self._note_move(inputs)
        start = chip.cycle
        log = chip.run(cycles, stimulus)
        if self._tracer:
            self._tracer.record(log, start)
        return bool(chip.get("goal"))

    def _note_move(self, inputs: int) -> None:
        action = self.model.harness.action.shape().from_bits((inputs & self._offers) >> 1)
        control = self._controls[action.target]
        position = 0 if control == CHORD else self._chip.get(f"panel.{control}")
        self.moves.append(Move(self.ms, control, action.value, action.gesture, position))
