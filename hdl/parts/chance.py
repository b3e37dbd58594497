"""Chance, which comes from when the player presses a key."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..panel import option

WIDTH, TAP = 17, 14  # The polynomial x^17 + x^14 + 1 passes through every state but 0.
PERIOD = 2**WIDTH - 1  # A prime, so no rhythm of keys falls into a short cycle.
STIR_MS = 2000  # Live play lets up to this much time pass before a machine's first deal.


def seed_option() -> int:
    return option(1, "varies the chance in scripted play", range(PERIOD))


class Chance(wiring.Component):
    """A linear-feedback shift register. It has no reset, so that a new game is not the last one again.

    tick: the machine's. Each moves it, which is how the player's timing comes in.
    draw: moves it in each cycle in which it is high.
    bits: its state. Each move brings one new bit into the bottom, so a draw of n fresh bits takes n cycles.
    """

    def __init__(self, seed: int) -> None:
        self._start = pow(3, seed + 1000, PERIOD)  # Never 0, and far apart for near seeds.
        super().__init__(
            {
                "tick": In(1),
                "draw": In(1),
                "bits": Out(WIDTH),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        register = Signal(WIDTH, init=self._start)
        with m.If(self.tick | self.draw):
            feedback = register[WIDTH - 1] ^ register[TAP - 1]
            m.d.sync += register.eq(Cat(feedback, register))
        m.d.comb += self.bits.eq(register)
        return m


class Die(wiring.Component):
    """Gives every value from 0 to `sides - 1` alike, by rejection: a draw that is too large is thrown away whole.

    tick: the machine's.
    throw: a pulse starts a throw.
    busy: high from the next cycle, for a few, up to and including `done`.
    done: high for one cycle.
    value: the result, which holds only with `done`.
    """

    def __init__(self, sides: int, seed: int) -> None:
        self._sides, self._seed = sides, seed
        super().__init__(
            {
                "tick": In(1),
                "throw": In(1),
                "busy": Out(1),
                "done": Out(1),
                "value": Out(range(sides)),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.chance = chance = Chance(self._seed)
        drawn = Signal(range(len(self.value) + 1))  # How many bits of `value` are fresh.
        all_drawn = drawn == len(self.value)
        m.d.comb += [
            chance.tick.eq(self.tick),
            chance.draw.eq(self.busy & ~all_drawn),
            self.value.eq(chance.bits),
            self.done.eq(all_drawn & (self.value < self._sides)),
        ]
        m.d.sync += drawn.eq(Mux(chance.draw, drawn + 1, 0))
        still_busy = self.busy & ~self.done
        m.d.sync += self.busy.eq(self.throw | still_busy)
        return m
