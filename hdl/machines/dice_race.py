"""Who is faster? Two counters race by throws of a die."""

from dataclasses import dataclass

from amaranth import Array, Cat, Module, Mux, Signal

from ..claims import Proof
from ..panel import (
    SPACE,
    Board,
    Button,
    Caption,
    Cell,
    Fitting,
    Grid,
    Group,
    Lamp,
    Layout,
    Look,
    Machine,
    Note,
    Number,
    Panel,
    Phrase,
    Stack,
    Toggle,
    option,
)
from ..parts.chance import Die, seed_option
from ..parts.players import PLAYER, automaton_plays, player
from ..parts.timer import Timer

FINISH = 30
PIPS = [0o000, 0o020, 0o401, 0o421, 0o505, 0o525, 0o555]  # An octal digit to a row.
PAUSE = 4  # Steps' worth of time before the automaton throws.


def _square(n: int) -> Stack:
    number = Note(Phrase("finish") if n == FINISH else str(n))
    return Stack([number, Cell("track", 0, n, "green"), Cell("track", 1, n, "magenta")])


def _lanes(two_players: int) -> Look:
    if two_players:
        return Look("", "grey", words=Phrase("The first player has the upper counter. A six throws again."))
    return Look("You are first.", "grey", words=Phrase("Yours is the upper counter. A six throws again."))


class DiceRace(Machine):
    @dataclass(frozen=True)
    class Options(Machine.Options):
        pace: int = option(100, "milliseconds for a counter to move a square", range(121))
        seed: int = seed_option()

    def declare(self) -> Panel:
        return Panel(
            title=Phrase("WHO IS FASTER?"),
            rules=[
                Phrase("Race the automaton's counter over {finish} squares, by throws of a die.", finish=FINISH),
                Phrase("A six throws again. Whoever reaches the finish first wins."),
            ],
            controls={
                "throw": Button(SPACE, Phrase("throw")),
                "two_players": Toggle("t", Phrase("two players"), kept=True),
            },
            indicators={
                "track": Grid(2, FINISH + 1, Lamp("@", ".", fitting=Fitting.COUNTER)),
                "first": Number(FINISH, colour="green"),
                "second": Number(FINISH, colour="magenta"),
                "die": Number(6),
                "pips": Grid(3, 3, Lamp("o", " ", "white", fitting=Fitting.COUNTER)),
                "turn": PLAYER,
                "winner": PLAYER,
            },
            captions={
                **automaton_plays("second").captions(),
                "lanes": Caption(["two_players"], _lanes),
            },
            picture="""
                        0         5         10        15        20        25   finish
                first   {track} {first}
                second  {track} {second}

                +-------+
                | {pips} |    thrown   {die}      A six throws again.
                | {pips} |    to throw {mover}
                | {pips} |    winner   {victor}
                +-------+    {two_players} two players    {lanes}
            """,
            layout=Layout(
                status=["status", "lanes"],
                main=[Group([_square(n) for n in range(FINISH + 1)], across=8)],
                side=[Group(["first", Board("pips"), "second"])],
            ),
            labels={"first": Phrase("upper counter"), "second": Phrase("lower counter")},
            leds=["turn=first", "turn=second", "winner=first", "winner=second"],
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cube = cube = Die(6, self.options.seed)
        m.submodules.pace = pace = Timer(self.options.pace)
        second = Signal()  # Whose turn it is.
        owed = Signal(range(7))  # Squares that the counter has yet to move.
        waited = Signal(range(PAUSE + 1))
        over = (self.first == FINISH) | (self.second == FINISH)
        moving = owed.any() & ~over
        automatons_turn = second & ~self.two_players & ~over
        beat = pace.done & (moving | automatons_turn) & ~cube.busy

        with m.If(cube.done):
            thrown = cube.value + 1
            m.d.sync += [self.die.eq(thrown), owed.eq(thrown), waited.eq(0)]
        with m.Elif(beat & moving):
            turn_passes = (owed == 1) & (self.die != 6)
            m.d.sync += [
                self.first.eq(self.first + ~second),
                self.second.eq(self.second + second),
                owed.eq(owed - 1),
                second.eq(second ^ turn_passes),
            ]
        with m.Elif(beat):
            m.d.sync += waited.eq(waited + 1)
        with m.If(self.new_game):
            m.d.sync += Cat(self.first, self.second, self.die, second, owed, waited).eq(0)

        automaton_throws = beat & (waited == PAUSE)
        human_throws = self.throw & ~over
        m.d.comb += [
            cube.tick.eq(self.tick),
            cube.throw.eq(~moving & Mux(automatons_turn, automaton_throws, human_throws)),
            pace.tick.eq(self.tick),
            pace.run.eq((moving | automatons_turn) & ~pace.done),
            self.turn.eq(player(second, when=~over)),
            self.winner.eq(player(self.second == FINISH, when=over)),
            self.busy.eq(cube.busy | beat),
            self.ready.eq(~(cube.busy | moving | automatons_turn)),
        ]

        counter = Mux(self.track.row, self.second, self.first)
        m.d.sync += self.track.cell.eq(self.track.column == counter)
        face = Array(PIPS)[self.die]
        row_of_pips = face.word_select(self.pips.row, 3)
        m.d.sync += self.pips.cell.eq(row_of_pips.bit_select(self.pips.column, 1))
        return m

    def claims(self, proof: Proof) -> None:
        proof.claim("the die never shows more than six", self.die <= 6, witness=self.die == 6)
        steps = [square - proof.past(square) for square in (self.first, self.second)]
        turn = proof.past(self.turn).as_value()  # A bit for each side.
        fair = [(step == 0) | ((step == 1) & turn[side]) for side, step in enumerate(steps)]
        proof.claim(
            "only the counter whose turn it is moves, a square at a time",
            Cat(fair).all(),
            when=~proof.past(self.new_game),
            witness=steps[1] == 1,
        )
