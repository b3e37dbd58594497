"""One side's waters, in one block RAM."""

from amaranth import Module, Mux
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out

from ...parts.tables import block_ram

SIDE = 10
# Addresses run to 15, so every square has all eight neighbours and nothing needs a bounds check.
SQUARE = data.StructLayout({"x": 4, "y": 4})
HULL = data.StructLayout({"vertical": 1, "extra": 2})  # `extra` is the length less one.
# What the other side has learnt: `clear` cannot hold a ship, and a `lead` lies beside a hit.
CHART = data.StructLayout({"shot": 1, "clear": 1, "lead": 1, "sunk": 1})
WATER = data.StructLayout({"ship": 1, "hull": HULL, "from_bow": 2, "chart": CHART})


class View(enum.Enum, shape=3):  # type: ignore[call-arg]
    WATER = 0
    CLEAR = 1
    MISS = 2
    SHIP = 3
    HIT = 4
    SUNK = 5


class Sea(wiring.Component):
    """A record for each square.

    at: a square.
    water: all about it, a cycle later.
    view: the same, as the screen shows it.
    revealed: lets ships that are not hit into `view`.
    write, changed: with `write`, `changed` is stored in the square.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "at": In(SQUARE),
                "water": Out(WATER),
                "view": Out(View),
                "revealed": In(1),
                "write": In(1),
                "changed": In(WATER),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        write, read = block_ram(m, "squares", WATER, 2**SQUARE.size)
        m.d.comb += [
            write.addr.eq(self.at),
            write.data.eq(self.changed),
            write.en.eq(self.write),
            read.addr.eq(self.at),
            self.water.eq(read.data),
        ]

        ship, chart = self.water.ship, self.water.chart
        with m.If(chart.shot & ship):
            m.d.comb += self.view.eq(Mux(chart.sunk, View.SUNK, View.HIT))
        with m.Elif(chart.shot):
            m.d.comb += self.view.eq(View.MISS)
        with m.Elif(ship & self.revealed):
            m.d.comb += self.view.eq(View.SHIP)
        with m.Else():
            m.d.comb += self.view.eq(Mux(chart.clear, View.CLEAR, View.WATER))
        return m
