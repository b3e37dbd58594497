"""The maze chase: the order of a step, and the score."""

from dataclasses import dataclass
from pathlib import Path

from amaranth import Array, Cat, Const, Module, Mux, Signal

from ...claims import Proof
from ...panel import Machine, Panel, option
from ...parts.chance import Chance, seed_option
from ...parts.tables import block_ram
from .layout import Layout
from .maze import Maze
from .modes import Modes
from .mover import Mover
from .panel import LAST_LEVEL, LIVES, Mode, Status, ghosts_panel
from .shapes import ACTOR, Cell, Heading, Mood
from .steering import claim_nearest_way

PLAYER = 7  # The ghosts are actors 0 to 3, so counting on from the player comes to Blinky.
FASTER_MS = 8  # For each level.


class Ghosts(Machine):
    """A step visits the five actors twice, six cycles each. Their records stay in block RAM.

    The first pass goes from the player to Clyde: each is erased and moves. The second comes back: each
    is drawn. A ghost is checked against the player in both, so the two cannot swap tiles unnoticed.
    """

    baud = 921_600

    @dataclass(frozen=True)
    class Options(Machine.Options):
        rules: str = option("arcade", "whose account of the ghosts to follow", ("arcade", "article"))
        maze: str = option("", "a text file with a maze of your own")
        pace: int = option(125, "milliseconds to a step on level 1", range(100, 256))
        seed: int = seed_option()

    def declare(self) -> Panel:
        self.layout = Layout(Path(self.options.maze or Path(__file__).with_name("maze.txt")))
        return ghosts_panel(self.layout)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.maze = maze = Maze(self.layout)
        m.submodules.modes = modes = Modes()
        m.submodules.mover = mover = Mover(self.layout, self.options.rules)
        m.submodules.chance = chance = Chance(self.options.seed)
        store, fetch = block_ram(m, "actors", ACTOR, 8)
        actor, number = fetch.data, Signal(3, init=PLAYER)
        is_player = number[2]

        moves = Signal(init=1)
        place = Signal(init=1)
        scare = Signal()
        caught = Signal()
        wish = Signal(2)
        beat = Signal(6)
        feast = Signal(2)  # Ghosts eaten on this energiser.
        points = Signal(range(1601))
        waited = Signal(8)
        lives = Signal.like(self.lives, init=LIVES)
        level = Signal.like(self.level, init=1)

        def restart(*, refill: bool) -> None:
            m.d.comb += [maze.refill.eq(refill), modes.restart.eq(1)]
            m.d.sync += [place.eq(1), beat.eq(0), self.status.eq(Status.READY)]
            m.next = "fetch"

        with m.FSM(init="fetch") as step:
            with m.State("rest"):
                running = self.tick & ~self.paused & self.status.as_value().matches(1, 2)
                due = running & (waited == modes.period) | self.single_step & (self.status != Status.OVER)
                m.d.sync += waited.eq(Mux(due | (self.status == Status.READY), 1, waited + running))
                with m.If((self.steer.any() | due) & (self.status == Status.READY)):
                    m.d.sync += self.status.eq(Status.PLAYING)
                with m.If(self.new_game):
                    m.d.sync += [self.score.eq(0), lives.eq(LIVES), level.eq(1)]
                    restart(refill=True)
                with m.Elif(due):
                    m.d.sync += beat.eq(beat + 1 | Mux(beat.all(), 0b110000, 0))
                    with m.If(self.status != Status.CAUGHT):
                        m.d.comb += modes.step.eq(1)
                        m.next = "fetch"
                    with m.Elif(beat[3]):
                        restart(refill=False)
            with m.State("fetch"), m.If(~maze.filling):
                m.next = "look"
            with m.State("look"):
                m.d.comb += maze.draw.eq(moves)
                m.next = "act"
            with m.State("act"):
                m.d.comb += [store.en.eq(1), chance.draw.eq(1)]
                with m.If(mover.meets & mover.prey):
                    m.d.comb += points.eq(Array(200 << it for it in range(4))[feast])
                    m.d.sync += feast.eq(feast + 1)
                with m.Elif(mover.meets):
                    m.d.sync += caught.eq(1)
                m.next = "fetch again"
            with m.State("fetch again"):
                m.next = "look again"
            with m.State("look again"):
                m.next = "finish"
            with m.State("finish"):
                m.d.comb += [mover.arrived.eq(1), maze.draw.eq(~moves)]
                with m.If(is_player & moves & mover.site.floor[1]):
                    m.d.comb += [maze.eat.eq(1), modes.scare.eq(mover.site.floor[0])]
                    m.d.comb += points.eq(Mux(modes.scare, 50, 10))
                m.next = "fetch"
                with m.If(moves & (number == 3)):
                    m.d.sync += [moves.eq(0), place.eq(0), scare.eq(0)]
                with m.Elif(moves | ~is_player):
                    m.d.sync += number.eq(number + Mux(moves, 1, -1))
                with m.Else():
                    m.d.sync += [moves.eq(1), caught.eq(0)]
                    m.next = "rest"
                    with m.If(maze.cleared):
                        m.d.sync += level.eq(level + (level != LAST_LEVEL))
                        restart(refill=True)
                    with m.Elif(caught):
                        m.d.sync += [lives.eq(lives - 1), beat.eq(0)]
                        m.d.sync += self.status.eq(Mux(lives == 1, Status.OVER, Status.CAUGHT))

        with m.If(modes.scare):
            m.d.sync += [scare.eq(1), feast.eq(0)]
        with m.If(points.any() & ~self.score[-2:].all()):  # It stops short of 100,000.
            m.d.sync += self.score.eq(self.score + points)
        with m.If(self.steer.any() | place):
            m.d.sync += wish.eq(Mux(place, Heading.LEFT, self.steer - 1))

        with m.If(step.ongoing("finish")):
            with m.If(is_player):
                m.d.comb += maze.sprite.eq(Mux(caught, Cell.CAUGHT, Cat(actor.heading, Const(0b10))))
            with m.Elif(actor.mood == Mood.HUNTING):
                m.d.comb += [maze.sprite.eq(Cat(number[:2], 1)), maze.target.eq(Cat(number[:2], 1))]
            with m.Else():
                m.d.comb += maze.sprite.eq(
                    Mux(actor.mood == Mood.EATEN, Cell.EYES, Cat(modes.recovering, Const(0b110)))
                )

        # In a module of its own, so that a simulator that reads the screen leaves the game's logic asleep.
        m.submodules.screen = screen = Module()
        shown = Cat(Const(0, 5) | self.maze.column, self.maze.row)
        screen.d.comb += [maze.look.eq(Mux(self.busy, actor.at, shown)), self.maze.cell.eq(maze.cell)]
        screen.d.comb += mover.site.eq(Mux(self.busy, maze.site, 0))

        m.d.comb += [fetch.addr.eq(number), store.addr.eq(number), store.data.eq(mover.next)]
        m.d.comb += [maze.at.eq(actor.at), maze.mark.eq(actor.mark)]
        m.d.comb += [
            maze.show_targets.eq(self.targets),
            chance.tick.eq(self.tick),
            modes.period.eq(Array(self.options.pace - FASTER_MS * max(0, it - 1) for it in range(8))[level]),
            mover.actor.eq(actor),
            mover.is_player.eq(is_player),
            mover.who.eq(number),
            mover.moves.eq(moves),
            mover.place.eq(place),
            mover.wish.eq(wish),
            mover.dice.eq(chance.bits),
            mover.beat.eq(beat),
            mover.scatter.eq(modes.scatter),
            mover.frightened.eq(modes.frightened),
            mover.scare.eq(scare),
            mover.reverse.eq(modes.switched),
            self.lives.eq(lives),
            self.level.eq(level),
            self.mode.eq(Mux(modes.frightened, Mode.FRIGHTENED, modes.scatter)),
            self.busy.eq(~step.ongoing("rest")),
            self.ready.eq(~self.busy),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        claim_nearest_way(proof)
