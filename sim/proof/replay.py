"""Plays what a solver found on the true machine, with whole milliseconds between its ticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value

from ...hdl.console.actions import CHORD, Gesture, targets
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..compiler.chip import Chip
from ..compiler.nodes import WORD
from ..compiler.source import read_amaranth
from ..waves.machine_traces import MachineTracer, panel_ports
from ..waves.waveform import Recorder
from .checker import Play
from .models import Model, Timing

DUE = 1  # The lowest bit of the harness's inputs.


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


def in_true_time(model: Model, play: Play) -> Iterator[list[Step]]:
    """The play as it is, and then without its ticks: a solver also puts some in where they do not matter."""
    mask = 2 ** len(Cat(model.harness.free)) - 1
    yield [Step(inputs & mask, model.stride(inputs)) for inputs in play]
    yield [Step(inputs & mask & ~DUE, 0) for inputs in play]


class Replay:
    """The true machine in its harness, watching goal number `goal`. It notes the `moves`, and counts the `ms`."""

    def __init__(
        self, machine: Machine, goal: int, recorders: Sequence[Recorder] = (), *, built_in: bool = False
    ) -> None:
        self.model = model = Model(machine, Timing.TRUE, built_in)
        self.moves: list[Move] = []
        self.ms = 0
        self._controls = {target: name for name, target in targets(machine.panel).items()}
        free = Cat(model.inputs)
        self._limbs = {f"free {low}": Signal(min(WORD, len(free) - low)) for low in range(0, len(free), WORD)}
        self._offers = 2 ** (1 + len(Value.cast(model.harness.action))) - 1
        self._evidence = {id(signal): f"evidence {number}" for number, signal in enumerate(model.evidence)}

        m = Module()
        m.submodules.design = model.design
        m.d.comb += free.eq(Cat(self._limbs.values()))
        ports = {"goal": model.goals[goal], "idle": model.harness.switchboard.idle, **self._limbs}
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
        reached = any(self._give(inputs, cycles) for inputs, cycles in self._stretches(steps))
        if self._tracer:
            self._tracer.close(self._chip.cycle + CYCLES_PER_MS)
        return reached

    def read(self, signal: Signal) -> int:
        return self._chip.get(self._evidence[id(Value.cast(signal))])

    def _stretches(self, steps: Sequence[Step]) -> Iterator[tuple[int, int]]:
        """Inputs, and for how many cycles."""
        for inputs, stride in steps:
            nothing = inputs & ~self._offers
            ticks = stride + 1 if inputs & DUE and self._chip.get("idle") else 0
            for left in reversed(range(ticks)):
                yield nothing, CYCLES_PER_MS - self._chip.cycle % CYCLES_PER_MS
                if left:
                    yield nothing | DUE, 1
            yield inputs, 1

    def _give(self, inputs: int, cycles: int) -> bool:
        chip = self._chip
        for number, name in enumerate(self._limbs):
            chip.set(name, inputs >> WORD * number)
        if chip.get("goal"):
            if self._tracer:
                self._tracer.record_all(chip.cycle)
            return True
        self._note(inputs)
        start = chip.cycle
        log = chip.run(cycles)
        if self._tracer:
            self._tracer.record(log, start)
        return bool(chip.get("goal"))

    def _note(self, inputs: int) -> None:
        chip = self._chip
        if inputs & DUE:
            self.ms += chip.get("idle")
        elif chip.get("offered") and chip.get("accepted"):
            action = self.model.harness.action.shape().from_bits((inputs & self._offers) >> 1)
            control = self._controls[action.target]
            position = 0 if control == CHORD else chip.get(f"panel.{control}")
            self.moves.append(Move(self.ms, control, action.value, action.gesture, position))
