"""The one datapath that all five actors share."""

from amaranth import Array, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .layout import Layout
from .shapes import ACTOR, SITE, Ghost, Mood, tile
from .steering import Steering
from .targeting import Targeting


class Mover(wiring.Component):
    """Makes an actor's `next` record from its `actor` record and the `site` that it stands on.

    The actor is the player if `is_player`, and otherwise ghost `who`. It is ready a cycle after its inputs.

    - `moves`: this is the step's first pass. In the second, ghosts only meet the player and take aim.
    - `place`: put it on its start instead.
    - `arrived`: `actor` has just moved. The player's tile and Blinky's are kept, for the others' targets.
    - `wish`: where the player wants to go. `dice`: where a frightened ghost does.
    - `beat`: steps since the start; its top half stops counting. It releases the ghosts, and slows them.
    - `scare`, `reverse`: an energiser, or a new wave, came in this step.
    - `meets`: the ghost is on the player's tile. Then it is `prey` if frightened, and otherwise catches.
    """

    def __init__(self, layout: Layout, rules: str) -> None:
        self._layout, self._rules = layout, rules
        flags = ("is_player", "moves", "place", "arrived", "scatter", "frightened", "scare", "reverse")
        inputs = {"actor": In(ACTOR), "site": In(SITE), "who": In(Ghost), "wish": In(2), "dice": In(6), "beat": In(6)}
        super().__init__(inputs | {it: In(1) for it in flags} | {"next": Out(ACTOR), "meets": Out(1), "prey": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m, layout, actor = Module(), self._layout, self.actor
        m.submodules.targeting = targeting = Targeting(layout.width, layout.height, self._rules)
        m.submodules.steering = steering = Steering()
        with m.If(self.arrived & self.is_player):
            m.d.sync += [targeting.player.eq(actor.at), targeting.facing.eq(actor.heading)]
        with m.If(self.arrived & (self.who == Ghost.BLINKY)):
            m.d.sync += targeting.blinky.eq(actor.at)
        m.d.comb += [targeting.who.eq(self.who), targeting.at.eq(actor.at), targeting.scatter.eq(self.scatter)]

        eaten = actor.mood == Mood.EATEN
        scared = self.scare & self.moves & ~eaten
        home = actor.at == tile().const(dict(zip("xy", layout.home, strict=True)))
        turning = actor.turning | scared | self.reverse & self.moves
        m.d.comb += self.prey.eq(scared | self.frightened & (actor.mood == Mood.FRIGHTENED))
        m.d.comb += self.meets.eq(~self.is_player & ~eaten & ~self.place & (actor.at == targeting.player))

        exits = self.site.exits
        back = Signal(4)
        m.d.comb += back.eq(exits & 1 << (actor.heading ^ 2))
        m.d.comb += steering.open.eq(Mux(turning & back.any() | (exits == back), back, exits & ~back))
        for number, axis in enumerate("xy"):
            by_chance = self.dice.word_select(number, 3).as_signed()
            m.d.comb += steering.offset[axis].eq(Mux(self.prey, by_chance, targeting.target[axis] - actor.at[axis]))

        way = Signal(2)
        goes = Signal()
        with m.If(self.is_player):
            m.d.comb += way.eq(Mux(exits.bit_select(self.wish, 1), self.wish, actor.heading))
            m.d.comb += goes.eq(self.moves & exits.bit_select(way, 1))
        with m.Elif(eaten):
            m.d.comb += [way.eq(self.site.homeward), goes.eq(self.moves & ~home)]
        with m.Else():
            released = self.beat[4:] >= Value.cast(self.who)
            rests = Mux(self.prey, self.beat[0], self.beat[:3].all())
            m.d.comb += [way.eq(steering.way), goes.eq(self.moves & released & ~rests & ~self.meets)]

        m.d.comb += [
            self.next.heading.eq(Mux(goes, way, actor.heading)),
            self.next.turning.eq(turning & ~goes),
            self.next.mood.eq(Mux(eaten & ~(home & self.moves) | self.meets & self.prey, Mood.EATEN, self.prey)),
        ]
        for axis, size, backwards in ("x", layout.width, 1), ("y", layout.height, 0):
            along, now, aim = goes & (way[0] == backwards), actor.at[axis], targeting.target[axis]
            m.d.comb += self.next.at[axis].eq(now + Mux(along, Mux(way[1], 1, -1), 0))
            if backwards in layout.tunnels:
                with m.If(along & (now == Mux(way[1], size - 1, 0))):
                    m.d.comb += self.next.at[axis].eq(Mux(way[1], 0, size - 1))
            m.d.comb += self.next.mark[axis].eq(Mux(aim < 0, 0, Mux(aim >= size, size - 1, aim)))
        with m.If(self.place):
            starts = Array(ACTOR.const({"at": {"x": x, "y": y}, "heading": 1}).as_bits() for x, y in layout.starts)
            m.d.comb += self.next.eq(Mux(self.is_player, starts[0], Array(starts[1:])[self.who]))
        return m
