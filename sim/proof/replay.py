"""Plays what a solver found on the true machine, with whole milliseconds between its ticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value

from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS
from ..engines.rtl import nanoseconds
from ..stepping import Simulation
from ..waves.traces import Tracer
from ..waves.waveform import Recorder
from .checker import Play
from .models import Model, Timing


class Step(NamedTuple):
    """One cycle of a play. If a tick falls due in it, `stride` more come first."""

    inputs: int  # The harness's, with `due` as bit 0.
    stride: int


def in_true_time(model: Model, play: Play) -> Iterator[list[Step]]:
    """The play as it is, and then without its ticks: a solver also puts some in where they do not matter."""
    mask = 2 ** len(Cat(model.harness.free)) - 1
    yield [Step(inputs & mask, model.stride(inputs)) for inputs in play]
    yield [Step(inputs & mask & ~1, 0) for inputs in play]


class Replay:
    """`reached` says whether the steps reach goal number `goal`. If so it stops there, for `read` to look."""

    def __init__(self, machine: Machine, goal: int, steps: Sequence[Step], recorders: Sequence[Recorder] = ()) -> None:
        self.model = model = Model(machine, Timing.TRUE)
        m = Module()
        m.submodules.design = model.design
        free = Signal(len(Cat(model.inputs)))
        m.d.comb += Cat(model.inputs).eq(free)
        self._simulation = simulation = Simulation(m)
        self._tracer = Tracer(machine, simulation, recorders, grids=False, first={"claim_broken": model.goals[goal]})
        self._free, self._goal = simulation.wire(free), simulation.wire(model.goals[goal])
        self._idle = simulation.wire(model.harness.switchboard.idle)
        self._offers = 2 ** (1 + len(Value.cast(model.harness.action))) - 1
        self._cycle = 0
        self.reached = any(self._give(inputs) for inputs in self._cycles(steps))
        self._tracer.close(nanoseconds(self._cycle + CYCLES_PER_MS))

    def read(self, signal: Signal) -> int:
        return self._simulation.wire(signal).value

    def _cycles(self, steps: Sequence[Step]) -> Iterator[int]:
        for inputs, stride in steps:
            nothing = inputs & ~self._offers
            for left in range(stride, -1, -1) if inputs & 1 and self._idle.value else ():
                yield nothing
                for _ in range(1000):
                    if not self._active:
                        break
                    yield nothing
                self._cycle += -self._cycle % CYCLES_PER_MS
                if left:
                    yield nothing | 1
            yield inputs

    def _give(self, inputs: int) -> bool:
        self._free.set(inputs)
        self._simulation.propagate()
        self._tracer.signals(nanoseconds(self._cycle))
        if self._goal.value:
            return True
        self._active = self._simulation.cycle()
        self._cycle += 1
        return False
