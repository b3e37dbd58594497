"""Chance, which comes from when the player presses a key."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..panel import option

WIDTH, TAP = 17, 14
PERIOD = 2**WIDTH - 1  # A prime, so no rhythm of keys falls into a short cycle.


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
