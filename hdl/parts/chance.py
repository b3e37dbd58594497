"""Chance, which comes from when the player presses a key."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..panel import option

WIDTH, TAP = 17, 14
PERIOD = 2**WIDTH - 1  # A prime, so no rhythm of keys falls into a short cycle.
STIR_MS = 2000  # Live play lets up to this much time pass before a machine's first deal.


def seed_option() -> int:
    return option(1, "varies the chance in scripted play", range(PERIOD))


class Chance(wiring.Component):
    """A shift register with feedback that moves on each `tick`, and in each cycle with `draw`.

    Each move brings one new bit into the bottom of `bits`, so a draw of n fresh bits takes n cycles.
    It has no reset, so that a new game is not the last one again.
    """

    def __init__(self, seed: int) -> None:
        self._start = pow(3, seed + 1000, PERIOD)  # Never 0, and far apart for near seeds.
        super().__init__({"tick": In(1), "draw": In(1), "bits": Out(WIDTH)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        register = Signal(WIDTH, init=self._start)
        with m.If(self.tick | self.draw):
            m.d.sync += register.eq(Cat(register[WIDTH - 1] ^ register[TAP - 1], register))
        m.d.comb += self.bits.eq(register)
        return m


class Die(wiring.Component):
    """After a pulse on `throw` it is `busy` for a few cycles, and then `done` for one, with a `value`.

    Every value from 0 to `sides - 1` is as likely: a draw that is too large is thrown away whole.
    """

    def __init__(self, sides: int, seed: int) -> None:
        self._sides, self._seed = sides, seed
        super().__init__({"tick": In(1), "throw": In(1), "busy": Out(1), "done": Out(1), "value": Out(range(sides))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.chance = chance = Chance(self._seed)
        drawn = Signal(range(len(self.value) + 1))
        whole = drawn == len(self.value)
        m.d.comb += [chance.tick.eq(self.tick), chance.draw.eq(self.busy & ~whole), self.value.eq(chance.bits)]
        m.d.comb += self.done.eq(whole & (self.value < self._sides))
        m.d.sync += [drawn.eq(Mux(chance.draw, drawn + 1, 0)), self.busy.eq(self.throw | self.busy & ~self.done)]
        return m
