"""An electromagnetic relay."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .timer import Delay, next_count, reached

PICK_MS, DROP_MS = 15, 8


class Relay(wiring.Component):
    """`armature` follows `coil`: in after `pick` ticks of current, out after `drop` ticks without.

    A shorter pulse, or gap, is forgotten. `moving` is high while the two differ, and `flips` in the
    cycle at whose end the armature changes over. `travel` is the ticks that it has been on its way.
    """

    def __init__(self, *, pick: int = PICK_MS, drop: int = DROP_MS) -> None:
        if min(pick, drop) < 1:
            raise ValueError(f"pick and drop must be at least 1 ms, not {pick} and {drop}")
        self.pick, self.drop = pick, drop
        self.travel = Signal(range(max(pick, drop)))
        super().__init__({"tick": In(1), "coil": In(1), "armature": Out(1), "moving": Out(1), "flips": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        pick, drop, travel = self.pick, self.drop, self.travel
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
