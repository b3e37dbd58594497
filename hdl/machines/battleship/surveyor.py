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
    """Walks the three lanes of squares that a ship and its surroundings take up, two cycles to a square.

    run: high for the whole walk.
    job: what to do on each square.
    bow, hull: where the ship lies.
    hit: for FIRE, whether the shot found a ship.
    at: the square that it is on.
    water: that square's record, a cycle later.
    write, changed: the record to put back.
    objects: the job has failed, which ends the walk early.
    done: high in the last cycle.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "run": In(1),
                "job": In(Job),
                "bow": In(SQUARE),
                "hull": In(HULL),
                "hit": In(1),
                "at": Out(SQUARE),
                "water": In(WATER),
                "write": Out(1),
                "changed": Out(WATER),
                "objects": Out(1),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        water, changed = self.water, self.changed
        along = Signal(3, init=-1 % 8)  # From -1, before the bow, to one past the stern: 4 at most.
        across = Signal(2, init=-1 % 4)  # From -1 to 1.
        fetched = Signal()  # A square's second cycle.
        before_bow = along.all()
        lengthways = Mux(before_bow, -1, along)
        sideways = across.as_signed()
        m.d.comb += self.at.x.eq(self.bow.x + Mux(self.hull.vertical, sideways, lengthways))
        m.d.comb += self.at.y.eq(self.bow.y + Mux(self.hull.vertical, lengthways, sideways))

        astern = along == self.hull.extra + 1
        abreast = ~before_bow & ~astern
        in_line = across == 0
        aboard = abreast & in_line
        in_last_lane = across == 1
        on_last_square = astern & in_last_lane
        m.d.comb += [
            changed.eq(water),
            self.write.eq(fetched),
            self.done.eq((fetched & on_last_square) | self.objects),
        ]
        with m.If(fetched), m.Switch(self.job):
            with m.Case(Job.FIT):
                off_board = (self.at.x >= SIDE) | (self.at.y >= SIDE)
                m.d.comb += self.objects.eq(water.ship | (aboard & off_board))
            with m.Case(Job.LAUNCH):
                m.d.comb += [changed.ship.eq(aboard), changed.hull.eq(self.hull), changed.from_bow.eq(along)]
            with m.Case(Job.FIRE):
                beside = abreast ^ in_line
                diagonal = ~abreast & ~in_line  # Ships are straight and never touch, so none is there.
                m.d.comb += [
                    changed.chart.shot.eq(water.chart.shot | aboard),
                    changed.chart.lead.eq(water.chart.lead | (self.hit & beside)),
                    changed.chart.clear.eq(water.chart.clear | (self.hit & diagonal)),
                ]
            with m.Case(Job.COUNT):
                m.d.comb += self.objects.eq(water.ship & ~water.chart.shot)
            with m.Default():  # Job.SINK
                m.d.comb += [changed.chart.sunk.eq(1), changed.chart.clear.eq(1)]

        m.d.sync += fetched.eq(self.run & ~fetched)
        with m.If(self.done):
            m.d.sync += [along.eq(along.init), across.eq(across.init)]
        with m.Elif(fetched):
            m.d.sync += across.eq(Mux(in_last_lane, across.init, across + 1))
            m.d.sync += along.eq(along + in_last_lane)
        return m
