"""The one datapath that all five actors share."""

from amaranth import Array, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from .layout import Layout
from .shapes import ACTOR, REVERSE, SITE, Ghost, Heading, Mood, tile
from .steering import Steering
from .targeting import Targeting


class Mover(wiring.Component):
    """Makes an actor's next record. The outputs are ready a cycle after the inputs.

    actor: the record.
    site: the tile that it stands on.
    is_player, who: it is the player, or else this ghost.
    moves: this is the step's first pass. In the second, ghosts only meet the player and take aim.
    place: put it on its start instead.
    arrived: `actor` has just moved. The player's tile and Blinky's are kept, for the others' targets.
    desired: the heading that the player has asked for.
    dice: where a frightened ghost goes.
    beat: steps since the start; its top two bits stop counting. It releases the ghosts, and slows them.
    scatter, frightened: as `Modes` has them.
    scare: an energiser was eaten in this step.
    reverse: a new wave began in this step.

    next: the new record.
    meets: the ghost is on the player's tile. It catches the player, unless it is `prey`.
    prey: the ghost is frightened.
    """

    def __init__(self, layout: Layout, rules: str) -> None:
        self._layout, self._rules = layout, rules
        super().__init__(
            {
                "actor": In(ACTOR),
                "site": In(SITE),
                "is_player": In(1),
                "who": In(Ghost),
                "moves": In(1),
                "place": In(1),
                "arrived": In(1),
                "desired": In(2),
                "dice": In(6),
                "beat": In(6),
                "scatter": In(1),
                "frightened": In(1),
                "scare": In(1),
                "reverse": In(1),
                "next": Out(ACTOR),
                "meets": Out(1),
                "prey": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        layout, actor = self._layout, self.actor
        m.submodules.targeting = targeting = Targeting(layout.width, layout.height, self._rules)
        with m.If(self.arrived & self.is_player):
            m.d.sync += [targeting.player.eq(actor.at), targeting.facing.eq(actor.heading)]
        with m.If(self.arrived & (self.who == Ghost.BLINKY)):
            m.d.sync += targeting.blinky.eq(actor.at)
        m.d.comb += [
            targeting.who.eq(self.who),
            targeting.at.eq(actor.at),
            targeting.scatter.eq(self.scatter),
        ]

        eaten = actor.mood == Mood.EATEN
        scared = self.scare & self.moves & ~eaten
        still_frightened = self.frightened & (actor.mood == Mood.FRIGHTENED)
        home_x, home_y = layout.home
        is_home = actor.at == tile().const({"x": home_x, "y": home_y})
        turning = actor.turning | scared | (self.reverse & self.moves)
        m.d.comb += self.prey.eq(scared | still_frightened)
        m.d.comb += self.meets.eq(~self.is_player & ~eaten & ~self.place & (actor.at == targeting.player))

        way = Signal(2)
        goes = Signal()
        ghosts_way = self._steer(m, targeting.target, turning)
        with m.If(self.is_player):
            can_turn = self.site.exits.bit_select(self.desired, 1)
            m.d.comb += way.eq(Mux(can_turn, self.desired, actor.heading))
            m.d.comb += goes.eq(self.moves & self.site.exits.bit_select(way, 1))
        with m.Elif(eaten):
            m.d.comb += way.eq(self.site.homeward)
            m.d.comb += goes.eq(self.moves & ~is_home)
        with m.Else():
            released = self.beat[4:] >= Value.cast(self.who)  # Sixteen steps apart.
            rests = Mux(self.prey, self.beat[0], self.beat[:3].all())  # One step in two, or in eight.
            m.d.comb += way.eq(ghosts_way)
            m.d.comb += goes.eq(self.moves & released & ~rests & ~self.meets)

        stays_eaten = eaten & ~(is_home & self.moves)
        gets_eaten = self.meets & self.prey
        mood_if_alive = Mux(self.prey, Mood.FRIGHTENED, Mood.HUNTING)
        m.d.comb += [
            self.next.heading.eq(Mux(goes, way, actor.heading)),
            self.next.turning.eq(turning & ~goes),
            self.next.mood.eq(Mux(stays_eaten | gets_eaten, Mood.EATEN, mood_if_alive)),
        ]
        self._advance(m, way, goes)
        for axis, size in ("x", layout.width), ("y", layout.height):
            m.d.comb += self.next.mark[axis].eq(_clamped(targeting.target[axis], size))
        with m.If(self.place):
            m.d.comb += self.next.eq(self._start())
        return m

    def _steer(self, m: Module, target: data.View, turning: Value) -> Value:
        """A ghost's way. It goes back only if it is `turning` and can, or in a dead end."""
        m.submodules.steering = steering = Steering()
        exits = self.site.exits
        back = Signal(4)  # The exit behind it, if there is one.
        m.d.comb += back.eq(exits & (1 << (self.actor.heading ^ REVERSE)))
        goes_back = (turning & back.any()) | (exits == back)
        m.d.comb += steering.open.eq(Mux(goes_back, back, exits & ~back))
        for number, axis in enumerate("xy"):
            by_chance = self.dice.word_select(number, 3).as_signed()
            to_target = target[axis] - self.actor.at[axis]
            m.d.comb += steering.offset[axis].eq(Mux(self.prey, by_chance, to_target))
        return Value.cast(steering.way)

    def _advance(self, m: Module, way: Value, goes: Value) -> None:
        """A heading's low bit gives its axis, and its high bit says that the coordinate grows."""
        grows = way[1]
        for axis, size, low_bit in ("x", self._layout.width, 1), ("y", self._layout.height, 0):
            here = self.actor.at[axis]
            goes_along = goes & (way[0] == low_bit)
            step = Mux(grows, 1, -1)
            m.d.comb += self.next.at[axis].eq(here + Mux(goes_along, step, 0))
            if low_bit in self._layout.tunnels:  # That is UP or LEFT, and a tunnel goes both ways.
                with m.If(goes_along & (here == Mux(grows, size - 1, 0))):
                    m.d.comb += self.next.at[axis].eq(Mux(grows, 0, size - 1))

    def _start(self) -> Value:
        left = Const.cast(Heading.LEFT).value
        records = [{"at": {"x": x, "y": y}, "heading": left} for x, y in self._layout.starts]
        player, *ghosts = (ACTOR.const(record).as_bits() for record in records)
        return Mux(self.is_player, player, Array(ghosts)[self.who])


def _clamped(coordinate: Value, size: int) -> Value:
    not_beyond = Mux(coordinate >= size, size - 1, coordinate)
    return Mux(coordinate < 0, 0, not_beyond)
