"""Plays what a solver found on the true machine, with whole milliseconds between its ticks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amaranth import Cat, Module, Signal, Value

from ...hdl.console.actions import CHORD, Gesture, targets
from ...hdl.panel import Machine
from ...hdl.parts.timer import CYCLES_PER_MS, Prescaler
from ..compiler.chip import Chip
from ..compiler.nodes import WORD
from ..compiler.source import SourceDesign, read_amaranth
from ..waves.machine_signals import own_ports
from ..waves.machine_traces import MachineTracer, panel_ports
from ..waves.waveform import Recorder
from .checker import Play
from .models import Goal, Model, Timing

DUE = 1  # The lowest bit of the harness's inputs.
TICKS_PER_RUN = 2000  # This bounds the chip's log.
SHORTEST_WAIT_MS, LONGEST_WAIT_MS = 4000, 500_000  # After a play that lingers.
SETTLING_CYCLES = 4
LONGEST_RECORDED_MS = 10_000  # The count of a longer delay would fill the waveform, with a change in each millisecond.
MACHINE_SCOPE = "design", "harness", "machine"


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
        all_delays_ms = sum(delay.longest_ms for delay in model.delays)
        ms = min(SHORTEST_WAIT_MS + 3 * all_delays_ms, LONGEST_WAIT_MS)
        claims_free = mask & ~(mask >> len(Cat(model.free)))  # They are the last of the harness's inputs.
        rest = [Step(0, 0)] * SETTLING_CYCLES
        yield [*steps, *rest, Step(DUE | claims_free, ms), *rest, Step(DUE, ms)]


class Replay:
    """The true machine in its harness, compiled once for all goals. It notes the `moves`, and counts the `ms`.

    With `recorders` it can play only once.
    """

    def __init__(self, machine: Machine, recorders: Sequence[Recorder] = (), *, built_in: bool = False) -> None:
        self.model = model = Model(machine, Timing.TRUE, built_in)
        self.moves: list[Move] = []
        self._controls = {target: name for name, target in targets(machine.panel).items()}
        self._offers = 2 ** len(Cat(model.harness.due, model.harness.action)) - 1  # A mask of the inputs.
        self._evidence = {id(signal): f"evidence {number}" for number, signal in enumerate(model.evidence)}
        width = len(Cat(model.inputs))
        self._limbs = {f"free {low}": Signal(min(WORD, width - low)) for low in range(0, width, WORD)}

        long_delays = [delay for delay in model.delays if delay.longest_ms > LONGEST_RECORDED_MS]
        long_counts = {f"count {number}": delay.count for number, delay in enumerate(long_delays)}
        design = self._read(machine, named=own_ports(machine) | long_counts)
        self._tracer = None
        if recorders:
            first = {"claim_broken": design.signals[("goal",)]}
            left_out = {design.signals[(name,)].node for name in long_counts}
            self._tracer = MachineTracer(
                machine, design, MACHINE_SCOPE, recorders, first=first, grids=False, left_out=left_out
            )
        self._chip = Chip(design.netlist, stop_on=["goal"])
        self._power_on = self._chip.snapshot()

    def reaches(self, goal: Goal, steps: Sequence[Step]) -> bool:
        """Plays from power-on. If it reaches the goal, it stops there for `read` to look."""
        chip = self._chip
        chip.restore(self._power_on)
        chip.cycle, self.moves = 0, []
        chip.set("goal bit", goal.bit)
        if self._tracer:
            self._tracer.start(chip)
        reached = any(self._take(step) for step in steps)
        if self._tracer:
            self._tracer.close(chip.cycle + CYCLES_PER_MS)
        return reached

    def read(self, signal: Signal) -> int:
        return self._chip.get(self._evidence[id(Value.cast(signal))])

    @property
    def ms(self) -> int:
        return self._chip.get("ms")

    def _read(self, machine: Machine, named: dict[str, Value]) -> SourceDesign:
        """The model with what drives and watches it. The `named` signals can be found by name, but are no ports.

        - `free 0`, `free 64` and so on, in: the model's inputs.
        - `ticking`, in: a tick also falls due in the first cycle of each millisecond.
        - `goal bit`, in: which of the model's goals is on `goal`, out.
        - `ms`, out: the ticks so far.
        - `idle`, `offered`, `accepted`, out: the switchboard's `idle`, and the handshake of its `action`.
        """
        model, switchboard = self.model, self.model.harness.switchboard
        ticking, ms_begins, ms = Signal(), Signal(), Signal(48)
        goal_bit = Signal(range(len(model.goals)))
        m = Module()
        m.submodules.design = model.design
        m.submodules.prescaler = prescaler = Prescaler(CYCLES_PER_MS)
        m.d.sync += ms_begins.eq(prescaler.pulse)
        m.d.comb += Cat(model.inputs).eq(Cat(self._limbs.values()))
        with m.If(ticking):
            m.d.comb += model.harness.due.eq(ms_begins)
        with m.If(model.harness.due & switchboard.idle):
            m.d.sync += ms.eq(ms + 1)

        ports = {**self._limbs, "ticking": ticking, "goal bit": goal_bit}
        ports |= {"goal": model.goals.bit_select(goal_bit, 1), "ms": ms, "idle": switchboard.idle}
        ports |= {"offered": switchboard.action.valid, "accepted": switchboard.action.ready}
        ports |= {self._evidence[id(signal)]: signal for signal in model.evidence}
        for name, port in panel_ports(machine, controls=True).items():
            is_of_a_grid = name.count(".") > 1
            if not is_of_a_grid:
                ports[name] = port
        design = read_amaranth(m, ports | named, {"clk": 1000 * CYCLES_PER_MS}, model)
        for name in "rst", *named:
            design.netlist.inputs.pop(name, None)
            design.netlist.outputs.pop(name, None)
        return design

    def _take(self, step: Step) -> bool:
        """Whether it reaches the goal."""
        if step.inputs & DUE and self._chip.get("idle"):
            nothing_offered = step.inputs & ~self._offers
            cycles_to_next_ms = CYCLES_PER_MS - self._chip.cycle % CYCLES_PER_MS
            if self._give(nothing_offered, cycles_to_next_ms):
                return True
            for done in range(0, step.stride, TICKS_PER_RUN):
                ticks = min(TICKS_PER_RUN, step.stride - done)
                if self._give(nothing_offered, ticks * CYCLES_PER_MS, ticking=True):
                    return True
        return self._give(step.inputs, 1)

    def _give(self, inputs: int, cycles: int, *, ticking: bool = False) -> bool:
        """Holds these inputs for so many cycles. Returns whether that reaches the goal."""
        chip = self._chip
        chip.set("ticking", ticking)
        for number, name in enumerate(self._limbs):
            chip.set(name, inputs >> WORD * number)
        if chip.get("goal"):
            if self._tracer:
                self._tracer.record_all(chip.cycle)
            return True
        if chip.get("offered") and chip.get("accepted"):
            self._note_move(inputs)
        start = chip.cycle
        log = chip.run(cycles)
        if self._tracer:
            self._tracer.record(log, start)
        return bool(chip.get("goal"))

    def _note_move(self, inputs: int) -> None:
        action_bits = (inputs & self._offers) >> 1  # They follow `DUE`.
        action = self.model.harness.action.shape().from_bits(action_bits)
        control = self._controls[action.target]
        position = 0 if control == CHORD else self._chip.get(f"panel.{control}")
        self.moves.append(Move(self.ms, control, action.value, action.gesture, position))
