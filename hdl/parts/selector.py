"""A rotary stepping selector, as in a telephone exchange."""

from collections.abc import Iterable
from typing import Literal

from amaranth import Module, Mux, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .relay import PICK_MS, Relay
from .timer import reached


class Selector(wiring.Component):
    """Wipers that move one `position` on, one way only, for each pulse on `coil` of at least `pick` ticks.

    - `interrupter`: a contact that is closed while the magnet is out. Fed through it, the selector
      steps by itself, once in `pick + drop` ticks.
    - `off_normal`: a contact that is closed everywhere but at home, position 0.
    - `steps`: high in the cycle at whose end the wipers move: as the magnet pulls in (`energise`),
      or as it lets go (`release`).
    - `moving`: the magnet is on its way.
    """

    def __init__(
        self,
        positions: int = 25,
        *,
        steps_on: Literal["energise", "release"] = "energise",
        pick: int = PICK_MS,
        drop: int = PICK_MS,
    ) -> None:
        if positions < 2:
            raise ValueError(f"a selector has at least 2 positions, not {positions}")
        if steps_on not in ("energise", "release"):
            raise ValueError(f"steps_on must be energise or release, not {steps_on!r}")
        self.positions, self.steps_on = positions, steps_on
        self.magnet = Relay(pick=pick, drop=drop)
        contacts = {name: Out(1) for name in ("interrupter", "off_normal", "steps", "moving")}
        super().__init__({"tick": In(1), "coil": In(1), "position": Out(range(positions)), **contacts})

    def bank(self, wired: Iterable[int]) -> Value:
        """A bank of contacts: high while its wiper stands on one of the `wired` positions."""
        return self.position.matches(*wired)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.magnet = magnet = self.magnet
        m.d.comb += [
            magnet.tick.eq(self.tick),
            magnet.coil.eq(self.coil),
            self.moving.eq(magnet.moving),
            self.interrupter.eq(~magnet.armature),
            self.off_normal.eq(self.position != 0),
            self.steps.eq(magnet.flips & (magnet.armature == (self.steps_on == "release"))),
        ]
        with m.If(self.steps):
            last = reached(self.position, self.positions - 1)
            m.d.sync += self.position.eq(Mux(last, 0, self.position + 1))
        return m
