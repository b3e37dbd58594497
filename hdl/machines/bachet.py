"""The Bachet counter: it computes its move."""

from dataclasses import dataclass

from amaranth import Array, Module, Mux, Signal

from ..claims import Proof
from ..panel import Button, Grid, Keypad, Lamp, Machine, Number, Panel, Toggle, option
from ..parts.bachet_claims import claim_fair_and_perfect
from ..parts.players import PLAYER, TURN_LEDS, Player, player
from ..parts.timer import Timer

MOST = 99
ROWS, ROW_LENGTH = 4, 25


class Bachet(Machine):
    """A counter of the objects `left`, geared to a ring counter of `max_take + 1` places.

    The ring always holds the remainder that is the winning take, so there is no divider and no table.
    """

    @dataclass(frozen=True)
    class Options(Machine.Options):
        objects: int = option(21, "how many there are at the start", range(1, MOST + 1))
        max_take: int = option(3, "the most that one move takes", range(1, 10))
        last: str = option("loses", "what taking the last one does", ("loses", "wins"))
        first: str = option("human", "who begins", ("human", "automaton"))
        pace: int = option(200, "milliseconds that the automaton spends on each object", range(401))

    def declare(self) -> Panel:
        takes = f"1 to {self.options.max_take}" if self.options.max_take > 1 else "1"
        return Panel(
            title="BACHET'S GAME: the counter",
            rules=f"""
                Take objects in turn against a counter that computes its move.

                Each side takes {takes} at a time, and whoever takes the last one {self.options.last}.
                Before the first move you can change how many there are: some games can be won.
            """,
            controls={
                "take": Keypad("123456789", "take that many"),
                "more": Button("+", "objects"),
                "fewer": Button("-", "objects"),
                "two_players": Toggle("t", "two players", kept=True),
            },
            indicators={
                "left": Number(MOST),
                "lamps": Grid(ROWS, ROW_LENGTH, Lamp("O", ".")),
                "took": Number(self.options.max_take),
                "foul": Lamp(colour="red"),
                "turn": PLAYER,
                "winner": PLAYER,
            },
            picture=f"""
                Take {takes}. Whoever takes the last one {self.options.last}.

                +---------------------------------------------------+
                | {{lamps}} |   left       {{left}}
                | {{lamps}} |   last move   {{took}}
                | {{lamps}} |   to move    {{turn}}
                | {{lamps}} |   winner     {{winner}}
                +---------------------------------------------------+

                {{foul}} foul      {{two_players}} two players
            """,
            leds=TURN_LEDS,
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        options = self.options
        top = options.max_take
        m.submodules.pace = pace = Timer(options.pace)

        left = Signal(range(MOST + 1), init=options.objects)
        remainder = Signal(range(top + 1), init=(options.objects - (options.last == "loses")) % (top + 1))
        owed = Signal(range(top + 1))  # What this move has still to take.
        second = Signal()  # Whose move it is.
        begun = Signal()

        over, moving = left == 0, owed.any()
        its_turn = ~self.two_players & (second == (options.first == "human")) & ~over
        legal = (self.take <= top) & (self.take <= left)
        chosen = Mux(its_turn, Mux(remainder.any(), remainder, 1), self.take)
        one_goes = moving & (pace.done | ~its_turn)

        with m.If(one_goes):
            m.d.sync += [owed.eq(owed - 1), second.eq(second ^ (owed == 1))]
        with m.Elif(~moving & (its_turn | self.take.any())):
            m.d.sync += self.foul.eq(~its_turn & ~legal)
            with m.If(its_turn | legal):
                m.d.sync += [owed.eq(chosen), self.took.eq(chosen), begun.eq(1)]

        up = self.more & ~begun & (left != MOST)
        with m.If(up | one_goes | self.fewer & ~begun & (left != 1)):
            m.d.sync += left.eq(left + Mux(up, 1, -1))
            with m.If(remainder == Mux(up, top, 0)):
                m.d.sync += remainder.eq(Mux(up, 0, top))
            with m.Else():
                m.d.sync += remainder.eq(remainder + Mux(up, 1, -1))

        with m.If(self.new_game):
            m.d.sync += [it.eq(it.init) for it in (left, remainder, owed, second, begun, self.took, self.foul)]

        row_start = Array(range(0, ROWS * ROW_LENGTH, ROW_LENGTH))[self.lamps.row]
        m.d.sync += self.lamps.cell.eq(row_start + self.lamps.column < left)
        m.d.comb += [
            pace.tick.eq(self.tick),
            pace.run.eq(moving & ~one_goes),
            self.left.eq(left),
            self.turn.eq(player(second, when=~over)),
            self.winner.eq(player(second == (options.last == "loses"), when=over)),
            self.busy.eq(one_goes | its_turn & ~moving),
            self.ready.eq(~moving & ~its_turn),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        grows = self.left > proof.past(self.left)
        proof.claim("only + and r put objects back", proof.past(self.more | self.new_game), when=grows & proof.past(1))
        claim_fair_and_perfect(
            proof,
            self,
            self.left,
            max_take=self.options.max_take,
            last_wins=self.options.last == "wins",
            automaton=Player.SECOND if self.options.first == "human" else Player.FIRST,
            set_up=self.more | self.fewer,
        )
