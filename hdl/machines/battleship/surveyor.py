"""All work on a sea is a walk over a ship and the squares round it."""

from amaranth import Module, Mux, Signal
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

from .sea import HULL, SIDE, SQUARE, WATER


class Job(enum.Enum, shape=3):  # type: ignore[call-arg]
    FIT = 0  # Objects if the ship would leave the board or touch another.
    LAUNCH = 1
    FIRE = 2  # On a hull of one square: marks the shot, and what a `hit` says of the neighbours.
    COUNT = 3  # Objects if a square of the ship is whole.
    SINK = 4


class Surveyor(wiring.Component):
    """While `run` is high, does `job` for the `hull` whose bow is at `bow`, two cycles to a square.

    It reads `water` `at` each square and may `write` it `changed`. `done` is high in the last cycle, which
    comes early if it `objects`.
    """

    def __init__(self) -> None:
        inputs = {"run": In(1), "job": In(Job), "bow": In(SQUARE), "hull": In(HULL), "hit": In(1), "water": In(WATER)}
        flags = {name: Out(1) for name in ("write", "done", "objects")}
        super().__init__(inputs | flags | {"at": Out(SQUARE), "changed": Out(WATER)})

    def elaborate(self, platform: object) -> Module:
        m, water, changed = Module(), self.water, self.changed
        along = Signal(3, init=-1 % 8)
        across = Signal(2, init=-1 % 4)
        fetched = Signal()
        ahead = Mux(along.all(), -1, along)
        m.d.comb += self.at.x.eq(self.bow.x + Mux(self.hull.vertical, across.as_signed(), ahead))
        m.d.comb += self.at.y.eq(self.bow.y + Mux(self.hull.vertical, ahead, across.as_signed()))

        astern = along == self.hull.extra + 1
        abreast, in_line = ~along.all() & ~astern, across == 0
        aboard = abreast & in_line
        m.d.comb += [
            changed.eq(water),
            self.write.eq(fetched),
            self.done.eq(fetched & astern & (across == 1) | self.objects),
        ]
        with m.If(fetched), m.Switch(self.job):
            with m.Case(Job.FIT):
                m.d.comb += self.objects.eq(water.ship | aboard & ((self.at.x >= SIDE) | (self.at.y >= SIDE)))
            with m.Case(Job.LAUNCH):
                m.d.comb += [changed.ship.eq(aboard), changed.hull.eq(self.hull), changed.from_bow.eq(along)]
            with m.Case(Job.FIRE):
                m.d.comb += [
                    changed.chart.shot.eq(water.chart.shot | aboard),
                    changed.chart.lead.eq(water.chart.lead | self.hit & (abreast ^ in_line)),
                    changed.chart.clear.eq(water.chart.clear | self.hit & ~abreast & ~in_line),
                ]
            with m.Case(Job.COUNT):
                m.d.comb += self.objects.eq(water.ship & ~water.chart.shot)
            with m.Default():
                m.d.comb += [changed.chart.sunk.eq(1), changed.chart.clear.eq(1)]

        m.d.sync += fetched.eq(self.run & ~fetched)
        with m.If(self.done):
            m.d.sync += [along.eq(along.init), across.eq(across.init)]
        with m.Elif(fetched):
            m.d.sync += [across.eq(Mux(across == 1, across.init, across + 1)), along.eq(along + (across == 1))]
        return m
