"""Ways to count a machine's delays that spare the solver from going through them a millisecond at a time.

Each model can do all that the true machine can, and some can do more. So what no play of a model reaches is
unreachable, whichever model it is. A play that does reach a goal is believed only after a replay in true time.
"""

from enum import Enum, auto
from math import ceil
from typing import NamedTuple

from amaranth import Cat, Fragment, Module, Mux, Signal, Value

from ...hdl.claims import Proof
from ...hdl.panel import Machine
from ...hdl.parts.timer import Delay, TimeModel
from .built_in import add_built_in_claims
from .harness import Harness

FEWEST_STRIDE_BITS, MOST_STRIDE_BITS = 12, 22  # A stride is as wide as the longest delay, within these.


class Timing(Enum):
    LOOSE = auto()  # Every delay may end at any tick. This proves what does not depend on their lengths.
    PATIENT = auto()  # The same, but a key goes in early only after enough delays to fill the cabinet's patience.
    HASTY = auto()  # The machine's delays are true, but a tap may end at any tick, and a key's wait as above.
    STRIDING = auto()  # All are true, and one tick may stand for many in which none ends. This finds long plays.
    TRUE = auto()


class Goal(NamedTuple):
    """What a solver looks for: a cycle in which claim number `claim` is broken, or one in which its case arises."""

    claim: int
    is_case: bool = False

    @property
    def bit(self) -> int:
        """Its place in a model's `goals`."""
        return 2 * self.claim + self.is_case


class Model(Proof, TimeModel):
    """A `design` of the harness, the machine and its claims, under one `timing`.

    Its `inputs` begin with the harness's, so a play of one model can be given to another.
    `goals` has a bit for each `Goal`.
    """

    def __init__(self, machine: Machine, timing: Timing, built_in: bool = False) -> None:
        super().__init__()
        self.timing = timing
        self.fair = Signal(init=1)  # No stride so far has passed the end of a delay.
        self._stride = Signal(MOST_STRIDE_BITS)  # The ticks that the present one stands for besides itself.
        self._overdue = Signal(init=1)  # The cabinet's patience may run out.
        machine.claims(self)
        self.own_claims = len(self.claims)  # The built-in ones follow.
        self.harness = Harness(machine, self)
        if built_in:
            add_built_in_claims(machine, self, self.harness.switchboard.patience.done)
        self.goals = Cat(Cat(claim.broken, claim.arises) for claim in self.claims)
        self.inputs = list(self.harness.free)

        m = Module()
        m.submodules.harness = Fragment.get(self.harness, self)
        if timing is Timing.STRIDING:
            self._add_strides(m)
        if timing in (Timing.PATIENT, Timing.HASTY) and not machine.live_controls:
            self._bound_the_wait(m)
        self.design = Fragment.get(m, None)

    def next_count(self, delay: Delay) -> Value:
        counted = super().next_count(delay)
        is_patience = delay.part is self.harness.switchboard.patience
        if self.timing is Timing.STRIDING:
            return counted + self._stride
        if self.timing is Timing.TRUE or (self.timing is Timing.HASTY and not is_patience):
            return counted
        ends = Signal()
        self.inputs.append(ends)
        ends_now = ends & self._overdue if is_patience else ends
        return Mux(ends_now, delay.last, delay.count)

    def stride(self, inputs: int) -> int:
        """How many more ticks one stands for, if it falls due in a cycle with these inputs."""
        if self.timing is not Timing.STRIDING:
            return 0
        return inputs >> len(Cat(self.harness.free))

    def _add_strides(self, m: Module) -> None:
        longest_ms = max(delay.longest_ms for delay in self.delays)
        width = max(longest_ms.bit_length() - 1, FEWEST_STRIDE_BITS)
        chosen = Signal(min(width, MOST_STRIDE_BITS))
        self.inputs.append(chosen)
        m.d.sync += self._stride.eq(chosen)  # A tick comes a cycle after it falls due.
        overshoots = Cat(delay.running & (delay.count + self._stride >= delay.last) for delay in self.delays)
        with m.If(self.harness.switchboard.tick & self._stride.any() & overshoots.any()):
            m.d.sync += self.fair.eq(0)

    def _bound_the_wait(self, m: Module) -> None:
        """Cuts a wait into spells, each of which lasts while a delay that ran at its first tick still runs.

        No spell is longer than the longest delay. So with delays of 300 ms at most, five seconds need 17 spells.
        """
        switchboard = self.harness.switchboard
        delays = [delay for delay in self.delays if delay.part is not switchboard.patience]
        longest_ms = max([1, *(delay.longest_ms for delay in delays)])
        needed = ceil(switchboard.patience.ms / longest_ms)
        spells = Signal(range(needed + 1))
        in_spell = Signal(len(delays))
        running = Cat(delay.running for delay in delays)
        finishing = Cat(switchboard.tick & (delay.count == delay.last) for delay in delays)

        m.d.comb += self._overdue.eq(spells >= needed - 1)  # This tick may begin the last.
        with m.If(~switchboard.patience.run):
            m.d.sync += [spells.eq(0), in_spell.eq(0)]
        with m.Elif(switchboard.tick & ~(in_spell & running).any() & ~self._overdue):
            m.d.sync += [spells.eq(spells + 1), in_spell.eq(running & ~finishing)]
        with m.Else():
            m.d.sync += in_spell.eq(in_spell & running & ~finishing)
