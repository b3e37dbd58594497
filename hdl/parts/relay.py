"""An electromagnetic relay."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .timer import Delay, next_count, reached


class Relay(wiring.Component):
    """`armature` follows `coil`: in after `pick` ticks of current, out after `drop` ticks without.

    A shorter pulse, or gap, is forgotten. `moving` is high while the two differ, and `flips` in the
    cycle at whose end the armature changes over.
    """

    def __init__(self, *, pick: int = 15, drop: int = 8) -> None:
        if min(pick, drop) < 1:
            raise ValueError(f"pick and drop must be at least 1 ms, not {pick} and {drop}")
        self.pick, self.drop = pick, drop
        super().__init__({"tick": In(1), "coil": In(1), "armature": Out(1), "moving": Out(1), "flips": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        pick, drop = self.pick, self.drop
        travel = Signal(range(max(pick, drop)))
        delay = Delay(self, max(pick, drop), travel, Mux(self.armature, drop - 1, pick - 1), running=self.moving)
        there = Mux(self.armature, reached(travel, drop - 1), reached(travel, pick - 1))
        m.d.comb += self.moving.eq(self.coil != self.armature)
        m.d.comb += self.flips.eq(self.moving & self.tick & there)
        m.d.sync += self.armature.eq(self.armature ^ self.flips)
        with m.If(~self.moving | self.flips):
            m.d.sync += travel.eq(0)
        with m.Elif(self.tick):
            m.d.sync += travel.eq(next_count(platform, delay))
        return m
