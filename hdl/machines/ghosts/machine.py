"""The maze chase: the order of a step, and the score."""

from dataclasses import dataclass
from pathlib import Path

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data

from ...claims import Proof
from ...panel import Machine, Panel, option
from ...parts.chance import Chance, seed_option
from ...parts.tables import block_ram
from .layout import Layout
from .maze import Maze
from .modes import Modes
from .mover import Mover
from .panel import LAST_LEVEL, LIVES, Mode, Status, ghosts_panel
from .shapes import ACTOR, SIDE_BITS, Cell, Ghost, Heading, Mood
from .steering import claim_nearest_way

PLAYER = 7  # The ghosts are actors 0 to 3, so counting on from the player comes to Blinky.
FASTER_MS = 8  # For each level.
DOT_POINTS, ENERGISER_POINTS = 10, 50
GHOST_POINTS = [200, 400, 800, 1600]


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
        number = Signal(3, init=PLAYER)  # Of the actor that is being visited.
        actor = fetch.data
        is_player = number[2]

        moves = Signal(init=1)  # This is the first pass.
        place = Signal(init=1)  # It puts the actors on their starts.
        scare = Signal()  # An energiser was eaten in it.
        caught = Signal()
        desired = Signal(2)  # The heading that the player has asked for.
        beat = Signal(6)  # As the mover takes it. After a catch it times the pause.
        feast = Signal(2)  # Ghosts eaten on this energiser.
        points = Signal(range(max(GHOST_POINTS) + 1))  # Scored in this cycle.
        waited = Signal(8)  # Milliseconds of this step.
        lives = Signal.like(self.lives, init=LIVES)
        level = Signal.like(self.level, init=1)

        def restart(*, refill: bool) -> None:
            m.d.comb += [maze.refill.eq(refill), modes.restart.eq(1)]
            m.d.sync += [place.eq(1), beat.eq(0), self.status.eq(Status.READY)]
            m.next = "fetch"

        with m.FSM(init="fetch") as step:
            with m.State("rest"):
                is_under_way = self.status.as_value().matches(Status.PLAYING, Status.CAUGHT)
                running = self.tick & ~self.paused & is_under_way
                due_by_time = running & (waited == modes.period)
                due_by_key = self.single_step & (self.status != Status.OVER)
                due = due_by_time | due_by_key
                with m.If(due | (self.status == Status.READY)):
                    m.d.sync += waited.eq(1)
                with m.Else():
                    m.d.sync += waited.eq(waited + running)
                with m.If((self.steer.any() | due) & (self.status == Status.READY)):
                    m.d.sync += self.status.eq(Status.PLAYING)
                with m.If(self.new_game):
                    m.d.sync += [self.score.eq(0), lives.eq(LIVES), level.eq(1)]
                    restart(refill=True)
                with m.Elif(due):
                    m.d.sync += beat.eq(Mux(beat.all(), 0b11_0000, beat + 1))
                    with m.If(self.status != Status.CAUGHT):
                        m.d.comb += modes.step.eq(1)
                        m.next = "fetch"
                    with m.Elif(beat[3]):  # Eight steps after the catch.
                        restart(refill=False)

            with m.State("fetch"), m.If(~maze.filling):
                m.next = "look"

            with m.State("look"):
                m.d.comb += maze.draw.eq(moves)  # With no sprite, so it erases.
                m.next = "act"

            with m.State("act"):
                m.d.comb += [store.en.eq(1), chance.draw.eq(1)]
                with m.If(mover.meets & mover.prey):
                    m.d.comb += points.eq(Array(GHOST_POINTS)[feast])
                    m.d.sync += feast.eq(feast + 1)
                with m.Elif(mover.meets):
                    m.d.sync += caught.eq(1)
                m.next = "fetch again"

            with m.State("fetch again"):  # The new record, and then its tile.
                m.next = "look again"

            with m.State("look again"):
                m.next = "finish"

            with m.State("finish"):
                m.d.comb += [mover.arrived.eq(1), maze.draw.eq(~moves)]
                has_food = mover.site.floor[1]  # DOT or ENERGISER, and the low bit says which.
                with m.If(is_player & moves & has_food):
                    m.d.comb += [
                        maze.eat.eq(1),
                        modes.scare.eq(mover.site.floor[0]),
                        points.eq(Mux(modes.scare, ENERGISER_POINTS, DOT_POINTS)),
                    ]
                m.next = "fetch"
                with m.If(moves & (number == Ghost.CLYDE)):  # The first pass ends.
                    m.d.sync += [moves.eq(0), place.eq(0), scare.eq(0)]
                with m.Elif(moves | ~is_player):
                    m.d.sync += number.eq(number + Mux(moves, 1, -1))
                with m.Else():  # The second pass ends.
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
            m.d.sync += desired.eq(Mux(place, Heading.LEFT, self.steer - 1))

        with m.If(step.ongoing("finish")):
            _choose_sprite(m, maze, actor, number, caught=caught, recovering=modes.recovering)

        # In a module of its own, so that a simulator that reads the screen leaves the game's logic asleep.
        m.submodules.screen = screen = Module()
        column = Const(0, SIDE_BITS) | self.maze.column  # Widened: a narrow maze's port has fewer bits.
        on_screen = Cat(column, self.maze.row)
        screen.d.comb += maze.look.eq(Mux(self.busy, actor.at, on_screen))
        screen.d.comb += self.maze.cell.eq(maze.cell)
        screen.d.comb += mover.site.eq(Mux(self.busy, maze.site, 0))

        # By level. There is no level 0, but an entry for it saves a subtractor.
        periods = [self.options.pace - FASTER_MS * max(0, rank - 1) for rank in range(LAST_LEVEL + 1)]
        wave = Mux(modes.scatter, Mode.SCATTER, Mode.CHASE)
        m.d.comb += [
            fetch.addr.eq(number),
            store.addr.eq(number),
            store.data.eq(mover.next),
            maze.at.eq(actor.at),
            maze.mark.eq(actor.mark),
            maze.show_targets.eq(self.targets),
            chance.tick.eq(self.tick),
            modes.period.eq(Array(periods)[level]),
            mover.actor.eq(actor),
            mover.is_player.eq(is_player),
            mover.who.eq(number),
            mover.moves.eq(moves),
            mover.place.eq(place),
            mover.desired.eq(desired),
            mover.dice.eq(chance.bits),
            mover.beat.eq(beat),
            mover.scatter.eq(modes.scatter),
            mover.frightened.eq(modes.frightened),
            mover.scare.eq(scare),
            mover.reverse.eq(modes.switched),
            self.lives.eq(lives),
            self.level.eq(level),
            self.mode.eq(Mux(modes.frightened, Mode.FRIGHTENED, wave)),
            self.busy.eq(~step.ongoing("rest")),
            self.ready.eq(~self.busy),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        claim_nearest_way(proof)


def _choose_sprite(m: Module, maze: Maze, actor: data.View, number: Value, *, caught: Value, recovering: Value) -> None:
    """The ghosts' cells and the player's begin at a multiple of four, so a number or heading is or-ed in."""
    ghost, is_player = number[:2], number[2]
    with m.If(is_player):
        m.d.comb += maze.sprite.eq(Mux(caught, Cell.CAUGHT, Cell.PLAYER_UP | actor.heading))
    with m.Elif(actor.mood == Mood.HUNTING):
        m.d.comb += maze.sprite.eq(Cell.BLINKY | ghost)
        m.d.comb += maze.target.eq(Cat(ghost, 1))
    with m.Elif(actor.mood == Mood.EATEN):
        m.d.comb += maze.sprite.eq(Cell.EYES)
    with m.Else():
        m.d.comb += maze.sprite.eq(Mux(recovering, Cell.RECOVERING, Cell.FRIGHTENED))
